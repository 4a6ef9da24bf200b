"""A user's game as planes. Nothing says that its sides are alike, so the board is never turned."""

import numpy as np

from plybreed.games.planes import SECOND_SIDE, Array, Planes, piece_names
from plybreed.games.user.definition import Definition
from plybreed.games.user.state import HIDDEN, with_hidden
from plybreed.native import Words

COUNTS = "counts"


class CellPlanes(Planes):
    def __init__(self, definition: Definition, cell_words: range, extra_words: range) -> None:
        symbols, hides = (
            definition.pieces * (not definition.holds_counts),
            definition.hides_information,
        )
        kinds = [
            f"{first}/{second}" for first, second in zip(symbols[::2], symbols[1::2], strict=True)
        ]
        extras = [f"extra[{index}]" for index in range(len(extra_words))]
        super().__init__(
            [*piece_names(kinds), *["hidden"] * hides, SECOND_SIDE],
            [*[COUNTS] * definition.holds_counts, *extras],
            definition.height,
            definition.width,
        )
        self._words = np.reshape(cell_words, (definition.width, definition.height)).T.copy()
        self._extra_words, self._holds_counts = np.array(extra_words, int), definition.holds_counts
        first, second = (range(1 + side, 1 + len(symbols), 2) for side in (0, 1))
        contents = [[*first, *second, *[HIDDEN] * hides], [*second, *first, *[HIDDEN] * hides]]
        self._contents = np.array(contents, np.int64)[:, :, None, None]

    def of(self, state: Words, side: int) -> Array:
        state = with_hidden(state)
        planes, cells, flags = np.empty(self.shape, np.float32), state[self._words], self.flag_count
        planes[: flags - 1], planes[flags - 1] = cells == self._contents[side], side
        if self._holds_counts:
            planes[flags] = cells
        if extras := len(self._extra_words):
            planes[-extras:] = state[self._extra_words, None, None]
        return planes
