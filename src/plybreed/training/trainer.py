"""What a run needs of any way of training."""

from abc import ABC, abstractmethod
from typing import Any, Generic, NamedTuple, Self, TypeVar

from plybreed.arena.arena import Arena
from plybreed.brains.brain import Brain
from plybreed.errors import InputError
from plybreed.games.game import Game
from plybreed.training.folder import RunFolder
from plybreed.training.recipe import Recipe

Record = dict[str, Any]  # one generation's metrics: numbers, or None
OwnRecipe = TypeVar("OwnRecipe", bound=Recipe)


class TrainingFailedError(InputError):
    """The next generation cannot be made. The last one still stands."""


class Champion(NamedTuple):
    generation: int
    brain: Brain
    lineage: list[dict[str, Any]]


class Trainer(ABC, Generic[OwnRecipe]):
    """A run between two generations. It never changes, so Ctrl-C cannot find it torn."""

    @classmethod
    @abstractmethod
    def start(cls, recipe: OwnRecipe, game: Game) -> Self: ...

    @classmethod
    @abstractmethod
    def resume(cls, recipe: OwnRecipe, game: Game, data: dict[str, Any], folder: RunFolder) -> Self:
        """From what `dump` gave."""

    @property
    @abstractmethod
    def generations(self) -> int:
        """How many have been played."""

    @property
    @abstractmethod
    def best(self) -> Brain:
        """The latest generation's, or before the first, any brain of the kind."""

    def warm_up(self) -> None:
        """Compile its own kernels."""

    @abstractmethod
    def step(self, arena: Arena) -> tuple[Self, Record]: ...

    @abstractmethod
    def dump(self, folder: RunFolder, saved: Self) -> dict[str, Any]:
        """For a checkpoint. `saved` is what the last one holds."""

    def write_hall(self, folder: RunFolder) -> None:
        """Before each checkpoint."""

    @abstractmethod
    def champion(self, arena: Arena) -> Champion: ...
