"""Naming the mistake when one kind of our files is given in place of another."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import Enum
from pathlib import Path

from plybreed.support.errors import InputError
from plybreed.support.files import read_lines, read_toml

TEXT_BOOK = re.compile(r'\{"format": [0-9]+, "game": "[^"]*"\}$')


class Kind(Enum):
    """What it is called, and where it belongs."""

    PLAYER = "a player", "Give it to a command that takes one, such as `plybreed match`."
    RECIPE = "a recipe", "Give it to `plybreed train`."
    RUN = "a run", "Give it to `plybreed train` or `plybreed report`, or as a player."
    GAMES = "a game file", "Give it to `plybreed replay` or `plybreed book`, or as --openings."
    BOOK = "an opening book", "Give it to a player, as in classic,book=FILE."
    POSITIONS = "a list of positions", "Give it as --position or --openings."
    PYTHON = "a Python file", "Give it as a game or as a player."


BY_SUFFIX = {
    ".safetensors": Kind.PLAYER,
    ".bin": Kind.BOOK,
    ".py": Kind.PYTHON,
    **dict.fromkeys((".pgn", ".pdn", ".psq"), Kind.GAMES),
    **dict.fromkeys((".epd", ".fen"), Kind.POSITIONS),
}


@contextmanager
def expecting(path: Path, wanted: Kind) -> Iterator[None]:
    """If reading `path` fails and it is plainly of another kind, say that instead."""
    try:
        yield
    except InputError:
        if (found := _kind_of(path)) is None or found is wanted:
            raise
        name, advice = found.value
        raise InputError(f"{path} is {name}, not {wanted.value[0]}. {advice}") from None


def _kind_of(path: Path) -> Kind | None:
    if not path.is_file():
        return Kind.RUN if (path / "recipe.toml").is_file() else None
    if kind := BY_SUFFIX.get(path.suffix.lower()):
        return kind
    with suppress(InputError):
        if TEXT_BOOK.match(next(read_lines(path), "")):
            return Kind.BOOK
        if (keys := read_toml(path).keys()) & {"trainer", "extends"}:
            return Kind.RECIPE
        if keys >= {"game", "brain"} and not keys & {"generations", "minutes", "population"}:
            return Kind.PLAYER
    return None
