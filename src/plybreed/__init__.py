"""Breed, rate and play board-game players.

The names in `__all__` are the public API (docs/guides/python.md); all else is internal. They are
imported on first use, because loading Numba takes longer than `plybreed --help` may.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from plybreed.support.errors import (
    AmbiguousMoveError,
    IllegalMoveError,
    InputError,
    MalformedMoveError,
)

if TYPE_CHECKING:
    from plybreed.api.arguments import load_game, load_player, make_player
    from plybreed.api.events import balance, match, play_pairs, tournament
    from plybreed.api.extras import dataset, export, gymnasium_env, openspiel_bot, pettingzoo_env
    from plybreed.api.solving import exploitability, solve
    from plybreed.api.training import train
    from plybreed.games.game import Game
    from plybreed.games.position import Position
    from plybreed.games.rules import CHANCE
    from plybreed.players.player import Player

__all__ = [
    "CHANCE",
    "AmbiguousMoveError",
    "Game",
    "IllegalMoveError",
    "InputError",
    "MalformedMoveError",
    "Player",
    "Position",
    "balance",
    "dataset",
    "exploitability",
    "export",
    "gymnasium_env",
    "load_game",
    "load_player",
    "make_player",
    "match",
    "openspiel_bot",
    "pettingzoo_env",
    "play_pairs",
    "solve",
    "tournament",
    "train",
]

_NAMES = {
    "api.arguments": ("load_game", "load_player", "make_player"),
    "api.events": ("balance", "match", "play_pairs", "tournament"),
    "api.extras": ("dataset", "export", "gymnasium_env", "openspiel_bot", "pettingzoo_env"),
    "api.solving": ("exploitability", "solve"),
    "api.training": ("train",),
    "games.game": ("Game",),
    "games.position": ("Position",),
    "games.rules": ("CHANCE",),
    "players.player": ("Player",),
}
_HOMES = {name: f"plybreed.{module}" for module, names in _NAMES.items() for name in names}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'plybreed' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
