"""The route for the recipes that the page can start, with the settings that it may change."""

import json
from collections.abc import Iterator
from typing import Any

from fastapi import APIRouter

from plybreed.training.recipe import LIMITS
from plybreed.training.recipe_files import SHIPPED, flatten, read_recipe_table
from plybreed.training.trainers import setting_owner
from plybreed.web.lines import Data

TEXT_SETTINGS = (
    *LIMITS,
    *("genome.activation", "design.activation", "shape.features"),
    "measure.opponents",
)
SCRIPTS = "variation.start."  # one for each part of a script brain

routes = APIRouter()


@routes.get("/recipes")
def list_recipes() -> Data:
    tables = {name: read_recipe_table(path) for name, path in SHIPPED.items()}
    return {
        "recipes": [
            {
                "name": name,
                "summary": table["summary"],
                "game": table["game"],
                "settings": list(open_settings(table)),
            }
            for name, table in tables.items()
        ]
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
                "value": value if isinstance(value, str) else json.dumps(value),
                "meaning": owner.describe(setting.rpartition(".")[2]).replace("`", ""),
            }


def _is_numeric(value: object) -> bool:
    if isinstance(value, list):
        return bool(value) and all(map(_is_numeric, value))
    return isinstance(value, int | float)
