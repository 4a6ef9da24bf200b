"""First weights for a game's sensors, by least squares on how its random games end.

Features are chosen one at a time, each the one that explains the most of what is left.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from plybreed.games.caching import kept_for_each_game
from plybreed.games.features import leads
from plybreed.games.random_play import LONGEST, RandomGame, play_at_random, random_games, returns_at
from plybreed.games.rules import CHANCE, MOVER
from plybreed.games.score_survey import survey_scores
from plybreed.games.sensors.terrain import has_board
from plybreed.games.sensors.weighing import TURN
from plybreed.native import Floats

if TYPE_CHECKING:
    from plybreed.games.game import Game

GAMES, PLIES = 2500, 120_000  # the most of each
PLIES_APART, PLAIN_POSITIONS = 16, 8  # in one game: the second where the rules are plain Python
MOST_SENSORS, MOST_IN_CLASSIC = 8, 4
SIGNIFICANT = 12  # the square of t, with room for the likeness of one game's positions
LOGITS_PER_RETURN = 2  # the slope of the logit, at an even chance
RIDGE = 1e-3


class Fit(NamedTuple):
    weights: dict[str, float]
    """By feature, in the order that they were chosen, after the game's own."""
    deviations: dict[str, float]
    """Of each feature over the positions."""
    deviation: float
    """Of the whole evaluation."""


class _Sample(NamedTuple):
    names: list[str]
    counts: np.ndarray
    """By position and feature."""
    outcomes: Floats


def fitted_classic(game: Game) -> dict[str, float]:
    """The weights that stand in for hand-set ones, if the game has a board and no features.

    There are none if it has scores, which a search counts, or if random games would take long.
    """
    if game.own_features or game.has_scores or game.is_interpreted or not has_board(game):
        return {}
    weights = _fit(game, MOST_IN_CLASSIC, SIGNIFICANT).weights
    return weights if weights.keys() - {TURN} else {}


def starting_fit(game: Game) -> Fit:
    """Any hand-set weights are kept, and the sensors beside them then start at 0."""
    fit, own = _fit(game, MOST_SENSORS, 0), game.own_features
    if not (own and any(it.weight for it in own.features.values())):
        return fit
    sample, weights = _sample(game), {name: it.weight for name, it in own.features.items()}
    deviation = float((sample.counts[:, : len(weights)] @ [*weights.values()]).std())
    return Fit(dict.fromkeys(fit.weights, 0.0) | weights, fit.deviations, deviation or 1.0)


@kept_for_each_game
def _fit(game: Game, most: int, least_gain: float) -> Fit:
    names, counts, outcomes = _sample(game)
    own = len(game.own_features.features) if game.own_features else 0
    deviations = counts.std(axis=0)
    sizes = np.sqrt((counts**2).mean(axis=0))
    scaled = counts / np.where(sizes > 0, sizes, 1)
    gram = scaled.T @ scaled + RIDGE * len(outcomes) * np.eye(len(names))
    moments, noise = scaled.T @ outcomes, max(float(outcomes.var()), 1e-12)
    chosen, left, unexplained = list[int](), gram.copy(), moments.copy()
    for step in range(own + 1 + most):  # the game's own and then the turn come first
        gains = np.round(unexplained**2 / np.maximum(left.diagonal(), 1e-12) / noise, 3)
        gains[chosen], gains[deviations < 1e-9] = -1, -1
        best = step if step <= own else int(gains.argmax())
        if step > own and gains[best] < least_gain:
            break
        chosen.append(best)
        along = left[best] / left[best, best]
        left, unexplained = (
            left - np.outer(along, left[best]),
            unexplained - along * unexplained[best],
        )
    solved = np.linalg.solve(gram[np.ix_(chosen, chosen)], moments[chosen])
    weights = solved / np.where(sizes > 0, sizes, 1)[chosen]
    kept = [at for at in chosen if at != own or not game.alternates or len(chosen) == 1]
    return Fit(
        {
            names[at]: float(f"{it:.2g}")
            for at, it in zip(chosen, weights, strict=True)
            if at in kept
        },
        {names[at]: float(deviations[at] or 1) for at in kept},
        float((scaled[:, chosen] @ solved).std()) or 1.0,
    )


@kept_for_each_game
def _sample(game: Game) -> _Sample:
    """An outcome is the mover's lead, in logits or else in the points that are still to come."""
    evaluation = game.sensor_features
    count, shares, random = evaluation.counter(), leads(game.teams), np.random.default_rng(0)
    counts_points = game.has_scores and survey_scores(game).counts_points
    scale = 1 if game.has_scores else LOGITS_PER_RETURN * (game.players - 1 or 1) / game.players
    rows, outcomes, points = list[Floats](), list[float](), np.zeros(game.players)
    for states, _ in _games(game):
        returns = np.array(returns_at(game, states[-1]))
        turns = np.flatnonzero(states[:-1, MOVER] != CHANCE)
        wanted = PLAIN_POSITIONS if game.is_interpreted else 1 + len(turns) // PLIES_APART
        for state in states[random.permutation(turns)[:wanted]]:
            if counts_points:
                game.rules.stakes.scores(state, points)
            rows.append(np.zeros(len(evaluation.features)))
            count(state, rows[-1])
            outcomes.append(scale * shares[state[MOVER]] @ (returns - points))
    blank = np.zeros(len(evaluation.features))
    return _Sample([*evaluation.features], np.array(rows or [blank]), np.array(outcomes or [0.0]))


def _games(game: Game) -> Iterator[RandomGame]:
    if game.is_interpreted:
        yield from random_games(game)
        return
    plies = 0
    for each in islice(play_at_random(game, LONGEST), GAMES):
        yield each
        if (plies := plies + len(each.moves)) > PLIES:
            return
