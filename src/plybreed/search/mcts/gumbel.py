"""Gumbel search at the root, which improves on a policy with few simulations.

Danihelka and others, "Policy improvement by planning with Gumbel", 2022. Some moves are drawn from
the policy without replacement. In each round they share the simulations, and the worse half goes.
The schedule and the mixed value are as in DeepMind's mctx.
"""

import math
from typing import NamedTuple

import numpy as np

from plybreed.games.rules import ONGOING
from plybreed.native import MAX_SEED, Floats, Words, inline_kernel, kernel, mix
from plybreed.search.mcts import tree as trees
from plybreed.search.mcts.memory import Search
from plybreed.search.mcts.scale import return_of, view_of, worth
from plybreed.search.mcts.selection import proofs_at, support, with_rave
from plybreed.search.mcts.simulation import simulate
from plybreed.search.mcts.tree import children, node_value
from plybreed.search.mcts.turns import start

VISIT_OFFSET, VALUE_SCALE = 50, 0.1  # the paper's c_visit and c_scale, as mctx sets them
LEAST_SPREAD = 0.1  # of the moves' values. To stretch a smaller one would be to magnify noise
# Of the brain's policy within the improved one, as at KataGo's root. At 1, each round of learning
# would widen the gaps between moves that are almost as good as each other.
TEMPERATURE = 1.25
RAVE_EQUIVALENCE = 50  # the visits at which a move's own mean weighs as much as RAVE's can
TINY = 1e-12


class Gumbel(NamedTuple):
    search: Search
    most_candidates: int
    root_values: Floats
    """The brain's own values of the position."""
    noise: Floats
    """By move, as are the rest."""
    logits: Floats
    """The brain's own policy."""
    values: Floats
    """Their worths to the mover. A move with no visit has the position's mixed value."""
    policy: Floats
    """The improved policy: its logits while the search runs, and then its probabilities."""


def new_gumbel(search: Search, most_candidates: int) -> Gumbel:
    by_move = np.zeros((4, len(search.turn.moves)))
    return Gumbel._make([search, most_candidates, np.zeros(search.tree.scale.width), *by_move])


@kernel
def choose(gumbel: Gumbel, state: Words, history: Words, moves: Words, seed: int) -> int:
    """The index of the move to play. There must be a choice."""
    search, tree = gumbel.search, gumbel.search.tree
    trees.clear(tree)
    start(search, state, history, moves, seed)
    for row in range(tree.scale.width):
        gumbel.root_values[row] = node_value(tree, tree.root[0], row)
    for index, child in enumerate(children(tree, tree.root[0])):
        uniform = max(mix(~seed, index) / MAX_SEED, TINY)
        gumbel.noise[index] = -math.log(TINY - math.log(uniform))
        gumbel.logits[index] = math.log(np.float64(tree.priors[child]) + TINY)
    most_visits = _halve_sequentially(gumbel, min(gumbel.most_candidates, len(moves)))
    best = _best_with_visits(gumbel, most_visits)
    _soften(gumbel)
    if not search.rave:  # which has a value for every move
        _weigh_by_inclusion(gumbel)
    _normalise(gumbel.policy[: len(moves)])
    return best


@kernel
def expected_value(gumbel: Gumbel) -> float:
    """Of the position that was just searched in a plain duel: the first side's expected score."""
    return _improved_value(gumbel, 0)


@kernel
def expect_returns(gumbel: Gumbel, returns: Floats) -> None:
    """Fill in the mean return of each side's team, from the position that was just searched."""
    scale = gumbel.search.tree.scale
    for side in range(len(scale.teams)):
        returns[side] = return_of(scale, _improved_value(gumbel, view_of(scale, side).row), side)


@kernel
def _improved_value(gumbel: Gumbel, row: int) -> float:
    """Under the improved policy."""
    tree, total, mixed = gumbel.search.tree, 0.0, _mixed_value(gumbel, row)
    if tree.proofs[tree.root[0]] != ONGOING:
        return node_value(tree, tree.root[0], row)
    for index, child in enumerate(children(tree, tree.root[0])):
        total += gumbel.policy[index] * (
            node_value(tree, child, row) if tree.visits[child] else mixed
        )
    return total


@kernel
def _halve_sequentially(gumbel: Gumbel, candidates: int) -> int:
    """Spend the budget, unless a proof comes first. Returns the most visits that a move has.

    A round is some passes, each of which visits every candidate once. The last two candidates
    share whatever the rounds leave.
    """
    search, tree, turn = gumbel.search, gumbel.search.tree, gumbel.search.turn
    budget, rounds, passes = turn.simulation_limit[0], math.ceil(math.log2(candidates)), 0
    while True:
        for _ in range(max(budget // (rounds * candidates), 1)):
            for _ in range(candidates):
                simulate(search, _best_with_visits(gumbel, passes))
                if turn.simulations[0] >= budget or tree.proofs[tree.root[0]] != ONGOING:
                    return passes + 1
            passes += 1
        candidates = max(candidates // 2, 2)


@kernel
def _best_with_visits(gumbel: Gumbel, visits: int) -> int:
    """The best move that has so many or, once the result is proven, that keeps it."""
    _improve_policy(gumbel)
    tree, best, highest = gumbel.search.tree, 0, -math.inf
    root = tree.root[0]
    proofs = proofs_at(tree, root)
    for index, child in enumerate(children(tree, root)):
        if tree.proofs[root] == ONGOING:
            eligible = tree.visits[child] == visits
        elif tree.scale.is_plain:
            eligible = tree.proofs[child] == tree.proofs[root]
        else:
            eligible = support(tree, root, child, proofs) > 0
        if eligible and gumbel.noise[index] + gumbel.policy[index] > highest:
            best, highest = index, gumbel.noise[index] + gumbel.policy[index]
    return best


@inline_kernel
def _improve_policy(gumbel: Gumbel) -> None:
    tree, root = gumbel.search.tree, gumbel.search.tree.root[0]
    view = view_of(tree.scale, tree.movers[root])
    low, high, most_visits, mixed = math.inf, -math.inf, 0, _mixed_value(gumbel, view.row)
    for index, child in enumerate(children(tree, root)):
        known = tree.visits[child] > 0 or tree.proofs[child] != ONGOING
        value = worth(view, node_value(tree, child, view.row) if known else mixed)
        if gumbel.search.rave:
            value = with_rave(tree, child, value, RAVE_EQUIVALENCE)
        gumbel.values[index], low, high = value, min(low, value), max(high, value)
        most_visits = max(most_visits, tree.visits[child])
    scale = (VISIT_OFFSET + most_visits) * VALUE_SCALE / max(high - low, LEAST_SPREAD)
    for index in range(tree.child_counts[root]):
        gumbel.policy[index] = gumbel.logits[index] + scale * (gumbel.values[index] - high)


@inline_kernel
def _soften(gumbel: Gumbel) -> None:
    """As far as the candidates cover the policy. Among very many moves it must sharpen first."""
    tree, root, covered = gumbel.search.tree, gumbel.search.tree.root[0], 0.0
    for child in children(tree, root):
        covered += np.float64(tree.priors[child]) if tree.visits[child] else 0.0
    for index in range(tree.child_counts[root]):
        gumbel.policy[index] += covered * (1 / TEMPERATURE - 1) * gumbel.logits[index]


@inline_kernel
def _weigh_by_inclusion(gumbel: Gumbel) -> None:
    """Let the moves that were drawn stand for those that were not (Kool and others, 2019).

    Each counts by the inverse of its chance of being drawn. Otherwise, among many moves, a few
    candidates would leave the policy almost as it was.
    """
    tree, root, threshold = gumbel.search.tree, gumbel.search.tree.root[0], -math.inf
    for index, child in enumerate(children(tree, root)):
        if not tree.visits[child]:
            threshold = max(threshold, gumbel.logits[index] + gumbel.noise[index])
            gumbel.policy[index] = -math.inf
    for index, child in enumerate(children(tree, root)):
        if tree.visits[child] and threshold > -math.inf:
            drawn = -math.expm1(-math.exp(gumbel.logits[index] - threshold))
            gumbel.policy[index] -= math.log(drawn + TINY)


@inline_kernel
def _mixed_value(gumbel: Gumbel, row: int) -> float:
    """The visited moves' values, weighted by the policy, with the root's own as one more visit."""
    tree, total, weight, visits = gumbel.search.tree, 0.0, 0.0, 0
    for child in children(tree, tree.root[0]):
        if tree.visits[child]:
            prior = np.float64(tree.priors[child]) + TINY
            total += prior * node_value(tree, child, row)
            weight += prior
            visits += tree.visits[child]
    return (gumbel.root_values[row] + visits * total / max(weight, TINY)) / (visits + 1)


@inline_kernel
def _normalise(logits: Floats) -> None:
    total = 0.0
    for index in range(len(logits)):
        logits[index] = math.exp(logits[index])
        total += logits[index]
    for index in range(len(logits)):
        logits[index] /= total
