"""The kit for writing a game in one file. It is public: see docs/guides/your-game.md."""

from plybreed.games.rules import CHANCE, DRAW, ONGOING
from plybreed.games.user.dealing import deal
from plybreed.games.user.options import option
from plybreed.games.user.state import EMPTY, EVERYONE, HIDDEN, State, random_number, square_name

__all__ = [
    "CHANCE",
    "DRAW",
    "EMPTY",
    "EVERYONE",
    "HIDDEN",
    "ONGOING",
    "State",
    "deal",
    "option",
    "random_number",
    "square_name",
]
