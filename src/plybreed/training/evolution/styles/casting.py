"""Choosing a cast that is far apart in play and close in strength, and measuring it afresh."""

from collections.abc import Sequence
from itertools import combinations, cycle
from random import Random

import numpy as np

from plybreed.arena.play.arena import Arena
from plybreed.arena.play.results import FloatGrid, Results
from plybreed.arena.ratings.joint import PairScore, rate_jointly
from plybreed.brains.brain import Brain
from plybreed.native import Floats
from plybreed.players.built_in import built_in_brain
from plybreed.training.deadlines import Deadline
from plybreed.training.evolution.contest import PAYOFF, Games
from plybreed.training.evolution.styles.gauge import Gauge
from plybreed.training.evolution.styles.recipe import StylesRecipe
from plybreed.training.evolution.styles.tallies import Tallies, distances

FEWEST_LOTS, GAMES_IN_A_LOT, LOTS_FOR_A_YARDSTICK = 2, 96, 2
GAP = 0.3  # of a game's deviation: a cast may differ by so much for free. It is about 100 Elo
LEEWAY = 0.03  # over the least score, so that fresh games bear it out
# What these take off the logarithm of the distance between a cast's members:
GAP_COST, SHORTFALL_COST, WEAKNESS_COST = 8.0, 20.0, 1.0


class Audition:
    """Fresh games of some players: against each other, and against the first fixed opponent."""

    def __init__(
        self, recipe: StylesRecipe, arena: Arena, gauge: Gauge, brains: Sequence[Brain], seed: int
    ) -> None:
        self.contest, self.gauge = recipe.contest(arena, brains, Random(seed)), gauge
        self.contest.settings = self.contest.settings._replace(
            opening_plies=arena.game.opening_plies, max_plies=0
        )
        self._yardstick = built_in_brain(recipe.measure.opponents[0], arena.game)
        self._players, size = list(range(len(brains))), len(brains)
        self.traits = Tallies.blank(size, len(gauge.traits))
        self._payoffs = Tallies.blank(size, size)
        """By player and opponent, less the mean of all the players in the same games."""
        self._meetings: dict[tuple[int, int], list[Results]] = {}
        self._retests: list[list[Results]] = [[] for _ in brains]

    def play(self, games: int, deadline: Deadline) -> None:
        """So many for each player against the rest, or as many as there is time for."""
        arena, size = self.contest.arena, len(self._players)
        at_once = min(2 * max(GAMES_IN_A_LOT // (2 * size), 1), max(games // size, 2))
        played = 0
        for lot, opponent in enumerate(cycle(self._players)):
            before = arena.games_played
            self._meet(opponent, at_once)
            played += (arena.games_played - before) // size
            if lot % LOTS_FOR_A_YARDSTICK == 0:
                retests = self.contest.play_against(self._players, [self._yardstick], at_once)
                for own, results in zip(self._retests, _by_player(retests), strict=True):
                    own.append(results)
            is_over = played >= games or not deadline.allows(arena, arena.games_played - before)
            if is_over and lot + 1 >= FEWEST_LOTS:
                return

    @property
    def retests(self) -> list[Results]:
        """Each player's games against the fixed opponent."""
        return list(map(Results.joined, self._retests))

    @property
    def leads(self) -> FloatGrid:
        """By player and opponent, in deviations of a game. A meeting that was not reached has the
        player's mean."""
        games, sums, squares = self._payoffs
        overall = sums.sum(axis=1, keepdims=True) / games.sum(axis=1, keepdims=True)
        deviation = np.sqrt(squares.sum() / games.sum()) or 1.0
        return np.where(games > 0, self._payoffs.means, overall) / deviation

    def ratings(self) -> list[float] | None:
        """In Elo about their mean, if the game has any."""
        pairs = []
        for (player, opponent), parts in self._meetings.items():
            if player != opponent and (results := Results.joined(parts)).table.has_elo:
                pairs.append(PairScore(player, opponent, len(results), results.score, len(results)))
        return [it.elo for it in rate_jointly(len(self._players), pairs)] if pairs else None

    def _meet(self, opponent: int, games: int) -> None:
        played = self.contest.play_against(self._players, [self.contest.brains[opponent]], games)
        payoffs = played.totals[:, :, 0, PAYOFF]
        figures = np.full((*payoffs.shape, len(self._players)), np.nan)
        figures[:, :, opponent] = payoffs - payoffs.mean(axis=0)
        self._payoffs.add(self._players, figures)
        self.traits.add(
            self._players,
            self.gauge.measure(self.contest.arena, played).reshape(*payoffs.shape, -1),
        )
        for player, results in enumerate(_by_player(played)):
            self._meetings.setdefault((player, opponent), []).append(results)


def choose_cast(
    points: FloatGrid, leads: FloatGrid, scores: Floats, size: int, least_score: float
) -> list[int]:
    """By swaps, from a start round each player. `scores` are against the fixed opponent.

    Where none reaches `least_score`, as in a game of luck, their median stands in for it.
    """
    players, apart, strengths = range(len(points)), distances(points), leads.mean(axis=1)
    reached = np.sort(scores)[-size:].min() if scores.max() >= least_score else np.median(scores)
    shortfalls = np.maximum(min(least_score + LEEWAY, reached) - scores, 0)

    def merit(cast: list[int]) -> float:
        among = np.ix_(cast, cast)
        nearest = apart[among].min(axis=1) + 1e-3
        gap = max(np.ptp(strengths[cast]), np.ptp(leads[among].mean(axis=1)))
        return float(
            (np.log(nearest.min()) + np.log(nearest).mean()) / 2
            - GAP_COST * max(gap - GAP, 0)
            - SHORTFALL_COST * shortfalls[cast].max()
            - WEAKNESS_COST * (strengths.max() - strengths[cast].mean())
        )

    def improved(cast: list[int]) -> list[int]:
        while True:
            outside = [it for it in players if it not in cast]
            swaps = ([*rest, it] for rest in combinations(cast, size - 1) for it in outside)
            if (best := max([cast, *map(sorted, swaps)], key=merit)) == cast:
                return cast
            cast = best

    if len(players) <= size:
        return list(players)
    alike = (np.argsort(abs(strengths - it), stable=True)[:size].tolist() for it in strengths)
    starts = dict.fromkeys(tuple(sorted(it)) for it in alike)
    return max((improved(list(it)) for it in starts), key=merit)


def _by_player(games: Games) -> list[Results]:
    each = games.totals.shape[1]
    return [games.results[at : at + each] for at in range(0, len(games.results), each)]
