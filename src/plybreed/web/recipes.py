"""The route for the recipes that the page can start, with the settings that it may change."""

import json
from collections.abc import Iterator
from typing import Any

from fastapi import APIRouter

from plybreed.training.recipe import LIMITS
from plybreed.training.recipe_files import find_recipe, flatten, read_recipe_table
from plybreed.training.shipped import SHIPPED
from plybreed.training.suitability import is_for_any_game, suitable_recipes
from plybreed.training.trainers import setting_owner
from plybreed.web.lines import Data, Text
from plybreed.web.workspace import Served

TEXT_SETTINGS = (
    *LIMITS,
    *("genome.activation", "design.activation", "shape.features"),
    "measure.opponents",
)
SCRIPTS = "variation.start."  # one for each part of a script brain

routes = APIRouter()


@routes.get("/recipes")
def list_recipes(workspace: Served, game: Text) -> Data:
    """Those that suit the game, best first, with the values that a run at it would have."""
    rules, listed = workspace.game(game), []
    for name, recipe in suitable_recipes(rules).items():
        table = read_recipe_table(SHIPPED[name])
        home = None if is_for_any_game(name, table) else table["game"]
        if home != rules.title:
            table = _with_values(table, recipe.model_dump(exclude_none=True))
        about = {"name": name, "summary": recipe.summary, "home": home}
        folder = find_recipe(name)._replace(game=rules.title).folder_name
        listed.append(about | {"folder": folder, "settings": list(open_settings(table))})
    return {"recipes": listed}


def _with_values(table: dict[str, Any], values: dict[str, Any]) -> dict[str, Any]:
    """Its own keys alone, since `values` has every default too."""
    return {
        key: _with_values(it, values[key]) if isinstance(it, dict) else values[key]
        for key, it in table.items()
        if key in values
    }


def open_settings(table: dict[str, Any]) -> Iterator[dict[str, str]]:
    """Those that the page may change. Other text than TEXT_SETTINGS might name a file."""
    for key, value in (dict.fromkeys(LIMITS, "") | dict(flatten(table))).items():
        is_script = key.startswith(SCRIPTS)
        setting = SCRIPTS.rstrip(".") if is_script else key
        owner = setting_owner(setting, table) if key != "format" else None
        if owner and (is_script or key in TEXT_SETTINGS or _is_numeric(value)):
            yield {
                "key": key,
                "value": value if isinstance(value, str) else json.dumps(value).removesuffix(".0"),
                "meaning": owner.describe(setting.rpartition(".")[2]).replace("`", ""),
            }


def _is_numeric(value: object) -> bool:
    if isinstance(value, list):
        return bool(value) and all(map(_is_numeric, value))
    return isinstance(value, int | float)
