"""What a side's pieces amount to over the whole board."""

from plybreed.games.sensors import shapes
from plybreed.games.sensors.chains import Chains, find_crossings, find_groups
from plybreed.games.sensors.terrain import AROUND, EMPTY, OFF, PROGRESS, Terrain, place
from plybreed.native import Shorts, inline_kernel, kernel, unsigned

PLACES, NEIGHBOURS, FURTHEST, FRONTIER, BY_EMPTY_CORNERS = range(5)
GROUPS, CROSSING, SAFE_CROSSING, ALL_LINES, THREATS = range(5, 10)


@kernel
def read_board(
    chains: Chains, owners: Shorts, what: int, side: int, first: int, second: int
) -> int:
    """The last two are its arguments: for PLACES a table, and for NEIGHBOURS a set of steps."""
    terrain = chains.terrain
    if what == GROUPS:
        return find_groups(chains, owners, side)
    if what in (CROSSING, SAFE_CROSSING):
        return find_crossings(chains, owners, side, first, what - CROSSING)
    if what == ALL_LINES:
        return _count_all_lines(terrain, owners, side, first, second)
    total = 0
    for spot in terrain.spots:
        if owners[unsigned(spot)] != (EMPTY if what == THREATS else side):
            continue
        if what == THREATS:
            total += shapes.longest_line(terrain, owners, side, spot)[0] >= first
        elif what == PLACES:
            total += place(terrain, first, side, spot)
        elif what == NEIGHBOURS:
            total += shapes.count_at(terrain, owners, first, side, spot, side)
        elif what == FURTHEST:
            total = max(total, place(terrain, PROGRESS, side, spot))
        elif what == FRONTIER:
            total += shapes.count_at(terrain, owners, AROUND, side, spot, EMPTY) > 0
        else:
            total += shapes.is_by_empty_corner(terrain, owners, spot)
    return total


@inline_kernel
def _count_all_lines(terrain: Terrain, owners: Shorts, side: int, length: int, held: int) -> int:
    """A window slides along each line from the rim."""
    lines = 0
    for step in terrain.axes:
        for start in terrain.spots:
            if length < 1 or owners[unsigned(start - step)] != OFF:
                continue
            spot, run, pieces = start, 0, 0
            while owners[unsigned(spot)] != OFF:
                if shapes.is_free(owners, side, spot):
                    run, pieces = run + 1, pieces + (owners[unsigned(spot)] == side)
                    if run >= length:
                        lines += pieces == held
                        pieces -= owners[unsigned(spot - (length - 1) * step)] == side
                else:
                    run = pieces = 0
                spot += step
    return lines
