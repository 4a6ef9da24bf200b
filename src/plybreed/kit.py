"""The kit for writing a game in one file. It is public; docs/your-game.md is its tutorial."""

from plybreed.games.rules import DRAW, ONGOING
from plybreed.games.user.state import EMPTY, State, square_name

__all__ = ["DRAW", "EMPTY", "ONGOING", "State", "square_name"]
