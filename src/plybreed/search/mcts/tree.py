"""The tree, in bounded memory.

A node is an index into its arrays, and a node's children lie side by side. The tree lives in one
half of the arrays. To drop nodes, those that stay are copied into the other half.
"""

import mmap
from typing import Any, NamedTuple

import numpy as np

from plybreed.games.rules import DRAW, ONGOING
from plybreed.native import (
    Floats,
    Ints,
    Shorts,
    Singles,
    Words,
    inline_kernel,
    kernel,
    shared,
    unsigned,
)
from plybreed.search.mcts.scale import Scale, View, worth

RESERVE = 8  # so many nodes can get all their children in one simulation
NO_NODE = -1
FEW_SIMULATIONS = 1000


class Tree(NamedTuple):
    root: Words
    end: Words
    """These two are single words. The nodes in use lie between them."""
    reserve: int
    """The room that is made before each simulation."""
    scale: Scale
    totals: Floats
    """By `slot`: the sum of the visits' values, or a proven node's exact value."""

    moves: Words
    """By node, as are the rest: the move that leads to it."""
    move_keys: Shorts
    priors: Singles
    """The policy's probability for that move, or that of the dice."""
    visits: Words
    rave_visits: Singles
    rave_means: Singles
    """The mean worth to the side that makes the move, wherever it made it later on."""
    proofs: Shorts
    """The result with best play, or ONGOING if that is unknown."""
    distances: Shorts
    """The plies to that result."""
    first_children: Ints
    child_counts: Shorts
    movers: Shorts
    position_keys: Words
    """These two are set once it has children."""


def new_tree(megabytes: int, max_moves: int, scale: Scale, simulations: int) -> Tree:
    """Memory that no node has reached is not yet taken from the system."""
    types = [kind.__args__[1].__args__[0] for kind in [*Tree.__annotations__.values()][5:]]
    node_bytes = sum(np.dtype(it).itemsize for it in [*types, *[float] * scale.width])
    reserve = RESERVE * max_moves
    nodes = 2 * max((megabytes << 20) // node_bytes // 2, 4 * reserve)
    zeros = _untouched_zeros if simulations <= FEW_SIMULATIONS else np.zeros
    totals, arrays = zeros(nodes * scale.width, float), (zeros(nodes, kind) for kind in types)
    return Tree._make([*np.zeros((2, 1), np.int64), reserve, scale, totals, *arrays])


def _untouched_zeros(count: int, kind: Any) -> Any:
    """NumPy would clear used memory or take huge pages, which costs more than a short search."""
    memory = mmap.mmap(-1, count * np.dtype(kind).itemsize, access=mmap.ACCESS_COPY)
    return np.frombuffer(memory, kind)


@shared
def value_of(result: int) -> float:
    """In a plain duel."""
    return 0.5 if result == DRAW else 1.0 - result


@shared
def from_start(node: int) -> int:
    """The same node, which the compiler now need not test for counting from the end."""
    return max(int(node), 0)


@shared
def slot(tree: Tree, node: int, row: int) -> int:
    """One side's totals lie together, since selection compares them."""
    return unsigned(row * len(tree.moves) + node)


@shared
def node_value(tree: Tree, node: int, row: int) -> float:
    """It is proven, or has been visited."""
    total = tree.totals[slot(tree, node, row)]
    return total if tree.proofs[node] != ONGOING else total / tree.visits[node]


@shared
def node_worth(tree: Tree, node: int, view: View) -> float:
    return worth(view, node_value(tree, node, view.row))


@shared
def children(tree: Tree, node: int) -> range:
    first = from_start(tree.first_children[node])
    return range(first, first + int(tree.child_counts[node]))


@inline_kernel
def room(tree: Tree) -> int:
    return tree.root[0] + len(tree.moves) // 2 - tree.end[0]


@inline_kernel
def clear(tree: Tree) -> None:
    tree.root[0], tree.end[0] = 0, 1
    _reset(tree, 0, 0)


@inline_kernel
def add_children(tree: Tree, node: int, moves: Words) -> None:
    first = from_start(tree.end[0])
    tree.first_children[node], tree.child_counts[node] = first, len(moves)
    tree.end[0] += len(moves)
    for index in range(len(moves)):
        _reset(tree, first + index, moves[index])


@inline_kernel
def add_node(tree: Tree, move: int) -> int:
    """One that is no node's child. A tree of those is never copied, and may fill both halves."""
    node = from_start(tree.end[0])
    tree.end[0] += 1
    _reset(tree, node, move)
    return node


@kernel
def find(tree: Tree, position_key: int) -> int:
    """The most visited node that has this position and children, or NO_NODE."""
    found, most = NO_NODE, 0
    for node in range(tree.root[0], tree.end[0]):
        matches = tree.position_keys[node] == position_key and tree.child_counts[node] > 0
        if matches and tree.visits[node] > most:
            found, most = node, tree.visits[node]
    return found


@kernel
def prune(tree: Tree) -> None:
    """Free half of the room. The least visited nodes lose their children."""
    least_visits, kept = 1, len(tree.moves)
    while kept > len(tree.moves) // 4:
        least_visits, kept = 2 * least_visits, 0
        for node in range(tree.root[0], tree.end[0]):
            kept += tree.child_counts[node] * (tree.visits[node] >= least_visits)
    keep_subtree(tree, tree.root[0], least_visits)


@kernel
def keep_subtree(tree: Tree, root: int, least_visits: int) -> None:
    """Make a node the root. This is Cheney's copying collection."""
    start = len(tree.moves) // 2 - tree.root[0]
    _copy(tree, start, root)
    node, end = start, start + 1
    while node < end:
        if tree.visits[node] < least_visits and node != start:
            tree.child_counts[node] = 0
        old_children, tree.first_children[node] = children(tree, node), end
        for child in old_children:
            _copy(tree, end, child)
            end += 1
        node += 1
    tree.root[0], tree.end[0] = start, end


@inline_kernel
def _reset(tree: Tree, node: int, move: int) -> None:
    tree.moves[node], tree.proofs[node] = move, ONGOING
    tree.visits[node] = tree.child_counts[node] = tree.distances[node] = 0
    tree.totals[node] = 0.0
    for row in range(1, tree.scale.width):
        tree.totals[slot(tree, node, row)] = 0.0


@inline_kernel
def _copy(tree: Tree, to: int, node: int) -> None:
    tree.moves[to], tree.move_keys[to] = tree.moves[node], tree.move_keys[node]
    tree.priors[to], tree.movers[to] = tree.priors[node], tree.movers[node]
    tree.visits[to], tree.totals[to] = tree.visits[node], tree.totals[node]
    for row in range(1, tree.scale.width):
        tree.totals[slot(tree, to, row)] = tree.totals[slot(tree, node, row)]
    tree.rave_visits[to], tree.rave_means[to] = tree.rave_visits[node], tree.rave_means[node]
    tree.proofs[to], tree.distances[to] = tree.proofs[node], tree.distances[node]
    tree.first_children[to] = tree.first_children[node]
    tree.child_counts[to] = tree.child_counts[node]
    tree.position_keys[to] = tree.position_keys[node]
