"""The settings of CFR, and the games that it suits."""

from typing import Literal

from pydantic import Field

from plybreed.games.game import Game
from plybreed.search.cfr.line import survey
from plybreed.search.cfr.sampling import can_sample
from plybreed.search.cfr.solving import converges
from plybreed.support.errors import InputError
from plybreed.support.settings import Settings
from plybreed.training.recipe import Fit, Recipe

SMALL_TREE, SMALL_PYTHON_TREE = 10_000_000, 300_000  # nodes, which take seconds to list


class CfrLearning(Settings):
    """How regrets are gathered, and when that is enough."""

    sampling: bool | None = None
    """Whether it samples games, and does not sweep the whole tree. Unless given, it samples only
    where the tree does not fit, or the game deals from a seed."""
    exploitability: float = Field(default=1e-5, ge=0, le=1e15)
    """A run with no limit on its generations ends once its exploitability is so low. Sampling
    does not tell it."""
    memory: int = Field(default=1024, ge=1, le=1_000_000)
    """The megabytes that the tree may take."""


class CfrRecipe(Recipe):
    brain: Literal["cfr"]
    """It trains a `cfr` brain."""
    cfr: CfrLearning = Field(default_factory=CfrLearning)

    def fit(self, game: Game) -> Fit:
        if not suits_cfr(game):
            return Fit.NONE
        return Fit.BEST if converges(game) else Fit.GOOD

    def reads_observations(self) -> bool:
        return True

    def check_game(self, game: Game) -> None:
        super().check_game(game)
        if self.start_from:
            raise InputError(
                "CFR cannot start from a player, whose file holds no regrets. Resume its run."
            )
        if self.opening_plies:
            raise InputError(
                "CFR learns the whole game from its start, so opening_plies must be 0."
            )
        if not can_sample(game):
            raise InputError(
                f"CFR keeps a table of all that a side can come to know, and {game} is far too "
                "large for that. Try a smaller variant."
            )


def is_solved_by_cfr(game: Game) -> bool:
    """For one that it suits: whether it can sweep the tree, and is sure to near an equilibrium."""
    return converges(game) and not survey(game).deals


def suits_cfr(game: Game) -> bool:
    """Whether it hides something, and seems small."""
    if not game.hides_information:
        return False
    most = SMALL_PYTHON_TREE if game.is_interpreted else SMALL_TREE
    return survey(game).nodes <= most and can_sample(game)
