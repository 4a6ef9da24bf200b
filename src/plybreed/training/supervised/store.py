"""A run's data, packed into one file, from which it is drawn in a new order for each pass.

A row is a state and then its target. Rows are read in blocks, from all over the file, and those of
many blocks are shuffled together. So memory does not grow with the data.
"""

import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from plybreed.native import Singles, WordGrid, Words
from plybreed.support.writing import replacing

WHOLE_TARGET = 1 << 24
MOST_BLOCK_ROWS, FEWEST_BLOCKS = 512, 200
SHUFFLED_BYTES = 25_000_000
HELD_OUT, MOST_HELD_OUT = 20, 400  # one block in so many, up to so many blocks


class Part(NamedTuple):
    rows: WordGrid
    """Each begins with its state."""
    targets: Singles
    order: Words
    """In which to fit them. Whoever does so can share the work of fetching them."""


class Store(NamedTuple):
    path: Path
    width: int
    """Of a row, in words."""
    rows: int
    checksum: int

    @classmethod
    def write(cls, path: Path, width: int, parts: Iterable[tuple[WordGrid, Singles]]) -> "Store":
        rows = checksum = 0
        with replacing(path) as file:
            for states, targets in parts:
                data = np.column_stack([states, np.rint(targets * WHOLE_TARGET).astype(np.int64)])
                file.write(data.data)
                rows, checksum = rows + len(data), zlib.crc32(data.data, checksum)
        return cls(path, width, rows, checksum)

    def is_whole(self) -> bool:
        if not self.path.exists() or self.path.stat().st_size != 8 * self.width * self.rows:
            return False
        checksum = 0
        with self.path.open("rb") as file:
            while data := file.read(SHUFFLED_BYTES):
                checksum = zlib.crc32(data, checksum)
        return checksum == self.checksum

    def held_out(self) -> Iterator[Part]:
        """Whole blocks, so that few of their games have positions among the rest."""
        return self._read(self._blocks()[:: self._stride], np.random.default_rng(0))

    def shuffled(self, seed: int) -> Iterator[Part]:
        """All but those that are held out."""
        random, blocks = np.random.default_rng(seed), self._blocks()
        return self._read(random.permutation(blocks[blocks % self._stride > 0]), random)

    @property
    def _block_rows(self) -> int:
        return min(max(self.rows // FEWEST_BLOCKS, 1), MOST_BLOCK_ROWS)

    @property
    def _stride(self) -> int:
        return max(HELD_OUT, self.rows // self._block_rows // MOST_HELD_OUT)

    def _blocks(self) -> Words:
        return np.arange(-(-self.rows // self._block_rows))

    def _read(self, blocks: Words, random: np.random.Generator) -> Iterator[Part]:
        size = 8 * self.width * self._block_rows
        with self.path.open("rb") as file:
            for some in np.array_split(blocks, -(-len(blocks) * size // SHUFFLED_BYTES)):
                rows = np.empty((len(some) * self._block_rows, self.width), np.int64)
                data, end = rows.data.cast("B"), 0
                for block in np.sort(some).tolist():
                    file.seek(block * size)
                    end += file.readinto(data[end : end + size])
                rows = rows[: end // (8 * self.width)]
                targets = (rows[:, -1] / WHOLE_TARGET).astype(np.float32)
                yield Part(rows, targets, random.permutation(len(rows)))
