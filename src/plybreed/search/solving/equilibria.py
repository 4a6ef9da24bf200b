"""Solving a game that hides information, by CFR over its whole tree."""

import numpy as np

from plybreed.games.position import Position
from plybreed.games.rules import CHANCE
from plybreed.search.cfr.discounted import iteration_cost
from plybreed.search.cfr.solving import Equilibrium, approaches
from plybreed.search.cfr.tree import flatten
from plybreed.search.solving.solution import CFR, ENDLESS, TIME, Bounds, Budget, Solution

COST_FOR_A_MOVE = 40  # so much of an iteration's is as much work


class _SpentError(Exception):
    pass


def solve_by_cfr(start: Position, budget: Budget) -> Solution:
    """The whole game, since a position's worth depends on how play comes to it.

    Raises CannotEnumerateError.
    """
    game, nothing = start.game, Solution(CFR, (Bounds(),) * start.game.players, stopped_by=TIME)

    def count(nodes: int) -> None:
        budget.spend(game, nodes - budget.positions)
        budget.positions = nodes
        budget.report(nothing)
        if budget.share_spent >= 1:
            raise _SpentError

    try:
        tree = flatten(game, budget.memory, 2 * budget.seconds + 60, count)  # which stops it first
    except _SpentError:
        return budget.report(nothing)
    done, budget.positions = 0, tree.nodes
    totals = tree.leaves.returns.sum(axis=1)
    is_opposed = game.players == 1 or (game.teams == (0, 1) and np.allclose(totals, totals[0]))
    for found in approaches(tree):
        budget.spent += (found.iterations - done + 1) * iteration_cost(tree) / COST_FOR_A_MOVE
        done, budget.known = found.iterations, None
        if found.reached or budget.share_spent >= 1:
            return budget.report(_in_full(start, found, is_opposed, budget, TIME))
        budget.report(
            Solution(CFR, _bounds(found, is_opposed), exploitability=found.exploitability)
        )
    return budget.report(_in_full(start, found, is_opposed, budget, ENDLESS))


def _in_full(
    start: Position, found: Equilibrium, is_opposed: bool, budget: Budget, stopped_by: str
) -> Solution:
    chooses = start.mover != CHANCE
    moves = found.move_returns(start) if chooses and found.reached else {}
    policy = found.policy(start) if chooses else None
    return Solution(
        CFR,
        _bounds(found, is_opposed),
        tuple(found.returns) if found.reached else None,
        {move: Bounds(it, it) for move, it in moves.items()},
        best=max(policy, key=policy.__getitem__) if policy and found.reached else None,
        stopped_by=None if found.reached else stopped_by,
        is_unique=is_opposed,
        exploitability=found.exploitability,
        policy=policy,
        brain=found.brain() if budget.wants_player else None,
    )


def _bounds(found: Equilibrium, is_opposed: bool) -> tuple[Bounds, ...]:
    """A side is sure of what its rival's best response leaves it, and no surer than of its own."""
    if not is_opposed:
        return (Bounds(),) * len(found.returns)
    rivals = found.gains[::-1] if len(found.gains) == 2 else (0.0,)
    return tuple(
        Bounds(own - rival, own + gain)
        for own, gain, rival in zip(found.returns, found.gains, rivals, strict=True)
    )
