"""CMA-ES, which learns a whole distribution of children from the ranking of all the players."""

from random import Random
from typing import Literal

import numpy as np
from pydantic import Field

from plybreed.support.errors import InputError
from plybreed.training.evolution.genomes import Space
from plybreed.training.evolution.selection import MatingPool
from plybreed.training.evolution.variation import Generation, GenomeType, Genotype, Offspring
from plybreed.training.evolution.vectors.variations import VectorVariation, vector_of

MIN_WEIGHTS, MAX_WEIGHTS = 2, 1000  # each generation decomposes a matrix of their number squared
MIN_POPULATION = 4
# The library's pickle drops its random state, so these are stored, and it is seeded afresh.
STATE = ("_mean", "_sigma", "_C", "_p_sigma", "_pc", "_g")


class CmaEs(VectorVariation):
    """CMA-ES selects by itself, so the recipe's selection has no effect. Nobody survives."""

    takes_migrants = False

    kind: Literal["cma-es"] = "cma-es"
    step: float = Field(default=0.5, gt=0, le=10)
    """The initial sigma, in units of a weight's scale: half the width of its bounds, or
    `genome.init_range`."""

    def space_of(self, genome: GenomeType) -> Space:
        space = super().space_of(genome)
        free = np.count_nonzero(space.scale)
        if not MIN_WEIGHTS <= free <= MAX_WEIGHTS or genome.population < MIN_POPULATION:
            raise InputError(
                f"CMA-ES takes {MIN_WEIGHTS} to {MAX_WEIGHTS:,} weights and a population of "
                f"{MIN_POPULATION} or more, not {free:,} and {genome.population:,}. "
                "Try self-adaptive."
            )
        return space

    def offspring(self, generation: Generation, genome: GenomeType, random: Random) -> Offspring:
        from cmaes import CMA

        space, size = self.space_of(genome), genome.population
        free = space.scale > 0

        def scaled(vectors: np.ndarray) -> np.ndarray:
            return (vectors - space.centre)[..., free] / space.scale[free]

        best_first = (generation.members[at].brain for at in generation.best_first)
        ranked = scaled(np.array(list(map(vector_of, best_first))))
        bounds = scaled(np.array([space.lowest, space.highest])).T
        start, seed = ranked.mean(axis=0).clip(*bounds.T), random.getrandbits(32)
        optimiser = CMA(
            start, self.step, bounds, n_max_resampling=10, seed=seed, population_size=size
        )
        vars(optimiser).update({name: np.copy(it)[()] for name, it in generation.memory.items()})
        optimiser.tell([(point, rank) for rank, point in enumerate(ranked)])
        vectors = np.tile(space.centre, (size, 1))
        vectors[:, free] += np.array([optimiser.ask() for _ in range(size)]) * space.scale[free]
        memory = {name: np.asarray(getattr(optimiser, name)) for name in STATE}
        spread = memory["_sigma"] * np.sqrt(np.diag(memory["_C"]).mean())
        parameters = {"amounts": {"step": round(float(spread), 5)}}
        pool = MatingPool([], [generation.best_first[0]] * size)  # for the ancestry
        return Offspring(pool, [Genotype(space.brain(it), parameters) for it in vectors], memory)
