"""The evolution loop. Each step is a pure function of the recipe and the generation before."""

from collections.abc import Sequence
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from plybreed.arena.arena import Arena
from plybreed.games.game import Game
from plybreed.native import derive_seed
from plybreed.training.evolution.contest import Contest, Standing, ranking
from plybreed.training.evolution.individuals import (
    HallEntry,
    Individual,
    ancestors_of_child,
    enter_hall,
)
from plybreed.training.evolution.selection import Brood
from plybreed.training.recipe import Recipe

Record = dict[str, Any]  # one generation's metrics: numbers, or None


class Population(NamedTuple):
    generations: int
    """How many have been played. The members are the next to play."""
    members: Sequence[Individual]
    hall: tuple[HallEntry, ...]


def found_population(recipe: Recipe, game: Game) -> Population:
    random = Random(derive_seed(recipe.seed, "founders"))
    members = [
        Individual(1, number, None, *recipe.variation.founder(game, random))
        for number in range(recipe.population)
    ]
    return Population(0, members, ())


def evolve(population: Population, recipe: Recipe, arena: Arena) -> tuple[Population, Record]:
    """Play one generation and breed the next. The best player joins the hall of fame."""
    generation, members = population.generations + 1, population.members
    random = Random(derive_seed(recipe.seed, "generation", generation))

    contest = Contest(arena, [member.brain for member in members], random, recipe.opening_plies)
    past_champions = [entry.individual.brain for entry in population.hall]
    standings = recipe.pairing.compete(contest, past_champions)
    best = ranking(standings)[0]
    brood = recipe.selection.select(standings)
    successors = _breed(members, brood, generation + 1, recipe, arena.game, random)

    hall = enter_hall(population.hall, HallEntry(generation, members[best]))
    return Population(generation, successors, hall), _describe(members, standings, best)


def _breed(
    members: Sequence[Individual],
    brood: Brood,
    generation: int,
    recipe: Recipe,
    game: Game,
    random: Random,
) -> list[Individual]:
    ancestors = {
        index: ancestors_of_child(members[index], generation) for index in set(brood.parents)
    }
    mates = [members[index].brain for index in sorted(ancestors)]
    successors = [members[index] for index in brood.survivors]
    for index in brood.parents:
        parent = members[index]
        genome = recipe.variation.child((parent.brain, parent.traits), mates, game, random)
        number = (generation - 1) * recipe.population + len(successors)
        successors.append(Individual(generation, number, parent.number, *genome, ancestors[index]))
    return successors


def _describe(members: Sequence[Individual], standings: Sequence[Standing], best: int) -> Record:
    amounts = members[best].traits.get("amounts", {})
    return {
        "best": members[best].number,
        "best_parent": members[best].parent,
        "cost": round(standings[best].cost, 2),
        "mean_cost": round(fmean(standing.cost for standing in standings), 2),
        "size": members[best].brain.size(),
        "mean_size": round(fmean(member.brain.size() for member in members), 2),
        "diversity": round(len({member.brain for member in members}) / len(members), 4),
        **{f"rate_{name}": value for name, value in amounts.items()},
    }
