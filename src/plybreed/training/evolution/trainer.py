"""Evolution, as a sitting drives it."""

from dataclasses import dataclass, replace
from typing import Any, Self

from plybreed.arena.arena import Arena
from plybreed.brains.brain import Brain
from plybreed.games.game import Game
from plybreed.players.storage import BRAINS
from plybreed.training.evolution.loop import Population, evolve, found_population
from plybreed.training.evolution.playoff import choose_champion
from plybreed.training.evolution.recipe import EvolutionRecipe
from plybreed.training.evolution.snapshot import dump_population, load_population
from plybreed.training.folder import RunFolder
from plybreed.training.trainer import Champion, Record, Trainer


@dataclass(frozen=True)
class Evolution(Trainer[EvolutionRecipe]):
    recipe: EvolutionRecipe
    game: Game
    population: Population

    @classmethod
    def start(cls, recipe: EvolutionRecipe, game: Game) -> Self:
        return cls(recipe, game, found_population(recipe, game))

    @classmethod
    def resume(
        cls, recipe: EvolutionRecipe, game: Game, data: dict[str, Any], folder: RunFolder
    ) -> Self:
        return cls(recipe, game, load_population(data, BRAINS[recipe.brain], game))

    @property
    def generations(self) -> int:
        return self.population.generations

    @property
    def best(self) -> Brain:
        members, hall = self.population.members, self.population.hall
        return hall[-1].individual.brain if hall else members[0].brain

    def step(self, arena: Arena) -> tuple[Self, Record]:
        population, record = evolve(self.population, self.recipe, arena)
        return replace(self, population=population), record

    def dump(self, folder: RunFolder, saved: Self) -> dict[str, Any]:
        return dump_population(self.population)

    def write_hall(self, folder: RunFolder) -> None:
        brains = {entry.generation: entry.individual.brain for entry in self.population.hall}
        folder.write_hall(self.game, brains)

    def champion(self, arena: Arena) -> Champion:
        return choose_champion(self.population.hall, self.recipe, arena)
