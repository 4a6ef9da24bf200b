"""Who enters a play-off, and how long each may think."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from plybreed.brains.brain import Brain, Offer
from plybreed.brains.learned.brain import LearnedBrain
from plybreed.brains.predictors import PlayoutBrain
from plybreed.brains.resnet.brain import ResNetBrain
from plybreed.games.game import Game
from plybreed.games.random_play import random_games
from plybreed.games.rules import CHANCE, MOVER
from plybreed.players.built_in import built_in_brain
from plybreed.players.searchers import strategy_for
from plybreed.players.strategy import Strategy
from plybreed.search.clocks import MIN_SECONDS
from plybreed.search.limits import Limits
from plybreed.search.mcts.settings import settle

NETWORK, TABLES, CLASSIC, MCTS = "alphazero", "self-play", "classic", "mcts"

# With less time for a move than the first, searches rank otherwise than they do in real play.
SHORTEST_MOVE, LONGEST_MOVE = 0.01, 0.05  # seconds
LUCK_FACTOR = 4  # where there are dice or cards, it takes more games, and so quicker ones
FEWEST_SHARE = 0.25  # of the planned games. To fit in so many, a move may be shorter still

# A run without a time limit must repeat exactly. These counts take about as long as such a move.
NETWORK_NODES, ALPHA_BETA_NODES, PLAYOUT_PLIES = 400, 20_000, 50_000
PLIES_OF_OVERHEAD = 10  # a simulation's way through the tree costs about as much as so many


@dataclass(frozen=True, eq=False)
class Contender:
    name: str
    brain: Brain
    generation: int = 0
    """Which is 0 for one that the run did not train."""

    @property
    def method(self) -> str:
        kinds = {ResNetBrain: NETWORK, LearnedBrain: TABLES, PlayoutBrain: MCTS}
        return kinds.get(type(self.brain), self.name if self.name == CLASSIC else self.brain.kind)

    @property
    def is_trained(self) -> bool:
        return self.generation > 0


def contender(name: str, brain: Brain, generation: int = 0) -> Contender:
    """Under the brain's own searcher, or else the engine."""
    return Contender(name, brain if brain.searcher else brain.under("engine"), generation)


def untrained(game: Game) -> list[Contender]:
    return [contender(name, built_in_brain(name, game)) for name in (CLASSIC, MCTS)]


def other_tree_searches(game: Game) -> Iterator[Contender]:
    """Plain tree search, with RAVE or MAST switched the other way."""
    usual = settle(game, PlayoutBrain.offers, Limits())
    for switch, is_on in (("rave", usual.rave), ("mast", usual.mast)):
        name = f"mcts,{switch}={not is_on}".lower()
        yield Contender(name, PlayoutBrain().under(name))


class Effort(NamedTuple):
    """A node of one method is not a node of another, so each gets the same time."""

    game: Game
    move_seconds: float | None = None
    """Without it, each gets a count of nodes."""

    @classmethod
    def fitting(cls, game: Game, moves: float, seconds: float) -> "Effort":
        """For so many planned moves, in so much of the workers' time."""
        luck = LUCK_FACTOR if game.has_chance or game.hides_information else 1
        planned = min(max(seconds / moves, SHORTEST_MOVE) / luck, LONGEST_MOVE)
        return cls(game, max(round(min(planned, seconds / moves / FEWEST_SHARE), 3), MIN_SECONDS))

    def player(self, brain: Brain) -> Strategy:
        limits = Limits(seconds=self.move_seconds) if self.move_seconds else self._counted(brain)
        return strategy_for(brain, self.game, limits)

    def _counted(self, brain: Brain) -> Limits:
        if Offer.PRIORS in brain.offers:
            return Limits(nodes=NETWORK_NODES)
        if MCTS not in brain.searcher:
            return Limits(nodes=ALPHA_BETA_NODES)
        playout = random_plies(self.game) / 2 + PLIES_OF_OVERHEAD
        return Limits(nodes=max(round(PLAYOUT_PLIES / playout), 1))


def random_plies(game: Game) -> float:
    return fmean(len(each.moves) for each in random_games(game))


def share_of_choices(game: Game) -> float:
    """Of a game's plies, how many are no rolls of dice."""
    games = random_games(game)
    choices = sum(int((each.states[:-1, MOVER] != CHANCE).sum()) for each in games)
    return choices / max(sum(len(each.moves) for each in games), 1)
