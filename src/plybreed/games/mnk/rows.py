"""Each side's rows through each cell, updated only along the lines of a new stone.

A *row* is the unbroken line of a side's stones through a cell, counting a stone on that cell. Its
*score* is its length shifted left by END_BITS, plus the number of its ends that touch no enemy
stone, so the highest is the longest row with the fewest blocked ends. Only empty cells keep count
of the ends.
"""

from typing import NamedTuple

import numpy as np

from plybreed.games.mnk.geometry import AXES, Geometry
from plybreed.native import Grid, Ints, inline_kernel, unsigned

END_BITS = 2
LONE_STONE = (1 << END_BITS) + 2  # the score of every cell on an empty board
EMPTY, EDGE = 2, 3  # beside the two sides


class Rows(NamedTuple):
    board: Geometry
    stones: Ints
    """By cell: a side, or EMPTY."""
    scores: Grid
    """By `side * AXES + axis`, and cell."""
    best: Grid
    """By side and cell: the highest of its scores."""


def new_rows(board: Geometry) -> Rows:
    cells = len(board.reach)
    grids = np.zeros((2 * AXES, cells), np.int32), np.zeros((2, cells), np.int32)
    return Rows(board, np.zeros(cells, np.int32), *grids)


@inline_kernel
def clear_rows(rows: Rows) -> None:
    rows.stones.fill(EMPTY)
    rows.scores.fill(LONE_STONE)
    rows.best.fill(LONE_STONE)


@inline_kernel
def update_rows(rows: Rows, side: int, cell: int) -> None:
    """Take in the stone that has just been put in `stones`."""
    for axis in range(AXES):
        _join(rows, side, cell, axis)
        _block(rows, 1 - side, cell, axis)


@inline_kernel
def _join(rows: Rows, side: int, cell: int, axis: int) -> None:
    """A new stone joins its side's runs on either hand, and lengthens the rows at the ends."""
    step = rows.board.steps[axis]
    ahead, front_end = _follow_run(rows, side, cell, axis)
    behind, back_end = _follow_run(rows, side, cell, axis + AXES)
    length = behind + 1 + ahead
    for offset in range(-behind, ahead + 1):
        _set_score(rows, side, axis, cell + offset * step, length << END_BITS)
    if front_end == EMPTY:
        gain = ((length - ahead) << END_BITS) - (back_end == 1 - side)
        _add_score(rows, side, axis, cell + (ahead + 1) * step, gain)
    if back_end == EMPTY:
        gain = ((length - behind) << END_BITS) - (front_end == 1 - side)
        _add_score(rows, side, axis, cell - (behind + 1) * step, gain)


@inline_kernel
def _block(rows: Rows, side: int, cell: int, axis: int) -> None:
    """An enemy stone on `cell` closes one end of `side`'s rows on either hand."""
    _set_score(rows, side, axis, cell, 0)
    for direction in (axis, axis + AXES):
        run, end = _follow_run(rows, side, cell, direction)
        if end == EMPTY:
            _add_score(rows, side, axis, cell + (run + 1) * rows.board.steps[direction], -1)


@inline_kernel
def _follow_run(rows: Rows, side: int, cell: int, direction: int) -> tuple[int, int]:
    """How many of `side`'s stones follow `cell`, and what comes after them."""
    limit = rows.board.reach[unsigned(cell), unsigned(direction)]
    for run in range(limit):
        cell += rows.board.steps[unsigned(direction)]
        if rows.stones[unsigned(cell)] != side:
            return run, EMPTY if rows.stones[unsigned(cell)] == EMPTY else 1 - side
    return limit, EDGE


@inline_kernel
def _add_score(rows: Rows, side: int, axis: int, cell: int, change: int) -> None:
    score = rows.scores[unsigned(side * AXES + axis), unsigned(cell)]
    _set_score(rows, side, axis, cell, score + change)


@inline_kernel
def _set_score(rows: Rows, side: int, axis: int, cell: int, score: int) -> None:
    rows.scores[unsigned(side * AXES + axis), unsigned(cell)] = score
    best = 0
    for each in range(AXES):
        best = max(best, rows.scores[unsigned(side * AXES + each), unsigned(cell)])
    rows.best[unsigned(side), unsigned(cell)] = best
