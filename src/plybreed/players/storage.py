"""Player files: a header that says what the brain is for, then the brain's own fields."""

from pathlib import Path
from typing import Any, NamedTuple

import tomli_w

from plybreed.brains.brain import Brain
from plybreed.brains.scripts.brain import ScriptBrain
from plybreed.brains.weights import WeightsBrain
from plybreed.errors import InputError, known_name
from plybreed.files import check_format, read_toml, write_safely
from plybreed.games.catalogue import stored_game
from plybreed.games.game import Game

FORMAT = 1
CHAMPION_FILE = "champion.toml"
BRAINS: dict[str, type[Brain]] = {brain.kind: brain for brain in (ScriptBrain, WeightsBrain)}


class StoredPlayer(NamedTuple):
    game: Game
    """The game that it was made for."""
    brain: Brain


def write_player(path: Path, game: Game, brain: Brain) -> None:
    header = {
        "format": FORMAT,
        "game": game.title,
        "rules": game.rules_version,
        "brain": brain.kind,
    }
    write_safely(path, tomli_w.dumps(header | brain.fields()))


def read_player(path: Path, game: Game | None) -> StoredPlayer:
    """Read a player file or a run folder's champion, to play `game` or else its own."""
    if path.is_dir():
        if not (path / CHAMPION_FILE).exists():
            raise InputError(
                f"The folder {path} has no {CHAMPION_FILE}. If it is an unfinished run, "
                "give it to `plybreed train` to finish it."
            )
        path /= CHAMPION_FILE
    fields = read_toml(path)
    check_format(fields.pop("format", None), FORMAT, path)
    try:
        return _read_fields(fields, game)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def check_rules_version(version: object, game: Game) -> None:
    if version != game.rules_version:
        raise InputError(
            f"It was made under version {version!r} of {game.name}'s rules, "
            f"and this plybreed has version {game.rules_version}."
        )


def _read_fields(fields: dict[str, Any], wanted: Game | None) -> StoredPlayer:
    if "trainer" in fields:
        raise InputError("This is a recipe, not a player. Give it to `plybreed train`.")
    game = stored_game(_take_text(fields, "game", "gomoku,size=10"), wanted)
    if wanted and wanted.name != game.name:
        raise InputError(f"This is a player for {game}, and cannot play {wanted}.")
    kind = known_name(_take_text(fields, "brain", "script"), BRAINS, "brain")
    check_rules_version(fields.pop("rules", game.rules_version), game)
    return StoredPlayer(game, BRAINS[kind].from_fields(fields, wanted or game))


def _take_text(fields: dict[str, Any], key: str, example: str) -> str:
    if not isinstance(fields.get(key), str):
        raise InputError(f'A player file needs a line such as {key} = "{example}".')
    return fields.pop(key)
