"""The settings of `auto`: those of self-play, and a table for `alphazero`."""

from typing import Literal, Self

from pydantic import Field

from plybreed.brains.brain import Brain
from plybreed.brains.predictors import PlayoutBrain
from plybreed.games.game import Game
from plybreed.players.searchers import strategy_for
from plybreed.players.strategy import Strategy
from plybreed.search.limits import MAX_DEPTH
from plybreed.support.settings import validate
from plybreed.training.alphazero.recipe import AlphaZeroRecipe, Learner, usual_games
from plybreed.training.recipe import Search
from plybreed.training.self_play.recipe import SelfPlayRecipe

Method = Literal["alphazero", "self-play"]


class AlphaZeroPart(Learner):
    """As the `alphazero` trainer's settings."""

    games: int | None = Field(default=None, ge=1, le=100_000)
    """Training games in each of its generations. Unless given, that follows their length."""
    opening_plies: int = Field(default=8, ge=0, le=100)
    """Each of them starts with up to so many random moves."""
    simulations: int = Field(default=26, ge=1, le=1_000_000)
    """For each move."""


class AutoRecipe(SelfPlayRecipe):
    methods: list[Method] | None = Field(default=None, min_length=1, max_length=2)
    """Those to try: `alphazero` and `self-play`. Unless given, all that are installed."""
    device: str = Field(default="cpu", max_length=40)
    """Where PyTorch fits, such as `cuda` or `mps`. A run may resume on another."""
    alphazero: AlphaZeroPart = Field(default_factory=AlphaZeroPart)

    def for_learning(self, game: Game) -> Self:
        """A champion that is plain tree search has nothing to start from."""
        start = self.start(game)
        is_blank = start and isinstance(start.brain, PlayoutBrain)
        return self.model_copy(update={"start_from": []}) if is_blank else self

    def for_alphazero(self, game: Game) -> AlphaZeroRecipe:
        part = self.alphazero
        shared = {"format", "game", "seed", "generations", "minutes", "device", "start_from"}
        table = self.model_dump(include=shared) | part.model_dump(exclude={"simulations"})
        own = {
            "brain": "resnet",
            "trainer": "alphazero",
            "games": part.games or usual_games(game),
            "search": Search(depth=MAX_DEPTH, nodes=part.simulations),
        }
        return validate(AlphaZeroRecipe, table | own)

    def player(self, brain: Brain, game: Game) -> Strategy:
        """A network's simulations are dear, so it has no more than in training."""
        limits = self.search.limits()
        if brain.kind == "resnet":
            limits = limits._replace(nodes=self.alphazero.simulations)
        return strategy_for(brain, game, limits)

    def check_game(self, game: Game) -> None:
        super().check_game(game)
        self.for_alphazero(game).check_game(game)
