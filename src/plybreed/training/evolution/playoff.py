"""Choosing a champion. One generation's best may be lucky, so the hall of fame plays it out."""

from collections.abc import Sequence
from itertools import combinations
from random import Random

from plybreed.arena.arena import Arena
from plybreed.native import derive_seed
from plybreed.training.evolution.contest import Contest
from plybreed.training.evolution.individuals import HallEntry
from plybreed.training.evolution.recipe import EvolutionRecipe
from plybreed.training.evolution.snapshot import lineage_records
from plybreed.training.trainer import Champion


def choose_champion(hall: Sequence[HallEntry], recipe: EvolutionRecipe, arena: Arena) -> Champion:
    generation, winner = play_off(hall, recipe, arena)
    return Champion(generation, winner.brain, lineage_records(winner.lineage()))


def play_off(hall: Sequence[HallEntry], recipe: EvolutionRecipe, arena: Arena) -> HallEntry:
    """The winner of a round robin. A tie goes to the later generation."""
    entrants = _entrants(hall, recipe.playoff.entrants)
    if len(entrants) == 1:
        return entrants[0]
    random = Random(derive_seed(recipe.seed, "play-off", hall[-1].generation))
    brains = [entry.individual.brain for entry in entrants]
    contest = Contest(arena, brains, random, recipe.terms)
    contest.play_pairs(list(combinations(range(len(brains)), 2)), recipe.playoff.games)
    results = contest.mean_results()
    return entrants[results.index(max(results))]


def _entrants(hall: Sequence[HallEntry], places: int) -> list[HallEntry]:
    """Distinct players, latest first: half are the latest, and half are spread over the rest."""
    distinct = list({entry.individual.brain: entry for entry in hall}.values())
    distinct.sort(key=lambda entry: -entry.generation)
    latest, earlier = distinct[: (places + 1) // 2], distinct[(places + 1) // 2 :]
    spread = min(places // 2, len(earlier))
    return latest + [earlier[place * len(earlier) // spread] for place in range(spread)]
