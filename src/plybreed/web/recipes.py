"""The route for the recipes that the page can start, with the settings that it may change."""

import json
from collections.abc import Iterator
from typing import Any

from fastapi import APIRouter

from plybreed.training.recipe import LIMITS
from plybreed.training.recipe_files import SHIPPED, flatten, read_recipe_table
from plybreed.training.trainers import find_setting
from plybreed.web.lines import Data

TEXT_SETTINGS = (
    *LIMITS,
    *("genome.activation", "design.activation", "shape.features"),
    *("variation.start", "measure.opponents"),
)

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
        setting = find_setting(key, table) if key != "format" else None
        if setting and (
            setting.key in TEXT_SETTINGS or (setting.key == key and _is_numeric(value))
        ):
            yield {
                "key": key,
                "alias": setting.alias if setting.key == key else key,
                "value": value if isinstance(value, str) else json.dumps(value),
                "meaning": setting.description.replace("`", ""),
            }


def _is_numeric(value: object) -> bool:
    if isinstance(value, list):
        return bool(value) and all(map(_is_numeric, value))
    return isinstance(value, int | float)
