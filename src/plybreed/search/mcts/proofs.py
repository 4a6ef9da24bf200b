"""MCTS-Solver (Winands, Bjornsson and Saito, 2008), for any number of sides, and for scores.

A proof gives every side's value under best play. So a move proves its position only if no other
could be better for the mover, nor as good for the mover and different for the rest.
"""

import math

import numpy as np

from plybreed.games.rules import CHANCE, DRAW, ONGOING
from plybreed.native import Floats, inline_kernel, kernel, shared
from plybreed.search.mcts.tree import NO_NODE, Tree, children, node_value, slot, value_of

ROUNDING = 1e-7  # of the odds of dice: proven values that differ by no more are the same


@inline_kernel
def prove(tree: Tree, node: int, proven: int, breaks_ties: bool) -> None:
    """Prove the node if that follows, now that this child is proven."""
    if tree.scale.is_plain:
        _prove_result(tree, node, proven)
    elif tree.movers[node] == CHANCE:
        _prove_mean(tree, node)
    else:
        _prove_choice(tree, node, breaks_ties)


@inline_kernel
def set_proof(tree: Tree, node: int, result: int, values: Floats) -> None:
    """Of a finished game."""
    tree.proofs[node] = result
    for row in range(tree.scale.width):
        tree.totals[slot(tree, node, row)] = values[row]


@inline_kernel
def set_result(tree: Tree, node: int, result: int, distance: int) -> None:
    """In a plain duel."""
    tree.proofs[node], tree.distances[node], tree.totals[node] = result, distance, value_of(result)


@shared
def surest(tree: Tree, node: int) -> int:
    """The proven move that is best for the mover, or NO_NODE. A plain duel has no need of it.

    Among equals it is the quickest, or the slowest if a rival wins.
    """
    best, highest = NO_NODE, (-math.inf, 0)
    if not tree.scale.is_plain:
        for child in children(tree, node):
            if tree.proofs[child] != ONGOING:
                plies = int(np.int64(tree.distances[child]))
                delay = plies if favours(tree, child, tree.movers[node]) < 0 else -plies
                merit = node_value(tree, child, tree.movers[node]), delay
                if merit > highest:
                    best, highest = child, merit
    return best


@shared
def favours(tree: Tree, node: int, side: int) -> int:
    """1 if a proven node is won by that side's team, -1 if by a rival, and otherwise 0."""
    if tree.proofs[node] == DRAW:
        return 0
    return 1 if tree.scale.teams[tree.proofs[node]] == tree.scale.teams[side] else -1


@inline_kernel
def _prove_result(tree: Tree, node: int, proven: int) -> None:
    """Dice prove only what all their outcomes do."""
    side, result, distance = tree.movers[node], tree.proofs[proven], tree.distances[proven]
    if result != side:
        for child in children(tree, node):
            if tree.proofs[child] == ONGOING or (side == CHANCE and tree.proofs[child] != result):
                return
            result = DRAW if tree.proofs[child] == DRAW else result
            distance = max(distance, tree.distances[child])
    set_result(tree, node, result, distance + 1)


@kernel
def _prove_choice(tree: Tree, node: int, breaks_ties: bool) -> None:
    side, best = tree.movers[node], surest(tree, node)
    if node_value(tree, best, side) < tree.scale.ceilings[side]:
        for child in children(tree, node):
            if tree.proofs[child] == ONGOING:
                return
            is_tie = not breaks_ties and _agree(tree, child, best, side)
            for row in range(tree.scale.width if is_tie else 0):
                if not _agree(tree, child, best, row):
                    return
    tree.proofs[node], tree.distances[node] = tree.proofs[best], tree.distances[best] + 1
    for row in range(tree.scale.width):
        tree.totals[slot(tree, node, row)] = node_value(tree, best, row)


@kernel
def _prove_mean(tree: Tree, node: int) -> None:
    """The mean is taken about the first outcome, so that equal ones give it exactly."""
    first, weight = tree.first_children[node], np.float64(0)
    result, distance = tree.proofs[first], tree.distances[first]
    for child in children(tree, node):
        if tree.proofs[child] == ONGOING:
            return
        result = result if tree.proofs[child] == result else DRAW
        distance, weight = max(distance, tree.distances[child]), weight + tree.priors[child]
    tree.proofs[node], tree.distances[node] = result, distance + 1
    for row in range(tree.scale.width):
        value, excess = node_value(tree, first, row), 0.0
        for child in children(tree, node):
            excess += np.float64(tree.priors[child]) * (node_value(tree, child, row) - value)
        tree.totals[slot(tree, node, row)] = value + excess / weight


@inline_kernel
def _agree(tree: Tree, one: int, other: int, row: int) -> bool:
    first, second = node_value(tree, one, row), node_value(tree, other, row)
    return abs(first - second) <= ROUNDING * (1 + abs(first))
