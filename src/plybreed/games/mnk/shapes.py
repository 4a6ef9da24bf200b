"""What a stone would make on each empty cell of a gomoku board, such as an open three.

Along each axis a cell has a *shape* for each side. A table gives it from the cell's *line*: what
lies within reach, at two bits for each other cell. That is 0 for an empty one, a side plus 1 for a
stone, or EDGE. The lowest bits are for the furthest cell behind.

It is all updated incrementally, by comparing each state with the last.
"""

from functools import cache, reduce
from typing import NamedTuple

import numpy as np

from plybreed.games.mnk.geometry import AXES, STONES, Geometry, copy_stone, no_stones
from plybreed.native import (
    Grid,
    Ints,
    Shorts,
    WordGrid,
    Words,
    bit,
    inline_kernel,
    kernel,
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


class Shapes(NamedTuple):
    """It sorts each side's empty cells into the classes that its user needs."""

    board: Geometry
    reach: int
    shapes_by_line: Shorts
    """The first side's, and SIDE_BITS higher the second's."""
    classes: Shorts
    """By one side's shapes along the four axes. Class 0 has the taken cells too."""
    seen: Words
    lines: Grid
    """By cell and axis."""
    shapes: Ints
    """By cell: each side's along each axis, and TAKEN if it has a stone."""
    counts: Words
    """By twice the class, plus the side."""
    sets: WordGrid
    """The same: the cells. Those of class 0 are inverted, so that all start empty."""
    changed: Words
    """Room for cells, each CELL_SHIFT above the bits of its shapes that flip."""


def new_shapes(board: Geometry, classes: Shorts, exact: bool, keeps_sets: bool) -> Shapes:
    """Unless `exact`, an overline counts as five. To tell them apart takes one more cell."""
    reach, rows = REACH + exact, 2 * (int(classes.max()) + 1)
    return Shapes(
        board,
        reach,
        _shapes_by_line(reach, exact),
        classes,
        no_stones(board),
        _empty_lines(board, reach),
        shapes=np.zeros(len(board.reach), np.int32),
        counts=np.zeros(rows, np.int64),
        sets=np.zeros((rows * keeps_sets, len(board.all_cells)), np.int64),
        changed=np.zeros(2 + 2 * AXES * reach, np.int64),
    )


def along_axes() -> WordGrid:
    """For each value of one side's bits: its four shapes."""
    return np.arange(1 << SIDE_BITS)[:, None] >> SHAPE_BITS * np.arange(AXES) & SHAPE_MASK


def two_best_shapes() -> WordGrid:
    """For each value of one side's bits: its second best shape, and in another row its best."""
    return np.sort(along_axes())[:, -2:].T


def _empty_lines(board: Geometry, reach: int) -> Grid:
    behind = board.reach[:, AXES:, None] < np.arange(reach, 0, -1)
    ahead = board.reach[:, :AXES, None] < np.arange(1, reach + 1)
    beyond = np.concatenate([behind, ahead], axis=2)
    return (beyond @ (EDGE << 2 * np.arange(2 * reach))).astype(np.int32)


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
    """A cell that changes hands may hold both stones for a moment, and is then like an EDGE."""
    for index in range(STONES, len(state)):
        while memory.seen[index] != state[index]:
            side, cell, change = copy_stone(memory.seen, state, index)
            change_stone(memory, side, cell, change)


@kernel
def change_stone(memory: Shapes, side: int, cell: int, change: int) -> None:
    """Add one (`change` is 1) or take one away (-1).

    The cells whose shapes change are listed first, without a branch to mispredict.
    """
    changed, count = memory.changed, 1
    changed[0] = cell << CELL_SHIFT | TAKEN
    for direction in range(2 * AXES):
        axis, step = direction % AXES, memory.board.steps[direction]
        for distance in range(
            1, min(memory.board.reach[unsigned(cell), direction], memory.reach) + 1
        ):
            other = cell + distance * step
            before = memory.lines[unsigned(other), axis]
            after = before + change * stone_in_line(memory, side, direction, distance)
            memory.lines[unsigned(other), axis] = after
            flips = memory.shapes_by_line[unsigned(before)] ^ memory.shapes_by_line[unsigned(after)]
            changed[unsigned(count)] = other << CELL_SHIFT | int(flips) << SHAPE_BITS * axis
            count += flips != 0
    for index in range(count):
        _flip_shapes(memory, changed[index] >> CELL_SHIFT, changed[index] & (1 << CELL_SHIFT) - 1)


@inline_kernel
def stone_in_line(memory: Shapes, side: int, direction: int, distance: int) -> int:
    """What a stone adds to the line of the cell that lies so far from it."""
    place = memory.reach - distance if direction < AXES else memory.reach - 1 + distance
    return side + 1 << 2 * place


@inline_kernel
def shapes_at(memory: Shapes, side: int, cell: int) -> int:
    return memory.shapes[unsigned(cell)] >> side * SIDE_BITS & SIDE_MASK


@inline_kernel
def count_of(memory: Shapes, side: int, kind: int) -> int:
    return memory.counts[unsigned(2 * kind + side)]


@inline_kernel
def _flip_shapes(memory: Shapes, cell: int, flips: int) -> None:
    before = memory.shapes[unsigned(cell)]
    shapes = memory.shapes[unsigned(cell)] = before ^ flips
    for side in range(2):
        old, new = _row_of(memory, side, before), _row_of(memory, side, shapes)
        memory.counts[old] -= 1
        memory.counts[new] += 1
        if len(memory.sets):
            memory.sets[old, unsigned(cell >> 6)] ^= bit(cell & 63)
            memory.sets[new, unsigned(cell >> 6)] ^= bit(cell & 63)


@inline_kernel
def _row_of(memory: Shapes, side: int, shapes: int) -> int:
    kind = memory.classes[unsigned(shapes >> side * SIDE_BITS & SIDE_MASK)] * (shapes < TAKEN)
    return unsigned(2 * kind + side)
