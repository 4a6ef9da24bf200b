"""Breed, rate and play board-game players.

The names in `__all__` are the public API (see docs/python.md); all else is internal. They are
imported on first use, because loading Numba takes longer than `plybreed --help` may.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from plybreed.errors import AmbiguousMoveError, IllegalMoveError, InputError, MalformedMoveError

if TYPE_CHECKING:
    from plybreed.arena.matches import match
    from plybreed.games.catalogue import load_game
    from plybreed.games.rules import CHANCE
    from plybreed.players.loading import load_player
    from plybreed.training.runs import train

__all__ = [
    "CHANCE",
    "AmbiguousMoveError",
    "IllegalMoveError",
    "InputError",
    "MalformedMoveError",
    "load_game",
    "load_player",
    "match",
    "train",
]

_HOMES = {
    "CHANCE": "plybreed.games.rules",
    "load_game": "plybreed.games.catalogue",
    "load_player": "plybreed.players.loading",
    "match": "plybreed.arena.matches",
    "train": "plybreed.training.runs",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'plybreed' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
