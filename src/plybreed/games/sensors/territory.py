"""Territory: the empty cells that a side would reach before any rival, which says most where walls
divide a board.

The first kind of piece spreads out a move at a time, by steps or by slides, and every piece is in
its way. A set of cells is a word for each column, with a blank word at each end.
"""

from typing import NamedTuple

import numpy as np

from plybreed.games.sensors.terrain import SQUARE_AXES, Terrain
from plybreed.native import Words, bit, inline_kernel, kernel, popcount, unsigned

STEPS, SLIDES = range(2)
SQUARE_AXIS_COUNT = len(SQUARE_AXES)


class Floods(NamedTuple):
    """Working memory."""

    empty: Words
    own: Words
    rivals: Words
    """These two are the cells that have been reached so far."""
    next: Words


def new_floods(terrain: Terrain) -> Floods:
    return Floods._make(np.zeros((len(Floods._fields), terrain.width + 2), np.int64))


@kernel
def count_territory(
    floods: Floods, terrain: Terrain, teams: Words, cells: Words, side: int, slides: int
) -> int:
    """A side's partners count with it."""
    empty, own, rivals = floods.empty, floods.own, floods.rivals
    empty.fill(0)
    own.fill(0)
    rivals.fill(0)
    _add_cells(terrain, cells, 0, empty)
    for other in range(terrain.sides):
        _add_cells(terrain, cells, 1 + other, own if teams[other] == teams[side] else rivals)
    total, rises = 0, -1 if len(terrain.axes) == SQUARE_AXIS_COUNT else 0
    while True:
        _spread(floods, rivals, slides != STEPS, rises)
        for x in range(len(rivals)):
            rivals[x] |= floods.next[x]
        _spread(floods, own, slides != STEPS, rises)
        gained = 0
        for x in range(len(own)):
            gained += popcount(floods.next[x] & ~(own[x] | rivals[x]))
            own[x] |= floods.next[x]
        # From a cell that the rivals reach as soon, they reach all that lies beyond it as soon too.
        if not gained:
            return total
        total += gained


@inline_kernel
def _add_cells(terrain: Terrain, cells: Words, content: int, found: Words) -> None:
    for x in range(terrain.width):
        column = 0
        for y in range(terrain.height):
            column |= bit(y) * (cells[unsigned(x * terrain.height + y)] == content)
        found[unsigned(x + 1)] |= column


@inline_kernel
def _spread(floods: Floods, start: Words, slides: bool, rises: int) -> None:
    """Fill in `next` with the empty cells that are a move away.

    `rises` masks the diagonal that rises to the right, which a hexagonal board lacks.
    """
    empty, found, last, onward = floods.empty, floods.next, len(start) - 1, -int(slides)
    level = up = down = 0
    for x in range(1, last):
        left, free = start[unsigned(x - 1)], empty[unsigned(x)]
        level = (level & onward | left) & free
        up = (up & onward | left) << 1 & free & rises
        down = (down & onward | left) >> 1 & free
        found[unsigned(x)] = level | up | down | _along_column(start[unsigned(x)], free, slides)
    level = up = down = 0
    for x in range(last - 1, 0, -1):
        right, free = start[unsigned(x + 1)], empty[unsigned(x)]
        level = (level & onward | right) & free
        up = (up & onward | right) << 1 & free
        down = (down & onward | right) >> 1 & free & rises
        found[unsigned(x)] |= level | up | down


@inline_kernel
def _along_column(start: int, free: int, slides: bool) -> int:
    """Slides double in length (Kogge and Stone), until they would cross any board."""
    up, down = start << 1 & free, start >> 1 & free
    free_up = free_down = free * slides
    for power in range(5):
        length = 1 << power
        up, free_up = up | up << length & free_up, free_up & free_up << length
        down, free_down = down | down >> length & free_down, free_down & free_down >> length
    return up | down
