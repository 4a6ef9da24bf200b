"""How long each player may think, where players of different kinds meet."""

from statistics import fmean
from typing import NamedTuple

from plybreed.brains.brain import Brain, Offer
from plybreed.brains.learned.td.brain import TdBrain
from plybreed.games.game import Game
from plybreed.games.random_play import random_games
from plybreed.games.rules import CHANCE, MOVER
from plybreed.players.options import split_options
from plybreed.players.searchers import strategy_for
from plybreed.players.strategy import Strategy
from plybreed.search.clocks import MIN_SECONDS
from plybreed.search.limits import Limits

# With less time for a move than the first, searches rank otherwise than they do in real play.
SHORTEST_MOVE, LONGEST_MOVE = 0.01, 0.05  # seconds
LUCK_FACTOR = 4  # where there are dice or cards, it takes more games, and so quicker ones
FEWEST_SHARE = 0.25  # of the planned games. To fit in so many, a move may be shorter still

# A run without a time limit must repeat exactly. These counts take about as long as such a move.
NETWORK_NODES, ALPHA_BETA_NODES, PLAYOUT_PLIES = 400, 20_000, 50_000
PLIES_OF_OVERHEAD = 10  # a simulation's way through the tree costs about as much as so many
DEAR_NODES = 10  # how many fewer there are where the rules are plain Python, or nothing is pruned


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
        if Offer.PRIORS in brain.offers or (
            isinstance(brain, TdBrain) and "mcts" in brain.searcher
        ):
            return Limits(nodes=NETWORK_NODES)
        if "mcts" not in brain.searcher:
            return Limits(nodes=ALPHA_BETA_NODES)
        candidates = split_options(brain.searcher)[1].whole_number("candidates", 1)
        playout = candidates * random_plies(self.game) / 2 + PLIES_OF_OVERHEAD
        return Limits(nodes=max(round(PLAYOUT_PLIES / playout), 1))


def random_plies(game: Game) -> float:
    return fmean(len(each.moves) for each in random_games(game))


def share_of_choices(game: Game) -> float:
    """Of a game's plies, how many are no rolls of dice."""
    games = random_games(game)
    choices = sum(int((each.states[:-1, MOVER] != CHANCE).sum()) for each in games)
    return choices / max(sum(len(each.moves) for each in games), 1)
