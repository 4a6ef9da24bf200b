"""The settings of self-play. docs/self-play.md explains each one."""

from typing import Literal

from pydantic import Field

from plybreed.arena.hosting import Conditions
from plybreed.brains.brain import UNIT
from plybreed.brains.learned.shape import Shape, has_too_many_entries, lay_out
from plybreed.errors import InputError
from plybreed.games.game import Game
from plybreed.settings import Settings
from plybreed.training.recipe import Recipe
from plybreed.training.self_play.samples import Blend

MAX_GENERATION_BYTES = 200_000_000


class Learning(Settings):
    trust: float = Field(default=1.0, ge=0, le=1)
    foresight: float = Field(default=0.8, ge=0, le=1)
    scale: float = Field(default=1.0, gt=0, le=100)
    first_trust: float = Field(default=0.5, ge=0, le=1)
    trust_generations: int = Field(default=5, ge=1)
    rate: float = Field(default=0.1, gt=0, le=1e6)
    table_rate: float = Field(default=0.007, gt=0, le=1e6)
    network_rate: float = Field(default=0.02, gt=0, le=1e6)
    updates: int = Field(default=4, ge=1, le=1000)
    window: float = Field(default=0.2, gt=0, le=1)
    window_megabytes: int = Field(default=400, ge=1, le=1000)

    def blend_in(self, generation: int) -> Blend:
        """Trust grows, because the first evaluations' scores are noise."""
        grown = min((generation - 1) / self.trust_generations, 1)
        trust = self.first_trust + grown * (self.trust - self.first_trust)
        return Blend(trust, self.foresight, self.scale)


class SelfPlayRecipe(Recipe):
    brain: Literal["learned"]
    games: int = Field(default=200, ge=1, le=100_000)
    max_plies: int = Field(default=300, ge=2, le=10_000)
    resign: float = Field(default=0.0, ge=0, le=1000)
    shape: Shape = Field(default_factory=Shape)
    learning: Learning = Field(default_factory=Learning)

    def conditions(self) -> Conditions:
        return Conditions(last_states=True, trail=self.max_plies, resign=round(self.resign * UNIT))

    def concessions(self, game: Game) -> dict[str, object]:
        settings: dict[str, object] = {"games": max(1, min(self.games, self._most_games(game)))}
        if has_too_many_entries(game, self.shape):
            # On so large a board each square is seldom used, and its weight would learn noise.
            settings |= {"shape.anywhere": True, "shape.squares": False}
        return settings

    def _most_games(self, game: Game) -> int:
        return MAX_GENERATION_BYTES // (8 * self.max_plies * (game.state_size + 4))

    def check_game(self, game: Game) -> None:
        super().check_game(game)
        lay_out(game, self.shape)
        if self.opening_plies >= self.max_plies:
            raise InputError("opening_plies must be below max_plies, or no move is searched.")
        if self.games > self._most_games(game):
            raise InputError(
                f"A generation's positions could pass {MAX_GENERATION_BYTES // 10**6} MB. "
                "Lower games or max_plies."
            )
