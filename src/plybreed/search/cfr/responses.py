"""What strategies are worth in a flattened tree, and what a best response gains against them.

A *plan* holds every side's strategy: for each sequence, the probability that its side makes all of
its moves. A sequence's *value* is its side's return, summed over the leaves that follow it, each
weighted by the probability that chance and the other sides lead there.
"""

from statistics import fmean
from typing import NamedTuple

import numpy as np

from plybreed.native import Floats, bind, bind_all, inline_kernel, kernel, unsigned
from plybreed.search.cfr.table import Sets
from plybreed.search.cfr.tree import GameTree, Leaves


class Appraisal(NamedTuple):
    returns: tuple[float, ...]
    """Each side's, if all keep to the plan."""
    gains: tuple[float, ...]
    """How much more each would get if it alone changed to a best response."""

    @property
    def exploitability(self) -> float:
        return fmean(self.gains)


class Responder:
    """For one thread."""

    def __init__(self, tree: GameTree) -> None:
        self._tree = tree
        self._fill_values = bind(fill_values, tree.leaves)
        self._fill_plan, self._respond = bind_all(tree.sets, fill_plan, _respond)

    def plan(self, weights: Floats) -> Floats:
        """Each move is played in proportion to the weight of its sequence."""
        plan = np.ones(len(weights))
        for side in range(self._tree.game.players):
            self._fill_plan(weights, side, plan)
        return plan

    def appraise(self, plan: Floats, foreseen: Floats | None = None) -> Appraisal:
        """With `foreseen`, the responses are those that would be best against that plan instead."""
        returns, gains = [], []
        for side in range(self._tree.game.players):
            values = self._values(plan, side)
            returns.append(float((plan * values).sum()))
            self._respond(
                values if foreseen is None else self._values(foreseen, side), side, values
            )
            gains.append(max(values[0].item() - returns[-1], 0.0))
        return Appraisal(tuple(returns), tuple(gains))

    def move_returns(self, plan: Floats, number: int) -> Floats:
        """The most that the mover can expect after each move in that set, against the plan."""
        sets, leaves = self._tree.sets, self._tree.leaves
        side, moves = int(sets.sides[number]), slice(*sets.firsts[number : number + 2])
        values, odds = self._values(plan, side), np.zeros(len(plan))
        bind(fill_values, leaves._replace(returns=np.ones_like(leaves.returns)))(plan, side, odds)
        for each in (values, odds):
            self._respond(each, side, each)
        return values[moves] / odds[moves]

    def _values(self, plan: Floats, side: int) -> Floats:
        self._fill_values(plan, side, values := np.zeros(len(plan)))
        return values


@kernel
def fill_values(leaves: Leaves, plan: Floats, side: int, values: Floats) -> None:
    """Each leaf counts only for the side's last sequence, and not yet for those before it."""
    sequences, chances, returns = leaves.sequences, leaves.chances, leaves.returns
    values.fill(0)
    for leaf in range(len(chances)):
        value = chances[leaf] * returns[leaf, unsigned(side)]
        for other in range(sequences.shape[1]):
            if other != side:
                value *= plan[unsigned(sequences[leaf, other])]
        values[unsigned(sequences[leaf, unsigned(side)])] += value


@kernel
def fill_plan(sets: Sets, weights: Floats, side: int, plan: Floats) -> None:
    """The side's part of it. `plan[0]` is 1."""
    for number in range(len(sets.sides)):
        if sets.sides[number] == side:
            first, end = sets.firsts[number], sets.firsts[number + 1]
            reach = plan[unsigned(sets.parents[number])]
            share_out(weights[first:end], reach, plan[first:end])


@inline_kernel
def share_out(weights: Floats, whole: float, shares: Floats) -> None:
    """In proportion to the weights that are above 0, or evenly if none is: regret matching."""
    total = 0.0
    for index in range(len(weights)):
        total += max(weights[index], 0.0)
    for index in range(len(weights)):
        shares[index] = whole * (max(weights[index], 0.0) / total if total else 1 / len(weights))


@kernel
def _respond(sets: Sets, foreseen: Floats, side: int, values: Floats) -> None:
    """Back both up to sequence 0, by the moves that are best in `foreseen`. They may be one."""
    for number in range(len(sets.sides) - 1, -1, -1):
        if sets.sides[number] == side:
            best, parent = int(sets.firsts[number]), sets.parents[number]
            for sequence in range(best + 1, sets.firsts[number + 1]):
                best = sequence if foreseen[sequence] > foreseen[best] else best
            expected, actual = foreseen[parent] + foreseen[best], values[parent] + values[best]
            foreseen[parent], values[parent] = expected, actual
