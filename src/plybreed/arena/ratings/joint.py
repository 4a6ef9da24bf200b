"""One Elo scale for many players, by Bradley-Terry. See docs/explanations/statistics.md."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from plybreed.arena.ratings.elo import Z
from plybreed.native import Floats

ELO_PER_LOGIT = 400 / math.log(10)
PRIOR_GAMES = 1.0  # imagined draws for each player, so that a clean sweep has a finite rating
MAX_STEPS, LONGEST_STEP, TOLERANCE = 200, 1.0, 1e-9
WIDEST_GAP = 4000  # Elo


class PairScore(NamedTuple):
    first: int
    second: int
    games: int
    score: float
    """The first's, from 0 to 1."""
    worth: float
    """How many independent, all-or-nothing games would say as much."""


class JointRating(NamedTuple):
    """A bound that the games do not give is None."""

    elo: float
    elo_low: float | None
    elo_high: float | None


def rate_jointly(
    players: int,
    meetings: Sequence[PairScore],
    anchor: tuple[int, float] | None = None,
    independent: bool = True,
) -> list[JointRating]:
    """Ratings about their mean, or about the `anchor`: a player, and the Elo that it is given.

    Unless the meetings are `independent`, their errors are added up, which bounds any correlation.
    """
    first, second, games, score, worth = map(np.array, zip(*meetings, strict=True))
    design = np.eye(players)[first] - np.eye(players)[second]
    met = np.bincount(np.r_[first, second], minlength=players)
    prior = PRIOR_GAMES / 2 * (1 / met[first] + 1 / met[second])
    strengths = _fit(design, games + prior, games * score + prior / 2)

    expected = _logistic(design @ strengths)
    spread = expected * (1 - expected)
    inverse = np.linalg.pinv(_weighed(design, games * spread), hermitian=True)
    origin = np.eye(players)[anchor[0]] if anchor else np.full(players, 1 / players)
    about = np.eye(players) - origin
    elos = ELO_PER_LOGIT * about @ strengths + (anchor[1] if anchor else 0)
    errors = about @ inverse @ design.T * games * np.sqrt(spread / worth)  # by player and meeting
    margins = Z * ELO_PER_LOGIT * np.linalg.norm(errors, 2 if independent else 1, axis=1)
    floors, ceilings = _bounded(players, meetings, anchor[0] if anchor else None)
    return [
        JointRating(elo, elo - margin if floor else None, elo + margin if ceiling else None)
        for elo, margin, floor, ceiling in zip(
            elos.tolist(), margins.tolist(), floors, ceilings, strict=True
        )
    ]


def performance(opponents: Sequence[float], scores: Sequence[float]) -> JointRating:
    """One player's Elo from single games against known ratings, with one imagined draw."""
    elos, points = np.array([*opponents, np.mean(opponents)]), sum(scores) + PRIOR_GAMES / 2
    low, high = elos.min() - WIDEST_GAP, elos.max() + WIDEST_GAP
    while high - low > TOLERANCE * WIDEST_GAP:
        elo = (low + high) / 2
        expected = _logistic((elo - elos) / ELO_PER_LOGIT)
        low, high = (elo, high) if expected.sum() < points else (low, elo)
    margin = Z * ELO_PER_LOGIT / math.sqrt((expected * (1 - expected)).sum())
    return JointRating(
        float(elo),
        float(elo - margin) if max(scores) > 0 else None,
        float(elo + margin) if min(scores) < 1 else None,
    )


def _fit(design: Floats, games: Floats, points: Floats) -> Floats:
    """Newton's method on the log likelihood."""
    strengths = np.zeros(len(design.T))
    for _ in range(MAX_STEPS):
        expected = _logistic(design @ strengths)
        curvature = _weighed(design, games * expected * (1 - expected))
        step = np.linalg.pinv(curvature, hermitian=True) @ design.T @ (points - games * expected)
        size = np.abs(step).max()
        strengths += step / max(size / LONGEST_STEP, 1)
        if size < TOLERANCE:
            break
    return strengths


def _bounded(
    players: int, meetings: Sequence[PairScore], anchor: int | None
) -> tuple[Floats, Floats]:
    """Whether each player has a floor, and a ceiling. It has a floor under anyone's rating if a
    chain of players, each taking points from the next, leads from it to that one."""
    above = np.eye(players)
    for first, second, _, score, _ in meetings:
        above[first, second] += score > 0
        above[second, first] += score < 1
    for _ in range(players.bit_length()):
        above = np.sign(above @ above)
    if anchor is not None:
        return above[:, anchor], above[anchor]
    return above.sum(axis=1) > players / 2, above.sum(axis=0) > players / 2


def _weighed(design: Floats, weights: Floats) -> Floats:
    return design.T @ (weights[:, None] * design)


def _logistic(values: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(values / 2)
