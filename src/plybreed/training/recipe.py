"""A recipe's settings. docs/recipes.md explains each one."""

from random import Random
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, SerializeAsAny, model_validator

from plybreed.errors import InputError, known_name
from plybreed.files import names_python_file
from plybreed.games.catalogue import load_game
from plybreed.games.game import Game
from plybreed.native import MAX_SEED
from plybreed.players.built_in import BUILT_IN, built_in_brain
from plybreed.players.storage import BRAINS
from plybreed.settings import Settings, one_of
from plybreed.training.evolution.pairing import PAIRINGS, Pairing
from plybreed.training.evolution.scripts.mutation import ScriptMutation
from plybreed.training.evolution.selection import SELECTIONS, Selection
from plybreed.training.evolution.variation import Variation

FORMAT = 1
LIMITS = ("generations", "minutes")
VARIATIONS = (ScriptMutation,)

GameText = Annotated[
    str, AfterValidator(lambda text: text if names_python_file(text) else load_game(text).title)
]
BrainKind = Annotated[str, AfterValidator(lambda name: known_name(name, BRAINS, "brain"))]
Opponent = Annotated[
    str, AfterValidator(lambda name: known_name(name, BUILT_IN, "built-in player"))
]


class Measure(Settings):
    """Games against fixed opponents. They are reported, and never selected on."""

    opponents: list[Opponent] = Field(default=["random"], min_length=1, max_length=10)
    games: int = Field(default=20, ge=2, le=10_000)
    opening_plies: int = Field(default=0, ge=0, le=100)
    retest_games: int = Field(default=2000, ge=2, le=100_000)


class Playoff(Settings):
    entrants: int = Field(default=32, ge=1, le=96)
    games: int = Field(default=20, ge=2, le=200)


class Origin(Settings):
    """In a run folder's recipe only: how the run was started."""

    shipped: str
    """The name of the shipped recipe, or "" for a file."""
    rules: int
    settings: dict[str, Any]
    """What the commands so far have laid over the recipe."""


class Recipe(Settings):
    format: int
    summary: str = ""
    game: GameText
    brain: BrainKind
    trainer: Literal["evolution"]
    seed: int = Field(default=1, ge=0, le=MAX_SEED)
    generations: int | None = Field(default=None, ge=1, le=1_000_000_000)
    minutes: float | None = Field(default=None, gt=0, le=1_000_000)

    population: int = Field(default=128, ge=2, le=10_000)
    opening_plies: int = Field(default=0, ge=0, le=100)
    pairing: Annotated[SerializeAsAny[Pairing], one_of(PAIRINGS)]
    selection: Annotated[SerializeAsAny[Selection], one_of(SELECTIONS)]
    variation: Annotated[SerializeAsAny[Variation], one_of(VARIATIONS)]
    playoff: Playoff = Field(default_factory=Playoff)
    measure: Measure = Field(default_factory=Measure)
    origin: Origin | None = None

    @model_validator(mode="after")
    def _check_parts_fit(self) -> Self:
        if self.generations is None and self.minutes is None:
            raise InputError("It needs a limit: generations or minutes.")
        self.selection.check(self.population)
        return self

    def check_game(self, game: Game) -> None:
        """Raise InputError unless every part can work with `game`."""
        founder, _ = self.variation.founder(game, Random(0))
        if founder.kind != self.brain:
            raise InputError(f"This variation breeds {founder.kind} brains, not {self.brain}.")
        for opponent in self.measure.opponents:
            built_in_brain(opponent, game)
