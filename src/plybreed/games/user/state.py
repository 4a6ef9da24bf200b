"""A position as a user's rules see it."""

from typing import NamedTuple

from plybreed.games import board
from plybreed.native import WordGrid, Words, mix, random_below, shared

EMPTY, HIDDEN = 0, -1


class State(NamedTuple):
    board: WordGrid
    """`board[x, y]`, from the bottom left: EMPTY, or n for the nth symbol of PIECES.

    With COUNTS it is a number.
    """
    side: int
    """Who is to move: 0 for the side that starts, 1 for the other, or CHANCE."""
    extra: Words
    """EXTRA whole numbers, for whatever else the rules must remember."""


@shared
def random_number(seed: int, draw: int, count: int) -> int:
    """From 0 to `count` - 1. A seed gives another for each `draw`, and the same one each time."""
    return random_below(mix(seed, draw), count)


@shared
def start_empty(state: State, seed: int = 0) -> None:
    """For a game that defines no `start`."""


@shared
def no_features(state: State, side: int) -> tuple[int]:
    return (0,)


def square_name(x: int, y: int) -> str:
    """`a1` for 0, 0. It is for `move_name`, which is never compiled."""
    return board.square_name((x, y))
