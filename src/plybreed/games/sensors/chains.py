"""Groups of a side's pieces, and the ways across the board that are left to it.

A *crossing* joins two opposite edges. Its length is the empty cells that it still needs. A *safe*
one is measured by the two-distance (van Rijswijck, 2000): at each step the enemy takes the best
cell, and the side goes on by its second best.
"""

from typing import NamedTuple

import numpy as np

from plybreed.games.sensors.terrain import BORDERS, EMPTY, FAR, NEAR, WAY_BITS, Terrain, place
from plybreed.native import Shorts, Words, inline_kernel, kernel, popcount, unsigned

GROUP_SIZE, GROUP_EDGES, LIBERTIES = range(3)
NO_GROUP = UNREACHED = -1


class Chains(NamedTuple):
    """Working memory. The arrays are by spot or by group."""

    terrain: Terrain
    group_of: Words
    members: Words
    """The spots of each group in turn."""
    starts: Words
    """Where each group's members start, and the last one's end."""
    edges: Words
    """Each group's BORDERS."""
    calls: Words
    """How many spots have reached an empty one, or at its first member, a group."""
    caller: Words
    """The last of them."""
    queue: Words
    steps: Words
    lengths: Words
    """Of the shortest crossing through each empty spot."""


def new_chains(terrain: Terrain) -> Chains:
    return Chains(terrain, *np.zeros((len(Chains._fields) - 1, len(terrain.bare)), np.int64))


@kernel
def find_groups(chains: Chains, owners: Shorts, side: int) -> int:
    """Returns how many the side has. Pieces that share a side are in one group."""
    terrain, group_of, members = chains.terrain, chains.group_of, chains.members
    group_of.fill(NO_GROUP)
    groups = done = found = 0
    for first in terrain.spots:
        if owners[unsigned(first)] != side or group_of[unsigned(first)] != NO_GROUP:
            continue
        chains.starts[groups], edges = found, 0
        group_of[first], members[found], found = groups, first, found + 1
        while done < found:
            spot, done = members[unsigned(done)], done + 1
            edges |= place(terrain, BORDERS, side, spot)
            for step in terrain.ring:
                near = unsigned(spot + step)
                if owners[near] == side and group_of[near] == NO_GROUP:
                    group_of[near], members[found], found = groups, spot + step, found + 1
        chains.edges[groups], groups = edges, groups + 1
    chains.starts[groups] = found
    return groups


@kernel
def read_group(chains: Chains, owners: Shorts, what: int, side: int, spot: int) -> int:
    """Of the group that the side has on a spot, or would have with a piece there."""
    before, owners[spot] = owners[spot], side
    find_groups(chains, owners, side)
    group, liberties = chains.group_of[spot], 0
    first, end = chains.starts[group], chains.starts[group + 1]
    if what == LIBERTIES:
        chains.calls.fill(0)
        for member in chains.members[first:end]:
            for step in chains.terrain.ring:
                liberties += owners[member + step] == EMPTY and not chains.calls[member + step]
                chains.calls[member + step] = 1
    owners[spot] = before
    if what == GROUP_EDGES:
        return popcount(chains.edges[group])
    return liberties if what == LIBERTIES else end - first


@kernel
def find_crossings(chains: Chains, owners: Shorts, side: int, way: int, safe: int) -> int:
    """Fill in `lengths`, and return the least. None is longer than width plus height."""
    terrain, groups = chains.terrain, find_groups(chains, owners, side)
    near, far = NEAR << WAY_BITS * (way & 1), FAR << WAY_BITS * (way & 1)
    longest = shortest = terrain.width + terrain.height
    chains.lengths.fill(-1)
    for edge in (near, far):
        _spread(chains, owners, side, groups, edge, 1 + safe)
        for spot in terrain.spots:
            steps = chains.steps[unsigned(spot)]
            chains.lengths[unsigned(spot)] += longest + 1 if steps == UNREACHED else steps
    for spot in terrain.spots:
        length = chains.lengths[unsigned(spot)] = min(chains.lengths[unsigned(spot)], longest)
        shortest = min(shortest, length)
    for group in range(groups):
        if chains.edges[group] & near and chains.edges[group] & far:
            return 0
    return shortest


@kernel
def _spread(chains: Chains, owners: Shorts, side: int, groups: int, edge: int, needed: int) -> None:
    """Breadth first from an edge. An empty spot is reached once so many others have called it."""
    terrain, steps, queue = chains.terrain, chains.steps, chains.queue
    steps.fill(UNREACHED)
    chains.calls.fill(0)
    chains.caller.fill(0)
    done = found = 0
    for spot in terrain.spots:
        if owners[unsigned(spot)] == EMPTY and place(terrain, BORDERS, side, spot) & edge:
            steps[spot], queue[found], found = 1, spot, found + 1
    for group in range(groups):
        if chains.edges[group] & edge:
            chains.calls[chains.members[chains.starts[group]]] = needed
            found = _call_liberties(chains, owners, group, -1, 1, 1, found)
    while done < found:
        spot, done = queue[unsigned(done)], done + 1
        onward = steps[unsigned(spot)] + 1
        for step in terrain.ring:
            who = owners[unsigned(spot + step)]
            if who == EMPTY:
                found = _call(chains, spot + step, spot, onward, needed, found)
            elif who == side:
                group = chains.group_of[unsigned(spot + step)]
                head = chains.members[unsigned(chains.starts[unsigned(group)])]
                if chains.calls[head] < needed and chains.caller[head] != spot:
                    chains.calls[head], chains.caller[head] = chains.calls[head] + 1, spot
                    found = _call_liberties(chains, owners, group, spot, onward, needed, found)


@inline_kernel
def _call_liberties(
    chains: Chains, owners: Shorts, group: int, caller: int, steps: int, needed: int, found: int
) -> int:
    for member in chains.members[chains.starts[group] : chains.starts[group + 1]]:
        for step in chains.terrain.ring:
            if owners[unsigned(member + step)] == EMPTY:
                found = _call(chains, member + step, caller, steps, needed, found)
    return found


@inline_kernel
def _call(chains: Chains, spot: int, caller: int, steps: int, needed: int, found: int) -> int:
    """Returns the new length of the queue."""
    at = unsigned(spot)
    if chains.steps[at] != UNREACHED or chains.caller[at] == caller:
        return found
    chains.calls[at], chains.caller[at] = chains.calls[at] + 1, caller
    if chains.calls[at] < needed:
        return found
    chains.steps[at], chains.queue[unsigned(found)] = steps, spot
    return found + 1
