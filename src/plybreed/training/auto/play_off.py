"""Matches between methods. A node of one is not a node of another, so each gets the same time."""

import time
from statistics import fmean
from typing import NamedTuple

from plybreed.arena.arena import Arena
from plybreed.arena.batches import Encounter
from plybreed.arena.matches import MatchResult, summarise
from plybreed.arena.results import Results
from plybreed.brains.brain import Brain, Offer
from plybreed.games.game import Game
from plybreed.games.random_play import random_games
from plybreed.games.rules import CHANCE, MOVER
from plybreed.native import derive_seed
from plybreed.players.searchers import strategy_for
from plybreed.players.strategy import Strategy
from plybreed.search.clocks import MIN_SECONDS
from plybreed.search.limits import Limits

SHARE_OF_RUN = 0.04  # the most time that one match takes
PLANNED_GAMES, LUCK_FACTOR = 50, 4  # where there are dice or cards, it takes more and quicker games
FEWEST_GAMES, MOST_GAMES = 12, 400
LONGEST_MOVE = 0.1  # seconds
DECIDED = 0.995  # the likelihood of superiority at which a match that chooses can stop

# A run without a time limit must repeat exactly. It gets counts that take about equally long.
UNTIMED_GAMES = 20
NETWORK_NODES, PLAYOUT_NODES, ALPHA_BETA_NODES = 100, 200, 2000


class Contender(NamedTuple):
    name: str
    method: str
    brain: Brain


class Referee(NamedTuple):
    arena: Arena
    seed: int
    minutes: float | None
    """The whole run's."""

    def match(self, a: Contender, b: Contender, most_games: int | None = None) -> MatchResult:
        """Without `most_games` it stops once it is decided, which makes its score no estimate."""
        players, started = (self._player(a.brain), self._player(b.brain)), time.perf_counter()
        self.arena.warm_up(*players)
        seed = derive_seed(self.seed, a.name, b.name, most_games or 0)
        most = min(most_games or MOST_GAMES, MOST_GAMES if self.minutes else UNTIMED_GAMES)
        stride = 4 * self.arena.workers if self.minutes else most
        deadline, parts = time.perf_counter() + self._seconds, list[Results]()
        for first in range(0, most, stride):
            games, opening = min(stride, most - first), self.arena.game.opening_plies
            parts.append(self.arena.play([Encounter(*players, games, seed, opening, first)]))
            result = summarise(a.name, b.name, Results.joined(parts), time.perf_counter() - started)
            decided = not most_games and abs(result.superiority - 0.5) > DECIDED - 0.5
            if result.games >= FEWEST_GAMES and (decided or time.perf_counter() > deadline):
                break
        return result

    @property
    def move_seconds(self) -> float | None:
        if self.minutes is None:
            return None
        game = self.arena.game
        games = PLANNED_GAMES * (LUCK_FACTOR if game.has_chance or game.hides_information else 1)
        seconds = self._seconds * self.arena.workers / (games * _mean_turns(game))
        return min(max(round(seconds, 3), MIN_SECONDS), LONGEST_MOVE)

    @property
    def _seconds(self) -> float:
        return 60 * (self.minutes or 0) * SHARE_OF_RUN

    def _player(self, brain: Brain) -> Strategy:
        if self.minutes:
            limits = Limits(seconds=self.move_seconds)
        elif Offer.PRIORS in brain.offers:
            limits = Limits(nodes=NETWORK_NODES)
        else:
            limits = Limits(nodes=PLAYOUT_NODES if "mcts" in brain.searcher else ALPHA_BETA_NODES)
        return strategy_for(brain, self.arena.game, limits)


def _mean_turns(game: Game) -> float:
    return fmean((each.states[:, MOVER] != CHANCE).sum() for each in random_games(game))
