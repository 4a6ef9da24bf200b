"""From results to logistic Elo with a 95% interval. See docs/explanations/statistics.md."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

Z = NormalDist().inv_cdf(0.975)
# The normal interval needs this many samples that differ from the commonest result.
AMPLE_VARIETY = 30
# With fewer, this many imagined samples of the widest possible spread steady the variance.
PRIOR_SAMPLES = 2


class Rating(NamedTuple):
    """A's strength above B's. An unbounded figure is None."""

    elo: float | None
    elo_low: float | None
    elo_high: float | None
    superiority: float
    """The likelihood that A is the stronger, from 0 to 1."""


def elo_from_score(score: float) -> float | None:
    return 400 * math.log10(score / (1 - score)) if 0 < score < 1 else None


def score_from_elo(elo: float | None, unbounded: float) -> float:
    return unbounded if elo is None else 1 / (1 + 10 ** (-elo / 400))


def rate(
    counts: Sequence[int], score: float | None = None, independent: int | None = None
) -> Rating:
    """Rate a match from how many samples took each result, from A's worst to its best.

    Five counts are pairs of games, and three are single games. `score` is A's share of all points,
    where some games are in no sample. `independent` is the number of samples that repeat no other.
    """
    total = sum(counts)
    if score is None:
        score = sum(index * count for index, count in enumerate(counts)) / (len(counts) - 1) / total
    size = max(total if independent is None else independent, 1)
    if (total - max(counts)) * size >= AMPLE_VARIETY * max(total, 1):
        error = math.sqrt(_squares(counts, score, size)) / size
        low, high = score - Z * error, score + Z * error
    else:
        effective = effective_size(counts, score, size)
        low, high = wilson_interval(score, effective)
        error = 0.5 / math.sqrt(effective)
    superiority = NormalDist().cdf((score - 0.5) / error)
    return Rating(elo_from_score(score), elo_from_score(low), elo_from_score(high), superiority)


def effective_size(counts: Sequence[int], score: float, independent: int) -> float:
    """How many independent, all-or-nothing samples would say as much as these."""
    size = max(independent, 1)
    return size / _dispersion(_squares(counts, score, size), size, score)


def _squares(counts: Sequence[int], score: float, size: int) -> float:
    """The sum of squared deviations, were there `size` samples in these proportions."""
    last, scale = len(counts) - 1, size / max(sum(counts), 1)
    return scale * sum(count * (index / last - score) ** 2 for index, count in enumerate(counts))


def _dispersion(squares: float, size: int, score: float) -> float:
    """The samples' variance, as a share of what all-or-nothing samples with this score have."""
    if score in (0, 1):
        return 1.0
    return min((squares / (score * (1 - score)) + PRIOR_SAMPLES) / (size - 1 + PRIOR_SAMPLES), 1.0)


def wilson_interval(score: float, size: float, z: float = Z) -> tuple[float, float]:
    centre = (size * score + z**2 / 2) / (size + z**2)
    margin = z * math.sqrt(size * score * (1 - score) + z**2 / 4) / (size + z**2)
    return 0.0 if score == 0 else centre - margin, 1.0 if score == 1 else centre + margin


def verdict(a: str, b: str, rating: Rating) -> str:
    """One plain sentence on which player is the stronger."""
    if rating.elo_low is not None and rating.elo_low > 0:
        return f"{a} is stronger than {b}, by at least {rating.elo_low:.0f} Elo."
    if rating.elo_high is not None and rating.elo_high < 0:
        return f"{b} is stronger than {a}, by at least {-rating.elo_high:.0f} Elo."
    return f"These games do not show whether {a} or {b} is stronger."
