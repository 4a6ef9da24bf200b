"""A fitness, a selection, a variation and traits that are given from Python.

A run records which of these were given, and their fingerprints. It can never run them.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from random import Random
from typing import Any

import numpy as np

from plybreed.brains.brain import Brain
from plybreed.native import Floats
from plybreed.players.player import Player
from plybreed.players.searchers import strategy_for
from plybreed.support.callbacks import (
    Numbers,
    call,
    check_callable,
    finite_numbers,
    in_settled_order,
    rearranged,
    score_each,
)
from plybreed.support.errors import InputError
from plybreed.training.evolution.contest import Contest, Standing
from plybreed.training.evolution.individuals import StrategyParameters
from plybreed.training.evolution.islands import IslandRecipe
from plybreed.training.evolution.pairing import Pairing
from plybreed.training.evolution.recipe import EvolutionRecipe, Playoff
from plybreed.training.evolution.selection import MatingPool, Selection
from plybreed.training.evolution.styles.recipe import StylesRecipe
from plybreed.training.evolution.vectors.cma_es import CmaEs
from plybreed.training.evolution.vectors.variations import Mating, ParentalVariation, generator
from plybreed.training.recipe import Recipe

Operators = Mapping[str, Any]
"""A function for each role, except that `traits` is several, by their names."""

PARAMETERS = {
    "fitness": ("players",),
    "selection": ("scores", "count", "rng"),
    "variation": ("weights", "rng"),
}
STAGE_BONUS = 2  # the whole range of a mean payoff, unless high scores widen it


class OwnFitness(Pairing):
    function: Callable[..., Any]

    def compete(self, contest: Contest, hall: Sequence[Brain]) -> list[Standing]:
        game = contest.arena.game
        strategy_of = partial(strategy_for, game=game, limits=contest.settings.limits)
        players = [
            Player(f"player {index}", game, brain, strategy_of(brain), strategy_of=strategy_of)
            for index, brain in enumerate(contest.brains)
        ]
        scores = score_each(self.function, players, "fitness", "player")
        return contest.standings_by_score(scores.tolist())

    def describe_standings(self, standings: Sequence[Standing]) -> dict[str, float]:
        scores = [standing.score for standing in standings]
        return {"best_fitness": max(scores), "mean_fitness": float(np.mean(scores))}


class OwnSelection(Selection):
    function: Callable[..., Any]
    stage_bonus: float

    def select(self, standings: Sequence[Standing], random: Random) -> MatingPool:
        scores = np.array([it.score for it in standings])
        bonus = self.stage_bonus * max(1, np.ptp(scores) / STAGE_BONUS)
        scores += [bonus * (it.stage - 1) for it in standings]
        count, rng = len(scores), generator(random)
        expected = f"selection must return the index of each child's parent, from 0 to {count - 1}"

        def attempt(order: list[int]) -> tuple[Numbers, list[int]]:
            before, given = scores[order], scores[order]
            parents = finite_numbers(call(self.function, given, count, rng), count, expected)
            if np.array_equal(given, -before):  # which only looks like another order
                return parents, order
            return parents, rearranged(order, before.tolist(), given.ravel().tolist())

        parents, order = in_settled_order(attempt, count, "selection")
        for stray in np.setdiff1d(parents, range(count)):
            raise InputError(f"{expected}, not {stray:g}.")
        return MatingPool([], [order[int(index)] for index in parents])


class OwnVariation(ParentalVariation):
    function: Callable[..., Any]
    takes_mate: bool

    def child(self, mating: Mating) -> tuple[Floats, StrategyParameters]:
        mate = {"mate": mating.mate} if self.takes_mate else {}
        child = call(self.function, mating.parent, mating.random, **mate)
        return finite_numbers(
            child, len(mating.parent), "variation must return a child's weights"
        ), {}


def with_operators(recipe: Recipe, operators: Operators, on_cluster: bool) -> Recipe:
    """Raises InputError unless these are the ones that the recipe records, and they suit it."""
    if not isinstance(recipe, EvolutionRecipe):
        return recipe
    if (recorded := list[str](recipe.own_operators or ())) != sorted(operators):
        roles = " and ".join(it if it == "traits" else f"a {it}" for it in recorded)
        raise InputError(
            f"This run has {roles} of its own. Give the same to plybreed.train, from Python."
        )
    if isinstance(recipe, StylesRecipe):
        for role in sorted(operators.keys() - {"traits"}):
            raise InputError(f"An archive decides which styles breed, so they take no {role}.")
        return recipe.with_traits(operators.get("traits", {}))
    _check_fit(recipe, operators, on_cluster)
    parts: dict[str, Any] = {}
    if "fitness" in operators:
        parts |= {
            "pairing": OwnFitness(function=operators["fitness"]),
            "playoff": Playoff(entrants=1),
        }
    if "selection" in operators:
        bonus = STAGE_BONUS * parts.get("pairing", recipe.pairing).has_stages
        parts["selection"] = OwnSelection(function=operators["selection"], stage_bonus=bonus)
    if "variation" in operators:
        vary = operators["variation"]
        parts["variation"] = OwnVariation(function=vary, takes_mate=_takes_mate(vary))
    return recipe.model_copy(update=parts)


def _check_fit(recipe: EvolutionRecipe, operators: Operators, on_cluster: bool) -> None:
    for role, function in operators.items():
        bound = (
            partial(function, mate=None)
            if role == "variation" and _takes_mate(function)
            else function
        )
        check_callable(bound, role, *PARAMETERS[role])
    if "variation" in operators and not recipe.genome:
        raise InputError(f"Your variation takes weights, and a {recipe.brain} brain has none.")
    if isinstance(recipe.variation, CmaEs) and operators.keys() - {"fitness"} == {"selection"}:
        raise InputError("CMA-ES would ignore your selection. Set another variation.kind.")
    if isinstance(recipe, IslandRecipe) and "fitness" in operators:
        raise InputError("Islands compare their players by games, so they take no fitness.")
    if isinstance(recipe, IslandRecipe) and operators and on_cluster:
        raise InputError("Islands breed on a cluster's workers, where your functions cannot go.")


def _takes_mate(function: Callable[..., Any]) -> bool:
    with suppress(TypeError, ValueError):
        return "mate" in inspect.signature(function).parameters
    return False
