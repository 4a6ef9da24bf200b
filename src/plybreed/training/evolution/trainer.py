"""Evolution as a trainer, and the play-off that chooses its champion."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from random import Random
from typing import Any, Self, TypeVar

from plybreed.arena.play.arena import Arena
from plybreed.brains.brain import Brain
from plybreed.games.features import SENSORS
from plybreed.games.game import Game
from plybreed.native import derive_seed
from plybreed.players.storage import BRAINS
from plybreed.training.deadlines import ENDING_SHARE, Deadline
from plybreed.training.evolution.contest import games_in_meeting
from plybreed.training.evolution.genomes import WeightsGenome
from plybreed.training.evolution.individuals import HallEntry
from plybreed.training.evolution.loop import Population, evolve, initial_population
from plybreed.training.evolution.recipe import EvolutionRecipe
from plybreed.training.evolution.scripts.weighted_rules import RuleMutation
from plybreed.training.evolution.snapshot import dump_population, lineage_records, load_population
from plybreed.training.folder import RunFolder
from plybreed.training.trainer import Champion, Record, Trainer
from plybreed.training.unseen import note_unseen_numbers

PLAY_OFF_SHARE = 0.6  # of the time that is left, at most. The rest is the retest's

OwnRecipe = TypeVar("OwnRecipe", bound=EvolutionRecipe)


@dataclass(frozen=True)
class Evolution(Trainer[OwnRecipe]):
    recipe: OwnRecipe
    game: Game
    population: Population

    @classmethod
    def start(cls, recipe: OwnRecipe, game: Game) -> Self:
        return cls(recipe, game, initial_population(recipe, game))

    @classmethod
    def resume(cls, recipe: OwnRecipe, game: Game, data: dict[str, Any], folder: RunFolder) -> Self:
        return cls(recipe, game, load_population(data, BRAINS[recipe.brain], game))

    @property
    def generations(self) -> int:
        return self.population.generations

    @property
    def best(self) -> Brain:
        members, hall = self.population.members, self.population.hall
        return hall[-1].individual.brain if hall else members[0].brain

    def warm_up(self) -> None:
        genome = self.recipe.genome
        if isinstance(self.recipe.variation, RuleMutation):
            self.recipe.variation.prepare(self.game)
            return
        features = genome.evaluation.lower() if isinstance(genome, WeightsGenome) else None
        if features != SENSORS:
            named = features in ("", "classic")
            note_unseen_numbers(self.game, f"the {self.recipe.brain} brain", named)

    def step(self, arena: Arena) -> tuple[Self, Record]:
        population, record = evolve(self.population, self.recipe, arena)
        return replace(self, population=population), record

    def dump(self, folder: RunFolder, saved: Self) -> dict[str, Any]:
        return dump_population(self.population)

    def write_hall(self, folder: RunFolder) -> None:
        brains = {entry.generation: entry.individual.brain for entry in self.population.hall}
        folder.write_hall(self.game, brains)

    def ending_seconds(self, arena: Arena, whole: float) -> float:
        playoff = self.recipe.playoff
        meetings = math.comb(min(playoff.entrants, len(self.population.hall)), 2)
        return min(
            meetings * games_in_meeting(self.game, playoff.games) * arena.seconds_per_game,
            ENDING_SHARE * whole,
        )

    def champion(self, arena: Arena, deadline: Deadline) -> Champion:
        """The winner of a round robin in the hall of fame. A tie goes to the later generation.

        The entrants join it one by one, the latest first, for as long as there is time.
        """
        entrants = _entrants(self.population.hall, self.recipe.playoff.entrants)
        random = Random(derive_seed(self.recipe.seed, "play-off", self.generations))
        contest = self.recipe.contest(arena, [it.individual.brain for it in entrants], random)
        seeds = {pair: contest.new_seed() for pair in combinations(range(len(entrants)), 2)}
        games, joined, deadline = self.recipe.playoff.games, 1, deadline.part(PLAY_OFF_SHARE)
        each = games_in_meeting(self.game, games)
        arena.progress.begin("The play-off", len(seeds) * each)
        while joined < len(entrants) and deadline.allows(arena, joined * each):
            contest.play_pairs([(earlier, joined) for earlier in range(joined)], games, seeds)
            joined += 1
        results = contest.mean_results()[:joined]
        generation, winner = entrants[results.index(max(results))]
        return Champion(generation, winner.brain, lineage_records(winner.lineage()))


def _entrants(hall: Sequence[HallEntry], places: int) -> list[HallEntry]:
    """Distinct players, latest first: half are the latest, and half are spread over the rest."""
    distinct = list({entry.individual.brain: entry for entry in hall}.values())
    distinct.sort(key=lambda entry: -entry.generation)
    latest, earlier = distinct[: (places + 1) // 2], distinct[(places + 1) // 2 :]
    spread = min(places // 2, len(earlier))
    return latest + [earlier[place * len(earlier) // spread] for place in range(spread)]
