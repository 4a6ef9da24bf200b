"""The settings of evolution."""

from collections.abc import Mapping, Sequence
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

from plybreed.arena.events.event import MAX_GAMES
from plybreed.arena.play.arena import Arena
from plybreed.arena.play.hosting import Conditions
from plybreed.brains.brain import Brain
from plybreed.brains.scripts.brain import ScriptBrain
from plybreed.games.features import SENSORS
from plybreed.games.game import Game
from plybreed.players.storage import BRAINS
from plybreed.support.errors import InputError
from plybreed.support.settings import Settings, one_of, operators
from plybreed.training.evolution.contest import Contest, GameSettings
from plybreed.training.evolution.genomes import GENOMES, Genome, WeightsGenome
from plybreed.training.evolution.pairing import PAIRINGS, Pairing, RandomOpponents
from plybreed.training.evolution.scoring import SCORINGS, ByResult, Scoring
from plybreed.training.evolution.scripts.mutation import ScriptMutation
from plybreed.training.evolution.scripts.weighted_rules import RuleMutation
from plybreed.training.evolution.selection import SELECTIONS, Selection
from plybreed.training.evolution.variation import GenomeType, Variation
from plybreed.training.evolution.vectors.cma_es import CmaEs
from plybreed.training.evolution.vectors.variations import GENETIC_OPERATORS
from plybreed.training.recipe import Recipe

VARIATIONS = operators(
    "variation", Variation, ScriptMutation, RuleMutation, *GENETIC_OPERATORS, CmaEs
)
OPERATORS = {it.kind: it for it in (SCORINGS, PAIRINGS, SELECTIONS, VARIATIONS)}

SAMPLED_NODES, PLAIN_NODES = 100, 16  # for a move: by trees or samples, and in plain Python

BrainKind = Annotated[str, AfterValidator(BRAINS.name)]


class Playoff(Settings):
    """The round robin that chooses the champion, since one generation's best may be lucky."""

    entrants: int = Field(default=32, ge=1, le=96)
    """Players from the hall of fame: half are the latest, and half are spread over the rest."""
    games: int = Field(default=20, ge=2, le=200)
    """Games in each meeting of two entrants."""


class EvolutionRecipe(Recipe):
    brain: BrainKind
    """The kind of brain that is bred: `script`, `weights`, `mlp` or `spatial`."""
    population: int = Field(default=128, ge=2, le=10_000)
    """Players in each generation, or with islands, on each island."""
    max_plies: int | None = Field(default=None, ge=1, le=1_000_000)
    """A training game of this length is a draw, or has its scores so far."""
    hall_of_fame: Literal["best", "survivors"] = "best"
    """Who enters it: each generation's `best`, or with `survivors` also whoever survives twice."""
    genome: SerializeAsAny[Genome] | None = Field(default=None, validate_default=True)
    scoring: SerializeAsAny[Scoring] = Field(default_factory=ByResult)
    pairing: SerializeAsAny[Pairing]
    selection: SerializeAsAny[Selection]
    variation: SerializeAsAny[Variation]
    playoff: Playoff = Field(default_factory=Playoff)
    own_operators: list[Literal["fitness", "selection", "variation"]] | None = None
    """In a run's recipe: those that were given from Python, and must be again to resume it."""

    @classmethod
    def section(cls, name: str, table: Mapping[str, Any]) -> type[Settings] | None:
        if name in OPERATORS:
            return one_of(OPERATORS[name], table.get(name))
        if name == "genome":
            return GENOMES.get(BRAINS.name(str(table.get("brain"))))
        return super().section(name, table)

    @field_validator(*OPERATORS, mode="before")
    @classmethod
    def _read_operator(cls, table: Any, known: ValidationInfo) -> Settings:
        operator = one_of(OPERATORS[str(known.field_name)], table)
        return operator.model_validate({key: it for key, it in table.items() if key != "kind"})

    @field_validator("genome", mode="before")
    @classmethod
    def _read_genome(cls, table: Any, known: ValidationInfo) -> Any:
        if genome := GENOMES.get(known.data.get("brain", "")):
            return genome.model_validate(table or {})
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

    def contest(self, arena: Arena, brains: Sequence[Brain], random: Random) -> Contest:
        limits, max_plies = self.search.limits(), self.max_plies or 0
        settings = GameSettings(limits, self.opening_plies, max_plies, self.scoring)
        return Contest(arena, brains, random, settings)

    def conditions(self) -> Conditions:
        return Conditions(last_states=self.scoring.needs_last_states)

    def genome_type(self, game: Game) -> GenomeType:
        space = self.genome.space(game) if self.genome else None
        return GenomeType(game, self.brain, self.population, space)

    def concessions(self, game: Game) -> dict[str, object]:
        """Only the recipes that suit any game, which are those with its named sensors, make any."""
        weighs = isinstance(self.genome, WeightsGenome) and self.genome.evaluation == SENSORS
        if not (
            weighs or (isinstance(self.variation, RuleMutation) and not self.variation.sensors)
        ):
            return {}
        concessions: dict[str, object] = {
            "opening_plies": min(self.opening_plies, game.opening_plies),
            "measure.opening_plies": min(self.measure.opening_plies, game.opening_plies),
        }
        if weighs and (game.hides_information or not game.is_duel or game.is_interpreted):
            most = PLAIN_NODES if game.is_interpreted else SAMPLED_NODES
            concessions["search.nodes"] = min(self.search.nodes or most, most)
        if weighs and game.is_interpreted and isinstance(self.pairing, RandomOpponents):
            concessions["pairing.opponents"] = 1
        return concessions

    def reads_observations(self) -> bool:
        return self.brain == ScriptBrain.kind

    def check_game(self, game: Game) -> None:
        super().check_game(game)
        if isinstance(self.genome, WeightsGenome):
            game.require_guesses("A weights brain searches, and so it")
        space = self.genome.trial_space(game) if self.genome else None
        self.variation.initial(GenomeType(game, self.brain, self.population, space), Random(0))
        self.scoring.check(game)
