"""A recipe's settings. docs/recipes.md explains each one."""

from random import Random
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    SerializeAsAny,
    ValidationInfo,
    field_validator,
    model_validator,
)

from plybreed.arena.events import MAX_GAMES
from plybreed.errors import InputError, known_name
from plybreed.files import names_python_file
from plybreed.games.catalogue import load_game
from plybreed.games.game import Game
from plybreed.native import MAX_SEED
from plybreed.players.built_in import BUILT_IN, built_in_brain
from plybreed.players.loading import strategy_for
from plybreed.players.storage import BRAINS
from plybreed.players.strategy import Strategy
from plybreed.search.limits import DEFAULT_DEPTH, MAX_DEPTH, MAX_NODES, Limits
from plybreed.settings import Settings, one_of
from plybreed.training.evolution.contest import Terms
from plybreed.training.evolution.pairing import PAIRINGS, Pairing
from plybreed.training.evolution.scoring import SCORINGS, ByResult, Scoring
from plybreed.training.evolution.scripts.mutation import ScriptMutation
from plybreed.training.evolution.selection import SELECTIONS, Selection
from plybreed.training.evolution.variation import Species, Variation
from plybreed.training.evolution.vectors.cma_es import CmaEs
from plybreed.training.evolution.vectors.genomes import GENOMES, Genome
from plybreed.training.evolution.vectors.variations import (
    CrossAndMutate,
    RecombineOrMutate,
    SelfAdaptive,
)

FORMAT = 1
LIMITS = ("generations", "minutes")
VARIATIONS = (ScriptMutation, RecombineOrMutate, CrossAndMutate, SelfAdaptive, CmaEs)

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


class Search(Settings):
    """For brains that score positions. It stops at whichever limit it meets first."""

    depth: int = Field(default=DEFAULT_DEPTH, ge=1, le=MAX_DEPTH)
    nodes: int | None = Field(default=None, ge=1, le=MAX_NODES)

    def limits(self) -> Limits:
        return Limits(self.depth, self.nodes or MAX_NODES)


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
    max_plies: int | None = Field(default=None, ge=1, le=1_000_000)
    hall: Literal["best", "survivors"] = "best"
    start_from: list[str] = Field(default_factory=list)
    genome: SerializeAsAny[Genome] | None = Field(default=None, validate_default=True)
    search: Search = Field(default_factory=Search)
    scoring: Annotated[SerializeAsAny[Scoring], one_of(SCORINGS)] = Field(default_factory=ByResult)
    pairing: Annotated[SerializeAsAny[Pairing], one_of(PAIRINGS)]
    selection: Annotated[SerializeAsAny[Selection], one_of(SELECTIONS)]
    variation: Annotated[SerializeAsAny[Variation], one_of(VARIATIONS)]
    playoff: Playoff = Field(default_factory=Playoff)
    measure: Measure = Field(default_factory=Measure)
    origin: Origin | None = None

    @field_validator("genome", mode="before")
    @classmethod
    def _read_genome(cls, table: Any, known: ValidationInfo) -> Any:
        if kind := GENOMES.get(known.data.get("brain", "")):
            return kind.model_validate(table or {})
        if table and "brain" in known.data:
            raise InputError(f"A {known.data['brain']} brain has no genome to set.")
        return None

    @model_validator(mode="after")
    def _check_parts_fit(self) -> Self:
        if self.generations is None and self.minutes is None:
            raise InputError("It needs a limit: generations or minutes.")
        self.selection.check(self.population)
        if (games := self.pairing.games_at_once(self.population)) > MAX_GAMES:
            raise InputError(
                f"A round of this pairing has {games:,} games, past the limit of {MAX_GAMES:,}."
            )
        if len(self.start_from) > self.population:
            raise InputError("start_from names more players than the population holds.")
        return self

    @property
    def terms(self) -> Terms:
        return Terms(self.search.limits(), self.opening_plies, self.max_plies or 0, self.scoring)

    def species(self, game: Game) -> Species:
        return Species(
            game, self.brain, self.population, self.genome.space(game) if self.genome else None
        )

    def opponents(self, game: Game) -> dict[str, Strategy]:
        """Those that search do so as the recipe's own players do."""
        brains = {name: built_in_brain(name, game) for name in self.measure.opponents}
        return {name: strategy_for(brain, self.search.limits()) for name, brain in brains.items()}

    def check_game(self, game: Game) -> None:
        """Raise InputError unless every part can work with `game`."""
        self.variation.founder(self.species(game), Random(0))
        self.scoring.check(game)
        self.opponents(game)
