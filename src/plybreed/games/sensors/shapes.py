"""The shapes that a side's pieces make round one spot, which counts as the side's own."""

from plybreed.games.sensors.terrain import (
    AROUND,
    CORNER_DISTANCE,
    EMPTY,
    NEAREST_CORNER,
    Terrain,
    place,
)
from plybreed.native import Shorts, inline_kernel, kernel, unsigned

LINE, OPEN_ENDS, LINES, OPEN_LINES, PATTERN, SPACE, BRIDGES, BY_EMPTY_CORNER = range(8)


@kernel
def read_shape(
    terrain: Terrain, owners: Shorts, shape: int, side: int, spot: int, first: int, second: int
) -> int:
    """The last two are its arguments. For PATTERN the first is the set of steps."""
    if shape in (LINE, OPEN_ENDS):
        length, ends = longest_line(terrain, owners, side, spot)
        return length if shape == LINE else ends
    if shape in (LINES, OPEN_LINES):
        total = 0
        for step in terrain.axes:
            lines = _count_lines(owners, side, spot, step, first, second)
            total += lines if shape == LINES else int(lines > 1)
        return total
    if shape == PATTERN:
        return count_at(terrain, owners, first, side, spot, side)
    if shape == SPACE:
        return count_at(terrain, owners, AROUND, side, spot, EMPTY)
    if shape == BRIDGES:
        return _count_bridges(terrain, owners, side, spot)
    return is_by_empty_corner(terrain, owners, spot)


@inline_kernel
def longest_line(terrain: Terrain, owners: Shorts, side: int, spot: int) -> tuple[int, int]:
    """Its length and its empty ends, which are the most among equally long ones."""
    best = 0
    for step in terrain.axes:
        length, front, back = 1, spot + step, spot - step
        while owners[unsigned(front)] == side:
            length, front = length + 1, front + step
        while owners[unsigned(back)] == side:
            length, back = length + 1, back - step
        ends = int(owners[unsigned(front)] == EMPTY) + int(owners[unsigned(back)] == EMPTY)
        best = max(best, length << 2 | ends)
    return best >> 2, best & 3


@inline_kernel
def count_at(terrain: Terrain, owners: Shorts, pattern: int, side: int, spot: int, who: int) -> int:
    total = 0
    for step in terrain.patterns[unsigned(pattern * terrain.sides + side)]:
        if not step:
            break
        total += owners[unsigned(spot + step)] == who
    return total


@inline_kernel
def is_by_empty_corner(terrain: Terrain, owners: Shorts, spot: int) -> int:
    corner = place(terrain, NEAREST_CORNER, 0, spot)
    return int(place(terrain, CORNER_DISTANCE, 0, spot) == 1 and owners[unsigned(corner)] == EMPTY)


@inline_kernel
def is_free(owners: Shorts, side: int, spot: int) -> bool:
    """Whether a line of the side's could pass there."""
    who = owners[unsigned(spot)]
    return bool(who == side) | bool(who == EMPTY)


@inline_kernel
def _count_lines(owners: Shorts, side: int, spot: int, step: int, length: int, held: int) -> int:
    """Those of that length through the spot that hold so many other pieces, all the side's."""
    back = front = lines = pieces = 0
    while back < length - 1 and is_free(owners, side, spot - (back + 1) * step):
        back += 1
    while front < length - 1 and is_free(owners, side, spot + (front + 1) * step):
        front += 1
    if back + front + 1 < length or length < 1:
        return 0
    for end in range(-back, front + 1):
        pieces += end != 0 and owners[unsigned(spot + end * step)] == side
        if end + back >= length - 1:
            lines += pieces == held
            start = end - length + 1
            pieces -= start != 0 and owners[unsigned(spot + start * step)] == side
    return lines


@inline_kernel
def _count_bridges(terrain: Terrain, owners: Shorts, side: int, spot: int) -> int:
    """Two empty neighbours lead to the piece, so no one move can cut it off."""
    total, last = 0, terrain.ring[len(terrain.ring) - 1]
    for step in terrain.ring:
        if owners[unsigned(spot + last)] == EMPTY and owners[unsigned(spot + step)] == EMPTY:
            total += owners[unsigned(spot + last + step)] == side
        last = step
    return total
