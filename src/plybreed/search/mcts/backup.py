"""Carrying a leaf's values, and any proof, back up to the root."""

import numpy as np

from plybreed.games.rules import CHANCE, ONGOING
from plybreed.native import Floats, inline_kernel, kernel, unsigned
from plybreed.search.mcts.memory import DICE_KEY, Search
from plybreed.search.mcts.playouts import credit_moves
from plybreed.search.mcts.proofs import prove, surest
from plybreed.search.mcts.scale import view_of, widen_range, worth
from plybreed.search.mcts.tree import NO_NODE, Tree, children, from_start, node_value, slot


@kernel
def back_up(search: Search) -> None:
    tree, simulation, values = search.tree, search.simulation, search.simulation.values
    widen_range(tree.scale, values)
    for side in range(len(simulation.worths)):
        view = view_of(tree.scale, side)
        simulation.worths[side] = worth(view, values[view.row])
    path = simulation.path[: simulation.length[0]]
    for depth in range(len(path) - 1, -1, -1):
        node, is_leaf = from_start(path[depth]), depth == len(path) - 1
        tree.visits[node] += 1
        if tree.proofs[node] != ONGOING:
            continue
        if not is_leaf and tree.movers[node] == CHANCE:
            for row in range(len(values)):
                expected = _expected_value(tree, node, row)
                values[row] = expected * tree.visits[node] - tree.totals[slot(tree, node, row)]
        elif not is_leaf and search.solver and not tree.scale.is_plain:
            _prefer_sure_move(tree, node, path[depth + 1], values)
        for row in range(len(values)):
            tree.totals[slot(tree, node, row)] += values[row]
        if not is_leaf and search.solver and tree.proofs[path[depth + 1]] != ONGOING:
            prove(tree, node, path[depth + 1], search.turn.assumed[0] > 0)
    if search.rave or search.mast:
        played = simulation.move_keys[: simulation.plies[0]]
        credit_moves(search.statistics, played, simulation.worths)
    if search.rave:
        _credit_later_moves(search)


@kernel
def _prefer_sure_move(tree: Tree, node: int, tried: int, values: Floats) -> None:
    """A side that is sure of some score still looks for more, but need not settle for less."""
    sure, side = surest(tree, node), tree.movers[node]
    if sure != NO_NODE and node_value(tree, sure, side) > node_value(tree, tried, side):
        for row in range(len(values)):
            values[row] = node_value(tree, sure, row)


@inline_kernel
def _expected_value(tree: Tree, node: int, row: int) -> float:
    """Outcomes count by their odds, and not by how often they happen to have come up."""
    total = weight = np.float64(0)
    for child in children(tree, node):
        if tree.visits[child]:
            total += tree.priors[child] * np.float64(node_value(tree, child, row))
            weight += tree.priors[child]
    return total / weight


@inline_kernel
def _credit_later_moves(search: Search) -> None:
    """All moves as first: a child is credited if its side made that move anywhere below."""
    tree, simulation, last_played = search.tree, search.simulation, search.statistics.last_played
    number = simulation.number[0]
    for ply in range(simulation.plies[0] - 1, -1, -1):
        last_played[simulation.move_keys[ply]] = number
        if ply < simulation.length[0] - 1 and simulation.move_keys[ply] != DICE_KEY:
            node = simulation.path[ply]
            score = simulation.worths[tree.movers[node]]
            for child in children(tree, node):  # with no branch, which would often be mispredicted
                was_played = last_played[unsigned(tree.move_keys[child])] == number
                tree.rave_visits[child] += was_played
                error = (score - tree.rave_means[child]) * was_played
                tree.rave_means[child] += error / tree.rave_visits[child]
