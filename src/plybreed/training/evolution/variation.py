"""How children come to differ from their parents. Each kind of brain has its own ways."""

from abc import abstractmethod
from collections.abc import Sequence
from random import Random
from typing import Any, ClassVar, NamedTuple

from plybreed.brains.brain import Brain
from plybreed.games.game import Game
from plybreed.settings import Settings
from plybreed.training.evolution.individuals import Traits
from plybreed.training.evolution.selection import Brood
from plybreed.training.evolution.vectors.genomes import Space

Heritage = tuple[Brain, Traits]
Memory = dict[str, Any]
"""What a variation carries from one generation to the next, as plain data."""


class Species(NamedTuple):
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

    members: Sequence[Heritage]
    best_first: Sequence[int]
    brood: Brood
    """As selection would have it."""
    memory: Memory

    @property
    def parents(self) -> list[Heritage]:
        """One for each child."""
        return [self.members[index] for index in self.brood.parents]

    @property
    def mates(self) -> list[Brain]:
        return [self.members[index][0] for index in sorted(set(self.brood.parents))]


class Offspring(NamedTuple):
    brood: Brood
    children: Sequence[Heritage]
    memory: Memory


class Variation(Settings):
    takes_migrants: ClassVar[bool] = True

    @abstractmethod
    def founder(self, species: Species, random: Random) -> Heritage:
        """A member of the first generation. Raises InputError if it cannot breed this species."""

    @abstractmethod
    def offspring(self, generation: Generation, species: Species, random: Random) -> Offspring: ...
