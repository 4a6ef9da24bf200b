"""A position as a user's rules see it."""

from typing import NamedTuple

from plybreed.games import board
from plybreed.native import WordGrid, Words

EMPTY = 0


class State(NamedTuple):
    board: WordGrid
    """`board[x, y]`, from the bottom left: EMPTY, or n for the nth symbol of PIECES."""
    side: int
    """Who is to move: 0 for the side that starts, else 1."""
    extra: Words
    """EXTRA whole numbers, for whatever else the rules must remember."""


def square_name(x: int, y: int) -> str:
    """`a1` for 0, 0. It is for `move_name`, which is never compiled."""
    return board.square_name((x, y))
