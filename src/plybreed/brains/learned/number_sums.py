"""What a game's numbers add to a learned evaluation's sums, in play.

A number has many ramps, and keeps coming back to a few values. So what it adds at a value is worked
out once and kept as a *part*, and a change of value costs two rows, as a move of a piece does.
"""

from typing import NamedTuple

import numpy as np

from plybreed.brains.learned.features import ENDGAME, OPENING
from plybreed.brains.learned.ramps import LEVEL_BITS, Ramps, level_of, row_of
from plybreed.games.number_encoding import LOW, SPAN, WORD
from plybreed.native import (
    ShortGrid,
    Shorts,
    WordGrid,
    Words,
    bit,
    copy_words,
    inline_kernel,
    kernel,
    lowest_bit,
    unsigned,
    without_lowest_bit,
)

PARTS = 32  # of each number. Values that differ by a multiple of it take turns in one


class NumberSums(NamedTuple):
    ramps: Ramps
    tables: ShortGrid
    inputs: ShortGrid
    accumulators: Shorts
    """The NNUE's, end to end."""
    worths: Words
    """By side to move and then phase: the sum of each ramp's weight times its level."""
    words: Words
    """By number: where a state has it."""
    seen: Words
    """By number: its value, as the sums have it."""
    values: Words
    """By part, as are the next two."""
    part_worths: WordGrid
    part_accumulators: ShortGrid


def new_number_sums(
    ramps: Ramps, tables: ShortGrid, inputs: ShortGrid, accumulators: ShortGrid
) -> NumberSums:
    """Each number starts at a value that raises none of its ramps, and so adds nothing."""
    firsts = ramps.rows[ramps.firsts[:-1]]
    blank, count = firsts[:, LOW] * (firsts[:, SPAN] > 0), PARTS * len(firsts)
    return NumberSums(
        ramps,
        tables,
        inputs,
        accumulators.reshape(-1),
        worths=np.zeros(4, np.int64),
        words=firsts[:, WORD].copy(),
        seen=blank,
        values=blank.repeat(PARTS),
        part_worths=np.zeros((count, 4), np.int64),
        part_accumulators=np.zeros((count, accumulators.size), np.int16),
    )


@inline_kernel
def worths(sums: NumberSums, mover: int) -> tuple[float, float]:
    """By phase."""
    own = sums.worths[2 * mover :]
    return own[OPENING] / (1 << LEVEL_BITS), own[ENDGAME] / (1 << LEVEL_BITS)


@kernel
def update(sums: NumberSums, state: Words) -> None:
    for first in range(0, len(sums.seen), 64):
        differing = 0
        for index in range(min(len(sums.seen) - first, 64)):
            at = unsigned(first + index)
            differing |= bit(index) * (state[unsigned(sums.words[at])] != sums.seen[at])
        while differing:
            number, differing = first + lowest_bit(differing), without_lowest_bit(differing)
            _change(sums, number, state[unsigned(sums.words[unsigned(number)])])


@inline_kernel
def _change(sums: NumberSums, number: int, value: int) -> None:
    before, sums.seen[unsigned(number)] = sums.seen[unsigned(number)], value
    old, new = number * PARTS + (before & PARTS - 1), number * PARTS + (value & PARTS - 1)
    _add_part(sums, old, -1)
    if sums.values[unsigned(new)] != value:
        _work_out(sums, number, old, new, value)
    _add_part(sums, new, 1)


@inline_kernel
def _add_part(sums: NumberSums, part: int, sign: int) -> None:
    for index in range(4):
        sums.worths[index] += sign * sums.part_worths[unsigned(part), index]
    row = sums.part_accumulators[unsigned(part)]
    for unit in range(len(row)):
        sums.accumulators[unit] += np.int16(sign) * row[unit]


@kernel
def _work_out(sums: NumberSums, number: int, known: int, part: int, value: int) -> None:
    """From another of its parts, by the ramps at which they differ."""
    ramps, before, sums.values[part] = sums.ramps, sums.values[known], value
    copy_words(sums.part_worths[part], sums.part_worths[known])
    copy_words(sums.part_accumulators[part], sums.part_accumulators[known])
    for ramp in range(ramps.firsts[number], ramps.firsts[number + 1]):
        old, new = level_of(ramps, ramp, before), level_of(ramps, ramp, value)
        for side in range(2 * (old != new)):
            _move_ramp(sums, part, side, ramp, old, new)


@inline_kernel
def _move_ramp(sums: NumberSums, part: int, side: int, ramp: int, old: int, new: int) -> None:
    """Each level's share is rounded alone, so a part does not depend on the levels before it."""
    weights = sums.tables[row_of(sums.ramps, len(sums.tables), side, ramp)]
    for phase in range(2):
        sums.part_worths[part, 2 * side + phase] += (new - old) * int(weights[phase])
    units, half = len(sums.accumulators) // 2, np.int32(1 << LEVEL_BITS - 1)
    if units:
        own = sums.part_accumulators[part, side * units :]
        row = sums.inputs[row_of(sums.ramps, len(sums.inputs), side, ramp)]
        for unit in range(units):
            added = np.int32(np.int32(new) * np.int32(row[unit]) + half) >> LEVEL_BITS
            removed = np.int32(np.int32(old) * np.int32(row[unit]) + half) >> LEVEL_BITS
            own[unit] += np.int16(added - removed)
