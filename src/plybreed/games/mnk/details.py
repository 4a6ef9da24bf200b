"""What n-tuples cannot see in gomoku: the cells where threats cross.

Along each axis, a stone on an empty cell would make a *shape*, such as an open three. Cells are
counted by their two best shapes, for each side. The counts are updated incrementally, by
comparing each state with the last. Overlines count as five, whatever the rules say.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from plybreed.games.features import CountFeatures, Evaluation, Feature
from plybreed.games.mnk.geometry import AXES, STONES, Geometry, copy_stone, no_stones
from plybreed.games.rules import MOVER
from plybreed.native import Floats, Grid, Ints, Shorts, Words, bind, inline_kernel, kernel, unsigned

# One more stone can turn each shape into the one two places on. An open four has two ways to five.
SHAPES = ("", "two", "open_two", "three", "open_three", "four", "open_four", "five")
FOUR, OPEN_FOUR, FIVE = 5, 6, 7
CROSSINGS = (
    *((best, second) for best in range(1, OPEN_FOUR) for second in range(best + 1)),
    (OPEN_FOUR, 0),
)
UNCOUNTED = len(CROSSINGS)

# A *line* is what lies within REACH of a cell along one axis, two bits for each other cell: 0 for
# an empty one, a side plus 1 for a stone, or EDGE.
REACH, EDGE = 4, 3
SHAPE_BITS, SHAPE_MASK = 3, 7
SIDE_BITS = AXES * SHAPE_BITS
TAKEN = 1 << 2 * SIDE_BITS


class _Memory(NamedTuple):
    board: Geometry
    shapes_by_line: Shorts
    """The first side's, and SIDE_BITS higher the second's."""
    crossings: Shorts
    """By one side's shapes along the four axes."""
    seen: Words
    lines: Grid
    """By cell and axis."""
    shapes: Ints
    """By cell: each side's along each axis, and TAKEN if it has a stone."""
    counts: Grid
    """By side and crossing."""


def evaluation(board: Geometry) -> Evaluation:
    features = {}
    for owner, who in (("own", "the mover"), ("enemy", "the other side")):
        for crossing in CROSSINGS:
            shapes = [SHAPES[it] for it in crossing if it]
            meaning = f"cells where {who} would make: {' and '.join(shapes)}".replace("_", " ")
            features[f"{owner}_{'_and_'.join(shapes)}"] = Feature(0, meaning)

    def counter() -> CountFeatures:
        shapes = np.zeros(len(board.reach), np.int32)
        counts = np.zeros((2, UNCOUNTED + 1), np.int32)
        own = _Memory(board, *_tables(), no_stones(board), _empty_lines(board), shapes, counts)
        return bind(_count, own)

    return Evaluation(features, counter)


def _empty_lines(board: Geometry) -> Grid:
    """The lowest bits are for the furthest cell behind."""
    behind = board.reach[:, AXES:, None] < np.arange(REACH, 0, -1)
    ahead = board.reach[:, :AXES, None] < np.arange(1, REACH + 1)
    beyond = np.concatenate([behind, ahead], axis=2)
    return (beyond @ (EDGE << 2 * np.arange(2 * REACH))).astype(np.int32)


@cache
def _tables() -> tuple[Shorts, Shorts]:
    """As `_Memory` has them."""
    axes = np.arange(1 << SIDE_BITS)[:, None] >> SHAPE_BITS * np.arange(AXES) & SHAPE_MASK
    second, best = np.sort(axes)[:, -2:].T
    numbers = np.full((len(SHAPES), len(SHAPES)), UNCOUNTED, np.int16)
    numbers[*np.transpose(CROSSINGS)] = range(len(CROSSINGS))
    numbers[OPEN_FOUR] = numbers[OPEN_FOUR, 0]
    return (_shapes_for(0) | _shapes_for(1) << SIDE_BITS).astype(np.int16), numbers[best, second]


def _shapes_for(side: int) -> Words:
    """By line. Each pass looks one stone further ahead."""
    lines, shifts = np.arange(1 << 4 * REACH), 2 * np.arange(2 * REACH)[:, None]
    cells = lines >> shifts & EDGE
    own, after = cells == side + 1, lines + (cells == 0) * (side + 1 << shifts)
    five = np.any([own[first : first + REACH].all(axis=0) for first in range(REACH + 1)], axis=0)
    ways = five[after].sum(axis=0)
    shapes = np.select([five, ways > 1, ways == 1], [FIVE, OPEN_FOUR, FOUR])
    for _ in range(2):
        shapes = np.maximum(shapes, shapes[after].max(axis=0).clip(max=OPEN_FOUR) - 2)
    return shapes


@kernel
def _count(memory: _Memory, state: Words, counts: Floats) -> None:
    _catch_up(memory, state)
    for turn in range(2):
        own = memory.counts[unsigned(state[MOVER] ^ turn)]
        for crossing in range(UNCOUNTED):
            counts[unsigned(turn * UNCOUNTED + crossing)] = own[crossing]


@inline_kernel
def _catch_up(memory: _Memory, state: Words) -> None:
    """A cell that changes hands may hold both stones for a moment, and is then like an EDGE."""
    for index in range(STONES, len(state)):
        while memory.seen[index] != state[index]:
            side, cell, change = copy_stone(memory.seen, state, index)
            _change_stone(memory, side, cell, change)


@inline_kernel
def _change_stone(memory: _Memory, side: int, cell: int, change: int) -> None:
    _set_shapes(memory, unsigned(cell), memory.shapes[unsigned(cell)] ^ TAKEN)
    for direction in range(2 * AXES):
        axis = direction % AXES
        for distance in range(1, min(memory.board.reach[unsigned(cell), direction], REACH) + 1):
            other = unsigned(cell + distance * memory.board.steps[direction])
            place = REACH - distance if direction < AXES else REACH - 1 + distance
            before = memory.lines[other, axis]
            after = memory.lines[other, axis] = before + (change * (side + 1) << 2 * place)
            flips = memory.shapes_by_line[unsigned(before)] ^ memory.shapes_by_line[unsigned(after)]
            if flips:
                _set_shapes(memory, other, memory.shapes[other] ^ int(flips) << SHAPE_BITS * axis)


@inline_kernel
def _set_shapes(memory: _Memory, cell: int, shapes: int) -> None:
    before, memory.shapes[cell] = memory.shapes[cell], shapes
    for side in range(2):
        counts, shift = memory.counts[side], side * SIDE_BITS
        old = memory.crossings[unsigned(before >> shift & (1 << SIDE_BITS) - 1)]
        new = memory.crossings[unsigned(shapes >> shift & (1 << SIDE_BITS) - 1)]
        counts[unsigned(old)] -= before < TAKEN
        counts[unsigned(new)] += shapes < TAKEN
