"""A position as a user's rules see it."""

from typing import NamedTuple

import numpy as np

from plybreed.games import board
from plybreed.native import WordGrid, Words, mix, random_below, shared
from plybreed.support.errors import InputError

EMPTY, HIDDEN = 0, -1
EVERYONE = -3
"""In place of a mover, where all sides choose at once."""
UNSEEN = -0x3C6EF372FE94F82B
"""What an observation holds for HIDDEN, since a score may be -1 too. Any unlikely word would do."""


class State(NamedTuple):
    board: WordGrid
    """`board[x, y]`, from the bottom left: EMPTY, or n for the nth symbol of PIECES.

    With COUNTS it is a number.
    """
    side: int
    """Who is to move: a side, from 0, or CHANCE or EVERYONE."""
    extra: Words
    """EXTRA whole numbers, for whatever else the rules must remember."""


class HiddenError(InputError):
    """`guess` mistook a number for HIDDEN, or left one so. Compiled code cannot write messages."""

    def __str__(self) -> str:
        index, extras, height, is_in_view = self.args
        x, y = divmod(index - extras, height)
        name = f"state.extra[{index}]" if index < extras else f"state.board[{x}, {y}]"
        problem = (
            "holds -1, which guess took for HIDDEN and replaced. Fill in only what hide erases"
            if is_in_view
            else "is -1 after guess, and -1 is HIDDEN. Fill in all that hide erases"
        )
        return f"{name} {problem}, or add to the number so that it is never -1."


def with_hidden(observation: Words) -> Words:
    """As the rules see it."""
    return np.where(observation == UNSEEN, HIDDEN, observation)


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
