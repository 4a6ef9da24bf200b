"""The settings of `alphazero`."""

from statistics import fmean
from typing import Literal

from pydantic import Field

from plybreed.brains.resnet.weights import Size
from plybreed.games.game import Game
from plybreed.games.random_play import random_games
from plybreed.support.errors import InputError
from plybreed.support.settings import Settings
from plybreed.training.gradient import GradientRecipe
from plybreed.training.recipe import Fit
from plybreed.training.supervised.sources import with_data

FIRST_POSITIONS, USUAL_POSITIONS = 800, 4000  # in a generation
GROWING_GENERATIONS = 100  # over which the one rises to the other
USUAL_MAX_PLIES = 1000
MAX_GENERATION_BYTES = 400_000_000


class Gumbel(Settings):
    """The search in self-play. `search.nodes` gives its simulations for each move."""

    candidates: int = Field(default=8, ge=2, le=256)
    """The moves that are drawn from the policy, to share the simulations."""
    playouts: float = Field(default=1.0, ge=0, le=1)
    """In the first generation, the share of a leaf's value that comes from a random playout. It
    teaches while the network knows nothing. A game in plain Python is too slow for that, and
    leans on its results instead."""
    playout_generations: int = Field(default=10, ge=1)
    """Generations over which that share fades to 0."""

    def playouts_in(self, generation: int) -> float:
        return self.playouts * max(1 - (generation - 1) / self.playout_generations, 0)


class Fitting(Settings):
    """The targets, and how the network is fitted to them."""

    td_lambda: float = Field(default=0.7, ge=0, le=1)
    """The λ of TD(λ). At 0 a position's target is its own search's value, and at 1 the result."""
    learning_rate: float = Field(default=0.006, gt=0, le=10)
    """For Muon on the convolutions and Adam on the rest, at the start."""
    decay_generations: int = Field(default=30, ge=1)
    """The learning rate falls as the inverse square root of the generations, on this scale."""
    weight_decay: float = Field(default=0.05, ge=0, le=1)
    """As in AdamW."""
    batch_size: int = Field(default=128, ge=1, le=8192)
    """Positions in each step."""
    replay_ratio: float = Field(default=5.0, gt=0, le=100)
    """Positions drawn from the replay buffer and fitted, for each new one."""
    replay_window: float = Field(default=0.4, gt=0, le=1)
    """The share of the generations so far that the replay buffer holds."""
    replay_megabytes: int = Field(default=200, ge=1, le=100_000)
    """The most memory that the replay buffer takes. The oldest generations go first."""
    threads: int = Field(default=1, ge=1, le=256)
    """The threads that fit while the workers play. They change the rounding, and so the
    champion."""

    def rate_in(self, generation: int) -> float:
        return self.learning_rate / (1 + generation / self.decay_generations) ** 0.5


class Learner(Settings):
    network: Size = Field(default_factory=Size)
    gumbel: Gumbel = Field(default_factory=Gumbel)
    learning: Fitting = Field(default_factory=Fitting)


class AlphaZeroRecipe(Learner, GradientRecipe):
    brain: Literal["resnet"]
    """It trains a `resnet` brain."""
    max_plies: int = Field(default=USUAL_MAX_PLIES, ge=2, le=10_000)
    """A training game of this length is cut short."""
    device: str = Field(default="cpu", max_length=40)
    """Where the network is fitted. `cuda` and `mps` need PyTorch. A run may resume on another."""
    data: list[str] | None = Field(default=None, min_length=1, max_length=100_000)
    """Game files, data sets or scored positions, which it learns from before it plays."""

    def sources(self, game: Game) -> list[str]:
        return with_data(super().sources(game), self.data or ())

    def games_in(self, generation: int, game: Game) -> int:
        """The first are small, since a young network is soon better than the one that played."""
        first = min(_games_for(FIRST_POSITIONS, game), self.games)
        return round(first + (self.games - first) * min((generation - 1) / GROWING_GENERATIONS, 1))

    def concessions(self, game: Game) -> dict[str, object]:
        return {"games": usual_games(game)}

    def check_game(self, game: Game) -> None:
        super().check_game(game)
        game.require_guesses("alphazero searches as it learns, and so")
        if self.search.nodes is None:
            raise InputError("alphazero needs search.nodes, the simulations for each move.")
        if self.games > _most_games(game, self.max_plies):
            raise InputError(
                f"A generation's positions could pass {MAX_GENERATION_BYTES // 10**6} MB. "
                "Lower games or max_plies."
            )

    def fit(self, game: Game) -> Fit:
        return Fit.GOOD


def usual_games(game: Game) -> int:
    """A generation has about as many positions in any game."""
    return max(min(_games_for(USUAL_POSITIONS, game), _most_games(game, USUAL_MAX_PLIES)), 1)


def _games_for(positions: int, game: Game) -> int:
    plies = fmean(len(each.moves) for each in random_games(game))
    return max(round(positions / max(plies, 4)), 1)


def _most_games(game: Game, max_plies: int) -> int:
    position_size = game.array_size or game.state_size
    position_bytes = 2 * (position_size + min(game.max_moves, 128))
    return MAX_GENERATION_BYTES // (min(max_plies, game.max_plies) * position_bytes)
