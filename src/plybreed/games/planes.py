"""A position as an array for a neural network: planes by height by width, as one side sees it.

Row 0 is the bottom row. Where the sides are known to be alike, the second sees the board turned,
and so plays up it as the first does. A number that is not on the board fills a plane of its own.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from plybreed.games.board import bits_of
from plybreed.games.pieces import ORDINALS, Pieces
from plybreed.native import WordGrid, Words

Array = np.ndarray[Any, np.dtype[np.float32]]
SECOND_SIDE = "second side"


class Planes(ABC):
    def __init__(self, flags: Sequence[str], numbers: Sequence[str], height: int, width: int):
        """The planes of `flags`, which hold only 0 and 1, come before those of `numbers`."""
        self.names, self.flag_count = [*flags, *numbers], len(flags)
        self.shape = len(self.names), height, width

    @abstractmethod
    def of(self, state: Words, side: int) -> Array:
        """The state may be that side's observation."""

    def of_each(self, states: WordGrid, sides: Words) -> Array:
        return np.array(list(map(self.of, states, sides.tolist())), np.float32)


def piece_names(kinds: Sequence[str], players: int = 2) -> list[str]:
    """The viewer's come first, and then those of the sides that follow it in turn."""
    others = ["enemy"] if players == 2 else [f"side +{it}" for it in range(1, players)]
    return [f"{owner} {kind}" for owner in ("own", *others) for kind in kinds]


def side_flags(players: int) -> list[str]:
    """A plane for each side but the first, which is all 1 when that side is the viewer."""
    return [f"{it} side" for it in ORDINALS[1:players]]


class PiecePlanes(Planes):
    """For a game whose sides are alike. `marks` names any other sets of squares, by their words."""

    def __init__(self, pieces: Pieces, height: int, width: int, marks: Mapping[str, int]) -> None:
        super().__init__([*piece_names(pieces.kinds), *marks], (), height, width)
        self._list_pieces, self._marks = pieces.lister(), list(marks.values())
        self._pieces, self._rows = pieces, len(self.names) - len(marks)
        self._sets = len(self.names) + 1, pieces.words
        self._bits = [self._bits_seen_by(side, pieces) for side in (0, 1)]

    def of(self, state: Words, side: int) -> Array:
        sets = np.zeros(self._sets, np.int64)
        self._list_pieces(state, sets[: self._rows])
        return self._with_marks(sets, state)[self._bits[side]].astype(np.float32)

    def of_each(self, states: WordGrid, sides: Words) -> Array:
        sets = np.zeros((len(states), *self._sets), np.int64)
        sets[:, : self._rows] = self._pieces.sets_of(states)
        bits, planes = (
            self._with_marks(sets, states),
            np.empty((len(states), *self.shape), np.uint8),
        )
        for side, seen in enumerate(self._bits):
            planes[sides == side] = bits[sides == side].take(seen, axis=1)
        return planes.astype(np.float32)

    def _with_marks(
        self, sets: np.ndarray[Any, Any], states: Words | WordGrid
    ) -> np.ndarray[Any, Any]:
        """The bits of all the sets, of one state or of each."""
        sets[..., self._rows : -1, 0] = states[..., self._marks]
        return bits_of(sets.reshape(*states.shape[:-1], -1))

    def _bits_seen_by(self, side: int, pieces: Pieces) -> np.ndarray[Any, Any]:
        """For each cell of each plane, its bit. A cell that is no square takes the last, a 0."""
        rows, kinds = np.arange(len(self.names)), len(pieces.kinds)
        rows[: 2 * kinds] = np.roll(rows[: 2 * kinds], side * kinds)
        bits = np.full(self.shape, -1)
        for bit, square in pieces.squares.items():
            x, y = pieces.turned(square) if side and pieces.turned else square
            bits[:, y, x] = 64 * pieces.words * rows + bit
        return bits
