"""What a stone would make on each empty cell of a gomoku board, such as an open three.

Along each axis a cell has a *shape* for each side. A table gives it from the cell's *line*: what
lies within reach, at two bits for each other cell. That is 0 for an empty one, a side plus 1 for a
stone, or EDGE. The lowest bits are for the furthest cell behind.

Stones are added by copy-make, so that to take the last one back costs almost nothing. A state is
reached by taking stones back until it has all the rest, and then adding its others.
"""

from functools import cache, reduce
from typing import NamedTuple

import numpy as np

from plybreed.games.mnk.geometry import AXES, STONES, Geometry, no_stones, stones_index
from plybreed.native import (
    Grid,
    ShortGrid,
    Shorts,
    WordGrid,
    Words,
    bit,
    copy_words,
    inline_kernel,
    kernel,
    lowest_bit,
    popcount,
    unsigned,
)

# One more stone can turn each shape into the one two places on. An open four has two ways to five.
SHAPES = ("", "two", "open_two", "three", "open_three", "four", "open_four", "five")
OPEN_TWO, THREE, OPEN_THREE, FOUR, OPEN_FOUR, FIVE = range(2, len(SHAPES))
REACH, EDGE = 4, 3
SHAPE_BITS, SHAPE_MASK = 3, 7
SIDE_BITS = AXES * SHAPE_BITS
SIDE_MASK = (1 << SIDE_BITS) - 1
TAKEN = 1 << 2 * SIDE_BITS
CELL_SHIFT = 32
NO_STONE = -1


class Shapes(NamedTuple):
    """It sorts each side's empty cells into the classes that its user needs."""

    board: Geometry
    reach: int
    shapes_by_line: Shorts
    """The first side's, and SIDE_BITS higher the second's."""
    classes: Shorts
    best_shapes: Shorts
    """These two are by one side's shapes along the four axes. Class 0 has the taken cells too."""
    row_numbers: Grid
    shifts: Grid
    """These two are by cell and axis: its row, and twice the steps from that row's start."""
    rows: Words
    """Each runs across the board, at two bits a cell, after twice the reach in EDGEs."""
    seen: Words
    stone_count: Words
    """One word: how many stones there are. The next five have a row for each such number."""
    stones: Words
    """Twice the cell of the next one that was added, plus its side."""
    shapes: Grid
    """By cell: each side's along each axis, and TAKEN if it has a stone."""
    counts: ShortGrid
    """By twice the class, plus the side."""
    sets: WordGrid
    """The same, and then by word: the cells. Those of class 0 are inverted, so all start empty."""
    contests: ShortGrid
    """By the first side's best shape, and then the second's: the cells that have them."""
    changed: Words
    """Room for cells, each CELL_SHIFT above the bits of its shapes that flip."""


def new_shapes(
    board: Geometry, classes: Shorts, exact: bool, sets: bool = False, contests: bool = False
) -> Shapes:
    """Unless `exact`, an overline counts as five. To tell them apart takes one more cell."""
    reach, cells, kinds = REACH + exact, len(board.reach), 2 * (int(classes.max()) + 1)
    return Shapes(
        board,
        reach,
        _shapes_by_line(reach, exact),
        classes,
        two_best_shapes()[1].astype(np.int16),
        *_empty_rows(board, reach),
        no_stones(board),
        stone_count=np.zeros(1, np.int64),
        stones=np.zeros(cells, np.int64),
        shapes=np.zeros((cells + 1, cells), np.int32),
        counts=np.zeros((cells + 1, kinds), np.int16),
        sets=np.zeros((cells + 1, sets * kinds * len(board.all_cells)), np.int64),
        contests=np.zeros((cells + 1, contests * len(SHAPES) ** 2), np.int16),
        changed=np.zeros(2 + 2 * AXES * reach, np.int64),
    )


def along_axes() -> WordGrid:
    """For each value of one side's bits: its four shapes."""
    return np.arange(1 << SIDE_BITS)[:, None] >> SHAPE_BITS * np.arange(AXES) & SHAPE_MASK


@cache
def two_best_shapes() -> WordGrid:
    """For each value of one side's bits: its second best shape, and in another row its best."""
    return np.sort(along_axes())[:, -2:].T


def _empty_rows(board: Geometry, reach: int) -> tuple[Grid, Grid, Words]:
    """With the `row_numbers` and `shifts` before them."""
    behind, cells = board.reach[:, AXES:], np.arange(len(board.reach))[:, None]
    starts = (cells - behind * board.steps[:AXES]) * AXES + np.arange(AXES)
    numbers = np.unique(starts, return_inverse=True)[1].reshape(starts.shape)
    rows = np.full(numbers.max() + 1, -1, np.int64)
    np.bitwise_xor.at(rows, numbers, EDGE << 2 * behind + 4 * reach)
    return numbers.astype(np.int32), (2 * behind).astype(np.int32), rows


@cache
def _shapes_by_line(reach: int, exact: bool) -> Shorts:
    shapes, sides = _shapes_by_trits(reach, exact), []
    for trits in np.array([[0, 1, 2, 2], [0, 2, 1, 2]]):
        places = [trits * 3**place for place in reversed(range(2 * reach))]
        sides.append(shapes[reduce(np.add.outer, places).ravel()])
    return sides[0] | sides[1] << SIDE_BITS


def _shapes_by_trits(reach: int, exact: bool) -> Shorts:
    """By a line of cells that are empty, own or blocked. Each pass looks one stone further."""
    lines, values = np.arange(3 ** (2 * reach)), 3 ** np.arange(2 * reach)[:, None]
    cells = lines // values % 3
    own, after = cells == 1, lines + (cells == 0) * values
    run = 1 + sum(it.cumprod(axis=0).sum(axis=0) for it in (own[:reach][::-1], own[reach:]))
    five = np.asarray(run == 5 if exact else run >= 5)
    ways = five[after].sum(axis=0)
    shapes = np.select([five, ways > 1, ways == 1], [FIVE, OPEN_FOUR, FOUR])
    for _ in range(2):
        shapes = np.maximum(shapes, shapes[after].max(axis=0).clip(max=OPEN_FOUR) - 2)
    return shapes.astype(np.int16)


@inline_kernel
def catch_up(memory: Shapes, state: Words) -> None:
    _take_back_others(memory, state)
    for index in range(STONES, len(state)):
        while memory.seen[index] != state[index]:
            place = lowest_bit(memory.seen[index] ^ state[index])
            add_stone(memory, index - STONES & 1, 64 * (index - STONES >> 1) + place)


@inline_kernel
def lone_new_stone(memory: Shapes, state: Words) -> int:
    """If a state is one stone further on: that stone, as `stones` would have it. Or NO_STONE."""
    _take_back_others(memory, state)
    count = stone = 0
    for index in range(STONES, len(state)):
        lacking = memory.seen[unsigned(index)] ^ state[unsigned(index)]
        cell = 64 * (index - STONES >> 1) + lowest_bit(lacking | bit(63))
        stone += (2 * cell + (index - STONES & 1)) * (lacking != 0)
        count += popcount(lacking)
    return stone if count == 1 else NO_STONE


@kernel
def add_stone(memory: Shapes, side: int, cell: int) -> None:
    count, changes = unsigned(memory.stone_count[0]), _list_changes(memory, side, cell)
    _toggle_stone(memory, side, cell)
    memory.stones[count], after = 2 * cell + side, count + unsigned(1)
    memory.stone_count[0] = after
    copy_words(memory.shapes[after], memory.shapes[count])
    copy_words(memory.counts[after], memory.counts[count])
    copy_words(memory.sets[after], memory.sets[count])
    copy_words(memory.contests[after], memory.contests[count])
    for change in memory.changed[:changes]:
        _flip_shapes(memory, after, change >> CELL_SHIFT, change & (1 << CELL_SHIFT) - 1)


@inline_kernel
def take_back(memory: Shapes) -> None:
    memory.stone_count[0] -= 1
    stone = memory.stones[unsigned(memory.stone_count[0])]
    _toggle_stone(memory, stone & 1, stone >> 1)


@inline_kernel
def line_of(memory: Shapes, cell: int, axis: int) -> int:
    return _without_centre(_surroundings(memory, cell, axis) >> 2 * memory.reach, memory.reach)


@inline_kernel
def stone_in_line(memory: Shapes, side: int, direction: int, distance: int) -> int:
    """What a stone adds to the line of the cell that lies so far from it."""
    place = memory.reach - distance if direction < AXES else memory.reach - 1 + distance
    return side + 1 << 2 * place


@inline_kernel
def is_taken(memory: Shapes, cell: int) -> bool:
    return memory.shapes[unsigned(memory.stone_count[0]), unsigned(cell)] >= TAKEN


@inline_kernel
def shapes_at(memory: Shapes, side: int, cell: int) -> int:
    both = memory.shapes[unsigned(memory.stone_count[0]), unsigned(cell)]
    return both >> side * SIDE_BITS & SIDE_MASK


@inline_kernel
def count_of(memory: Shapes, side: int, kind: int) -> int:
    return memory.counts[unsigned(memory.stone_count[0]), unsigned(2 * kind + side)]


@inline_kernel
def cells_of(memory: Shapes, side: int, kind: int, word: int) -> int:
    first = (2 * kind + side) * len(memory.board.all_cells)
    return memory.sets[unsigned(memory.stone_count[0]), unsigned(first + word)]


@inline_kernel
def count_contests(memory: Shapes, first: int, second: int) -> int:
    return memory.contests[unsigned(memory.stone_count[0]), unsigned(first * len(SHAPES) + second)]


@inline_kernel
def _take_back_others(memory: Shapes, state: Words) -> None:
    while _has_other_stones(memory, state):
        take_back(memory)


@inline_kernel
def _has_other_stones(memory: Shapes, state: Words) -> bool:
    others = 0
    for index in range(STONES, len(state)):
        others |= memory.seen[unsigned(index)] & ~state[unsigned(index)]
    return others != 0


@inline_kernel
def _toggle_stone(memory: Shapes, side: int, cell: int) -> None:
    memory.seen[stones_index(side, cell >> 6)] ^= bit(cell & 63)
    for axis in range(AXES):
        shift = memory.shifts[unsigned(cell), axis] + 4 * memory.reach
        memory.rows[unsigned(memory.row_numbers[unsigned(cell), axis])] ^= side + 1 << shift


@inline_kernel
def _surroundings(memory: Shapes, cell: int, axis: int) -> int:
    """Its row, from twice the reach behind it."""
    row = memory.rows[unsigned(memory.row_numbers[unsigned(cell), axis])]
    return row >> memory.shifts[unsigned(cell), axis]


@inline_kernel
def _without_centre(cells: int, reach: int) -> int:
    half = (1 << 2 * reach) - 1
    return cells & half | cells >> 2 & half << 2 * reach


@inline_kernel
def _list_changes(memory: Shapes, side: int, cell: int) -> int:
    """The empty cells whose shapes a stone would change, without a branch to mispredict."""
    if memory.reach == REACH:  # a constant, for which the loops are unrolled
        return _changes_within(memory, side, cell, REACH)
    return _changes_within(memory, side, cell, REACH + 1)


@inline_kernel
def _changes_within(memory: Shapes, side: int, cell: int, reach: int) -> int:
    changed, count, table = memory.changed, 1, memory.shapes_by_line
    changed[0] = cell << CELL_SHIFT | TAKEN
    for axis in range(AXES):
        row, step = _surroundings(memory, cell, axis), memory.board.steps[axis]
        for place in range(2 * reach):
            ahead = place + (place >= reach)  # of the furthest cell behind
            old = _without_centre(row >> 2 * ahead, reach)
            new = old | side + 1 << 2 * (2 * reach - 1 - place)
            flips = int(table[unsigned(old)] ^ table[unsigned(new)])
            other = cell + (ahead - reach) * step
            changed[unsigned(count)] = other << CELL_SHIFT | flips << SHAPE_BITS * axis
            count += (flips != 0) & (row >> 2 * (ahead + reach) & EDGE == 0)
    return count


@inline_kernel
def _flip_shapes(memory: Shapes, stones: int, cell: int, flips: int) -> None:
    counts, sets, contests = memory.counts[stones], memory.sets[stones], memory.contests[stones]
    before, words = memory.shapes[stones, unsigned(cell)], len(memory.board.all_cells)
    after = memory.shapes[stones, unsigned(cell)] = before ^ flips
    for side in range(2):
        old, new = _class_of(memory, side, before), _class_of(memory, side, after)
        counts[unsigned(old)] -= 1
        counts[unsigned(new)] += 1
        if len(sets):
            sets[unsigned(old * words + (cell >> 6))] ^= bit(cell & 63)
            sets[unsigned(new * words + (cell >> 6))] ^= bit(cell & 63)
    if len(contests):
        contests[_contest_of(memory, before)] -= 1
        contests[_contest_of(memory, after)] += 1


@inline_kernel
def _class_of(memory: Shapes, side: int, shapes: int) -> int:
    """Twice it, plus the side."""
    kind = memory.classes[unsigned(shapes >> side * SIDE_BITS & SIDE_MASK)] * (shapes < TAKEN)
    return 2 * kind + side


@inline_kernel
def _contest_of(memory: Shapes, shapes: int) -> int:
    first = memory.best_shapes[unsigned(shapes & SIDE_MASK)]
    second = memory.best_shapes[unsigned(shapes >> SIDE_BITS & SIDE_MASK)]
    return unsigned((first * len(SHAPES) + second) * (shapes < TAKEN))
