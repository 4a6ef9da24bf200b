"""How full each window is, updated only around a new stone.

A *window* is `goal` cells in a line on the board. It is *open* to a side while it holds none of
the other's stones.
"""

from typing import NamedTuple

import numpy as np

from plybreed.games.mnk.geometry import AXES, Geometry
from plybreed.native import Grid, Ints, Words, copy_words, inline_kernel, shared, unsigned

FILL_BITS = 8


class Windows(NamedTuple):
    board: Geometry
    fills: Grid
    """By axis and first cell: both sides' stones in the window, FILL_BITS for each."""
    through: Grid
    """By `level` and cell: the open windows that pass through it."""
    at_start: Ints
    """By cell: all the windows that pass through it."""


def new_windows(board: Geometry) -> Windows:
    levels, cells = 2 * (board.goal + 1), len(board.reach)
    grids = np.zeros((AXES, cells), np.int32), np.zeros((levels, cells), np.int32)
    return Windows(board, *grids, windows_through(board).astype(np.int32))


def windows_through(board: Geometry) -> Words:
    """By cell."""
    near = np.minimum(board.reach, board.goal - 1)
    spans = near[:, :AXES] + 1 + near[:, AXES:]
    return np.maximum(spans - board.goal + 1, 0).sum(axis=1)


@shared
def level(side: int, stones: int) -> int:
    """The index for windows that are open to `side` and hold so many of its stones."""
    return unsigned(2 * stones + side)


@inline_kernel
def clear_windows(windows: Windows) -> None:
    windows.fills.fill(0)
    windows.through.fill(0)
    for side in range(2):
        copy_words(windows.through[level(side, 0)], windows.at_start)


@inline_kernel
def update_windows(windows: Windows, side: int, cell: int) -> None:
    """Add a stone."""
    board = windows.board
    for axis in range(AXES):
        earliest = -min(board.reach[unsigned(cell), axis + AXES], board.goal - 1)
        latest = min(board.reach[unsigned(cell), axis] - (board.goal - 1), 0)
        for offset in range(earliest, latest + 1):
            _update_window(windows, side, axis, cell + offset * board.steps[axis])


@inline_kernel
def _update_window(windows: Windows, side: int, axis: int, first: int) -> None:
    """With the stone, the window is a level higher for its side and closed to the other."""
    before = windows.fills[axis, unsigned(first)]
    windows.fills[axis, unsigned(first)] += 1 << FILL_BITS * side
    own = (before >> FILL_BITS * side) & (2**FILL_BITS - 1)
    other = (before >> FILL_BITS * (1 - side)) & (2**FILL_BITS - 1)
    if other == 0:
        _count(windows, level(side, own), axis, first, -1)
        _count(windows, level(side, own + 1), axis, first, 1)
    if own == 0:
        _count(windows, level(1 - side, other), axis, first, -1)


@inline_kernel
def _count(windows: Windows, index: int, axis: int, first: int, change: int) -> None:
    counts, step = windows.through[index], windows.board.steps[axis]
    for offset in range(windows.board.goal):
        counts[unsigned(first + offset * step)] += change
