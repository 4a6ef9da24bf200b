"""Islands: populations that evolve apart, each as one task, and now and then send migrants."""

from dataclasses import dataclass, replace
from functools import partial
from random import Random
from statistics import fmean
from typing import Any, NamedTuple, Self

from pydantic import Field, model_validator

from plybreed.arena.arena import Arena
from plybreed.arena.batches import Worker
from plybreed.arena.executors import Inline
from plybreed.arena.pairings import knockout
from plybreed.brains.brain import Brain
from plybreed.errors import InputError
from plybreed.games.game import Game
from plybreed.native import derive_seed
from plybreed.players.storage import BRAINS
from plybreed.settings import Settings
from plybreed.training.evolution.contest import Contest
from plybreed.training.evolution.individuals import HallEntry, enter_hall
from plybreed.training.evolution.loop import Place, Population, evolve, found_population
from plybreed.training.evolution.playoff import choose_champion
from plybreed.training.evolution.recipe import EvolutionRecipe
from plybreed.training.evolution.snapshot import dump_population, load_population
from plybreed.training.evolution.variation import Species
from plybreed.training.folder import RunFolder
from plybreed.training.trainer import Champion, Record, Trainer

MAX_PLAYERS = 50_000
MEANS = ("mean_cost", "mean_size", "diversity", "spread")  # reported over all the islands


class Islands(Settings):
    count: int = Field(default=4, ge=1, le=1024)
    interval: int = Field(default=20, ge=1, le=1000)
    migrants: int = Field(default=2, ge=0)
    games: int = Field(default=10, ge=2, le=200)


class IslandRecipe(EvolutionRecipe):
    """`population` is that of each island."""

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

    def species(self, game: Game) -> Species:
        return super().species(game)._replace(islands=self.islands.count)

    def for_island(self, index: int) -> Self:
        return self.model_copy(update={"seed": derive_seed(self.seed, "island", index)})


class Spell(NamedTuple):
    """Some generations of one island."""

    recipe: IslandRecipe
    population: Population
    until: int


@dataclass(frozen=True)
class Archipelago(Trainer[IslandRecipe]):
    """A step runs to the next migration, or to the recipe's last generation if that is sooner."""

    recipe: IslandRecipe
    game: Game
    islands: tuple[Population, ...]
    hall: tuple[HallEntry, ...] = ()
    """The best of all the islands at each migration, and now."""

    @classmethod
    def start(cls, recipe: IslandRecipe, game: Game) -> Self:
        places = (Place(index, recipe.islands.count) for index in range(recipe.islands.count))
        islands = (found_population(recipe.for_island(it.island), game, it) for it in places)
        return cls(recipe, game, tuple(islands))

    @classmethod
    def resume(
        cls, recipe: IslandRecipe, game: Game, data: dict[str, Any], folder: RunFolder
    ) -> Self:
        load = partial(load_population, brain_type=BRAINS[recipe.brain], game=game)
        islands = tuple(
            load(each)._replace(place=Place(index, recipe.islands.count))
            for index, each in enumerate(data["islands"])
        )
        return cls(recipe, game, islands, load(data["hall"]).hall)

    @property
    def generations(self) -> int:
        return self.islands[0].generations

    @property
    def best(self) -> Brain:
        return self.hall[-1].individual.brain if self.hall else self.islands[0].members[0].brain

    def step(self, arena: Arena) -> tuple[Self, Record]:
        interval = self.recipe.islands.interval
        migration = self.generations + interval - self.generations % interval
        until = min(migration, self.recipe.generations or migration)
        spells = (Spell(self.recipe.for_island(it.place.island), it, until) for it in self.islands)
        islands, records = zip(*arena.share(_live_apart, spells), strict=True)
        leader = self._leader(islands, arena)
        record = {**records[leader], "island": leader} | {
            key: round(fmean(each[key] for each in records), 5)
            for key in MEANS
            if key in records[0]
        }
        hall = self._hall_with(islands[leader].hall[-1])
        islands = self._after_migration(islands) if until == migration else islands
        return replace(self, islands=islands, hall=hall), record

    def dump(self, folder: RunFolder, saved: Self) -> dict[str, Any]:
        return {
            "generations": self.generations,
            "islands": list(map(dump_population, self.islands)),
            "hall": dump_population(Population(self.generations, (), self.hall, {})),
        }

    def write_hall(self, folder: RunFolder) -> None:
        folder.write_hall(self.game, {it.generation: it.individual.brain for it in self.hall})

    def champion(self, arena: Arena) -> Champion:
        return choose_champion(self.hall, self.recipe, arena)

    def _leader(self, islands: tuple[Population, ...], arena: Arena) -> int:
        """Islands' scores cannot be compared, so their best players meet in a knockout."""
        random = Random(derive_seed(self.recipe.seed, "leader", islands[0].generations))
        brains = [island.hall[-1].individual.brain for island in islands]
        contest = Contest(arena, brains, random, self.recipe.terms)
        play_round = partial(contest.play_pairs, games=self.recipe.islands.games)
        rounds = list(knockout(len(brains), play_round, random))
        return rounds.index(max(rounds))

    def _hall_with(self, entry: HallEntry) -> tuple[HallEntry, ...]:
        """A leader between migrations is dropped, so that where a sitting ended leaves no trace.

        Entering the hall thins it, so such a leader is only added at the end.
        """
        interval = self.recipe.islands.interval
        hall = tuple(each for each in self.hall if each.generation % interval == 0)
        return (*hall, entry) if entry.generation % interval else enter_hall(hall, entry)

    def _after_migration(self, islands: tuple[Population, ...]) -> tuple[Population, ...]:
        """Round a ring. Members are in the order of their own merit, or else their parents'."""
        if len(islands) == 1:
            return islands
        migrants = self.recipe.islands.migrants
        staying = self.recipe.population - migrants
        return tuple(
            it._replace(members=[*it.members[:staying], *islands[index - 1].members[:migrants]])
            for index, it in enumerate(islands)
        )


def _live_apart(worker: Worker, spell: Spell) -> tuple[tuple[Population, Record], int]:
    arena, population, record = Arena(Inline(worker)), spell.population, Record()
    while population.generations < spell.until:
        population, record = evolve(population, spell.recipe, arena)
    return (population, record), arena.games_played
