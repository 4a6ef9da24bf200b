"""A mean with its 95% interval, from samples of any shape. See docs/explanations/statistics.md."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from plybreed.native import Floats

RISK = 0.05
ROUNDING = 1e-9  # of a figure's size: samples that differ by less are the same
DECIMALS = 11  # of a mean, so that thirds which cancel give 0
EXACT_DEGREES, BISECTIONS = 30, 60


class Estimate(NamedTuple):
    """Where the samples support no interval, its ends are None."""

    mean: float
    low: float | None = None
    high: float | None = None

    @property
    def interval(self) -> tuple[float, float] | None:
        return None if self.low is None or self.high is None else (self.low, self.high)

    def within(self, least: float, most: float) -> "Estimate":
        if not (ends := self.interval):
            return self
        return Estimate(self.mean, float(max(ends[0], least)), float(min(ends[1], most)))

    def scaled(self, factor: float, shift: float) -> "Estimate":
        """Times a factor above 0, and then shifted."""
        return Estimate(*(factor * it + shift for it in (self.mean, *(self.interval or ()))))

    def widened(self, comparisons: int) -> "Estimate":
        """So that so many such intervals hold together, by Bonferroni's correction."""
        if not (ends := self.interval):
            return self
        factor = NormalDist().inv_cdf(RISK / 2 / comparisons) / NormalDist().inv_cdf(RISK / 2)
        return Estimate(self.mean, *(self.mean + factor * (end - self.mean) for end in ends))

    def misses(self, value: float) -> float:
        """By how much its interval leaves that out. It is not above 0 if it may be the truth."""
        ends = self.interval
        return max(ends[0] - value, value - ends[1]) if ends else -math.inf


def estimate_mean(
    samples: Floats, independent: int, extremes: tuple[float, float], risk: float = RISK
) -> Estimate:
    """Student's interval, stretched toward a long tail by Johnson's (1978) term for skewness.

    Only so many of the samples are `independent`. If all are alike, it allows for as many results
    at the `extremes` as could well have gone unseen.
    """
    mean, size = round(float(samples.mean()), DECIMALS) + 0.0, min(independent, len(samples))
    deviations, (least, most) = samples - mean, extremes
    if size < 2:
        return Estimate(mean)
    if np.abs(deviations).max() <= ROUNDING * max(abs(least), abs(most), abs(mean)):
        unseen = 1 - (risk / 2) ** (1 / size)
        ends = mean - unseen * (mean - least), mean + unseen * (most - mean)
        return Estimate(mean, *ends) if least < most else Estimate(mean)
    variance, t = float(np.mean(deviations**2)), student_quantile(1 - risk / 2, size - 1)
    skewness = float(np.mean(deviations**3)) / variance**1.5
    z = NormalDist().inv_cdf(1 - risk / 2)
    stretch = skewness * (2 * z**2 + 1) / (6 * math.sqrt(size))
    error = math.sqrt(variance / (size - 1))
    return Estimate(
        mean, mean - (t - min(stretch, 0)) * error, mean + (t + max(stretch, 0)) * error
    )


def difference(first: Estimate, second: Estimate) -> Estimate:
    """The first less the second, if independent. Each end joins two margins (Newcombe, 1998)."""
    lead = first.mean - second.mean
    if not ((ours := first.interval) and (theirs := second.interval)):
        return Estimate(lead)
    below = math.hypot(first.mean - ours[0], theirs[1] - second.mean)
    above = math.hypot(ours[1] - first.mean, second.mean - theirs[0])
    return Estimate(lead, lead - below, lead + above)


def write_estimate(estimate: Estimate, percent: bool = False) -> tuple[str, str]:
    """The figure and its interval, for people. The interval's width decides the decimals."""
    ends = estimate.interval
    if not ends or ends[0] == ends[1]:
        return f"{estimate.mean:z{'.1%' if percent else ',.6g'}}", ""
    form = ".1%" if percent else f",.{max(1 - math.floor(math.log10(ends[1] - ends[0])), 0)}f"
    return f"{estimate.mean:z{form}}", f"{ends[0]:z{form}} to {ends[1]:z{form}}"


def with_interval(estimate: Estimate, percent: bool = False) -> str:
    figure, interval = write_estimate(estimate, percent)
    return f"{figure} ({interval})" if interval else figure


def student_quantile(chance: float, degrees: int) -> float:
    """For a chance above a half. With many degrees of freedom it takes Fisher's series."""
    if degrees > EXACT_DEGREES:
        z = NormalDist().inv_cdf(chance)
        return z + (z**3 + z) / (4 * degrees) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * degrees**2)
    low, high = 0.0, math.pi / 2
    for _ in range(BISECTIONS):
        angle = (low + high) / 2
        low, high = (angle, high) if _central(angle, degrees) < 2 * chance - 1 else (low, angle)
    return math.sqrt(degrees) * math.tan(low)


def _central(angle: float, degrees: int) -> float:
    """The chance that |t| is below sqrt(degrees) * tan(angle): Abramowitz and Stegun, 26.7."""
    is_odd, cosine, total = degrees % 2, math.cos(angle), 0.0
    term = cosine if is_odd else 1.0
    for power in range(is_odd, degrees - 1, 2):
        total, term = total + term, term * cosine**2 * (power + 1) / (power + 2)
    total *= math.sin(angle)
    return 2 / math.pi * (angle + total) if is_odd else total
