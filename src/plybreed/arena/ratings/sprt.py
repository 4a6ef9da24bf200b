"""The sequential probability ratio test, in logistic Elo. See docs/explanations/statistics.md."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from plybreed.support.errors import InputError

ERROR_RATE = 0.05  # of each kind
BOUND = math.log((1 - ERROR_RATE) / ERROR_RATE)
MAX_ELO = 1000
UNSEEN = 1e-3  # the count of a result that has not occurred, so that every hypothesis is possible
BISECTIONS = 40


@dataclass(frozen=True)
class SprtResult:
    elo0: float
    elo1: float
    llr: float
    lower: float
    upper: float
    accepted: str | None
    """H0, that the difference is `elo0` or less; H1, that it is `elo1` or more; or neither yet."""


def check_hypotheses(bounds: Sequence[float]) -> tuple[float, float]:
    match bounds:
        case (int() | float() as elo0, int() | float() as elo1) if (
            -MAX_ELO <= elo0 < elo1 <= MAX_ELO
        ):
            return elo0, elo1
    raise InputError(
        f"An SPRT takes two Elo figures within {MAX_ELO:,} of 0, the lower first: 0,5."
    )


def sprt(counts: Sequence[float], elo0: float, elo1: float) -> SprtResult:
    """`counts` are as for `rating.rate`."""
    llr = _log_likelihood(counts, elo1) - _log_likelihood(counts, elo0)
    accepted = "H1" if llr >= BOUND else "H0" if llr <= -BOUND else None
    return SprtResult(elo0, elo1, llr, -BOUND, BOUND, accepted)


def _log_likelihood(counts: Sequence[float], elo: float) -> float:
    """Of the likeliest distribution whose mean is this Elo's score, less a constant.

    That distribution is the observed one, with each result's share divided by 1 + tilt * gap.
    """
    score, last = 1 / (1 + 10 ** (-elo / 400)), len(counts) - 1
    terms = [(count or UNSEEN, index / last - score) for index, count in enumerate(counts)]
    low, high = -1 / (1 - score), 1 / score
    for _ in range(BISECTIONS):
        tilt = (low + high) / 2
        if sum([count * gap / (1 + tilt * gap) for count, gap in terms]) > 0:
            low = tilt
        else:
            high = tilt
    return -sum(count * math.log1p(tilt * gap) for count, gap in terms)
