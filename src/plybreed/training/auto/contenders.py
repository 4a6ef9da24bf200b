"""Who enters a play-off, and how long each may think."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from plybreed.brains.brain import Brain, MoveBrain, Offer
from plybreed.brains.learned.td.brain import TdBrain
from plybreed.brains.predictors import PlayoutBrain
from plybreed.games.game import Game
from plybreed.games.random_play import random_games
from plybreed.games.rules import CHANCE, MOVER
from plybreed.players.built_in import built_in_brain
from plybreed.players.searchers import strategy_for
from plybreed.players.strategy import Strategy
from plybreed.search.clocks import MIN_SECONDS
from plybreed.search.limits import Limits
from plybreed.search.mcts.settings import settle
from plybreed.training.auto.methods import method_of
from plybreed.training.self_play.td.trainer import usual_searcher

CLASSIC, MCTS, RANDOM = "classic", "mcts", "random"

# With less time for a move than the first, searches rank otherwise than they do in real play.
SHORTEST_MOVE, LONGEST_MOVE = 0.01, 0.05  # seconds
LUCK_FACTOR = 4  # where there are dice or cards, it takes more games, and so quicker ones
FEWEST_SHARE = 0.25  # of the planned games. To fit in so many, a move may be shorter still

# A run without a time limit must repeat exactly. These counts take about as long as such a move.
NETWORK_NODES, ALPHA_BETA_NODES, PLAYOUT_PLIES = 400, 20_000, 50_000
PLIES_OF_OVERHEAD = 10  # a simulation's way through the tree costs about as much as so many
DEAR_NODES = 10  # how many fewer there are where the rules are plain Python, or nothing is pruned


@dataclass(frozen=True, eq=False)
class Contender:
    name: str
    brain: Brain
    generation: int = 0
    """Which is 0 for one that the run did not train."""

    @property
    def method(self) -> str:
        if isinstance(self.brain, PlayoutBrain):
            return MCTS
        return method_of(self.brain) or (self.name if self.name == CLASSIC else self.brain.kind)

    @property
    def is_trained(self) -> bool:
        return self.generation > 0


def contender(name: str, brain: Brain, game: Game, generation: int = 0) -> Contender:
    """Under the brain's own searcher, or else the engine wherever that can play."""
    usual = "engine" if game.is_duel or game.players == 1 else MCTS
    if isinstance(brain, TdBrain):
        usual = usual_searcher(game)
    elif brain.offers == MoveBrain.offers:
        usual = "none"
    return Contender(name, brain if brain.searcher else brain.under(usual), generation)


def other_searches(trained: Contender, game: Game) -> list[Contender]:
    """A brain that has no policy, under the other searchers that may suit it."""
    if Offer.VALUE not in trained.brain.offers:
        return []
    searchers = {"under tree search": "mcts,playouts=0.5"}
    if isinstance(trained.brain, TdBrain):
        # Its values tell more than a playout does, and open dice are best left to expectimax.
        searchers = (
            {}
            if trained.brain.searcher == "engine" and game.has_chance
            else {"under tree search": MCTS}
        )
        if game.hides_information and (game.is_duel or game.players == 1):
            searchers["under the engine"] = "engine"
    return [
        Contender(f"{trained.name} {how}", trained.brain.under(it), trained.generation)
        for how, it in searchers.items()
    ]


def untrained(game: Game) -> list[Contender]:
    """None can search a game that cannot guess at what it hides."""
    names = () if game.cannot_guess else (CLASSIC, MCTS)
    return [contender(name, built_in_brain(name, game), game) for name in names]


def other_tree_searches(game: Game) -> Iterator[Contender]:
    """Plain tree search, with RAVE or MAST switched the other way."""
    usual = settle(game, PlayoutBrain.offers, Limits(), is_ismcts=game.hides_information)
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
        if self.move_seconds:
            return strategy_for(brain, self.game, Limits(seconds=self.move_seconds))
        limits = self._counted(brain)
        if self.game.is_interpreted or not self.game.is_plain_duel:
            limits = limits._replace(nodes=max(limits.nodes // DEAR_NODES, 1))
        return strategy_for(brain, self.game, limits)

    def _counted(self, brain: Brain) -> Limits:
        if Offer.PRIORS in brain.offers or (isinstance(brain, TdBrain) and MCTS in brain.searcher):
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
