"""The settings by which a guide is bred."""

from typing import Literal

from pydantic import Field

from plybreed.brains.brain import Brain
from plybreed.games.game import Game
from plybreed.players.searchers import strategy_for
from plybreed.players.strategy import Strategy
from plybreed.search.limits import Limits
from plybreed.support.errors import InputError
from plybreed.support.settings import Settings
from plybreed.training.effort import DEAR_NODES, PLIES_OF_OVERHEAD, random_plies
from plybreed.training.gradient import GradientRecipe

USUAL_POSITIONS = 300  # in a generation
PLIES_FOR_A_MOVE, MOST_SIMULATIONS = 25_000, 1000
TREE_MEGABYTES, BENCHMARK_CUT = 4, 8


class GuideLearning(Settings):
    """How a guide's two scripts are bred."""

    simulations: int | None = Field(default=None, ge=2, le=1_000_000)
    """For each move of self-play. Unless given, a long or slow game gets fewer."""
    prior_rules: int = Field(default=24, ge=1, le=200)
    """The most rules in the script that gives the priors."""
    playout_rules: int = Field(default=8, ge=0, le=200)
    """The most in the one that picks the moves of playouts."""
    time_price: float = Field(default=0.15, ge=0, le=100)
    """The share of all that the priors foresee that rules must add, if they make the search e
    times as slow."""
    replay_megabytes: float = Field(default=24, gt=0, le=10_000)
    """The memory for the latest positions, to which the rules are fitted."""


class GuideRecipe(GradientRecipe):
    brain: Literal["guide"]
    """It breeds a `guide` brain."""
    games: int = Field(default=8, ge=1, le=10_000)
    """Training games in each generation. With `--game`, that follows their length."""
    max_plies: int = Field(default=400, ge=2, le=10_000)
    """A training game of this length is cut short."""
    guide: GuideLearning = Field(default_factory=GuideLearning)

    def limits(self, game: Game) -> Limits:
        usual = min(
            PLIES_FOR_A_MOVE / (random_plies(game) / 2 + PLIES_OF_OVERHEAD), MOST_SIMULATIONS
        )
        nodes = self.guide.simulations or round(usual / (DEAR_NODES if game.is_interpreted else 1))
        return Limits(nodes=nodes, hash_megabytes=TREE_MEGABYTES)

    def player(self, brain: Brain, game: Game) -> Strategy:
        """The benchmark has nearly as many games as a generation, and must take far less time."""
        limits = self.limits(game)
        return strategy_for(brain, game, limits._replace(nodes=limits.nodes // BENCHMARK_CUT + 1))

    def concessions(self, game: Game) -> dict[str, object]:
        return {"games": max(round(USUAL_POSITIONS / max(random_plies(game), 2)), 2)}

    def reads_observations(self) -> bool:
        return True

    def check_game(self, game: Game) -> None:
        game.require_guesses("A guide serves a search, and so")
        super().check_game(game)
        if self.start_from:
            raise InputError("A guide cannot start from a player. Resume its run.")
