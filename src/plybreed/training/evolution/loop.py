"""The evolution loop. Each step is a pure function of the recipe and the generation before."""

from collections.abc import Iterator, Sequence
from functools import cache
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from plybreed.arena.play.arena import Arena
from plybreed.brains.brain import Brain
from plybreed.games.game import Game
from plybreed.native import derive_seed
from plybreed.training.evolution.broods import Brood
from plybreed.training.evolution.contest import Contest, Standing, ranking
from plybreed.training.evolution.genomes import Space
from plybreed.training.evolution.individuals import (
    HallEntry,
    Individual,
    ancestors_of_child,
    enter_hall,
)
from plybreed.training.evolution.recipe import EvolutionRecipe
from plybreed.training.evolution.selection import MatingPool
from plybreed.training.evolution.variation import Generation, GenomeType, Genotype, Offspring
from plybreed.training.evolution.vectors.variations import vector_of
from plybreed.training.growing import grown_for_evolution
from plybreed.training.starting import Start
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
    memory: dict[str, Any]
    place: Place = ALONE

    @property
    def past_champions(self) -> list[Brain]:
        return [entry.individual.brain for entry in self.hall]


def initial_population(recipe: EvolutionRecipe, game: Game, place: Place = ALONE) -> Population:
    random, genome = Random(derive_seed(recipe.seed, "founders")), recipe.genome_type(game)
    genotypes = [recipe.variation.initial(genome, random) for _ in range(recipe.population)]
    if recipe.start_from:
        genotypes = _saved_players_and_children(recipe, genome, genotypes[0], random)
    numbered = enumerate(genotypes, place.first_number(1, len(genotypes)))
    members = [Individual(1, number, None, *each) for number, each in numbered]
    return Population(0, members, (), {}, place)


def evolve(
    population: Population, recipe: EvolutionRecipe, arena: Arena
) -> tuple[Population, Record]:
    """Play one generation and breed the next. The best player joins the hall of fame."""
    contest = next_contest(population, recipe, arena)
    standings = recipe.pairing.compete(contest, population.past_champions)
    return breed(population, recipe, contest, standings)


def next_contest(population: Population, recipe: EvolutionRecipe, arena: Arena) -> Contest:
    random = Random(derive_seed(recipe.seed, "generation", population.generations + 1))
    members = population.members
    brains = Brood(len(members), lambda: (member.brain for member in members))
    return recipe.contest(arena, brains, random)


def breed(
    population: Population, recipe: EvolutionRecipe, contest: Contest, standings: Sequence[Standing]
) -> tuple[Population, Record]:
    """The generation after the one that has played that contest."""
    number, members = population.generations + 1, population.members[:]
    random, genome = contest.random, recipe.genome_type(contest.arena.game)
    order, pool = ranking(standings), recipe.selection.select(standings, random)
    genotypes = [Genotype(member.brain, member.strategy_parameters) for member in members]
    played = Generation(genotypes, order, pool, population.memory)
    offspring = recipe.variation.offspring(played, genome, random)

    hall = population.hall
    survivors = offspring.pool.survivors if recipe.hall_of_fame == "survivors" else []
    twice_survived = [
        at for at in survivors if members[at].generation == number - 1 and at != order[0]
    ]
    for index in (*twice_survived, order[0]):
        hall = enter_hall(hall, HallEntry(number, members[index]))
    successors = _successors(members, offspring, number + 1, population.place)
    record = _describe(members, standings, order[0], genome.space)
    record |= recipe.pairing.describe_standings(standings)
    return Population(number, successors, hall, offspring.memory, population.place), record


def _saved_players_and_children(
    recipe: EvolutionRecipe, genome: GenomeType, model: Genotype, random: Random
) -> list[Genotype]:
    starts = (Start.load(text, genome.game) for text in recipe.start_from)
    saved = [
        model._replace(brain=grown_for_evolution(it, model.brain, genome.game)) for it in starts
    ]
    copies = [place % len(saved) for place in range(recipe.population)]
    members, pool = [saved[index] for index in copies], MatingPool([], copies[len(saved) :])
    played = Generation(members, range(len(members)), pool, {})
    children = recipe.variation.offspring(played, genome, random).children
    return [*saved, *children][: len(members)]


def _successors(
    members: Sequence[Individual], offspring: Offspring, generation: int, place: Place
) -> Sequence[Individual]:
    survivors, parents = offspring.pool
    first = place.first_number(generation, len(members)) + len(survivors)

    def successors() -> Iterator[Individual]:
        yield from (members[index] for index in survivors)
        ancestors = cache(lambda index: ancestors_of_child(members[index], generation))
        children = zip(parents, offspring.children, strict=True)
        for number, (index, child) in enumerate(children, first):
            yield Individual(generation, number, members[index].number, *child, ancestors(index))

    return Brood(len(survivors) + len(parents), successors)


def _describe(
    members: Sequence[Individual], standings: Sequence[Standing], best: int, space: Space | None
) -> Record:
    rates = members[best].strategy_parameters.get("amounts", {})
    record = {
        "best": members[best].number,
        "best_parent": members[best].parent,
        "cost": round(standings[best].cost, 2),
        "mean_cost": round(fmean(standing.cost for standing in standings), 2),
        "size": members[best].brain.size(),
        "mean_size": round(fmean(member.brain.size() for member in members), 2),
        "diversity": round(len({member.brain for member in members}) / len(members), 4),
        **{f"rate_{name}": it for name, it in rates.items()},
        **{f"weight_{name}": round(it, 5) for name, it in members[best].brain.vitals().items()},
    }
    if space:
        deviations = np.std([vector_of(member.brain) for member in members], axis=0)
        record["spread"] = round(float(deviations.sum() / (space.scale.sum() or 1)), 5)
    return record
