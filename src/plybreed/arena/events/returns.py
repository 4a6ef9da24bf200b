"""What each player gets from its games. All the games of one deal make one sample."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from plybreed.arena.play.results import FloatGrid, Results
from plybreed.arena.ratings.means import DECIMALS, RISK, Estimate, estimate_mean, write_estimate
from plybreed.native import Floats, WordGrid


@dataclass(frozen=True)
class Earnings:
    """A mean return in a game, and a share of the wins, each with its 95% interval.

    A figure that the games do not support is None.
    """

    mean: float
    low: float | None
    high: float | None
    win_share: float | None
    """Teams that tie for the lead share a win. A scored game without rivals has none."""
    win_share_low: float | None
    win_share_high: float | None

    @property
    def earned(self) -> Estimate:
        return Estimate(self.mean, self.low, self.high)

    @property
    def won(self) -> Estimate | None:
        if self.win_share is None:
            return None
        return Estimate(self.win_share, self.win_share_low, self.win_share_high)


@dataclass(frozen=True)
class _Named:
    player: str


@dataclass(frozen=True)
class PlayerReturn(Earnings, _Named):
    @classmethod
    def of(cls, player: str, earned: Estimate, won: Estimate | None) -> "PlayerReturn":
        return cls(player, *earned, *(won or (None, None, None)))


class Rotations:
    """Games as samples. Those after the last whole rotation count only if there is none."""

    def __init__(self, results: Results, are_fresh: bool = False) -> None:
        """Unless rotations `are_fresh`, those that repeat each other move for move count once."""
        self.table, length = results.table, min(results.table.rotation, len(results))
        results = results[: len(results) // length * length]
        self.returns = _by_rotation(results.returns_by_player, length)
        self.win_shares = _by_rotation(results.win_shares_by_player, length)
        """Both are by rotation and player."""
        distinct = _count_distinct(results.fingerprints.reshape(-1, length))
        self.independent = len(self) if are_fresh and distinct > 1 else distinct
        self.extremes = extremes_of(results)

    def __len__(self) -> int:
        return len(self.returns)

    def of_player(self, index: int, name: str) -> PlayerReturn:
        return pooled_return(name, [(self, index)])

    def lead(self, first: int, second: int, risk: float = RISK) -> Estimate:
        """The first player's return less the second's, deal by deal."""
        widest = self.extremes[1] - self.extremes[0]
        leads = self.returns[:, first] - self.returns[:, second]
        return estimate_mean(leads, self.independent, (-widest, widest), risk)


def extremes_of(results: Results) -> tuple[float, float]:
    """The lowest and highest returns that are known to be possible."""
    least, most = float(results.returns.min()), float(results.returns.max())
    if results.table.has_scores:
        return least, most
    sides, teams = len(results.table.teams), results.table.teams
    largest = max(map(teams.count, teams))
    return min(least, -largest / (sides - largest) if largest < sides else 0), 1.0


def pooled_return(name: str, places: Sequence[tuple[Rotations, int]]) -> PlayerReturn:
    """One player's, over the tables at which it sat, each with its index there."""
    tables = {id(rotations): rotations for rotations, _ in places}.values()
    independent, table = sum(it.independent for it in tables), places[0][0].table
    extremes = min(it.extremes[0] for it in tables), max(it.extremes[1] for it in tables)
    own = [[at for rotations, at in places if rotations is it] for it in tables]
    returns = _pooled([it.returns[:, at].mean(axis=1) for it, at in zip(tables, own, strict=True)])
    earned = estimate_mean(returns, independent, extremes)
    if not table.has_scores:
        earned = earned.within(*extremes)
    elif not table.has_rivals:
        return PlayerReturn.of(name, earned, None)
    shares = _pooled(
        [it.win_shares[:, at].mean(axis=1) for it, at in zip(tables, own, strict=True)]
    )
    return PlayerReturn.of(name, earned, estimate_mean(shares, independent, (0, 1)).within(0, 1))


def return_columns(returns: Sequence[PlayerReturn]) -> tuple[list[str], list[list[str]]]:
    """The headings of a table, and each player's cells."""
    rows = [
        [*write_estimate(it.earned), *(write_estimate(it.won, percent=True) if it.won else ())]
        for it in returns
    ]
    headings = ["Mean return", "95% interval", "Wins", "95% interval"][: len(rows[0])]
    return headings, [[cell or "none" for cell in row] for row in rows]


def _pooled(tables: Sequence[Floats]) -> Floats:
    """Who sat at a table is no luck, so each one's samples are moved to the mean of them all."""
    samples = np.concatenate(tables)
    if len(tables) == 1 or min(map(len, tables)) < 2:
        return samples
    spread = math.sqrt((len(samples) - 1) / (len(samples) - len(tables)))
    return samples.mean() + spread * np.concatenate([it - it.mean() for it in tables])


def _count_distinct(fingerprints: WordGrid) -> int:
    hashes = np.bitwise_xor.reduce(fingerprints >> np.arange(fingerprints.shape[1]), axis=1)
    return len(set(hashes.tolist()))  # np.unique would import masked arrays


def _by_rotation(by_game: FloatGrid, length: int) -> FloatGrid:
    """A game that a player sat out is NaN for it."""
    grouped = by_game.reshape(-1, length, by_game.shape[1])
    means = np.nansum(grouped, axis=1) / np.maximum(np.isfinite(grouped).sum(axis=1), 1)
    return means.round(DECIMALS + 2)  # or the order of a sum could break a tie
