"""Running means of figures that are taken once a game, and how far apart they put the players."""

from typing import NamedTuple, Self

import numpy as np

from plybreed.arena.play.results import FloatGrid
from plybreed.native import Floats

NOTICED_IN = 4  # games. A trait counts in full if so many show a difference in it
CAUTION = 2.0  # luck may add so many times its usual part to a squared distance
ROUNDING = 1e-9


class Tallies(NamedTuple):
    """Each is by player and figure. A game in which a figure never arose counts for nothing."""

    games: FloatGrid
    sums: FloatGrid
    squares: FloatGrid

    @classmethod
    def blank(cls, players: int, figures: int) -> Self:
        return cls._make(np.zeros((3, players, figures)))

    def add(self, players: list[int], figures: FloatGrid) -> None:
        """`figures` is by player, game and figure, with NaN where one never arose."""
        self.games[players] += np.isfinite(figures).sum(axis=1)
        self.sums[players] += np.nansum(figures, axis=1)
        self.squares[players] += np.nansum(figures**2, axis=1)

    def of(self, players: list[int]) -> "Tallies":
        return Tallies._make(it[players] for it in self)

    @property
    def means(self) -> FloatGrid:
        """NaN where there was no game."""
        return self.sums / np.where(self.games > 0, self.games, np.nan)

    @property
    def noise(self) -> FloatGrid:
        """By figure: its variance from one game of a player to the next."""
        scatter = self.squares - self.sums * np.nan_to_num(self.means)
        freedom = np.maximum(self.games - 1, 0).sum(axis=0)
        return np.maximum(scatter.sum(axis=0), 0) / np.maximum(freedom, 1)

    @property
    def errors(self) -> FloatGrid:
        """The standard error of each mean."""
        return np.sqrt(self.noise / np.maximum(self.games, 1))

    def points(self, weights: Floats) -> FloatGrid:
        """Each player's place in the space of the figures, whose origin is their mean.

        A figure's spread there runs from its weight, if a few games tell the players apart by it,
        down to 0 if it varies only by luck. So no figure counts for more because of its unit.
        """
        return self._deviations * self._scales * weights

    def oddities(self, weights: Floats, usual: list[int]) -> Floats:
        """How far each one's point is from the middle of the `usual` ones, less what luck adds."""
        points = self.points(weights)
        squares = ((points - points[usual].mean(axis=0)) ** 2).sum(axis=1)
        return np.sqrt(np.maximum(squares - self._blurs(weights), 0))

    def gaps(self, weights: Floats) -> FloatGrid:
        """The squared distance between every two, less all that luck may have added.

        A copy of a player would otherwise pass for a new style until it had played many games.
        """
        blurs = CAUTION * self._blurs(weights)
        return distances(self.points(weights)) ** 2 - blurs - blurs[:, None]

    def _blurs(self, weights: Floats) -> Floats:
        """The expected square of each point's error."""
        return ((self.errors * self._scales * weights) ** 2).sum(axis=1)

    @property
    def _deviations(self) -> FloatGrid:
        centre = np.nansum(self.means, axis=0) / np.maximum((self.games > 0).sum(axis=0), 1)
        deviations = np.nan_to_num(self.means - centre)
        return np.where(abs(deviations) > ROUNDING * abs(centre), deviations, 0)

    @property
    def _scales(self) -> Floats:
        beyond_luck = (self._deviations**2 - self.errors**2) * (self.games > 0)
        spread = np.maximum(beyond_luck.sum(axis=0), 0) / np.maximum(
            (self.games > 0).sum(axis=0), 1
        )
        return np.sqrt(spread) / np.where(spread > 0, spread + self.noise / NOTICED_IN, 1)


def distances(points: FloatGrid) -> FloatGrid:
    """Between every two. A point's own is infinite, so that it is never its own nearest."""
    apart = np.linalg.norm(points[:, None] - points[None], axis=2)
    np.fill_diagonal(apart, np.inf)
    return apart
