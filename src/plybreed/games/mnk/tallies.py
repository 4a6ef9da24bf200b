"""The nearly full windows through each cell, packed so that a search can take stones back cheaply.

A *tally* is a word with a byte for each side and each number of stones, up to MOST_LACKING, that
one of its open windows lacks. `windows` has every level, but branches for each window.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from plybreed.games.mnk.geometry import AXES, Geometry
from plybreed.games.mnk.windows import windows_through
from plybreed.native import Grid, Words, inline_kernel, shared, unsigned

MOST_LACKING = 4
FILL_BITS = 5
BYTE_BITS, BYTE = 8, 255
# A board has too many windows for a byte, so its own tally has wider fields, and only two levels.
TOTAL_BITS, TOTAL_LACKING = 16, 2


class Tallies(NamedTuple):
    board: Geometry
    fills: Grid
    """By axis and first cell: both sides' stones in the window, FILL_BITS for each."""
    parts: Words
    """By fill: what the window adds to the tally of each of its cells."""
    total_parts: Words
    cells: Words
    total: Words
    """One word."""


def new_tallies(board: Geometry) -> Tallies:
    """The goal must be above TOTAL_LACKING, so that the total starts at 0."""
    parts, total_parts = np.zeros((2, 1 << 2 * FILL_BITS), np.int64)
    for side, lacking in product(range(2), range(1, min(board.goal, MOST_LACKING) + 1)):
        fill, field = board.goal - lacking << FILL_BITS * side, field_of(side, lacking)
        parts[fill] += 1 << BYTE_BITS * field
        if lacking <= TOTAL_LACKING:
            total_parts[fill] += 1 << TOTAL_BITS * field
    fills, cells = np.zeros((AXES, len(board.reach)), np.int32), windows_through(board) * parts[0]
    return Tallies(board, fills, parts, total_parts, cells, np.zeros(1, np.int64))


@shared
def field_of(side: int, lacking: int) -> int:
    return 2 * (lacking - 1) + side


@inline_kernel
def count_at(tallies: Tallies, cell: int, side: int, lacking: int) -> int:
    return tallies.cells[unsigned(cell)] >> BYTE_BITS * field_of(side, lacking) & BYTE


@inline_kernel
def count_all(tallies: Tallies, side: int, lacking: int) -> int:
    return tallies.total[0] >> TOTAL_BITS * field_of(side, lacking) & (1 << TOTAL_BITS) - 1


@inline_kernel
def update_tallies(tallies: Tallies, side: int, cell: int, change: int) -> None:
    """Add a stone (`change` is 1) or take one away (-1)."""
    board, total = tallies.board, 0
    for axis in range(AXES):
        fills, step = tallies.fills[axis], board.steps[axis]
        behind = min(board.reach[unsigned(cell), axis + AXES], board.goal - 1)
        ahead = min(board.reach[unsigned(cell), axis], board.goal - 1)
        for offset in range(-behind, ahead - board.goal + 2):
            first = cell + offset * step
            before = unsigned(fills[unsigned(first)])
            after = fills[unsigned(first)] = unsigned(before + (change << FILL_BITS * side))
            total += tallies.total_parts[after] - tallies.total_parts[before]
            _add_along(tallies, first, step, tallies.parts[after] - tallies.parts[before])
    tallies.total[0] += total


@inline_kernel
def _add_along(tallies: Tallies, first: int, step: int, amount: int) -> None:
    cells = tallies.cells
    for offset in range(tallies.board.goal):
        cells[unsigned(first + offset * step)] += amount
