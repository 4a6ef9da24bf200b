"""One generation's games, and what they showed of each player."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from random import Random
from typing import NamedTuple

import numpy as np

from plybreed.arena.play.arena import Arena
from plybreed.arena.play.batches import Matchup
from plybreed.arena.play.results import FloatGrid, Results
from plybreed.arena.play.rotations import rotation_length
from plybreed.brains.brain import Brain
from plybreed.games.game import Game
from plybreed.native import Floats, Words
from plybreed.players.searchers import strategy_for
from plybreed.players.strategy import Strategy
from plybreed.search.limits import Limits
from plybreed.training.evolution.scoring import Scoring

GAMES, PAYOFF, EFFORT, LEGAL_MOVES = range(4)  # a player's totals
COST_PER_TERM = 10  # the gomoku reference executes about ten terms for each move that it scores

Pair = tuple[int, int]
Meeting = tuple[int, int | Brain, int]
"""A player, another or an outside opponent, and a seed."""


class Standing(NamedTuple):
    stage: int
    """The round or stage that it reached, from 1."""
    score: float
    """Its fitness: the mean payoff, less any penalty. It ranks within a stage."""
    cost: float
    """Its work for each move scored, scaled so that the gomoku reference costs about 100."""


def ranking(standings: Sequence[Standing]) -> list[int]:
    """The players, best first."""
    return sorted(range(len(standings)), key=lambda player: standings[player][:2], reverse=True)


def games_in_meeting(game: Game, games: int) -> int:
    """How many are played when a recipe asks for so many."""
    teams = rotation_length(game.teams)
    return games if teams == 2 else 2 * (games + -games % teams)


class GameSettings(NamedTuple):
    """How a recipe's games are played and scored."""

    limits: Limits
    opening_plies: int
    max_plies: int
    scoring: Scoring


class Games(NamedTuple):
    """Those of some meetings, in order."""

    matchups: Sequence[Matchup]
    results: Results
    totals: FloatGrid
    """By meeting, game and seat: what it adds to that player's totals."""


class Contest:
    """Plays a pairing's games and keeps the totals. A player is an index in `brains`.

    Two teams are the two players that meet. With more, each of the two plays alone against copies
    of the other, for whole rotations. With only one, each plays by itself.
    """

    def __init__(
        self, arena: Arena, brains: Sequence[Brain], random: Random, settings: GameSettings
    ) -> None:
        self.arena, self.brains, self.random, self.settings = arena, brains, random, settings
        self._totals = np.zeros((len(brains), 4))
        self._players: dict[int, Strategy] = {}
        """By the identity of the brain, which each keeps alive."""
        self._teams = rotation_length(arena.game.teams)
        self._deals, self._outings = list[int](), Counter[int]()

    def new_seed(self) -> int:
        return self.random.getrandbits(63)

    def play_pairs(
        self, pairs: Sequence[Pair], games: int, seeds: Mapping[Pair, int] | None = None
    ) -> list[float]:
        """Play each pair among themselves. Returns the first one's score, from 0 to 1."""
        if self._teams == 2:
            meetings = [(a, b, seeds[a, b] if seeds else self.new_seed()) for a, b in pairs]
            totals = self._play(meetings, games).totals.sum(axis=1)
        else:
            both_ways = [it for a, b in pairs for it in ((a, b), (b, a))]
            meetings = [(a, b, self._next_deal(a)) for a, b in both_ways]
            totals = self._play(meetings, games).totals.sum(axis=1)[:, 0].reshape(len(pairs), 2, 4)
        np.add.at(self._totals, np.array(pairs), totals)
        lead = totals[:, 0, PAYOFF] - totals[:, 1, PAYOFF]
        return (0.5 + lead / (4 * totals[:, 0, GAMES])).clip(0, 1).tolist()

    def play_against(self, players: Sequence[int], opponents: Sequence[Brain], games: int) -> Games:
        """Play all these players against all the opponents, with the same openings for each."""
        fixtures = [(opponent, self.new_seed()) for opponent in opponents]
        meetings = [(player, *fixture) for player in players for fixture in fixtures]
        played = self._play(meetings, games)
        np.add.at(self._totals, np.repeat(players, len(fixtures)), played.totals.sum(axis=1)[:, 0])
        return played

    def play_tables(self, tables: Sequence[Sequence[int]], deals: int) -> None:
        """A table has a player for each team. All the tables get the same deals."""
        game, (_, opening_plies, max_plies, scoring) = self.arena.game, self.settings
        run = deals * self._teams, self.new_seed(), opening_plies
        seated = ([self._player(self.brains[player]) for player in table] for table in tables)
        results = self.arena.play(
            Matchup.among(game, players, *run, max_plies=max_plies) for players in seated
        )
        totals = _totals(results, scoring.payoffs_by_player(game, results))
        np.add.at(self._totals, np.repeat(tables, deals * self._teams, axis=0), totals)

    def mean_results(self) -> list[float]:
        """Each player's mean payoff so far."""
        return (self._totals[:, PAYOFF] / np.maximum(self._totals[:, GAMES], 1)).tolist()

    def costs(self) -> list[float]:
        """Each player's so far, as a `Standing` has it."""
        return self._costs().tolist()

    def penalties(self, for_size: float, for_cost: float | None) -> list[float]:
        """Each player's, at so much for each term or weight, and for each 1,000 of its cost."""
        return (for_size * self._sizes + (for_cost or 0) * self._costs() / 1000).tolist()

    def standings(self, stages: Sequence[int], scores: Sequence[float]) -> list[Standing]:
        return list(map(Standing, stages, scores, self.costs()))

    def standings_by_score(self, scores: Sequence[float]) -> list[Standing]:
        """For a pairing without stages: each takes the round that a knockout gives its rank."""
        order = sorted(range(len(scores)), key=scores.__getitem__, reverse=True)
        stages = [0] * len(order)
        for rank, player in enumerate(order):
            stages[player] = 1 + (len(order) - 1).bit_length() - rank.bit_length()
        return self.standings(stages, scores)

    @cached_property
    def _sizes(self) -> Words:
        return np.array([brain.size() for brain in self.brains])

    def _costs(self) -> Floats:
        return COST_PER_TERM * self._totals[:, EFFORT] / np.maximum(self._totals[:, LEGAL_MOVES], 1)

    def _next_deal(self, player: int) -> int:
        """All players get the same ones in the same order, so luck hardly bears on their ranks."""
        self._outings[player] += 1
        if len(self._deals) < self._outings[player]:
            self._deals.append(self.new_seed())
        return self._deals[self._outings[player] - 1]

    def _player(self, brain: Brain) -> Strategy:
        if id(brain) not in self._players:
            self._players[id(brain)] = strategy_for(brain, self.arena.game, self.settings.limits)
        return self._players[id(brain)]

    def _play(self, meetings: Sequence[Meeting], games: int) -> Games:
        """They are played in the order in which their players are bred."""
        _, opening_plies, max_plies, scoring = self.settings
        games += -games % self._teams if self._teams > 2 else 0
        last_bred = [max(a, b) if isinstance(b, int) else a for a, b, _ in meetings]
        order, made = np.argsort(last_bred, stable=True), dict[int, Matchup]()

        def as_bred() -> Iterator[Matchup]:
            for at in order.tolist():
                a, b, seed = meetings[at]
                rival = self._player(self.brains[b] if isinstance(b, int) else b)
                run = games, seed, opening_plies, 0, max_plies
                made[at] = Matchup(self._player(self.brains[a]), rival, *run)
                yield made[at]

        rows = games * np.argsort(order)[:, None] + np.arange(games)
        results = self.arena.play(as_bred())[rows.ravel()]
        matchups = [made[at] for at in range(len(meetings))]
        payoffs = scoring.payoffs(self.arena.game, results, results.players.argmin(axis=1))
        totals = _totals(results, np.transpose(payoffs))
        return Games(matchups, results, totals.reshape(len(matchups), games, 2, 4))


def _totals(results: Results, payoffs: FloatGrid) -> FloatGrid:
    """What each game adds, by player."""
    totals = np.ones((*payoffs.shape, 4))
    totals[:, :, PAYOFF] = payoffs
    totals[:, :, EFFORT] = results.work
    totals[:, :, LEGAL_MOVES] = results.candidates
    return totals
