"""The settings of evolution. docs/recipes.md explains each one."""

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
from plybreed.arena.hosting import Conditions
from plybreed.errors import InputError, known_name
from plybreed.games.game import Game
from plybreed.players.storage import BRAINS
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
from plybreed.training.recipe import Recipe

VARIATIONS = (ScriptMutation, RecombineOrMutate, CrossAndMutate, SelfAdaptive, CmaEs)

BrainKind = Annotated[str, AfterValidator(lambda name: known_name(name, BRAINS, "brain"))]


class Playoff(Settings):
    entrants: int = Field(default=32, ge=1, le=96)
    games: int = Field(default=20, ge=2, le=200)


class EvolutionRecipe(Recipe):
    brain: BrainKind
    population: int = Field(default=128, ge=2, le=10_000)
    max_plies: int | None = Field(default=None, ge=1, le=1_000_000)
    hall: Literal["best", "survivors"] = "best"
    start_from: list[str] = Field(default_factory=list)
    genome: SerializeAsAny[Genome] | None = Field(default=None, validate_default=True)
    scoring: Annotated[SerializeAsAny[Scoring], one_of(SCORINGS)] = Field(default_factory=ByResult)
    pairing: Annotated[SerializeAsAny[Pairing], one_of(PAIRINGS)]
    selection: Annotated[SerializeAsAny[Selection], one_of(SELECTIONS)]
    variation: Annotated[SerializeAsAny[Variation], one_of(VARIATIONS)]
    playoff: Playoff = Field(default_factory=Playoff)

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

    def conditions(self) -> Conditions:
        return Conditions(last_states=self.scoring.needs_last_states)

    def species(self, game: Game) -> Species:
        return Species(
            game, self.brain, self.population, self.genome.space(game) if self.genome else None
        )

    def check_game(self, game: Game) -> None:
        super().check_game(game)
        self.variation.founder(self.species(game), Random(0))
        self.scoring.check(game)
