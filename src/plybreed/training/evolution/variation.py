"""Variation: how children come to differ from their parents."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, ClassVar, NamedTuple

from plybreed.brains.brain import Brain
from plybreed.games.game import Game
from plybreed.support.settings import Settings
from plybreed.training.evolution.broods import Brood
from plybreed.training.evolution.genomes import Space
from plybreed.training.evolution.individuals import StrategyParameters
from plybreed.training.evolution.selection import MatingPool


class Genotype(NamedTuple):
    brain: Brain
    strategy_parameters: StrategyParameters


class GenomeType(NamedTuple):
    """What is being bred."""

    game: Game
    brain: str
    population: int
    space: Space | None
    """If its brains are vectors of weights."""
    islands: int = 1
    """Each has such a population."""


class Generation(NamedTuple):
    """One that has been played."""

    members: Sequence[Genotype]
    best_first: Sequence[int]
    pool: MatingPool
    """As selection chose it."""
    memory: dict[str, Any]
    """What the variation carries from one generation to the next, as plain data."""

    @property
    def parents(self) -> list[Genotype]:
        """One for each child."""
        return [self.members[index] for index in self.pool.parents]

    @property
    def mates(self) -> list[Brain]:
        return [self.members[index].brain for index in sorted(set(self.pool.parents))]


class Offspring(NamedTuple):
    pool: MatingPool
    children: Sequence[Genotype]
    memory: dict[str, Any]


class Variation(Settings):
    takes_migrants: ClassVar[bool] = True

    @abstractmethod
    def initial(self, genome: GenomeType, random: Random) -> Genotype:
        """A member of the first generation. Raises InputError for a type that it cannot vary."""

    @abstractmethod
    def offspring(self, generation: Generation, genome: GenomeType, random: Random) -> Offspring:
        """A child for each parent in the mating pool. It may choose another pool."""


class ScriptVariation(Variation):
    """Scripts take about as long to breed as to play, so each is bred when it is called for."""

    def offspring(self, generation: Generation, genome: GenomeType, random: Random) -> Offspring:
        parents, mates, state = generation.parents, generation.mates, random.getstate()

        def children() -> Iterator[Genotype]:
            (own := Random(0)).setstate(state)
            return (self.child(each, mates, genome.game, own) for each in parents)

        return Offspring(generation.pool, Brood(len(parents), children), {})

    @abstractmethod
    def child(
        self, parent: Genotype, mates: Sequence[Brain], game: Game, random: Random
    ) -> Genotype: ...
