"""The NNUE in play: an efficiently updatable neural network, quantised to 16 bits.

Each side has an accumulator, which holds the first layer's sums from its perspective. The output
layer reads the mover's and then the other's, through a squared clipped ReLU.

It does not use `layers`, because integer sums stay exact however long they are updated. In chess
that is about 2.8 times as fast as summing each position afresh (benchmarks/speed/networks.py).
"""

from typing import NamedTuple

import numpy as np

from plybreed.brains.learned.features import (
    ENDGAME,
    OPENING,
    Features,
    list_active,
    orientation_of,
)
from plybreed.native import ShortGrid, Shorts, Words, inline_kernel, kernel, unsigned

ACTIVATION_BITS = 8
QUANTISED_ONE = (1 << ACTIVATION_BITS) - 1  # a unit's sum is clipped to between 0 and this
SQUARED_ONE = QUANTISED_ONE**2 / (1 << ACTIVATION_BITS)


class Nnue(NamedTuple):
    inputs: ShortGrid
    outputs: ShortGrid
    orientations: Words
    """By side: the one that its accumulator was summed in."""
    accumulators: ShortGrid


def new_nnue(inputs: ShortGrid, outputs: ShortGrid) -> Nnue:
    return Nnue(inputs, outputs, np.arange(2, dtype=np.int64), np.tile(inputs[0], (2, 1)))


@inline_kernel
def update(nnue: Nnue, features: Features, piece: int, sign: int) -> None:
    for side in range(2):
        row = features.indexing.nnue_rows[unsigned(nnue.orientations[side]), piece]
        _add(nnue.accumulators[side], nnue.inputs[unsigned(row)], sign)


@inline_kernel
def outputs(nnue: Nnue, features: Features, mover: int) -> tuple[float, float]:
    """By phase, once each changed piece has been updated."""
    for side in range(2):
        orientation = orientation_of(features, side)
        if orientation != nnue.orientations[side]:
            _refresh(nnue, features, side, orientation)
    opening = endgame = 0
    for turn in range(2):
        sums, first = nnue.accumulators[unsigned(mover ^ turn)], turn * len(nnue.accumulators[0])
        half = _output_half(sums, nnue.outputs[OPENING, first:], nnue.outputs[ENDGAME, first:])
        opening, endgame = opening + half[OPENING], endgame + half[ENDGAME]
    return opening / SQUARED_ONE, endgame / SQUARED_ONE


@kernel
def _refresh(nnue: Nnue, features: Features, side: int, orientation: int) -> None:
    """Only a game with a king needs it, and none of those has numbers."""
    sums, nnue.orientations[side] = nnue.accumulators[side], orientation
    sums.fill(0)
    _add(sums, nnue.inputs[0], 1)
    for piece in features.pieces[: list_active(features)]:
        _add(sums, nnue.inputs[unsigned(features.indexing.nnue_rows[orientation, piece])], 1)


@inline_kernel
def _add(sums: Shorts, row: Shorts, sign: int) -> None:
    for unit in range(len(sums)):
        sums[unit] += np.int16(sign) * row[unit]


@inline_kernel
def _output_half(sums: Shorts, opening_weights: Shorts, endgame_weights: Shorts) -> tuple[int, int]:
    opening = endgame = np.int32(0)  # sums of 64 bits would not be vectorised
    for unit in range(len(sums)):
        clipped = np.int32(min(max(sums[unit], np.int16(0)), np.int16(QUANTISED_ONE)))
        squared = np.int32(np.uint16(clipped * clipped + QUANTISED_ONE // 2) >> ACTIVATION_BITS)
        opening = np.int32(opening + squared * np.int32(opening_weights[unit]))
        endgame = np.int32(endgame + squared * np.int32(endgame_weights[unit]))
    return int(opening), int(endgame)
