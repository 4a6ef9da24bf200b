"""Three published ways to vary a vector of weights. Each suits any such brain."""

import math
from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Literal, NamedTuple, cast

import numpy as np
from pydantic import Field

from plybreed.brains.brain import Brain, VectorBrain
from plybreed.native import Floats
from plybreed.support.errors import InputError
from plybreed.training.evolution.genomes import Space
from plybreed.training.evolution.individuals import StrategyParameters
from plybreed.training.evolution.variation import (
    Generation,
    GenomeType,
    Genotype,
    Offspring,
    Variation,
)

# Checkpoints hold the population, the hall of fame and their ancestors.
MAX_BRED_WEIGHTS, MAX_POPULATION_WEIGHTS = 50_000, 5_000_000


class Mating(NamedTuple):
    space: Space
    parent: Floats
    strategy_parameters: StrategyParameters
    mate: Floats
    """Another parent, where there is one."""
    elder_siblings: int
    random: np.random.Generator


class VectorVariation(Variation):
    def initial(self, genome: GenomeType, random: Random) -> Genotype:
        space = self.space_of(genome)
        vector = space.centre + space.init_range * generator(random).uniform(
            -1, 1, len(space.centre)
        )
        return Genotype(space.brain(vector), self.initial_parameters(space))

    def initial_parameters(self, space: Space) -> StrategyParameters:
        return {}

    def space_of(self, genome: GenomeType) -> Space:
        if (space := genome.space) is None:
            raise InputError(
                f"This variation breeds weights and networks, not {genome.brain} brains."
            )
        size, players = len(space.centre), genome.population * genome.islands
        if size > MAX_BRED_WEIGHTS or size * players > MAX_POPULATION_WEIGHTS:
            raise InputError(
                f"Evolution takes up to {MAX_BRED_WEIGHTS:,} weights in a brain and "
                f"{MAX_POPULATION_WEIGHTS:,} in a generation, "
                f"not {players:,} of {size:,}."
            )
        return space


class ParentalVariation(VectorVariation):
    def offspring(self, generation: Generation, genome: GenomeType, random: Random) -> Offspring:
        space, numbers, mates = self.space_of(genome), generator(random), generation.mates
        siblings, children = Counter[int](), []
        for index in generation.pool.parents:
            brain, parameters = generation.members[index]
            mate = vector_of(_other_than(brain, mates, random))
            mating = Mating(space, vector_of(brain), parameters, mate, siblings[index], numbers)
            vector, parameters = self.child(mating)
            children.append(Genotype(space.brain(vector), parameters))
            siblings[index] += 1
        return Offspring(generation.pool, children, {})

    @abstractmethod
    def child(self, mating: Mating) -> tuple[Floats, StrategyParameters]: ...


class RecombineOrMutate(ParentalVariation):
    """Children come by Gaussian mutation and intermediate recombination in turn (Jurczyński)."""

    kind: Literal["recombine-or-mutate"] = "recombine-or-mutate"
    mutation_rate: float = Field(default=0.5, gt=0, le=1)
    """The chance that each weight of a mutated child changes. At least one does."""
    step: float = Field(default=0.2, gt=0, le=10)
    """The standard deviation of a mutation, in units of a weight's scale: half the width of its
    bounds, or `genome.init_range`."""

    def child(self, mating: Mating) -> tuple[Floats, StrategyParameters]:
        parent, random = mating.parent, mating.random
        if mating.elder_siblings % 2:
            return parent + random.random(len(parent)) * (mating.mate - parent), {}
        moved = random.random(len(parent)) < self.mutation_rate
        moved[random.integers(len(parent))] = True
        change = self.step * mating.space.scale * random.normal(size=len(parent))
        return parent + moved * change, {}


class CrossAndMutate(ParentalVariation):
    """Every child comes by uniform crossover and then uniform mutation (Makarov, 2024)."""

    kind: Literal["cross-and-mutate"] = "cross-and-mutate"
    crossover_rate: float = Field(default=0.25, ge=0, le=1)
    """The chance that each weight comes from the second parent."""
    mutation_rate: float = Field(default=0.25, ge=0, le=1)
    """The chance that each weight then changes."""
    step: float = Field(default=0.25, gt=0, le=10)
    """The largest mutation, in units of a weight's scale: half the width of its bounds, or
    `genome.init_range`."""

    def child(self, mating: Mating) -> tuple[Floats, StrategyParameters]:
        crossed, moved, shift = mating.random.random((3, len(mating.parent)))
        vector = np.where(crossed < self.crossover_rate, mating.mate, mating.parent)
        change = self.step * mating.space.scale * (2 * shift - 1)
        return vector + (moved < self.mutation_rate) * change, {}


class SelfAdaptive(ParentalVariation):
    """Log-normal self-adaptation, as in Blondie24: each weight's own step size mutates first."""

    kind: Literal["self-adaptive"] = "self-adaptive"
    step: float = Field(default=0.25, gt=0, le=10)
    """The initial step size, in units of half a weight's bounds or of `genome.init_range`. With
    large steps a network drifts faster than a few games can select against."""
    min_step: float = Field(default=0.001, gt=0, le=10)
    """The least that a step size may shrink to."""
    max_step: float = Field(default=1.0, gt=0, le=1000)
    """The most that a step size may grow to. Without a bound they run away."""

    def initial_parameters(self, space: Space) -> StrategyParameters:
        if not self.min_step <= self.step <= self.max_step:
            raise InputError("variation.step must be from min_step to max_step.")
        return _with_steps(np.full(len(space.centre), self.step))

    def child(self, mating: Mating) -> tuple[Floats, StrategyParameters]:
        space, size = mating.space, len(mating.parent)
        tau = 1 / math.sqrt(2 * math.sqrt(np.count_nonzero(space.strides == 0)))
        growth, shift = mating.random.normal(size=(2, size))
        steps = mating.strategy_parameters["steps"] * np.exp(tau * growth)
        steps = steps.clip(self.min_step, self.max_step)
        strides = space.strides * mating.random.integers(-1, 2, size)
        change = np.where(space.strides > 0, strides, steps * space.scale * shift)
        return mating.parent + change, _with_steps(steps)


GENETIC_OPERATORS = (RecombineOrMutate, CrossAndMutate, SelfAdaptive)


def generator(random: Random) -> np.random.Generator:
    return np.random.default_rng(random.getrandbits(64))


def vector_of(brain: Brain) -> Floats:
    return cast(VectorBrain, brain).vector()


def _other_than(brain: Brain, mates: Sequence[Brain], random: Random) -> Brain:
    pair = random.sample(mates, min(len(mates), 2))
    return pair[-1] if pair[0] == brain else pair[0]


def _with_steps(steps: Floats) -> StrategyParameters:
    return {"steps": steps.astype(np.float32), "amounts": {"step": round(float(steps.mean()), 5)}}
