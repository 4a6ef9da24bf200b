"""Discounted CFR over a whole tree (Brown and Sandholm, 2019), with the sides updated in turn."""

from typing import NamedTuple

import numpy as np

from plybreed.native import Floats, bind_all, inline_kernel, kernel, unsigned
from plybreed.native.crews import Crew
from plybreed.search.cfr.division import (
    DOWNWARD,
    END_SET,
    END_TERM,
    FIRST_SET,
    FIRST_TERM,
    UPWARD,
    Division,
    divide,
)
from plybreed.search.cfr.responses import share_out
from plybreed.search.cfr.table import Sets
from plybreed.search.cfr.tree import GameTree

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
    division: Division
    done: int
    """The iterations before these."""
    regrets: Floats
    weights: Floats
    policy: Floats
    plan: Floats
    values: Floats
    """All are by the division's sequences. A value is 0 again once it has been used."""


def iterated(tree: GameTree, before: Regrets, iterations: int, workers: int = 1) -> Regrets:
    """The result is the same for any number of workers."""
    division, places = divide(tree)
    regrets, weights, policy, plan, values = np.zeros((5, len(division.leads)))
    regrets[places], weights[places] = before.regrets, before.weights
    sweep = _Sweep(division, before.iterations, regrets, weights, policy, plan, values)
    begin, perform = bind_all(sweep, _begin, _perform)
    begin()
    Crew(lambda: perform, workers, division.stages.tolist()).finish(
        iterations * len(division.tasks)
    )
    return Regrets(tree.sets, regrets[places], weights[places], before.iterations + iterations)


def iteration_cost(tree: GameTree) -> int:
    """In steps of a few nanoseconds."""
    return tree.game.players * (len(tree.leaves.chances) + tree.sets.sequences)


@kernel
def _begin(sweep: _Sweep) -> None:
    firsts, sweep.plan[0] = sweep.division.firsts, 1
    for number in range(len(firsts) - 1):
        first, end = firsts[number], firsts[number + 1]
        share_out(sweep.regrets[first:end], 1.0, sweep.policy[first:end])
    _update_plan(sweep, 1, len(sweep.plan), 0.0)


@kernel
def _perform(sweep: _Sweep, number: int) -> None:
    division = sweep.division
    task = division.tasks[number % len(division.tasks)]
    iteration = float(sweep.done + 1 + number // len(division.tasks))
    weight = iteration**GAMMA
    if number % len(division.tasks) == 0:
        sweep.weights[0] += weight
    if task[UPWARD]:
        _add_payoffs(sweep, task[FIRST_TERM], task[END_TERM])
        _update_regrets(sweep, task[FIRST_SET], task[END_SET], iteration)
    if task[DOWNWARD]:
        first, end = division.firsts[task[FIRST_SET]], division.firsts[task[END_SET]]
        _update_plan(sweep, first, end, weight)


@inline_kernel
def _add_payoffs(sweep: _Sweep, first: int, end: int) -> None:
    sequences, payoffs = sweep.division.sequences[first:end], sweep.division.payoffs[first:end]
    plan, values = sweep.plan, sweep.values
    if sequences.shape[1] == 2:
        for term in range(len(payoffs)):
            reach = plan[unsigned(sequences[term, 1])]
            values[unsigned(sequences[term, 0])] += payoffs[term] * reach
        return
    for term in range(len(payoffs)):
        value = payoffs[term]
        for other in range(1, sequences.shape[1]):
            value *= plan[unsigned(sequences[term, other])]
        values[unsigned(sequences[term, 0])] += value


@inline_kernel
def _update_regrets(sweep: _Sweep, first_set: int, end_set: int, iteration: float) -> None:
    """And with them the policy. Each set's value goes to the sequence that leads to it."""
    firsts, least_weight = sweep.division.firsts, LEAST_REACH * iteration**GAMMA
    positive = iteration**ALPHA / (iteration**ALPHA + 1)
    negative = iteration**BETA / (iteration**BETA + 1)
    for number in range(end_set - 1, first_set - 1, -1):
        first, end = firsts[unsigned(number)], firsts[unsigned(number + 1)]
        regrets, values, value = sweep.regrets[first:end], sweep.values[first:end], 0.0
        weights, policy = sweep.weights[first:end], sweep.policy[first:end]
        for index in range(len(values)):
            value += policy[index] * values[index]
        for index in range(len(values)):
            regret, values[index] = regrets[index] + values[index] - value, 0
            regrets[index] = regret * (positive if regret > 0 else negative)
            weights[index] += least_weight * policy[index]
        share_out(regrets, 1.0, policy)
        lead = sweep.division.leads[unsigned(first)]
        if lead:
            sweep.values[unsigned(lead)] += value


@inline_kernel
def _update_plan(sweep: _Sweep, first: int, end: int, weight: float) -> None:
    """And add it to the average, with that weight."""
    for sequence in range(unsigned(first), unsigned(end)):
        reach = sweep.plan[unsigned(sweep.division.leads[sequence])] * sweep.policy[sequence]
        sweep.plan[sequence] = reach
        sweep.weights[sequence] += weight * reach
