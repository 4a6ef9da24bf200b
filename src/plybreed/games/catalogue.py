"""Every game, by name. A game's module is imported only when it is loaded."""

import os
import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import NamedTuple

from plybreed.games.examples import EXAMPLES, example_file
from plybreed.games.game import Game
from plybreed.games.titles import (
    OPENSPIEL,
    GameText,
    names_own_game,
    read_game_text,
    read_options,
    write_title,
)
from plybreed.support.errors import InputError, known_name, quote, require_extra
from plybreed.support.files import Location, read_text
from plybreed.support.registry import Registry
from plybreed.support.user_code import find_python_file


class GameKind(NamedTuple):
    builder: str
    """Names the function that takes every option, and checks their ranges."""
    defaults: Mapping[str, int | bool]
    summary: str


OWN_GAMES = {
    "tictactoe": GameKind("mnk.game:tictactoe", {}, "Three in a row on 3x3"),
    "gomoku": GameKind(
        "mnk.game:gomoku", {"size": 15, "exact": False}, "Five in a row, up to 20x20"
    ),
    "mnk": GameKind(
        "mnk.game:mnk", {"m": 7, "n": 6, "k": 4, "exact": False}, "k in a row, m wide and n high"
    ),
    "checkers": GameKind("draughts.game:checkers", {}, "English checkers, 8x8"),
    "draughts": GameKind("draughts.game:draughts", {}, "International draughts, 10x10"),
    "chess": GameKind("chess.game:Chess", {}, "Chess"),
    "schnapsen": GameKind("schnapsen.game:Schnapsen", {}, "A card game, with hidden hands"),
}
GAMES = Registry[GameKind | ModuleType]("game", ModuleType, OWN_GAMES)
"""An installed game is a module that is written with the kit."""
READS_A_FILE = re.compile(r"\s*openspiel:.*file\w*\s*=", re.IGNORECASE | re.DOTALL)
KIT_FUNCTIONS = {"legal_moves"}, {"play", "play_all"}, {"winner", "is_over"}


def game_names() -> list[str]:
    """All that `load_game` knows by name. An installed game may take an example's."""
    return list(dict.fromkeys([*GAMES, *EXAMPLES]))


def load_game(text: Location) -> Game:
    """The game that `text` names, such as `gomoku,size=10`, or that a `.py` file defines."""
    if names_own_game(text):
        return _load_file(read_game_text(text))
    return _load_by_name(os.fspath(text))


def _load_file(text: GameText) -> Game:
    source = read_text(path := find_python_file(text.name))
    if text.member or _holds_class(source):
        from plybreed.games.python.loading import load_file

        return load_file(path, source, text)
    from plybreed.games.user.game import load_user_game

    return load_user_game(str(text))


def _holds_class(source: str) -> bool:
    """Whether the game in a file is a class. One for the kit has functions, or imports them."""
    functions = set(re.findall(r"^(?:def )?(\w+)", source, re.MULTILINE))
    if all(functions & it for it in KIT_FUNCTIONS):
        return False
    has_method = re.search(r"^\s+def (legal|possible)_moves\b", source, re.MULTILINE)
    has_class = "class" in functions or re.search(r"^from easyAI\b", source, re.MULTILINE)
    return bool(has_class and (has_method or "legal_moves" not in functions))


def stored_game(title: str, loaded: Game | None) -> Game:
    """The game that a file names. A file never runs code, so a user's game must be `loaded`."""
    if not names_own_game(title):
        if loaded and loaded.title == title and loaded.is_interpreted:
            return loaded
        if READS_A_FILE.match(title):
            raise InputError(f"{quote(title)} reads a file. Name it as the command's game.")
        return _load_by_name(title)
    if loaded is None or loaded.title != title:
        options = ", with those options," * bool(read_game_text(title).options)
        raise InputError(
            f"It is for the game in {quote(title)}. Name that file{options} as the command's game."
        )
    return loaded


@lru_cache(maxsize=32)
def _load_by_name(text: str) -> Game:
    game = _build(text)
    game.loader = load_game
    return game


def _build(text: str) -> Game:
    name, _, given = read_game_text(text)
    if name.strip().lower().startswith(OPENSPIEL):
        require_extra("openspiel", "A game of OpenSpiel", "pyspiel")
        from plybreed.games.python.openspiel.loading import load_named

        return load_named(name.strip()[len(OPENSPIEL) :], given)
    name = known_name(name, OWN_GAMES if name in OWN_GAMES else game_names(), "game")
    kind = GAMES.get(name)
    if isinstance(kind, GameKind):
        options = read_options(name, kind.defaults, given)
        return resolve_name(f"{__package__}.{kind.builder}")(**options)
    if not kind and _holds_class(source := read_text(example_file(name))):
        from plybreed.games.python.loading import load_file

        return load_file(example_file(name), source, GameText(name, "", given), name)
    from plybreed.games.user.installed import InstalledGame

    return InstalledGame(name, Path(str(kind.__file__)) if kind else example_file(name), given)


def describe_game(name: str) -> str:
    """With its options, and their defaults."""
    from plybreed.games.user.options import option_defaults

    defaults: Mapping[str, object]
    if isinstance(kind := GAMES.get(name), GameKind):
        summary, defaults = kind.summary, kind.defaults
    elif kind:
        summary = (kind.__doc__ or "").strip().partition("\n")[0]
        defaults = option_defaults(Path(str(kind.__file__)))
    elif _holds_class(read_text(example_file(name))):
        from plybreed.games.python.loading import class_defaults

        summary, defaults = EXAMPLES[name], class_defaults(example_file(name))
    else:
        summary, defaults = EXAMPLES[name], option_defaults(example_file(name))
    return f"{summary} ({write_title('', defaults)[1:]})" if defaults else summary
