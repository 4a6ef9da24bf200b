"""How children come to differ from their parents. Each kind of brain has its own ways."""

from abc import abstractmethod
from collections.abc import Sequence
from random import Random

from plybreed.brains.brain import Brain
from plybreed.games.game import Game
from plybreed.settings import Settings
from plybreed.training.evolution.individuals import Traits

Genome = tuple[Brain, Traits]


class Variation(Settings):
    @abstractmethod
    def founder(self, game: Game, random: Random) -> Genome:
        """A member of the first generation. Raises InputError if the settings misfit the game."""

    @abstractmethod
    def child(self, parent: Genome, mates: Sequence[Brain], game: Game, random: Random) -> Genome:
        """`mates` are the brains of all this generation's parents."""
