"""Reading a board into a game's own array, of which only the shape is known."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from plybreed.games.game import Game
from plybreed.native import SingleGrid, Singles, WordGrid, Words

LONGEST_SIDE = 32  # of a board


class Layout(NamedTuple):
    width: int
    height: int
    entries: WordGrid
    """By cell and plane: where the array has it. An array that is no board has one cell."""

    @classmethod
    def of(cls, shape: Sequence[int]) -> "Layout":
        """Planes come before rows and columns, unless a square board clearly comes first."""
        entries = np.arange(math.prod(shape)).reshape(shape)
        if shape[0] == shape[1] > shape[2]:
            entries = np.moveaxis(entries, 2, 0)
        height, width = entries.shape[1:]
        if max(width, height) > LONGEST_SIDE:
            width = height = 1
        by_cell = entries.reshape(-1, height, width).T.reshape(width * height, -1)
        return cls(width, height, np.ascontiguousarray(by_cell))


class ArrayReader:
    """A game's arrays, for Python. Each is flat."""

    def __init__(self, game: Game) -> None:
        self._rules, self._read = game.rules, game.new_array_reader()
        self._size, self._moves = game.array_size, np.zeros(game.max_moves, np.int64)

    def moves(self, state: Words) -> Words:
        return self._moves[: self._rules.legal_moves(state, self._moves)].copy()

    def array(self, state: Words, side: int) -> Singles:
        self._read(state, side, array := np.zeros(self._size, np.float32))
        return array

    def arrays_after(self, state: Words, moves: Words, side: int) -> SingleGrid:
        """A row for each move."""
        arrays, after = np.zeros((len(moves), self._size), np.float32), state.copy()
        for move, array in zip(moves.tolist(), arrays, strict=True):
            after[:] = state
            self._rules.play(after, move)
            self._read(after, side, array)
        return arrays
