"""A position as a policy network's inputs, and each move as a sum of its outputs."""

from collections.abc import Callable
from typing import NamedTuple

from plybreed.native import Grid, Ints, WordGrid, Words, shared

MAX_TERMS = 8  # for one move
RECENT_TURNS = 2
NO_TERM = -1  # ends a move's terms, where it has fewer

# A move's score is the sum of its terms. Each is an output, used in one of these ways.
PLAIN = 0
FACTOR = 1  # the logarithm of its sigmoid, so that the sum stands for a product
IF_ON, IF_OFF = 2, 3  # nothing if its sign is the one named, or else less by its size
USES = 4

Encode = Callable[[Words, WordGrid, Words, Ints, Grid], int]
"""(state, recent, moves, inputs, terms): list the inputs that are on and return their count, and
fill each move's row of `terms`. `recent` has the mover's last states, or zeros."""


class Encoding(NamedTuple):
    inputs: int
    outputs: int
    encoder: Callable[[], Encode]


@shared
def term(output: int, use: int) -> int:
    return USES * output + use
