"""Expected returns from a brain that gives only one number, such as weights over features.

Without scores, the sides' evaluations are the logits of their chances to win. Where points mount
up, an evaluation is the points still to come, beyond an equal share of what is left of any pot.
Where scores are a verdict, it stays short of the smallest win, and so never outranks a real one.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from plybreed.brains.brain import Brain, ValueBrain
from plybreed.brains.seats import MAX_VALUE, UNIT, Evaluator
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.returns import fill_win, team_return
from plybreed.games.rules import MOVER, Stakes
from plybreed.games.score_survey import survey_scores
from plybreed.native import Floats, Words, bind, copy_words, inline_kernel, kernel, shared


class Estimator(NamedTuple):
    stakes: Stakes
    is_duel: bool
    counts_points: bool
    shares_pot: bool
    evaluations: Floats
    """By side, in the brain's own unit."""
    curve: Floats
    """The pot or an even verdict, the most that an evaluation adds, and the one that adds half."""
    win: Floats
    """Room for one result's returns."""


class _Estimating(NamedTuple):
    estimator: Estimator
    evaluator: Evaluator
    state: Words
    returns: Floats


def new_estimator(game: Game) -> Estimator:
    counts_points, pot, curve = False, None, [0.0, 1.0, 2.0]
    if game.has_scores:
        counts_points, lowest, highest, _, reach, pot, _ = survey_scores(game)
        curve = (
            [pot or 0.0, reach, reach] if counts_points else [(lowest + highest) / 2, reach, 2.0]
        )
    evaluations, win = np.zeros((2, game.players))
    kind = game.rules.stakes, game.is_duel, counts_points, pot is not None
    return Estimator(*kind, evaluations, np.array(curve), win)


def with_returns(evaluator: Evaluator, game: Game) -> Evaluator:
    """The evaluator as a search needs it, which outside a plain duel is with `returns`."""
    if game.is_plain_duel or len(evaluator.returns):
        return evaluator
    state, returns = np.zeros(game.state_size, np.int64), np.zeros(game.players)
    estimating = _Estimating(new_estimator(game), evaluator, state, returns)
    return evaluator._replace(evaluate=bind(_evaluate, estimating), returns=returns)


def worth_reader(brain: Brain, game: Game) -> Callable[[Position, float], float]:
    """From a position and the brain's value of it, to half of the mover's lead in a scored duel."""
    if isinstance(brain, ValueBrain) and len(brain.evaluator(game).returns):
        return lambda position, value: value
    estimate = bind(estimate_from_mover, new_estimator(game))

    def read(position: Position, value: float) -> float:
        estimate(position.state(), in_units(value), returns := np.zeros(2))
        return float(returns[position.mover] - returns[1 - position.mover]) / 2

    return read


@shared
def worth_to(side: int, returns: Floats, teams: Words, is_duel: bool) -> float:
    """What that side's search makes as large as it can: in a duel, half of its lead."""
    return (returns[side] - returns[1 - side]) / 2 if is_duel else team_return(teams, returns, side)


@shared
def in_units(worth: float) -> int:
    return round(min(max(worth * UNIT, -MAX_VALUE), MAX_VALUE))


@kernel
def estimate_from_mover(estimator: Estimator, state: Words, score: int, returns: Floats) -> None:
    """Where only the mover's evaluation is known, its rivals share the opposite."""
    teams, rivals, value = estimator.stakes.teams, 0, score / UNIT
    for team in teams:
        rivals += team != teams[state[MOVER]]
    for side in range(len(teams)):
        estimator.evaluations[side] = (
            value if teams[side] == teams[state[MOVER]] else -value / rivals
        )
    _estimate(estimator, state, returns)


@kernel
def _evaluate(estimating: _Estimating, state: Words) -> int:
    """Each side is asked as if it were to move, unless the mover's answer tells all."""
    estimator, turned, returns = estimating.estimator, estimating.state, estimating.returns
    if estimator.is_duel and state[MOVER] >= 0:
        estimate_from_mover(estimator, state, estimating.evaluator.evaluate(state), returns)
    else:
        copy_words(turned, state)
        for side in range(len(returns)):
            turned[MOVER] = side
            estimator.evaluations[side] = estimating.evaluator.evaluate(turned) / UNIT
        _estimate(estimator, state, returns)
    side = max(state[MOVER], 0)
    return in_units(worth_to(side, returns, estimator.stakes.teams, estimator.is_duel))


@inline_kernel
def _estimate(estimator: Estimator, state: Words, returns: Floats) -> None:
    if not estimator.stakes.has_scores:
        _weigh_wins(estimator, returns)
        return
    returns.fill(estimator.curve[0])
    if estimator.counts_points:
        estimator.stakes.scores(state, returns)
    left = estimator.curve[0] * estimator.shares_pot
    for side in range(len(returns) * estimator.shares_pot):
        left -= returns[side]
    for side in range(len(returns)):
        value = estimator.evaluations[side]
        returns[side] += left / len(returns)
        returns[side] += estimator.curve[1] * value / (estimator.curve[2] + abs(value))


@inline_kernel
def _weigh_wins(estimator: Estimator, returns: Floats) -> None:
    """A softmax, by which two teams' leads are their log odds. A lone team may win or fail."""
    teams, evaluations, highest = estimator.stakes.teams, estimator.evaluations, -math.inf
    rivals, total = 0, 0.0
    for side in range(len(teams)):
        rivals, highest = rivals + (teams[side] != teams[0]), max(highest, evaluations[side])
    returns.fill(0 if rivals else 0.5 + evaluations[0] / (4 + 2 * abs(evaluations[0])))
    for winner in range(len(teams) if rivals else 0):
        odds = math.exp((evaluations[winner] - highest) * rivals / len(teams))
        fill_win(teams, winner, estimator.win)
        for side in range(len(teams)):
            returns[side] += odds * estimator.win[side]
        total += odds
    for side in range(len(teams) if rivals else 0):
        returns[side] /= total
