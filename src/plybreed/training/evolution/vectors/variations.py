"""The three published ways to vary a vector of weights. Each suits any such brain."""

import math
from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Literal, NamedTuple, cast

import numpy as np
from pydantic import Field

from plybreed.brains.brain import Brain, VectorBrain
from plybreed.errors import InputError
from plybreed.native import Floats
from plybreed.training.evolution.individuals import Traits
from plybreed.training.evolution.variation import (
    Generation,
    Heritage,
    Offspring,
    Species,
    Variation,
)
from plybreed.training.evolution.vectors.genomes import Space

# Checkpoints hold the population, the hall of fame and their ancestors.
MAX_BRED_WEIGHTS, MAX_POPULATION_WEIGHTS = 50_000, 5_000_000


class Birth(NamedTuple):
    space: Space
    parent: Floats
    traits: Traits
    mate: Floats
    """Another parent, where there is one."""
    elder_siblings: int
    random: np.random.Generator


class VectorVariation(Variation):
    def founder(self, species: Species, random: Random) -> Heritage:
        space = self.space_of(species)
        vector = space.centre + space.reach * generator(random).uniform(-1, 1, len(space.centre))
        return space.brain(vector), self.first_traits(space)

    def first_traits(self, space: Space) -> Traits:
        return {}

    def space_of(self, species: Species) -> Space:
        if species.space is None:
            raise InputError(
                f"This variation breeds weights and networks, not {species.brain} brains."
            )
        size, players = len(species.space.centre), species.population * species.islands
        if size > MAX_BRED_WEIGHTS or size * players > MAX_POPULATION_WEIGHTS:
            raise InputError(
                f"Evolution takes up to {MAX_BRED_WEIGHTS:,} weights in a brain and "
                f"{MAX_POPULATION_WEIGHTS:,} in a generation, "
                f"not {players:,} of {size:,}."
            )
        return species.space


class ParentalVariation(VectorVariation):
    def offspring(self, generation: Generation, species: Species, random: Random) -> Offspring:
        space, numbers, mates = self.space_of(species), generator(random), generation.mates
        births, children = Counter[int](), []
        for index, (brain, traits) in zip(
            generation.brood.parents, generation.parents, strict=True
        ):
            mate = _other_than(brain, mates, random)
            birth = Birth(space, vector_of(brain), traits, vector_of(mate), births[index], numbers)
            vector, traits = self.child(birth)
            children.append((space.brain(vector), traits))
            births[index] += 1
        return Offspring(generation.brood, children, {})

    @abstractmethod
    def child(self, birth: Birth) -> tuple[Floats, Traits]: ...


class RecombineOrMutate(ParentalVariation):
    """Jurczyński's: a parent's children come by recombination and by mutation, in turn."""

    kind: Literal["recombine-or-mutate"] = "recombine-or-mutate"
    rate: float = Field(default=0.5, gt=0, le=1)
    step: float = Field(default=0.2, gt=0, le=10)

    def child(self, birth: Birth) -> tuple[Floats, Traits]:
        parent, random = birth.parent, birth.random
        if birth.elder_siblings % 2:
            return parent + random.random(len(parent)) * (birth.mate - parent), {}
        moved = random.random(len(parent)) < self.rate
        moved[random.integers(len(parent))] = True
        return parent + moved * self.step * birth.space.scale * random.normal(size=len(parent)), {}


class CrossAndMutate(ParentalVariation):
    """Makarov's: every child takes some weights from a second parent, and then some move."""

    kind: Literal["cross-and-mutate"] = "cross-and-mutate"
    crossover: float = Field(default=0.25, ge=0, le=1)
    rate: float = Field(default=0.25, ge=0, le=1)
    step: float = Field(default=0.25, gt=0, le=10)

    def child(self, birth: Birth) -> tuple[Floats, Traits]:
        crossed, moved, shift = birth.random.random((3, len(birth.parent)))
        vector = np.where(crossed < self.crossover, birth.mate, birth.parent)
        return vector + (moved < self.rate) * self.step * birth.space.scale * (2 * shift - 1), {}


class SelfAdaptive(ParentalVariation):
    """Chellapilla and Fogel's: each weight has its own step, which mutates before it does."""

    kind: Literal["self-adaptive"] = "self-adaptive"
    step: float = Field(default=0.25, gt=0, le=10)
    min_step: float = Field(default=0.001, gt=0, le=10)
    max_step: float = Field(default=1.0, gt=0, le=1000)

    def first_traits(self, space: Space) -> Traits:
        if not self.min_step <= self.step <= self.max_step:
            raise InputError("variation.step must be from min_step to max_step.")
        return _with_steps(np.full(len(space.centre), self.step))

    def child(self, birth: Birth) -> tuple[Floats, Traits]:
        space, size = birth.space, len(birth.parent)
        pace = 1 / math.sqrt(2 * math.sqrt(np.count_nonzero(space.strides == 0)))
        growth, shift = birth.random.normal(size=(2, size))
        steps = (birth.traits["steps"] * np.exp(pace * growth)).clip(self.min_step, self.max_step)
        strides = space.strides * birth.random.integers(-1, 2, size)
        change = np.where(space.strides > 0, strides, steps * space.scale * shift)
        return birth.parent + change, _with_steps(steps)


def generator(random: Random) -> np.random.Generator:
    return np.random.default_rng(random.getrandbits(64))


def vector_of(brain: Brain) -> Floats:
    return cast(VectorBrain, brain).vector()


def _other_than(brain: Brain, mates: Sequence[Brain], random: Random) -> Brain:
    pair = random.sample(mates, min(len(mates), 2))
    return pair[-1] if pair[0] == brain else pair[0]


def _with_steps(steps: Floats) -> Traits:
    return {"steps": steps.astype(np.float32), "amounts": {"step": round(float(steps.mean()), 5)}}
