"""The network of a learned evaluation, in play.

Each side has its own sums of the first layer, for the board as it sees it. The output weighs
the mover's and then the other's.
"""

from typing import NamedTuple

import numpy as np

from plybreed.brains.learned.reading import EARLY, LATE, Reader, outlook_of
from plybreed.native import (
    ShortGrid,
    Shorts,
    Words,
    inline_kernel,
    kernel,
    lowest_bit,
    unsigned,
    without_lowest_bit,
)

SIGNAL_BITS = 8
FULL_SIGNAL = (1 << SIGNAL_BITS) - 1  # a unit's sum is cut to between 0 and this, and squared
FULL_SQUARE = FULL_SIGNAL**2 / (1 << SIGNAL_BITS)


class Network(NamedTuple):
    inputs: ShortGrid
    outputs: ShortGrid
    outlooks: Words
    """By side: the one that its sums were made from."""
    sums: ShortGrid
    """By side and unit."""


def new_network(inputs: ShortGrid, outputs: ShortGrid) -> Network:
    return Network(inputs, outputs, np.arange(2, dtype=np.int64), np.tile(inputs[0], (2, 1)))


@inline_kernel
def network_values(network: Network, reader: Reader, mover: int) -> tuple[float, float]:
    """By phase, for the sets that the reader holds, once each change has been made."""
    for side in range(2):
        outlook = outlook_of(reader, side)
        if outlook != network.outlooks[side]:
            _start_afresh(network, reader, side, outlook)
    early = late = 0
    for turn in range(2):
        sums, first = network.sums[unsigned(mover ^ turn)], turn * len(network.sums[0])
        own = _weigh(sums, network.outputs[EARLY, first:], network.outputs[LATE, first:])
        early, late = early + own[EARLY], late + own[LATE]
    return early / FULL_SQUARE, late / FULL_SQUARE


@inline_kernel
def change_inputs(network: Network, reader: Reader, piece: int, sign: int) -> None:
    for side in range(2):
        row = reader.wiring.inputs[unsigned(network.outlooks[side]), piece]
        _add(network.sums[side], network.inputs[unsigned(row)], sign)


@kernel
def _start_afresh(network: Network, reader: Reader, side: int, outlook: int) -> None:
    sums, network.outlooks[side] = network.sums[side], outlook
    sums.fill(0)
    _add(sums, network.inputs[0], 1)
    for word in range(len(reader.words)):
        pieces = reader.words[word]
        while pieces:
            row = reader.wiring.inputs[outlook, 64 * word + lowest_bit(pieces)]
            _add(sums, network.inputs[unsigned(row)], 1)
            pieces = without_lowest_bit(pieces)


@inline_kernel
def _add(sums: Shorts, row: Shorts, sign: int) -> None:
    for unit in range(len(sums)):
        sums[unit] += np.int16(sign) * row[unit]


@inline_kernel
def _weigh(sums: Shorts, early_outputs: Shorts, late_outputs: Shorts) -> tuple[int, int]:
    early = late = np.int32(0)  # whole words would not be added side by side
    for unit in range(len(sums)):
        level = np.int32(min(max(sums[unit], np.int16(0)), np.int16(FULL_SIGNAL)))
        signal = np.int32(np.uint16(level * level + FULL_SIGNAL // 2) >> SIGNAL_BITS)
        early = np.int32(early + signal * np.int32(early_outputs[unit]))
        late = np.int32(late + signal * np.int32(late_outputs[unit]))
    return int(early), int(late)
