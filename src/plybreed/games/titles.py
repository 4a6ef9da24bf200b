"""A game's name with its options, as in `hex,size=11` and `rules.py:Quoridor,walls=5`."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from plybreed.support.errors import InputError, known_name, quote
from plybreed.support.files import Location, names_python_file
from plybreed.support.options import TypedOptions

Value = bool | int | float | str
OWN_FILE = re.compile(r"(.*?\.py)(?::(\w*))?(?:,(.*))?", re.IGNORECASE | re.DOTALL)
OPENSPIEL = "openspiel:"
NAMED = re.compile(r"((?:[^,(]|\(.*\)|\()*)(?:,(.*))?", re.DOTALL)


class GameText(NamedTuple):
    """The text that names a game, taken apart."""

    name: str
    """Or a file's path. What stands in brackets, as in OpenSpiel's names, is part of it."""
    member: str
    """The class that follows a file's name and a colon, if any does."""
    options: TypedOptions

    @property
    def is_file(self) -> bool:
        return names_python_file(self.name)

    @property
    def stem(self) -> str:
        """A short name, without folders or options."""
        return Path(self.name).stem if self.is_file else self.name

    def at(self, path: Location) -> str:
        """The text for the same game, with its file at another path."""
        return str(self._replace(name=os.fspath(path)))

    def __str__(self) -> str:
        return write_title(self.name + f":{self.member}" * bool(self.member), self.options)


def read_game_text(text: Location) -> GameText:
    text = os.fspath(text)
    if names_python_file(text) and "=" not in text:  # whatever commas its path has
        return GameText(text, "", TypedOptions())
    if found := OWN_FILE.fullmatch(text):
        name, member, settings = found.groups()
    else:
        member, (name, settings) = "", next(NAMED.finditer(text)).groups()
    options = TypedOptions()
    for setting in () if settings is None else settings.split(","):
        key, _, value = setting.partition("=")
        options.add(key.strip(), value, f"{Path(name).name} option")
    return GameText(name, member or "", options)


def names_own_game(text: Location) -> bool:
    """Whether it names a game in a user's file, with or without a class and options."""
    return bool(OWN_FILE.fullmatch(os.fspath(text)))


def are_variants(first: Location, second: Location) -> bool:
    """Whether they name one game, though perhaps with other options."""
    return read_game_text(first)[:2] == read_game_text(second)[:2]


def with_options(text: Location, options: Mapping[str, object]) -> str:
    """The text for the same game with these options, in place of any values that it gives them."""
    game, changed = read_game_text(text), {key.lower() for key in options}
    kept = {key: it for key, it in game.options.items() if key.lower() not in changed}
    added = {key: _write_value(it) for key, it in options.items()}
    return str(game._replace(options=TypedOptions(kept | added)))


def read_options(name: str, defaults: Mapping[str, Value], given: TypedOptions) -> dict[str, Value]:
    """Every option of the game `name`, each of its default's type."""
    if given and not defaults:
        raise InputError(f"{name} has no options, and was given {quote(next(iter(given)))}.")
    what, typed = f"{name} option", TypedOptions()
    for key, text in given.items():
        typed.add(known_name(key, defaults, what), text, what)
    return {key: typed.like(key, it) for key, it in defaults.items()}


def changed_options(values: Mapping[str, Value], defaults: Mapping[str, Value]) -> dict[str, Value]:
    """Those that a title lists, in its order. So each variant has one title."""
    return {key: values[key] for key in sorted(values) if values[key] != defaults[key]}


def write_title(name: str, options: Mapping[str, object]) -> str:
    return name + "".join(f",{key}={_write_value(it)}" for key, it in options.items())


def _write_value(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
