"""The one shape that all brains share: read-only parameters, and scratch memory for each seat."""

from __future__ import annotations

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from plybreed.games.game import Game
from plybreed.games.rules import Rules
from plybreed.native import Floats, Grid, Ints, Words

LANE_GROUP = 16  # scratch rows are padded to whole vectors of this many numbers


class Mind(NamedTuple):
    """A brain in a seat, as kernels see it."""

    parameters: Ints
    scratch: Grid
    """Zeroed before each game. Its rows are at least as long as the longest move list."""
    scores: Floats
    """The score of each move last offered, for the mover: higher is better."""


Choose = Callable[[Rules, Words, Words, Mind, int], tuple[int, int]]
"""(rules, state, moves, mind, seed): score the moves, and return the index of the one to play
and the work that it took, in the brain's own unit. The seed breaks ties."""


class Brain(ABC):
    """An immutable brain. Equal fields mean equal play."""

    kind: ClassVar[str]
    """Its name in player files and recipes."""

    @classmethod
    @abstractmethod
    def from_fields(cls, fields: Mapping[str, Any], game: Game) -> Self:
        """Read what `fields` wrote. Raises InputError unless the brain can play `game`."""

    @abstractmethod
    def fields(self) -> dict[str, Any]:
        """The brain as plain data."""

    @abstractmethod
    def chooser(self) -> Choose: ...

    @abstractmethod
    def parameters(self) -> Ints: ...

    @abstractmethod
    def scratch_rows(self, game: Game) -> int: ...

    @abstractmethod
    def size(self) -> int:
        """How much there is to read: terms, weights or the like."""

    @abstractmethod
    def explain(self, game: Game) -> Explanation: ...

    def identity(self) -> str:
        """A hash of the brain alone."""
        text = json.dumps([self.kind, self.fields()], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:16]


class Explanation(NamedTuple):
    """What a brain has learned."""

    text: str
    """For people."""
    brief: list[str]
    """A few lines of it, for a progress display."""
    data: dict[str, Any]
    """The same, for programs."""


def new_mind(game: Game, parameters: Ints, scratch_rows: int) -> Mind:
    lanes = -(-game.max_moves // LANE_GROUP) * LANE_GROUP
    return Mind(parameters, np.zeros((scratch_rows, lanes), np.int32), np.zeros(lanes))
