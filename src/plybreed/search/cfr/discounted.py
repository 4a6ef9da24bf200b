"""Discounted CFR over a whole tree (Brown and Sandholm, 2019), with the sides updated in turn."""

from typing import NamedTuple

import numpy as np

from plybreed.native import Floats, bind, inline_kernel, kernel, unsigned
from plybreed.search.cfr.responses import fill_plan, fill_values, share_out
from plybreed.search.cfr.table import Sets
from plybreed.search.cfr.tree import GameTree, Leaves

ALPHA, BETA, GAMMA = 1.5, 0.0, 2.0  # the paper's, for positive regrets, negative ones and the plans

# The least reach that a set has in the average. Where a side's own moves never lead, it would
# otherwise keep its first, random strategy, and a person or an opening may take it there.
LEAST_REACH = 1e-6


class Regrets(NamedTuple):
    """All that CFR has learned. It never changes."""

    sets: Sets
    regrets: Floats
    weights: Floats
    """Both are by sequence. The weights give the average strategy, which is the one to play."""
    iterations: int = 0

    @classmethod
    def none(cls, sets: Sets) -> "Regrets":
        return cls(sets, np.zeros(sets.sequences), np.zeros(sets.sequences))


class _Sweep(NamedTuple):
    sets: Sets
    leaves: Leaves
    regrets: Floats
    weights: Floats
    plan: Floats
    values: Floats
    policy: Floats


def iterated(tree: GameTree, before: Regrets, iterations: int) -> Regrets:
    regrets, weights, size = before.regrets.copy(), before.weights.copy(), len(before.regrets)
    room = np.ones(size), np.zeros(size), np.zeros(tree.game.max_moves)
    bind(_iterate, _Sweep(tree.sets, tree.leaves, regrets, weights, *room))(
        before.iterations, iterations
    )
    return Regrets(tree.sets, regrets, weights, before.iterations + iterations)


def iteration_cost(tree: GameTree) -> int:
    """In steps of a few nanoseconds."""
    return tree.game.players * (len(tree.leaves.chances) + tree.sets.sequences)


@kernel
def _iterate(sweep: _Sweep, done: int, iterations: int) -> None:
    players, plan, weights = sweep.leaves.returns.shape[1], sweep.plan, sweep.weights
    for side in range(players):
        fill_plan(sweep.sets, sweep.regrets, side, plan)
    for iteration in range(done + 1, done + iterations + 1):
        for side in range(players):
            fill_values(sweep.leaves, plan, side, sweep.values)
            _update_regrets(sweep, side, float(iteration))
            fill_plan(sweep.sets, sweep.regrets, side, plan)
        weight = float(iteration) ** GAMMA
        for sequence in range(len(plan)):
            weights[sequence] += weight * plan[sequence]


@inline_kernel
def _update_regrets(sweep: _Sweep, side: int, iteration: float) -> None:
    sets, policy, least_weight = sweep.sets, sweep.policy, LEAST_REACH * iteration**GAMMA
    positive = iteration**ALPHA / (iteration**ALPHA + 1)
    negative = iteration**BETA / (iteration**BETA + 1)
    for number in range(len(sets.sides) - 1, -1, -1):
        if sets.sides[number] != side:
            continue
        first, end = sets.firsts[number], sets.firsts[number + 1]
        regrets, values, value = sweep.regrets[first:end], sweep.values[first:end], 0.0
        weights = sweep.weights[first:end]
        share_out(regrets, 1.0, policy)
        for index in range(len(values)):
            value += policy[index] * values[index]
        for index in range(len(values)):
            regret = regrets[index] + values[index] - value
            regrets[index] = regret * (positive if regret > 0 else negative)
            weights[index] += least_weight * policy[index]
        sweep.values[unsigned(sets.parents[number])] += value
