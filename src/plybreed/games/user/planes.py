"""A user's game as planes. Nothing says that its sides are alike, so the board is never turned."""

from typing import Any

import numpy as np

from plybreed.games.planes import Array, Planes, piece_names, side_flags
from plybreed.games.user.definition import Definition
from plybreed.games.user.state import HIDDEN, with_hidden
from plybreed.native import WordGrid, Words

COUNTS = "counts"


class CellPlanes(Planes):
    def __init__(self, definition: Definition, cell_words: range, extra_words: range) -> None:
        has_pieces = definition.has_board and not definition.holds_counts
        kinds, players = definition.kinds * has_pieces, definition.players
        hides = definition.has_secrets and definition.has_board
        extras = [f"extra[{index}]" for index in range(len(extra_words))]
        super().__init__(
            [*piece_names(kinds, players), *["hidden"] * hides, *side_flags(players)],
            [*[COUNTS] * definition.holds_counts, *extras],
            definition.height,
            definition.width,
        )
        self._words = np.reshape(cell_words, (definition.width, definition.height)).T.copy()
        self._extra_words, self._holds_counts = np.array(extra_words, int), definition.holds_counts
        pieces = np.arange(1, 1 + len(kinds) * players).reshape(-1, players).T
        contents = [[*np.roll(pieces, -it, 0).flat, *[HIDDEN] * hides] for it in range(players)]
        self._contents = np.array(contents, np.int64)[:, :, None, None]
        self._has_secrets = definition.has_secrets
        self._side_flags = np.eye(players)[:, 1:, None, None]

    def of(self, state: Words, side: int) -> Array:
        return self._fill(np.empty(self.shape, np.float32), state, side)

    def of_each(self, states: WordGrid, sides: Words) -> Array:
        return self._fill(np.empty((len(states), *self.shape), np.float32), states, sides)

    def _fill(self, planes: Array, states: np.ndarray[Any, Any], sides: int | Words) -> Array:
        """Those of one state, or of each."""
        states = with_hidden(states) if self._has_secrets else states
        cells, flags, kinds = states.take(self._words, -1), self.flag_count, self._contents.shape[1]
        planes[..., :kinds, :, :] = cells[..., None, :, :] == self._contents[sides]
        planes[..., kinds:flags, :, :] = self._side_flags[sides]
        if self._holds_counts:
            planes[..., flags, :, :] = cells
        if extras := len(self._extra_words):
            planes[..., -extras:, :, :] = states[..., self._extra_words, None, None]
        return planes
