"""Gumbel search at the root, which improves on a policy with few simulations.

Danihelka and others, "Policy improvement by planning with Gumbel", 2022. Some moves are drawn from
the policy without replacement. In each round they share the simulations, and the worse half goes.
"""

import math
from typing import NamedTuple

import numpy as np

from plybreed.games.rules import MOVER, ONGOING
from plybreed.native import MAX_SEED, Floats, Words, inline_kernel, kernel, mix
from plybreed.search.mcts import tree as trees
from plybreed.search.mcts.memory import Search
from plybreed.search.mcts.simulation import simulate
from plybreed.search.mcts.tree import children, for_side, node_value
from plybreed.search.mcts.turns import start_turn

VISIT_OFFSET, VALUE_SCALE = 50, 0.1  # the paper's c_visit and c_scale, as mctx sets them
LEAST_SPREAD = 0.1  # of the moves' values. To stretch a smaller one would be to magnify noise
TINY = 1e-12


class Gumbel(NamedTuple):
    search: Search
    most_candidates: int
    noise: Floats
    """By move, as are the next two."""
    values: Floats
    """For the mover. A move with no visit has the position's."""
    policy: Floats
    """The improved policy: its logits while the search runs, and then its probabilities."""
    candidates: Words


def new_gumbel(search: Search, most_candidates: int) -> Gumbel:
    size = len(search.turn.moves)
    return Gumbel._make([search, most_candidates, *np.zeros((3, size)), np.zeros(size, np.int64)])


@kernel
def choose(gumbel: Gumbel, state: Words, history: Words, moves: Words, seed: int) -> int:
    """The index of the move to play. There must be a choice."""
    search, tree, count = gumbel.search, gumbel.search.tree, len(moves)
    trees.clear(tree)
    start_turn(search, state, history, moves, seed)
    for index in range(count):
        uniform = max(mix(~seed, index) / MAX_SEED, TINY)
        gumbel.noise[index], gumbel.candidates[index] = -math.log(TINY - math.log(uniform)), index
    left = min(gumbel.most_candidates, count)
    _rank(gumbel, count, left)
    each_round = search.turn.simulation_limit[0] // math.ceil(math.log2(left))
    while left > 1:
        for index in gumbel.candidates[:left]:
            for _ in range(max(each_round // left, 1) * (tree.proofs[tree.root[0]] == ONGOING)):
                simulate(search, index)
        _rank(gumbel, left, (left + 1) // 2)
        left = (left + 1) // 2
    _normalise(gumbel.policy[:count])
    for index in range(count):
        if tree.proofs[tree.first_children[tree.root[0]] + index] == state[MOVER]:
            return index
    return gumbel.candidates[0]


@kernel
def expected_value(gumbel: Gumbel) -> float:
    """Of the position that was just searched, under the improved policy, for the first side."""
    tree, total = gumbel.search.tree, 0.0
    if tree.proofs[tree.root[0]] != ONGOING:
        return node_value(tree, tree.root[0])
    for index in range(gumbel.search.turn.move_count[0]):
        total += gumbel.policy[index] * gumbel.values[index]
    return for_side(total, tree.movers[tree.root[0]])


@kernel
def _rank(gumbel: Gumbel, count: int, kept: int) -> None:
    """Of so many candidates, bring the best to the front, in order."""
    _improve_policy(gumbel)
    candidates, noise, logits = gumbel.candidates, gumbel.noise, gumbel.policy
    for place in range(kept):
        for other in range(place + 1, count):
            first, second = candidates[place], candidates[other]
            if noise[second] + logits[second] > noise[first] + logits[first]:
                candidates[place], candidates[other] = second, first


@inline_kernel
def _improve_policy(gumbel: Gumbel) -> None:
    tree, root = gumbel.search.tree, gumbel.search.tree.root[0]
    first, unvisited = tree.first_children[root], _mixed_value(gumbel.search)
    low, high, most_visits = 1.0, 0.0, 0
    for child in children(tree, root):
        value = node_value(tree, child) if tree.visits[child] else unvisited
        gumbel.values[child - first] = value = for_side(value, tree.movers[root])
        low, high = min(low, value), max(high, value)
        most_visits = max(most_visits, tree.visits[child])
    scale = (VISIT_OFFSET + most_visits) * VALUE_SCALE / max(high - low, LEAST_SPREAD)
    for child in children(tree, root):
        logit = math.log(tree.priors[child] + TINY)
        gumbel.policy[child - first] = logit + scale * (gumbel.values[child - first] - high)


@inline_kernel
def _mixed_value(search: Search) -> float:
    """The visited moves' values, weighted by the policy."""
    tree, total, weight = search.tree, 0.0, 0.0
    for child in children(tree, tree.root[0]):
        if tree.visits[child]:
            total += (tree.priors[child] + TINY) * node_value(tree, child)
            weight += tree.priors[child] + TINY
    return total / weight if weight else 0.5


@inline_kernel
def _normalise(logits: Floats) -> None:
    total = 0.0
    for index in range(len(logits)):
        logits[index] = math.exp(logits[index])
        total += logits[index]
    for index in range(len(logits)):
        logits[index] /= total
