"""One generation's games, and what they showed of each player."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from plybreed.arena.arena import Arena
from plybreed.arena.batches import Encounter
from plybreed.arena.loop import CANDIDATES, POINTS, WORK
from plybreed.brains.brain import Brain
from plybreed.native import WordGrid
from plybreed.players.loading import strategy_for

COST_PER_TERM = 10  # the gomoku reference executes about ten terms for each move that it scores


class Standing(NamedTuple):
    stage: int
    """The round or stage that it reached, from 1."""
    score: float
    """Its mean result, from -1 to 1, less any penalty. It ranks players within a stage."""
    cost: float
    """Its work for each move scored, scaled so that the gomoku reference costs about 100."""


def ranking(standings: Sequence[Standing]) -> list[int]:
    """The players, best first."""
    return sorted(range(len(standings)), key=lambda player: standings[player][:2], reverse=True)


class Contest:
    """Plays a pairing's games and keeps the totals. A player is an index in `brains`."""

    def __init__(
        self, arena: Arena, brains: Sequence[Brain], random: Random, opening_plies: int
    ) -> None:
        self.arena, self.brains, self.random = arena, brains, random
        self.opening_plies = opening_plies
        self._games, self._points, self._work, self._candidates = np.zeros((4, len(brains)))

    def new_seed(self) -> int:
        return self.random.getrandbits(63)

    def play_pairs(self, pairs: Sequence[tuple[int, int]], games: int) -> list[float]:
        """Play each pair among themselves. Returns the first one's score, from 0 to 1."""
        totals = self._play(
            [(self.brains[a], self.brains[b], self.new_seed()) for a, b in pairs], games
        )
        first, second = zip(*pairs, strict=True)
        self._credit(first, games, totals[:, POINTS], totals, seat=0)
        self._credit(second, games, 2 * games - totals[:, POINTS], totals, seat=1)
        return (totals[:, POINTS] / (2 * games)).tolist()

    def play_against(self, players: Sequence[int], opponents: Sequence[Brain], games: int) -> None:
        """Play all these players against all the opponents, with the same openings for each."""
        fixtures = [(opponent, self.new_seed()) for opponent in opponents]
        totals = self._play(
            [(self.brains[player], *fixture) for player in players for fixture in fixtures], games
        )
        self._credit(np.repeat(players, len(fixtures)), games, totals[:, POINTS], totals, seat=0)

    def mean_results(self) -> list[float]:
        """Each player's mean result so far, from -1 to 1."""
        return ((self._points - self._games) / np.maximum(self._games, 1)).tolist()

    def standings(self, stages: Sequence[int], scores: Sequence[float]) -> list[Standing]:
        costs = COST_PER_TERM * self._work / np.maximum(self._candidates, 1)
        return list(map(Standing, stages, scores, costs.tolist()))

    def _play(self, meetings: Sequence[tuple[Brain, Brain, int]], games: int) -> WordGrid:
        """The results of each meeting, summed over its games."""
        encounters = [
            Encounter(strategy_for(a), strategy_for(b), games, seed, self.opening_plies)
            for a, b, seed in meetings
        ]
        return self.arena.play(encounters).reshape(len(meetings), games, -1).sum(axis=1)

    def _credit(
        self, players: ArrayLike, games: int, points: ArrayLike, totals: WordGrid, seat: int
    ) -> None:
        indexes = np.asarray(players)
        np.add.at(self._games, indexes, games)
        np.add.at(self._points, indexes, points)
        np.add.at(self._work, indexes, totals[:, WORK + seat])
        np.add.at(self._candidates, indexes, totals[:, CANDIDATES + seat])
