"""Carrying a leaf's value, and any proof, back up to the root."""

import numpy as np

from plybreed.games.rules import CHANCE, DRAW, ONGOING
from plybreed.native import inline_kernel, kernel, unsigned
from plybreed.search.mcts.memory import Search
from plybreed.search.mcts.playouts import credit_moves
from plybreed.search.mcts.tree import Tree, children, for_side, node_value


@kernel
def back_up(search: Search, value: float) -> None:
    tree, simulation, carried = search.tree, search.simulation, value
    path = simulation.path[: simulation.length[0]]
    for depth in range(len(path) - 1, -1, -1):
        node = path[depth]
        tree.visits[node] += 1
        if depth < len(path) - 1:
            if search.solver and tree.proofs[path[depth + 1]] != ONGOING:
                prove(tree, node, path[depth + 1])
            if tree.movers[node] == CHANCE:
                carried = _expected_value(tree, node) * tree.visits[node] - tree.totals[node]
        tree.totals[node] += carried
    if search.rave or search.mast:
        credit_moves(search.statistics, simulation.move_keys[: simulation.plies[0]], value)
    if search.rave:
        _credit_later_moves(search, value)


@inline_kernel
def _expected_value(tree: Tree, node: int) -> float:
    """Outcomes count by their odds, and not by how often they happen to have come up."""
    total = weight = np.float64(0)
    for child in children(tree, node):
        if tree.visits[child]:
            total += tree.priors[child] * np.float64(node_value(tree, child))
            weight += tree.priors[child]
    return total / weight


@inline_kernel
def prove(tree: Tree, node: int, proven: int) -> None:
    """MCTS-Solver (Winands, Bjornsson and Saito, 2008). Dice prove only what all outcomes do."""
    side, result, distance = tree.movers[node], tree.proofs[proven], tree.distances[proven]
    if result != side:
        for child in children(tree, node):
            if tree.proofs[child] == ONGOING or (side == CHANCE and tree.proofs[child] != result):
                return
            result = DRAW if tree.proofs[child] == DRAW else result
            distance = max(distance, tree.distances[child])
    tree.proofs[node], tree.distances[node] = result, distance + 1


@inline_kernel
def _credit_later_moves(search: Search, value: float) -> None:
    """All moves as first: a child is credited if its side made that move anywhere below."""
    tree, simulation, last_played = search.tree, search.simulation, search.statistics.last_played
    number = simulation.number[0]
    for ply in range(simulation.plies[0] - 1, -1, -1):
        last_played[simulation.move_keys[ply]] = number
        if ply < simulation.length[0] - 1:
            node = simulation.path[ply]
            score = np.float64(for_side(value, tree.movers[node]))
            for child in children(tree, node):
                if last_played[unsigned(tree.move_keys[child])] == number:
                    tree.rave_visits[child] += 1
                    error = score - tree.rave_means[child]
                    tree.rave_means[child] += error / tree.rave_visits[child]
