"""Elo as a function of a player's effort, fitted to matches between efforts from 0 to 1.

The curve is straight between its knots, and each stretch is expected to rise about as the one
before it did. So a few games go far, and the curve goes on where none were played. Many games can
still show a cliff, as where a search first has the nodes to see a reply.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from plybreed.arena.ratings.joint import ELO_PER_LOGIT, LONGEST_STEP, MAX_STEPS
from plybreed.native import Floats

STRETCHES = 45
KNOTS = np.linspace(0, 1, STRETCHES + 1)
START_DOUBT, USUAL_RISE, RISE_DOUBT = 400, 45, 130  # Elo
DRIFT, ROUGHNESS = 12, 35  # Elo: how far the trend moves in a stretch, and a stretch from the trend
FADING = 0.983  # of the trend, with each stretch
TOLERANCE = 1e-4


class Trial(NamedTuple):
    """A match between two efforts."""

    lower: float | None
    """None is the player that the scale starts from."""
    higher: float
    games: float
    score: float
    """The higher's, from 0 to 1."""


class Curve(NamedTuple):
    rises: Floats
    """The Elo at an effort of 0, and then what each stretch adds."""
    covariance: Floats

    @classmethod
    def fitted(cls, trials: Sequence[Trial]) -> "Curve":
        """The likeliest, by Newton's method."""
        design = np.array([_between(it.lower, it.higher) for it in trials]).reshape(-1, len(KNOTS))
        games, scores = np.array([(it.games, it.score) for it in trials]).reshape(-1, 2).T
        usual, precision = _prior()
        rises, curvature = usual.copy(), precision
        for _ in range(MAX_STEPS):
            expected = (1 + np.tanh(design @ rises / 2)) / 2
            curvature = precision + design.T * (games * expected * (1 - expected)) @ design
            slope = design.T @ (games * (scores - expected)) - precision @ (rises - usual)
            step = np.linalg.solve(curvature, slope)
            rises += step / max(np.abs(design @ step).max(initial=0) / LONGEST_STEP, 1)
            if np.abs(step).max() < TOLERANCE:
                break
        return cls(ELO_PER_LOGIT * rises, ELO_PER_LOGIT**2 * np.linalg.inv(curvature))

    def elo_at(self, efforts: Floats) -> Floats:
        return np.interp(efforts, KNOTS, self._rising())

    def effort_for(self, elos: Floats) -> Floats:
        return np.interp(elos, self._rising(), KNOTS)

    def error(self, lower: float, higher: float) -> float:
        """The standard error of the Elo between two efforts."""
        shares = _between(lower, higher)
        return float(np.sqrt(shares @ self.covariance @ shares))

    def _rising(self) -> Floats:
        """At the knots. A dip is bridged, so that no level is placed in it."""
        return np.asarray(np.maximum.accumulate(np.cumsum(self.rises)) + TOLERANCE * KNOTS)


def _between(lower: float | None, higher: float) -> Floats:
    """How much of each rise lies between them."""
    below, above = (
        np.zeros(len(KNOTS)) if it is None else np.clip(STRETCHES * (it - KNOTS) + 1, 0, 1)
        for it in (lower, higher)
    )
    return above - below


def _prior() -> tuple[Floats, Floats]:
    """The mean of the rises and their precision, in logits."""
    trend = np.linalg.inv(np.eye(len(KNOTS)) - FADING * np.diag([0, *[1] * (STRETCHES - 1)], -1))
    doubts = np.array([START_DOUBT, RISE_DOUBT, *[DRIFT] * (STRETCHES - 1)])
    covariance = trend * doubts**2 @ trend.T + ROUGHNESS**2 * np.eye(len(KNOTS))
    usual = USUAL_RISE / ELO_PER_LOGIT * FADING ** np.arange(len(KNOTS))
    return usual, np.linalg.inv(covariance / ELO_PER_LOGIT**2)
