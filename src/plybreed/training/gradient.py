"""What the trainers that follow a gradient share: a generation is some games, and then a fit."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self, cast

from pydantic import Field

from plybreed.arena.play.arena import Arena
from plybreed.arena.play.batches import Matchup
from plybreed.arena.play.results import Results
from plybreed.brains.brain import Brain
from plybreed.games.game import Game
from plybreed.native import derive_seed
from plybreed.players.strategy import Absent
from plybreed.support.errors import InputError
from plybreed.training.deadlines import Deadline
from plybreed.training.folder import RunFolder
from plybreed.training.recipe import Recipe
from plybreed.training.starting import Start
from plybreed.training.trainer import Champion, OwnRecipe, Record, Trainer, TrainingFailedError

_NOBODY = Absent("A job seats its own players.")


class GradientRecipe(Recipe):
    games: int = Field(default=200, ge=1, le=100_000)
    """Training games in each generation."""
    max_plies: int
    """A training game of this length is a draw."""

    def start(self, game: Game) -> Start | None:
        return Start.load(self.start_from[0], game) if self.start_from else None

    def self_play(self, game: Game, generation: int, jobs: int) -> list[list[Matchup]]:
        """A generation's games, in up to so many lots, for jobs that seat their own players.

        Each opens with its own number of random moves, so that the start is learned too.
        """
        seed, openings = derive_seed(self.seed, "generation", generation), self.opening_plies + 1
        games = [
            Matchup.self_play(game, _NOBODY, seed, deal % openings, deal, max_plies=self.max_plies)
            for deal in range(self.games)
        ]
        size = math.ceil(len(games) / jobs)
        return [games[first : first + size] for first in range(0, len(games), size)]

    def check_game(self, game: Game) -> None:
        super().check_game(game)
        if len(self.start_from) > 1:
            raise InputError(f"Only evolution starts from several players, and not {self.trainer}.")
        if self.opening_plies >= self.max_plies:
            raise InputError("opening_plies must be below max_plies, or no move is chosen.")


@dataclass(frozen=True)
class GradientTrainer(Trainer[OwnRecipe]):
    recipe: OwnRecipe
    game: Game
    played: int
    milestones: Mapping[int, Brain] = field(default_factory=dict, kw_only=True)
    """The best of generations 1, 2, 4, 8 and so on, since the run was last resumed."""

    @property
    def generations(self) -> int:
        return self.played

    @property
    def usual_games(self) -> int:
        """In a generation."""
        return cast(GradientRecipe, self.recipe).games

    @property
    def is_safe(self) -> bool:
        """Whether its best is so near an equilibrium that only luck could beat it."""
        return False

    @property
    def falls_short(self) -> bool:
        """Whether, once prepared, it finds that it cannot do all that it seemed able to."""
        return False

    def with_games(self, games: int) -> Self:
        if games == self.usual_games:
            return self
        return replace(self, recipe=self.recipe.model_copy(update={"games": games}))

    def write_hall(self, folder: RunFolder) -> None:
        folder.write_hall(self.game, {**self.milestones, self.played: self.best}, _is_milestone)

    def champion(self, arena: Arena, deadline: Deadline) -> Champion:
        """Fitting averages over many games, so the latest brain is no luckier than the rest."""
        return self.as_champion()

    def as_champion(self) -> Champion:
        return Champion(self.played, self.best, [])

    def _advanced(self, **changes: Any) -> Self:
        """The next generation."""
        after = replace(self, played=self.played + 1, **changes)
        milestone = {after.played: after.best} if _is_milestone(after.played) else {}
        return replace(after, milestones={**self.milestones, **milestone})

    def _diverged(self, sign: object) -> TrainingFailedError:
        return TrainingFailedError(
            f"Training diverged in generation {self.played + 1:,}: {sign}. "
            "Try lower learning rates."
        )


def shrinking_lots(games: int, most: int) -> list[int]:
    """The bounds of up to so many lots. The last are small, so that the workers end together."""
    return sorted({games - games * it**2 // most**2 for it in range(most + 1)})


def describe_games(results: Results) -> Record:
    record = {"plies": round(float(results.plies.mean()), 1)}
    if results.table.has_rivals:
        record["draws"] = round(float((results.win_shares.max(axis=1) < 1).mean()), 4)
    if results.table.has_scores and not results.table.has_elo:
        record["mean_return"] = round(float(results.returns.mean()), 4)
    return record


def _is_milestone(generation: int) -> bool:
    return generation.bit_count() == 1
