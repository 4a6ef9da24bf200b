"""The players that need no file."""

from collections.abc import Callable
from typing import NamedTuple

from plybreed.brains.brain import Brain
from plybreed.brains.scripts.brain import ScriptBrain
from plybreed.brains.uniform import UniformBrain
from plybreed.games.game import Game


class BuiltIn(NamedTuple):
    summary: str
    build: Callable[[Game], Brain | None]
    """None for a game that it does not play."""


def _reference(game: Game) -> Brain | None:
    return ScriptBrain.from_fields(game.reference_scripts, game) if game.reference_scripts else None


BUILT_IN = {
    "random": BuiltIn("Any legal move, in any game", lambda game: UniformBrain()),
    "reference": BuiltIn("A hand-written gomoku script that extends and blocks rows", _reference),
}
