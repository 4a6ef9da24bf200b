"""What the sensors remember of an m,n,k board, updated only along the lines of each new stone.

The memory is a grid with a column for each cell. A *row* is the unbroken line of a side's stones
through a cell, counting a stone on that cell. A *window* is GOAL cells in a line on the board.
"""

import numpy as np

from plybreed.games.mnk.layout import (
    AXES,
    GOAL,
    HEIGHT,
    STEP,
    WIDTH,
    WINDOW_TOTAL,
    WORDS,
    reach,
    stones_index,
)
from plybreed.games.rules import sensor_code
from plybreed.native import (
    Grid,
    Words,
    inline_kernel,
    kernel,
    lowest_bit,
    unsigned,
    without_lowest_bit,
)

SEEN = 0  # a copy of the last state observed, read as 64-bit words
STONE = 1  # EMPTY, or 1 + the side of the stone
EMPTY = 0
ROW = 2  # by side and axis: the rank of the row
BEST_ROW = ROW + 2 * AXES  # by side: the highest of its ranks
FILL = BEST_ROW + 2  # by axis: both sides' stone counts in the window that starts here
WINDOWS = FILL + AXES  # by stone count and side: the windows through the cell that only it uses

READY = 0  # the word of SEEN, where a state has its mover, that marks a prepared memory

# A row's rank is `length * RANK_UNIT + ends that touch no enemy stone`, so the highest is the
# longest row with the fewest blocked ends. Only empty cells keep count of the ends.
RANK_UNIT = 4
FILL_BITS = 8

ROW_SENSORS = sum(1 << sensor_code(letter) for letter in "TSWVN")
WINDOW_SENSORS = 1 << sensor_code("K")


def memory_rows(goal: int) -> int:
    return WINDOWS + 2 * (goal + 1)


@kernel
def observe(tables: Words, state: Words, wanted: int, memory: Grid) -> None:
    seen = memory[SEEN].view(np.int64)
    if not seen[READY]:
        _describe_empty_board(tables, memory)
        seen[READY] = 1
    for word in range(tables[WORDS]):
        for side in range(2):
            index = stones_index(side, word)
            fresh = state[index] ^ seen[index]
            seen[index] = state[index]
            while fresh:
                _add_stone(tables, memory, wanted, side, 64 * word + lowest_bit(fresh))
                fresh = without_lowest_bit(fresh)


@inline_kernel
def _describe_empty_board(tables: Words, memory: Grid) -> None:
    for row in range(ROW, FILL):
        for cell in range(tables[WIDTH] * tables[HEIGHT]):
            memory[row, cell] = RANK_UNIT + 2
    for side in range(2):
        for cell in range(tables[WIDTH] * tables[HEIGHT]):
            memory[WINDOWS + side, cell] = tables[WINDOW_TOTAL + cell]


@inline_kernel
def _add_stone(tables: Words, memory: Grid, wanted: int, side: int, cell: int) -> None:
    memory[STONE, cell] = 1 + side
    for axis in range(AXES):
        if wanted & ROW_SENSORS:
            _join_rows(tables, memory, side, cell, axis)
            _block_rows(tables, memory, 1 - side, cell, axis)
        if wanted & WINDOW_SENSORS:
            _fill_windows(tables, memory, side, cell, axis)


@inline_kernel
def _join_rows(tables: Words, memory: Grid, side: int, cell: int, axis: int) -> None:
    """A new stone joins its side's runs on either hand, and lengthens the rows at the ends."""
    step = tables[STEP + axis]
    ahead, front_end = _follow_run(tables, memory, side, cell, axis)
    behind, back_end = _follow_run(tables, memory, side, cell, axis + AXES)
    length = behind + 1 + ahead
    for offset in range(-behind, ahead + 1):
        _set_rank(memory, side, axis, cell + offset * step, length * RANK_UNIT)
    enemy = 2 - side
    if front_end == EMPTY:
        gain = (length - ahead) * RANK_UNIT - (back_end == enemy)
        _add_rank(memory, side, axis, cell + (ahead + 1) * step, gain)
    if back_end == EMPTY:
        gain = (length - behind) * RANK_UNIT - (front_end == enemy)
        _add_rank(memory, side, axis, cell - (behind + 1) * step, gain)


@inline_kernel
def _block_rows(tables: Words, memory: Grid, side: int, cell: int, axis: int) -> None:
    """An enemy stone on `cell` closes one end of `side`'s rows on either hand."""
    _set_rank(memory, side, axis, cell, 0)
    for direction in (axis, axis + AXES):
        run, end = _follow_run(tables, memory, side, cell, direction)
        if end == EMPTY:
            _add_rank(memory, side, axis, cell + (run + 1) * tables[STEP + direction], -1)


@inline_kernel
def _follow_run(tables: Words, memory: Grid, side: int, cell: int, way: int) -> tuple[int, int]:
    """How many of `side`'s stones follow `cell`, and the STONE after them or -1 for the edge."""
    limit = reach(tables, cell, way)
    for run in range(limit):
        cell += tables[unsigned(STEP + way)]
        stone = np.int64(memory[STONE, unsigned(cell)])
        if stone != 1 + side:
            return run, stone  # type: ignore[return-value]
    return limit, -1


@inline_kernel
def _add_rank(memory: Grid, side: int, axis: int, cell: int, change: int) -> None:
    rank = memory[unsigned(ROW + side * AXES + axis), unsigned(cell)]
    _set_rank(memory, side, axis, cell, rank + change)


@inline_kernel
def _set_rank(memory: Grid, side: int, axis: int, cell: int, rank: int) -> None:
    memory[unsigned(ROW + side * AXES + axis), unsigned(cell)] = rank
    best = 0
    for each in range(AXES):
        best = max(best, memory[unsigned(ROW + side * AXES + each), unsigned(cell)])
    memory[unsigned(BEST_ROW + side), unsigned(cell)] = best


@inline_kernel
def _fill_windows(tables: Words, memory: Grid, side: int, cell: int, axis: int) -> None:
    """Each window through a new stone moves up a count for its side, and is lost to the other."""
    step, goal = tables[STEP + axis], tables[GOAL]
    earliest = -min(reach(tables, cell, axis + AXES), goal - 1)
    latest = min(reach(tables, cell, axis) - (goal - 1), 0)
    fills = memory[FILL + axis]
    for offset in range(earliest, latest + 1):
        first = cell + offset * step
        fill = fills[unsigned(first)]
        fills[unsigned(first)] = fill + (1 << FILL_BITS * side)
        own = (fill >> FILL_BITS * side) & (2**FILL_BITS - 1)
        other = (fill >> FILL_BITS * (1 - side)) & (2**FILL_BITS - 1)
        if other == 0:
            _count_window(memory, WINDOWS + 2 * own + side, first, step, goal, -1)
            _count_window(memory, WINDOWS + 2 * (own + 1) + side, first, step, goal, 1)
        if own == 0:
            _count_window(memory, WINDOWS + 2 * other + 1 - side, first, step, goal, -1)


@inline_kernel
def _count_window(memory: Grid, row: int, first: int, step: int, goal: int, change: int) -> None:
    for offset in range(goal):
        memory[unsigned(row), unsigned(first + offset * step)] += change
