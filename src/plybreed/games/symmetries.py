"""The eight ways to turn or reflect a board."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from plybreed.native import Words


class Symmetry(NamedTuple):
    """Any transposition comes first."""

    transposed: bool = False
    mirrored: bool = False
    """Left and right change places."""
    flipped: bool = False
    """Top and bottom do."""

    def fits(self, width: int, height: int) -> bool:
        return width == height or not self.transposed

    def sources(self, width: int, height: int) -> Words:
        """For each cell of the turned board, column by column, the cell that it came from."""
        cells = np.arange(width * height, dtype=np.int64).reshape(width, height)
        cells = cells.T if self.transposed else cells
        return cells[:: -1 if self.mirrored else 1, :: -1 if self.flipped else 1].flatten()


SYMMETRIES = {
    "mirror": Symmetry(mirrored=True),
    "flip": Symmetry(flipped=True),
    "half-turn": Symmetry(mirrored=True, flipped=True),
    "quarter-turn": Symmetry(transposed=True, mirrored=True),
    "three-quarter-turn": Symmetry(transposed=True, flipped=True),
    "transpose": Symmetry(transposed=True),
    "anti-transpose": Symmetry(transposed=True, mirrored=True, flipped=True),
}


def combinations(symmetries: Iterable[Symmetry], width: int, height: int) -> list[Words]:
    """The `sources` of all that these give when one follows another. The identity is first."""
    steps = [each.sources(width, height) for each in symmetries]
    found = [Symmetry().sources(width, height)]
    for sources in found:  # which grows as it is read
        for step in steps:
            if not any(np.array_equal(sources[step], known) for known in found):
                found.append(sources[step])
    return found
