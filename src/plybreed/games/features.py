"""Evaluations as named features, so that any of them can be read, edited or evolved."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from plybreed.games.board import Square
from plybreed.games.rules import MOVER
from plybreed.native import Floats, Words, bind, kernel

NO_FEATURE = "nothing"
"""The only one of a Python game that has none. It always counts 0."""
SENSORS = "sensors"
"""The set that every game has: its own features, and the sensors that describe a position."""

TERRITORY = "territory"
"""The two sensors of that, as a set of their own, where a game has them."""

Shares = np.ndarray[tuple[int, int], np.dtype[np.float64]]
CountFeatures = Callable[[Words, Floats], None]
"""(state, counts): set each feature to the mover's total less the other side's: see `leads`."""
CountOwnFeatures = Callable[[Words, int, Floats], None]
"""(state, side, counts): set each feature to that side's own total, whoever is to move."""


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
    own_counter: Callable[[], CountOwnFeatures] | None = None
    """Likewise. Every game has it, unless it is a plain duel."""
    part: Callable[[Sequence[str]], "Evaluation"] | None = None
    """If a player may weigh only some of the features: the evaluation that counts just those."""


def leads(teams: tuple[int, ...]) -> Shares:
    """By mover and side, what that side's total adds to the mover's lead.

    A lead is the mean of the mover's team, less the mean of all other sides.
    """
    partners = np.equal.outer(teams, teams)
    size = partners.sum(axis=1, keepdims=True)
    return np.ascontiguousarray(np.where(partners, 1 / size, -1 / np.maximum(len(teams) - size, 1)))


def for_the_mover(count: CountOwnFeatures) -> CountFeatures:
    """`count` gives the lead of any side. While dice roll, the first side's is taken."""
    return bind(_count_for_mover, _AnySide(count))


class _AnySide(NamedTuple):
    count_for: CountOwnFeatures


@kernel
def _count_for_mover(any_side: _AnySide, state: Words, counts: Floats) -> None:
    any_side.count_for(state, max(state[MOVER], 0), counts)
