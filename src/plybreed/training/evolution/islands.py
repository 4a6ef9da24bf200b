"""Islands: populations that evolve apart, each as one task, and now and then send migrants."""

from dataclasses import dataclass, replace
from functools import partial
from random import Random
from statistics import fmean
from typing import Any, NamedTuple, Self

from pydantic import Field, model_validator

from plybreed.arena.events.pairings import knockout
from plybreed.arena.play.arena import Arena
from plybreed.arena.play.batches import Worker
from plybreed.arena.play.executors import Inline
from plybreed.games.game import Game
from plybreed.native import derive_seed
from plybreed.players.storage import BRAINS
from plybreed.support.errors import InputError
from plybreed.support.settings import Settings
from plybreed.training.evolution.individuals import HallEntry, enter_hall
from plybreed.training.evolution.loop import Place, Population, evolve, initial_population
from plybreed.training.evolution.recipe import EvolutionRecipe
from plybreed.training.evolution.snapshot import dump_population, load_population
from plybreed.training.evolution.trainer import Evolution
from plybreed.training.evolution.variation import GenomeType
from plybreed.training.folder import RunFolder
from plybreed.training.trainer import Record

MAX_PLAYERS = 50_000
MEANS = ("mean_cost", "mean_size", "diversity", "spread")  # reported over all the islands


class Islands(Settings):
    """The island model. Any of these settings turns it on."""

    count: int = Field(default=4, ge=1, le=1024)
    """Populations that evolve apart, in a ring. Have at least one for each worker."""
    interval: int = Field(default=20, ge=1, le=1000)
    """Generations between migrations. A run limited by `minutes` goes on to the next one."""
    migrants: int = Field(default=2, ge=0)
    """So many of each island's best replace the next island's worst. CMA-ES takes none."""
    games: int = Field(default=10, ge=2, le=200)
    """Games in each meeting of the knockout that finds the best of all islands' best."""


class IslandRecipe(EvolutionRecipe):
    islands: Islands = Field(default_factory=Islands)

    @model_validator(mode="after")
    def _check_islands_fit(self) -> Self:
        if self.islands.migrants > self.population // 2:
            raise InputError("islands.migrants can be up to half the population.")
        if self.islands.migrants and not self.variation.takes_migrants:
            raise InputError(
                "This variation learns only from its own children. Set islands.migrants=0."
            )
        if (players := self.islands.count * self.population) > MAX_PLAYERS:
            raise InputError(f"Islands hold up to {MAX_PLAYERS:,} players, not {players:,}.")
        return self

    def genome_type(self, game: Game) -> GenomeType:
        return super().genome_type(game)._replace(islands=self.islands.count)

    def for_island(self, index: int) -> Self:
        return self.model_copy(update={"seed": derive_seed(self.seed, "island", index)})


class Epoch(NamedTuple):
    """Some generations of one island."""

    recipe: IslandRecipe
    population: Population
    until: int


@dataclass(frozen=True)
class Archipelago(Evolution[IslandRecipe]):
    """A step runs to the next migration, or to the recipe's last generation if that is sooner.

    `population` has the whole run's hall of fame: the best of all at each migration, and now.
    """

    islands: tuple[Population, ...]

    @classmethod
    def start(cls, recipe: IslandRecipe, game: Game) -> Self:
        places = (Place(index, recipe.islands.count) for index in range(recipe.islands.count))
        islands = [initial_population(recipe.for_island(it.island), game, it) for it in places]
        return cls(recipe, game, islands[0], tuple(islands))

    @classmethod
    def resume(
        cls, recipe: IslandRecipe, game: Game, data: dict[str, Any], folder: RunFolder
    ) -> Self:
        load = partial(load_population, brain_type=BRAINS[recipe.brain], game=game)
        islands = tuple(
            load(each)._replace(place=Place(index, recipe.islands.count))
            for index, each in enumerate(data["islands"])
        )
        return cls(recipe, game, load(data["hall"]), islands)

    def step(self, arena: Arena) -> tuple[Self, Record]:
        interval = self.recipe.islands.interval
        migration = self.generations + interval - self.generations % interval
        until = min(migration, self.recipe.generations or migration)
        epochs = (Epoch(self.recipe.for_island(it.place.island), it, until) for it in self.islands)
        islands, records = zip(*arena.share(_evolve_apart, epochs), strict=True)
        leader = self._leader(islands, arena)
        means = {key: fmean(it[key] for it in records) for key in MEANS if key in records[0]}
        record = records[leader] | {"island": leader} | {key: round(means[key], 5) for key in means}
        population = Population(until, (), self._hall_with(islands[leader].hall[-1]), {})
        islands = self._after_migration(islands) if until == migration else islands
        return replace(self, population=population, islands=islands), record

    def dump(self, folder: RunFolder, saved: Self) -> dict[str, Any]:
        return {
            "generations": self.generations,
            "islands": list(map(dump_population, self.islands)),
            "hall": dump_population(self.population),
        }

    def _leader(self, islands: tuple[Population, ...], arena: Arena) -> int:
        """Islands' scores cannot be compared, so their best players meet in a knockout."""
        random = Random(derive_seed(self.recipe.seed, "leader", islands[0].generations))
        brains = [island.hall[-1].individual.brain for island in islands]
        contest = self.recipe.contest(arena, brains, random)
        play_round = partial(contest.play_pairs, games=self.recipe.islands.games)
        rounds = list(knockout(len(brains), play_round, random))
        return rounds.index(max(rounds))

    def _hall_with(self, entry: HallEntry) -> tuple[HallEntry, ...]:
        """A leader between migrations is dropped, so that stopping and resuming leaves no trace.

        Entering the hall thins it, so such a leader is only added at the end.
        """
        interval = self.recipe.islands.interval
        hall = tuple(each for each in self.population.hall if each.generation % interval == 0)
        return (*hall, entry) if entry.generation % interval else enter_hall(hall, entry)

    def _after_migration(self, islands: tuple[Population, ...]) -> tuple[Population, ...]:
        """Round a ring. Members are in the order of their own fitness, or else their parents'."""
        if len(islands) == 1:
            return islands
        migrants = self.recipe.islands.migrants
        staying = self.recipe.population - migrants
        return tuple(
            it._replace(members=[*it.members[:staying], *islands[index - 1].members[:migrants]])
            for index, it in enumerate(islands)
        )


def _evolve_apart(worker: Worker, epoch: Epoch) -> tuple[tuple[Population, Record], int]:
    arena, population, record = Arena(Inline(worker)), epoch.population, Record()
    while population.generations < epoch.until:
        population, record = evolve(population, epoch.recipe, arena)
    return (population, record), arena.games_played
