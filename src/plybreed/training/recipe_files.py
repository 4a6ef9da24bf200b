"""Finding a recipe, and laying a command's settings over it."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from plybreed.games.catalogue import game_names, stored_game
from plybreed.games.game import Game
from plybreed.games.titles import OPENSPIEL, names_own_game, read_game_text
from plybreed.players.built_in import BUILT_IN, built_in_for
from plybreed.records.file_kinds import Kind, expecting
from plybreed.support.errors import InputError, known_name, quote, suggest
from plybreed.support.files import (
    Location,
    check_format,
    find_path,
    parse_toml,
    read_toml,
)
from plybreed.support.old_names import OLD_NAMES, migrate_feature
from plybreed.training.folder import RECIPE_FILE
from plybreed.training.recipe import FORMAT, LIMITS, Recipe
from plybreed.training.self_play.recipe import suits_self_play
from plybreed.training.shipped import SHIPPED
from plybreed.training.trainers import setting_owner, validate_recipe

AUTO, ANY_GAME = "auto", "any-game"
MAX_KEY_DEPTH = 8
KEPT_FOR_TD = ("seed", *LIMITS, "start_from")

Table = dict[str, Any]


class RecipeSource(NamedTuple):
    name: str
    path: Path
    shipped: bool = False
    run: Path | None = None
    """The run folder, if one was given as the recipe."""
    game: str | None = None
    """The game, if one was given as the recipe, with options or as a file."""

    @property
    def label(self) -> str:
        return self.name if self.shipped else str(self.path)

    @property
    def folder_name(self) -> str:
        if self.game and self.name == AUTO:
            return _folder_name(self.game)
        return self.name


def _folder_name(game: str) -> str:
    """Each variant has its own. A comma in it would read as the start of a player's options."""
    text = read_game_text(game)
    name = text.stem if text.is_file else text.name.strip().lower()
    options = (word for pair in sorted(text.options.items()) for word in pair)
    return re.sub(r"[^\w .-]+", "-", "-".join(filter(None, [name, text.member, *options]))).rstrip(
        "-"
    )


def usual_recipe(game_name: str) -> str:
    """The one that a game's name stands for, in place of a recipe's."""
    return game_name if game_name in SHIPPED else ANY_GAME if game_name == "mnk" else AUTO


def find_recipe(recipe: Location) -> RecipeSource:
    """A shipped recipe by name, a game's best, a TOML file, or the one stored in a run folder."""
    text = os.fspath(recipe)
    name = text.strip().lower()
    if isinstance(recipe, str) and name in SHIPPED:
        return RecipeSource(name, SHIPPED[name], shipped=True)
    path, game = find_path(text), name.partition(",")[0].strip()
    is_named = game in game_names() or game.startswith(OPENSPIEL)
    if names_own_game(text) or (path is None and is_named):
        best = usual_recipe(game)
        return RecipeSource(best, SHIPPED[best], shipped=True, game=text)
    if path is None:
        raise InputError(f"{quote(text)} is no shipped recipe or file. {suggest(text, SHIPPED)}")
    if path.is_dir():
        if not (path / RECIPE_FILE).exists():
            raise InputError(f"The folder {path} is no run: it has no {RECIPE_FILE}.")
        return RecipeSource(path.name, path / RECIPE_FILE, run=path)
    return RecipeSource(path.stem, path)


def read_recipe_table(path: Path) -> Table:
    with expecting(path, Kind.RECIPE):
        table = read_toml(path)
        check_format(table.get("format"), FORMAT, path)
        if not table.keys() & {"trainer", "extends"}:
            raise InputError(f"{path} is not a recipe: it names no trainer.")
    if "extends" not in table:
        return migrated(table)
    base = read_recipe_table(
        SHIPPED[known_name(str(table.pop("extends")), SHIPPED, "recipe to extend")]
    )
    changes = dict(flatten(table))
    return _laid_over(base, _migrated(changes, _laid_over(base, changes)))


def migrated(table: Table) -> Table:
    """A whole recipe from a file, which may have been written with old names."""
    return _migrated(table, table)


def _migrated(part: Table, recipe: Table, prefix: str = "") -> Table:
    """An installed operator may have a setting that is named as one of ours was. That stays."""
    found: Table = {}
    for key, value in part.items():
        old = prefix + key
        if isinstance(value, dict) and old.count(".") < 2:
            value = _migrated(value, recipe, "" if old == "origin.settings" else f"{old}.")
        elif isinstance(value, list) and old == "search.without":
            value = list(map(migrate_feature, value))
        new = OLD_NAMES["setting"].get(old)
        if not new or setting_owner(old, recipe) or not setting_owner(new, recipe):
            found[key] = value
        elif new.removeprefix(prefix) in part:
            raise InputError(f"{new} is given twice: {old} is its old name. Keep one.")
        else:
            found[new.removeprefix(prefix)] = value
    return found


def resolve(
    table: Table, settings: Mapping[str, object], source: object, game: Game | None = None
) -> Recipe:
    """The recipe in `table`, with each of `settings` put at its dotted key.

    `game` is the one that the command named, if it named one.
    """
    for key in settings:
        if key.partition(".")[0] in ("format", "origin", "extends"):
            raise InputError(f"{quote(key)} cannot be set.")
    if "game" in settings:
        table = _with_learner_for(table, settings, game)
    table = _laid_over(table, settings)
    try:
        if "game" in settings and not any(key.startswith("genome") for key in settings):
            table = _with_bounds_for(table, stored_game(str(settings["game"]), game))
        if "game" in settings and "measure.opponents" not in settings:
            table = _with_opponents_for(table, stored_game(str(settings["game"]), game))
        if "game" in settings:
            table = _with_room_for(table, stored_game(str(settings["game"]), game), settings)
        recipe = validate_recipe(table)
        recipe.check_game(stored_game(recipe.game, game))
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    return recipe


def read_setting(text: str) -> tuple[str, object]:
    """Split `KEY=VALUE`. The value is read as TOML if it can be, and else is the text itself."""
    key, equals, value = (part.strip() for part in text.partition("="))
    if not equals or not key:
        raise InputError(f"A setting is KEY=VALUE, such as population=64, not {quote(text)}.")
    try:
        return key, parse_toml(f"value = {value}")["value"]
    except ValueError:
        return key, {"true": True, "false": False}.get(value.lower(), value)


def flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each value under its dotted key."""
    for key, value in table.items():
        if isinstance(value, dict) and prefix.count(".") < MAX_KEY_DEPTH:
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _laid_over(table: Table, settings: Mapping[str, object]) -> Table:
    if settings.keys() & LIMITS:
        table = {key: value for key, value in table.items() if key not in LIMITS}
    if "brain" in settings and str(settings["brain"]).lower() != str(table.get("brain")).lower():
        table = {key: value for key, value in table.items() if key != "genome"}
    # A part's kind comes first, because changing it drops the settings of the old kind.
    for key in sorted(settings, key=lambda key: not key.endswith(".kind")):
        if key.count(".") >= MAX_KEY_DEPTH:
            raise InputError(f"{quote(key)} cannot be set.")
        table = _with_setting(table, key.split("."), settings[key])
    return table


def _with_setting(table: Table, path: list[str], value: object) -> Table:
    key, *deeper = path
    if deeper:
        inner = table.get(key, {})
        if not isinstance(inner, dict):
            raise InputError(f"The setting {quote(key)} is a single value, with no parts to set.")
        return table | {key: _with_setting(inner, deeper, value)}
    if key == "kind" and str(table.get(key)).lower() != str(value).lower():
        return {key: value}
    return table | {key: value}


def _with_learner_for(table: Table, settings: Mapping[str, object], game: Game | None) -> Table:
    """Self-play gives each side a value of its own wherever one chance of winning will not do."""
    asked = {**table, **settings}
    if asked.get("trainer") != "self-play" or "data" in asked or "origin" in table:
        return table
    if suits_self_play(stored_game(str(settings["game"]), game)):
        return table
    kept = {key: it for key, it in table.items() if key in KEPT_FOR_TD}
    return _laid_over(read_recipe_table(SHIPPED["td"]), kept)


def _with_room_for(table: Table, game: Game, settings: Mapping[str, object]) -> Table:
    """Make the recipe's concessions to `game`, except in what the command itself has set."""
    concessions = validate_recipe(table).concessions(game)
    given = {key.partition(".")[0] for key in settings}
    return _laid_over(
        table, {key: it for key, it in concessions.items() if key.partition(".")[0] not in given}
    )


def _with_opponents_for(table: Table, game: Game) -> Table:
    """Drop the fixed opponents that do not play `game`. If none is left, `random` stands in."""
    opponents = dict(flatten(table)).get("measure.opponents")
    if not isinstance(opponents, list):
        return table
    unable = BUILT_IN.keys() - (["random"] if game.cannot_guess else built_in_for(game))
    able = [name for name in opponents if str(name).lower() not in unable]
    return _with_setting(table, ["measure", "opponents"], able or ["random"])


def _with_bounds_for(table: Table, game: Game) -> Table:
    """Drop the bounds of features that `game` lacks."""
    genome = table.get("genome")
    if not isinstance(genome, dict) or not isinstance(genome.get("bounds"), dict):
        return table
    features = {name for each in game.evaluations.values() for name in each.features}
    bounds = {name: it for name, it in genome["bounds"].items() if name in features}
    return table | {"genome": genome | {"bounds": bounds}}
