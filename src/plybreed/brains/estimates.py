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
from plybreed.brains.uniform import ignore_focus
from plybreed.brains.weights import WeightsBrain
from plybreed.games.features import CountOwnFeatures, Shares, leads
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.returns import fill_win, team_return
from plybreed.games.rules import MOVER, Stakes
from plybreed.games.score_survey import survey_scores
from plybreed.native import (
    Floats,
    Ints,
    Nothing,
    Words,
    bind,
    bind_all,
    copy_words,
    inline_kernel,
    kernel,
    shared,
)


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
    returns: Floats


class _Weighing(NamedTuple):
    estimator: Estimator
    count_features: CountOwnFeatures
    counts: Floats
    weights: Floats
    totals: Floats
    """By side: its own features, weighed."""
    shares: Shares
    """By side, what each side's total adds to its evaluation."""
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
    """The evaluator, with `returns` if it had none. Those are not for afterstates."""
    if len(evaluator.returns):
        return evaluator
    estimating = _Estimating(new_estimator(game), evaluator, returns := np.zeros(game.players))
    return evaluator._replace(evaluate=bind(_evaluate, estimating), returns=returns)


def weighing_each_side(brain: WeightsBrain, game: Game) -> Evaluator:
    """Likewise, from every side's own features. Rivals' count against it, unless all may gain."""
    estimator, counter = new_estimator(game), brain.features(game).own_counter
    assert counter
    all_may_gain = estimator.counts_points and not estimator.shares_pot
    shares = np.eye(game.players) if all_may_gain else leads(game.teams)
    (counts, weights), (totals, returns) = np.zeros((2, brain.size())), np.zeros((2, game.players))
    weighing = _Weighing(estimator, counter(), counts, weights, totals, shares, returns)
    begin, evaluate = bind_all(weighing, _take_weights, _weigh_each_side)
    return Evaluator(begin, bind(ignore_focus, Nothing()), evaluate, returns)


def has_own_returns(brain: Brain, game: Game) -> bool:
    """Whether it knows each side's expected return itself, and so can judge an afterstate."""
    if game.is_plain_duel or not isinstance(brain, ValueBrain):
        return False
    return len(brain.evaluator(game).returns) > 0


def sees_only_to_horizon(game: Game) -> bool:
    """Whether an estimate leaves out points that are still to come."""
    if not game.has_scores:
        return False
    return survey_scores(game).counts_points and survey_scores(game).pot is None


def worth_reader(brain: Brain, game: Game) -> Callable[[Position, float], float]:
    """From a position and the brain's value of it, to half of the mover's lead in a scored duel."""
    if has_own_returns(brain, game):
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
    estimator, returns = estimating.estimator, estimating.returns
    estimate_from_mover(estimator, state, estimating.evaluator.evaluate(state), returns)
    return in_units(worth_to(state[MOVER], returns, estimator.stakes.teams, estimator.is_duel))


@kernel
def _take_weights(weighing: _Weighing, parameters: Ints) -> None:
    copy_words(weighing.weights.view(np.int32), parameters)


@kernel
def _weigh_each_side(weighing: _Weighing, state: Words) -> int:
    estimator, totals, returns = weighing.estimator, weighing.totals, weighing.returns
    totals.fill(0)
    estimator.evaluations.fill(0)
    for side in range(len(totals)):
        weighing.count_features(state, side, weighing.counts)
        for index in range(len(weighing.counts)):
            totals[side] += weighing.counts[index] * weighing.weights[index]
        for viewer in range(len(totals)):
            estimator.evaluations[viewer] += weighing.shares[viewer, side] * totals[side]
    _estimate(estimator, state, returns)
    return in_units(worth_to(state[MOVER], returns, estimator.stakes.teams, False))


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
