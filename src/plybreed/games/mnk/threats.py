"""What each side threatens, and which cells lie near the stones.

A window that lacks one stone is a threat to win. The counts are updated incrementally, by
comparing each state with the last, which usually differs by a stone or two.
"""

from typing import NamedTuple

import numpy as np

from plybreed.games.mnk.geometry import (
    AXES,
    STONES,
    Geometry,
    copy_stone,
    has_stone,
    no_stones,
    stones_index,
)
from plybreed.games.mnk.rules import completes_row
from plybreed.games.mnk.tallies import (
    BYTE,
    BYTE_BITS,
    Tallies,
    count_all,
    count_at,
    field_of,
    new_tallies,
    update_tallies,
)
from plybreed.native import (
    Words,
    bit,
    inline_kernel,
    kernel,
    lowest_bit,
    unsigned,
    without_lowest_bit,
)

NO_CELL = -1
NEARBY_STEPS = 2


class Threats(NamedTuple):
    board: Geometry
    tallies: Tallies
    neighbours: Words
    """By cell: the stones within NEARBY_STEPS along a line."""
    seen: Words
    """The stones of the last state, in their places."""
    cells: Words
    fork: Words
    """The last that was found: the cell for its stone, and two on which it would then win."""


def new_threats(board: Geometry) -> Threats:
    neighbours, cells = np.zeros((2, len(board.reach)), np.int64)
    fork = np.zeros(3, np.int64)
    return Threats(board, new_tallies(board), neighbours, no_stones(board), cells, fork)


@kernel
def catch_up(threats: Threats, state: Words) -> None:
    for index in range(STONES, len(state)):
        while threats.seen[index] != state[index]:
            side, cell, change = copy_stone(threats.seen, state, index)
            update_tallies(threats.tallies, side, cell, change)
            _update_neighbours(threats, cell, change)


@inline_kernel
def _update_neighbours(threats: Threats, cell: int, change: int) -> None:
    for direction in range(2 * AXES):
        for distance in range(1, min(threats.board.reach[cell, direction], NEARBY_STEPS) + 1):
            threats.neighbours[unsigned(cell + distance * threats.board.steps[direction])] += change


@kernel
def list_marked(threats: Threats, marks: Words, mask: int, cells: Words) -> int:
    """The empty cells whose marks have a bit of the mask."""
    count = 0
    for word in range(len(threats.board.all_cells)):
        marked = 0
        for place in range(min(len(marks) - 64 * word, 64)):
            marked |= bit(place) * (marks[unsigned(64 * word + place)] & mask != 0)
        marked &= ~(threats.seen[stones_index(0, word)] | threats.seen[stones_index(1, word)])
        while marked:
            cells[unsigned(count)] = 64 * word + lowest_bit(marked)
            marked, count = without_lowest_bit(marked), count + 1
    return count


@inline_kernel
def list_lacking(threats: Threats, side: int, stones: int, least: int, cells: Words) -> int:
    """The empty cells in `least` (1 or 2) or more of a side's windows that lack so many stones."""
    if count_all(threats.tallies, side, stones) < least:
        return 0
    mask = (BYTE & -least) << BYTE_BITS * field_of(side, stones)
    return list_marked(threats, threats.tallies.cells, mask, cells)


@inline_kernel
def winning_cell(threats: Threats, side: int) -> int:
    """Under exact rules a window that lacks one stone may make an overline, so each is tried."""
    for index in range(list_lacking(threats, side, 1, 1, threats.cells)):
        if completes_row(threats.board, threats.seen, side, threats.cells[index]):
            return threats.cells[index]
    return NO_CELL


@inline_kernel
def find_fork(threats: Threats, side: int) -> bool:
    """Whether one more stone would threaten to win on two cells, as an open four does."""
    for index in range(list_lacking(threats, side, 2, 2, threats.cells)):
        cell = threats.fork[0] = threats.cells[index]
        threats.seen[stones_index(side, cell >> 6)] ^= bit(cell & 63)
        found = _wins_twice(threats, side, cell)
        threats.seen[stones_index(side, cell >> 6)] ^= bit(cell & 63)
        if found:
            return True
    return False


@inline_kernel
def _wins_twice(threats: Threats, side: int, cell: int) -> bool:
    """Only the first gap in each direction can complete a row through the new stone."""
    board, found = threats.board, 0
    for direction in range(2 * AXES):
        gap, steps = cell, board.reach[cell, direction]
        while steps and has_stone(threats.seen, side, gap):
            gap, steps = gap + board.steps[direction], steps - 1
        free = count_at(threats.tallies, gap, side, 2) != 0 and not has_stone(
            threats.seen, side, gap
        )
        if free and found < 2 and completes_row(board, threats.seen, side, gap):
            found += 1
            threats.fork[found] = gap
    return found == 2
