"""What searches have shown of the evaluation's errors, in this game.

Positions that share a *landmark*, such as where the pawns stand, tend to be misjudged alike.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from plybreed.brains.brain import MAX_VALUE, UNIT
from plybreed.games.rules import KEY_SALT, MOVER
from plybreed.native import Grid, Words, inline_kernel, shift_right, unsigned, wrapping_product

SLOT_BITS = 13
FINE_BITS = 6  # an entry is finer than a score by so many
MAX_ERROR, MAX_WEIGHT = UNIT, 8
FADING = 1 << 16  # which keeps one landmark's correction within about half a UNIT


class Corrections(NamedTuple):
    landmarks: Words
    """Each is a word of the state."""
    errors: Grid
    """By mover, and a hash of a landmark."""


def new_corrections(landmarks: Sequence[int]) -> Corrections:
    slots = 1 << SLOT_BITS if landmarks else 0
    return Corrections(np.array(landmarks, np.int64), np.zeros((2, slots), np.int32))


@inline_kernel
def corrected(corrections: Corrections, state: Words, value: int) -> int:
    errors = corrections.errors[unsigned(state[MOVER])]
    for index in range(len(corrections.landmarks)):
        value += errors[_slot(state, corrections.landmarks[index])] >> FINE_BITS
    return min(max(value, -MAX_VALUE), MAX_VALUE)


@inline_kernel
def learn_error(corrections: Corrections, state: Words, error: int, depth: int) -> None:
    """A deeper search counts for more."""
    errors = corrections.errors[unsigned(state[MOVER])]
    change = min(max(error, -MAX_ERROR), MAX_ERROR) * min(depth, MAX_WEIGHT)
    for index in range(len(corrections.landmarks)):
        slot = _slot(state, corrections.landmarks[index])
        errors[slot] += change // 2 - int(errors[slot]) * abs(change) // FADING


@inline_kernel
def _slot(state: Words, landmark: int) -> int:
    product = wrapping_product(state[unsigned(landmark)] ^ landmark, KEY_SALT)
    return unsigned(shift_right(product, 64 - SLOT_BITS))
