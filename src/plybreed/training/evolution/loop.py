"""The evolution loop. Each step is a pure function of the recipe and the generation before."""

from collections.abc import Sequence
from random import Random
from statistics import fmean
from typing import NamedTuple

import numpy as np

from plybreed.arena.arena import Arena
from plybreed.errors import InputError, quote
from plybreed.files import find_path
from plybreed.games.game import Game
from plybreed.native import derive_seed
from plybreed.players.storage import read_player
from plybreed.training.evolution.contest import Contest, Standing, ranking
from plybreed.training.evolution.individuals import (
    HallEntry,
    Individual,
    ancestors_of_child,
    enter_hall,
)
from plybreed.training.evolution.recipe import EvolutionRecipe
from plybreed.training.evolution.selection import Brood
from plybreed.training.evolution.variation import Generation, Heritage, Memory, Offspring, Species
from plybreed.training.evolution.vectors.variations import vector_of
from plybreed.training.trainer import Record


class Place(NamedTuple):
    """Of a population among its run's islands."""

    island: int = 0
    islands: int = 1

    def first_number(self, generation: int, size: int) -> int:
        """From which its individuals of that generation are numbered."""
        return ((generation - 1) * self.islands + self.island) * size


ALONE = Place()


class Population(NamedTuple):
    generations: int
    """How many have been played. The members are the next to play."""
    members: Sequence[Individual]
    hall: tuple[HallEntry, ...]
    """The last entry is the latest generation's best."""
    memory: Memory
    place: Place = ALONE


def found_population(recipe: EvolutionRecipe, game: Game, place: Place = ALONE) -> Population:
    random, species = Random(derive_seed(recipe.seed, "founders")), recipe.species(game)
    founders = [recipe.variation.founder(species, random) for _ in range(recipe.population)]
    if recipe.start_from:
        founders = _saved_players_and_children(recipe, species, founders[0], random)
    numbered = enumerate(founders, place.first_number(1, len(founders)))
    members = [Individual(1, number, None, *each) for number, each in numbered]
    return Population(0, members, (), {}, place)


def evolve(
    population: Population, recipe: EvolutionRecipe, arena: Arena
) -> tuple[Population, Record]:
    """Play one generation and breed the next. The best player joins the hall of fame."""
    number, members = population.generations + 1, population.members
    random, species = (
        Random(derive_seed(recipe.seed, "generation", number)),
        recipe.species(arena.game),
    )

    contest = Contest(arena, [member.brain for member in members], random, recipe.terms)
    past_champions = [entry.individual.brain for entry in population.hall]
    standings = recipe.pairing.compete(contest, past_champions)
    order = ranking(standings)
    heritages = [(member.brain, member.traits) for member in members]
    played = Generation(heritages, order, recipe.selection.select(standings), population.memory)
    offspring = recipe.variation.offspring(played, species, random)

    hall = population.hall
    survivors = offspring.brood.survivors if recipe.hall == "survivors" else []
    twice_survived = [
        at for at in survivors if members[at].generation == number - 1 and at != order[0]
    ]
    for index in (*twice_survived, order[0]):
        hall = enter_hall(hall, HallEntry(number, members[index]))
    successors = _successors(members, offspring, number + 1, population.place)
    record = _describe(members, standings, order[0], species)
    return Population(number, successors, hall, offspring.memory, population.place), record


def _saved_players_and_children(
    recipe: EvolutionRecipe, species: Species, model: Heritage, random: Random
) -> list[Heritage]:
    saved: list[Heritage] = []
    for text in recipe.start_from:
        if (path := find_path(text)) is None:
            raise InputError(f"start_from: {quote(text)} is no player file or run folder.")
        brain = read_player(path, species.game).brain
        if brain.seating() != model[0].seating():
            raise InputError(
                f"start_from: {path} is not the kind or shape of brain in this recipe."
            )
        saved.append((brain, model[1]))
    copies = [place % len(saved) for place in range(recipe.population)]
    members, brood = [saved[index] for index in copies], Brood([], copies[len(saved) :])
    played = Generation(members, range(len(members)), brood, {})
    return [*saved, *recipe.variation.offspring(played, species, random).children][: len(members)]


def _successors(
    members: Sequence[Individual], offspring: Offspring, generation: int, place: Place
) -> list[Individual]:
    survivors, parents = offspring.brood
    ancestors = {index: ancestors_of_child(members[index], generation) for index in set(parents)}
    successors = [members[index] for index in survivors]
    for index, child in zip(parents, offspring.children, strict=True):
        number = place.first_number(generation, len(members)) + len(successors)
        successors.append(
            Individual(generation, number, members[index].number, *child, ancestors[index])
        )
    return successors


def _describe(
    members: Sequence[Individual], standings: Sequence[Standing], best: int, species: Species
) -> Record:
    record = {
        "best": members[best].number,
        "best_parent": members[best].parent,
        "cost": round(standings[best].cost, 2),
        "mean_cost": round(fmean(standing.cost for standing in standings), 2),
        "size": members[best].brain.size(),
        "mean_size": round(fmean(member.brain.size() for member in members), 2),
        "diversity": round(len({member.brain for member in members}) / len(members), 4),
        **{f"rate_{name}": it for name, it in members[best].traits.get("amounts", {}).items()},
        **{f"weight_{name}": round(it, 5) for name, it in members[best].brain.vitals().items()},
    }
    if species.space:
        deviations = np.std([vector_of(member.brain) for member in members], axis=0)
        record["spread"] = round(float(deviations.sum() / (species.space.scale.sum() or 1)), 5)
    return record
