"""The settings of policy training. docs/policy.md explains each one."""

from typing import Literal

from pydantic import Field

from plybreed.arena.hosting import Conditions
from plybreed.brains.brain import ValueBrain
from plybreed.brains.policy.learning import Steps
from plybreed.brains.policy.network import Design
from plybreed.errors import InputError
from plybreed.games.game import Game
from plybreed.players.built_in import built_in_brain
from plybreed.settings import Settings
from plybreed.training.recipe import Opponent, Recipe

MAX_GENERATION_PLIES = 2_000_000


class Starts(Settings):
    """Shares of the games. The rest have the usual start."""

    random: float = Field(default=0.25, ge=0, le=1)
    mates: float = Field(default=0.25, ge=0, le=1)


class Rewards(Settings):
    win: float = Field(default=1.0, ge=-100, le=100)
    draw: float = Field(default=0.0, ge=-100, le=100)
    loss: float = Field(default=-1.0, ge=-100, le=100)
    repetition: float = Field(default=0.0, ge=-100, le=100)
    discount: float = Field(default=0.95, ge=0, le=1)
    capture: float = Field(default=0.0, ge=-100, le=100)
    capture_discount: float = Field(default=0.5, ge=0, le=1)
    capture_generations: int | None = Field(default=None, ge=0)
    baseline: bool = False

    def in_generation(self, generation: int) -> "Rewards":
        over = self.capture_generations is not None and generation > self.capture_generations
        return self.model_copy(update={"capture": 0.0}) if over else self


class Teacher(Settings):
    player: Opponent = "classic"
    nodes: int = Field(default=400, ge=1, le=10**7)
    weight: float = Field(default=0.0, ge=0, le=100)

    def brain(self, game: Game) -> ValueBrain:
        if not isinstance(brain := built_in_brain(self.player, game), ValueBrain):
            raise InputError(f"teacher.player must search, as classic does, not be {self.player}.")
        return brain


class Learning(Settings):
    rate: float = Field(default=0.01, gt=0, le=1000)
    spread: float = Field(default=1.0, gt=0, le=1)
    halving: int | None = Field(default=None, ge=1)
    steadying: float = Field(default=0.0, ge=0, le=100)
    passes: int = Field(default=1, ge=1, le=100)


class PolicyRecipe(Recipe):
    brain: Literal["policy"]
    games: int = Field(default=200, ge=1, le=100_000)
    max_plies: int = Field(default=200, ge=2, le=10_000)
    league: int = Field(default=1, ge=1, le=16)
    design: Design
    starts: Starts = Field(default_factory=Starts)
    rewards: Rewards = Field(default_factory=Rewards)
    teacher: Teacher = Field(default_factory=Teacher)
    learning: Learning = Field(default_factory=Learning)

    def conditions(self) -> Conditions:
        return Conditions(last_states=True, trail=self.max_plies)

    def steps_in(self, generation: int, network: int) -> Steps:
        learning = self.learning
        slowing = 1 + generation / learning.halving if learning.halving else 1
        rate = learning.rate * learning.spread**network / slowing
        return Steps(rate, self.teacher.weight, learning.steadying)

    def check_game(self, game: Game) -> None:
        super().check_game(game)
        self.design.view_of(game)
        self.teacher.brain(game)
        if self.starts.random + self.starts.mates > 1:
            raise InputError("starts.random and starts.mates are shares, and add up to 1 at most.")
        if self.opening_plies >= self.max_plies:
            raise InputError("opening_plies must be below max_plies, or no move is chosen.")
        if self.games * self.max_plies > MAX_GENERATION_PLIES:
            raise InputError(
                f"A generation has up to {MAX_GENERATION_PLIES:,} plies. Lower games or max_plies."
            )
