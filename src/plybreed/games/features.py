"""Evaluations as named features, so that any of them can be read, edited or evolved."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from plybreed.games.board import Square
from plybreed.native import Floats, Words

CountFeatures = Callable[[Words, Floats], None]
"""(state, counts): set each feature to the mover's total less the other side's."""


class Feature(NamedTuple):
    weight: float
    """The hand-set one."""
    meaning: str
    square: Square | None = None
    """If it is one of a table, whose name is then its meaning."""


class Evaluation(NamedTuple):
    features: Mapping[str, Feature]
    """In the order of the counts."""
    counter: Callable[[], CountFeatures]
    """Compiles the kernel, for one seat."""
