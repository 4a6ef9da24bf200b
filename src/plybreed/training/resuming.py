"""Which folder and recipe a request to train means: a new run, or more of a stored one."""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

import tomli_w

from plybreed.games.catalogue import stored_game
from plybreed.games.game import Game
from plybreed.players.storage import check_rules_version
from plybreed.support.errors import InputError
from plybreed.support.files import Location, read_toml
from plybreed.support.writing import write_safely
from plybreed.training.folder import RunFolder
from plybreed.training.recipe import LIMITS, Origin, Recipe
from plybreed.training.recipe_files import (
    ANY_GAME,
    AUTO,
    RecipeSource,
    Table,
    flatten,
    read_recipe_table,
    resolve,
)

RUNS = Path("runs")
FREE_TO_CHANGE = (*LIMITS, "device", "summary", "origin")
FILES = ("start_from", "data")

Settings = Mapping[str, object]


def choose_folder(source: RecipeSource, out: Location | None) -> RunFolder | None:
    """`out`, or else the run given as the recipe. With neither, the run needs a new folder."""
    if out is not None:
        return RunFolder(Path(os.path.expanduser(out)))  # noqa: PTH111 - Path's can raise
    return RunFolder(source.run) if source.run else None


def default_folders(name: str) -> Iterator[Path]:
    """`runs/NAME`, `runs/NAME-2` and so on."""
    return (RUNS / (name + f"-{number}" * (number > 1)) for number in count(1))


def new_folder(source: RecipeSource) -> RunFolder:
    """Only one process can make a folder, so two that start together never share one."""
    if RUNS.is_file():
        raise InputError(f"{RUNS} is a file, so no run can be kept in it. Give --out.")
    RUNS.mkdir(exist_ok=True)
    paths = default_folders(source.folder_name)
    while True:
        with suppress(FileExistsError):
            (path := next(paths)).mkdir()
            return RunFolder(path)


def settle_recipe(
    folder: RunFolder | None, source: RecipeSource, settings: Settings, game: Game | None
) -> Table:
    """The fully resolved recipe that the run in `folder` must follow. Writes nothing."""
    if folder:
        folder.check_usable()
        if folder.recipe.exists():
            return _continued_recipe(folder, source, settings, game)
    recipe = resolve(read_recipe_table(source.path), settings, source.label, game)
    if source.shipped:
        recipe = _with_room_for_start(recipe, settings, source.label, game)
    origin = Origin(
        shipped=source.name if source.shipped else "",
        rules=stored_game(recipe.game, game).rules_version,
        settings=dict(settings),
    )
    return _as_table(recipe) | {"origin": origin.model_dump()}


def _with_room_for_start(
    recipe: Recipe, settings: Settings, label: str, game: Game | None
) -> Recipe:
    """Grow it to hold the player that it starts from, except in what the command itself has set."""
    table, room = _as_table(recipe), recipe.room_for_start(stored_game(recipe.game, game))
    room = _without(room, tuple(dict(flatten(settings))))
    return resolve(table, room, label, game) if room else recipe


def _continued_recipe(
    folder: RunFolder, source: RecipeSource, settings: Settings, game: Game | None
) -> Table:
    """The stored recipe with any new limits, provided that the request agrees with the rest.

    It keeps the names that it was stored with, which its checkpoints' fingerprint hashes.
    """
    stored = read_recipe_table(folder.recipe)
    recipe = resolve(stored, {}, folder.recipe, game)
    if recipe.origin is None:
        raise InputError(f"{folder.path} holds a recipe of yours and no run. Choose another --out.")
    check_rules_version(recipe.origin.rules, stored_game(recipe.game, game))
    replaced = LIMITS if settings.keys() & LIMITS else ()
    given = {**_without(recipe.origin.settings, replaced), **settings}
    # A game's own name once stood for any-game, and its runs go on under that recipe.
    meant = (source.name, ANY_GAME) if source.game and source.name == AUTO else (source.name,)
    same_shipped = source.shipped and recipe.origin.shipped in meant
    if same_shipped or source.path.resolve() == folder.recipe.resolve():
        asked = _as_table(resolve(stored, settings, folder.recipe, game))
    else:
        newer = (it for it in ("balanced", "fitted") if it not in stored.get("measure", {}))
        given = {f"measure.{it}": False for it in newer} | given  # it began before there were any
        asked = _as_table(resolve(read_recipe_table(source.path), given, source.label, game))
    _refuse_contradiction(folder, _as_table(recipe), asked)
    limits = {key: asked[key] for key in (*LIMITS, "device") if key in asked}
    origin = recipe.origin.model_dump() | {"settings": given}
    return _without(read_toml(folder.recipe), LIMITS) | limits | {"origin": origin}


def store_recipe(folder: RunFolder, table: Table) -> None:
    heading = "# The settings of this run. Only generations, minutes and device may change.\n"
    write_safely(folder.recipe, heading + tomli_w.dumps(table))


def fingerprint(table: Table) -> str:
    """A hash of the settings that a checkpoint depends on."""
    text = json.dumps(_without(table, FREE_TO_CHANGE), sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _refuse_contradiction(folder: RunFolder, stored: Table, asked: Table) -> None:
    old, new = (dict(flatten(_without(table, FREE_TO_CHANGE))) for table in (stored, asked))
    folder.check_settings(old, dict.fromkeys(old) | new, FILES)


def _as_table(recipe: Recipe) -> Table:
    return recipe.model_dump(exclude_none=True, exclude={"origin"})


def _without(table: Table, keys: tuple[str, ...]) -> Table:
    return {key: value for key, value in table.items() if key not in keys}
