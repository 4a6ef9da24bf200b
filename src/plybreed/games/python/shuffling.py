"""The random numbers that a class's `guess` is given."""

from collections.abc import Sequence
from random import Random
from typing import Any

from plybreed.games.python.snapshots import contents


class BlindRandom(Random):
    """It sorts a list before it draws from it, since the order may tell where the cards truly lay.

    So a guess that gathers up the unseen cards and shuffles them depends on its seed alone.
    """

    def shuffle(self, x: Any) -> None:
        if type(x) is list:
            x[:] = _sorted(x)
        super().shuffle(x)

    def sample(self, population: Any, k: int, *, counts: Any = None) -> list[Any]:
        return super().sample(population if counts else _sorted(population), k, counts=counts)

    def choice(self, seq: Any) -> Any:
        return super().choice(_sorted(seq))


def _sorted(things: Sequence[Any]) -> Sequence[Any]:
    if type(things) not in (list, tuple):
        return things
    return sorted(things, key=None if {*map(type, things)} in ({int}, {str}) else contents)
