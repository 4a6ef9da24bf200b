"""The settings of TD learning."""

from typing import Literal

from pydantic import Field

from plybreed.brains.brain import Brain
from plybreed.brains.learned.td.brain import TdBrain
from plybreed.brains.learned.td.calibration import has_board
from plybreed.games.game import Game
from plybreed.native.lanes import LANES
from plybreed.players.strategy import MoveScoring, Strategy
from plybreed.support.errors import InputError
from plybreed.support.settings import Settings
from plybreed.training.gradient import GradientRecipe
from plybreed.training.recipe import Fit

DISCOUNT = 0.995
SLOW_GAME_REPLAYS = 8


class TdLearning(Settings):
    """What a `td` brain is made of, and how it is fitted."""

    hidden_units: int = Field(default=128, ge=0, le=1024, multiple_of=LANES)
    """Those of its network, a multiple of 16. 0 leaves the network out."""
    ntuples: bool = False
    """Whether it has n-tuples. They are chosen from the board's shape and symmetries."""
    td_lambda: float = Field(default=0.5, ge=0, le=1)
    """The λ of TD(λ). At 0 a position's target is the next one's value, and at 1 the result."""
    learning_rate: float = Field(default=0.1, gt=0, le=1)
    """The share of a position's error that a step of the n-tuples takes away, at first. The
    network's steps are in proportion."""
    patience: float = Field(default=25.0, gt=0, le=1e12)
    """The rate falls with the root of the positions fitted, from so many for each weight on."""
    discount: float | None = Field(default=None, gt=0, le=1)
    """What a point is worth for each move that it lies ahead. Unless given it is 1, or 0.995 in a
    game with neither scores nor dice, where a side that is winning would see no reason to hurry."""
    random_moves: float = Field(default=2.0, ge=0, le=1000)
    """So many moves of a training game are random, on average. No target reaches across one."""
    replay_ratio: int | None = Field(default=None, ge=1, le=1000)
    """Generations of games that are fitted for each new one, from the latest fifth of the run.
    Unless given it is 1, or 8 for a game in plain Python, whose positions are dear."""


class TdRecipe(GradientRecipe):
    brain: Literal["td"]
    """It trains a `td` brain."""
    games: int = Field(default=20_000, ge=1, le=100_000)
    """The most training games in a generation. The first generations are small, and they grow."""
    max_plies: int = Field(default=100_000, ge=2, le=10_000_000)
    """The longest training game. One that takes far longer than any before is cut short sooner."""
    td: TdLearning = Field(default_factory=TdLearning)

    def discount(self, game: Game) -> float:
        return self.td.discount or (1.0 if game.has_scores or game.has_chance else DISCOUNT)

    def replay_ratio(self, game: Game) -> int:
        return self.td.replay_ratio or (SLOW_GAME_REPLAYS if game.is_interpreted else 1)

    def player(self, brain: Brain, game: Game) -> Strategy:
        """Its own brains are measured as they train, without search."""
        return MoveScoring(brain) if isinstance(brain, TdBrain) else super().player(brain, game)

    def room_for_start(self, game: Game) -> dict[str, object]:
        start = self.start(game)
        if not (start and isinstance(start.brain, TdBrain)):
            return {}
        return {"td.hidden_units": start.brain.hidden_units, "td.ntuples": start.brain.has_ntuples}

    def check_game(self, game: Game) -> None:
        super().check_game(game)
        if obstacle := obstacle_in(game):
            raise InputError(obstacle)
        if not (self.td.hidden_units or self.td.ntuples):
            raise InputError("A td brain needs td.hidden_units above 0, or td.ntuples=true.")
        if self.td.ntuples and not has_board(game):
            raise InputError(f"N-tuples read cells, and {game} has none. Set td.ntuples=false.")

    def fit(self, game: Game) -> Fit:
        """In a plain duel without dice, a player that searches does better."""
        return Fit.FAIR if game.is_plain_duel and not game.has_chance else Fit.GOOD


def obstacle_in(game: Game) -> str:
    """Why TD learning cannot take the game, if it cannot."""
    if game.cannot_guess:
        return (
            f"TD learning tries each move on a guess at what is hidden. {game.cannot_guess} "
            "Try the recipe policy."
        )
    if game.cell_words or game.array_size:
        return ""
    if game.is_interpreted:
        return f"{game} has nothing to learn from. Give it to_array(side) or features(side)."
    return f"TD learning is for your own games and the examples. Try `plybreed train {game}`."
