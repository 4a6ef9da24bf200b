"""A Parquet file."""

import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import Any, BinaryIO

import numpy as np
import pyarrow
from pyarrow.parquet import ParquetWriter

from plybreed.games.courses import in_groups
from plybreed.games.game import Game
from plybreed.interop.datasets.rows import Chunk, Column, rows_in_chunk


def write_parquet(file: BinaryIO, chunks: Iterable[Chunk], game: Game) -> None:
    """A position's planes lie end to end in a list, and the file's metadata has their shape."""
    about = {"game": game.title, "shape": game.planes.shape, "planes": game.plane_names}
    with ExitStack() as stack:
        writer = None
        for chunk in _joined(chunks, rows_in_chunk(game)):
            columns = {name: _as_arrow(column) for name, column in chunk.items()}
            table = pyarrow.table(columns, metadata={"plybreed": json.dumps(about)})
            writer = writer or stack.enter_context(
                ParquetWriter(file, table.schema, compression="zstd")
            )
            writer.write_table(table)


def _joined(chunks: Iterable[Chunk], rows: int) -> Iterator[Chunk]:
    for group in in_groups(chunks, lambda it: len(it["games"]), rows):
        yield {name: np.concatenate([it[name] for it in group]) for name in group[0]}


def _as_arrow(column: Column) -> Any:
    if column.ndim == 1:
        return pyarrow.array(column)
    return pyarrow.FixedSizeListArray.from_arrays(column.ravel(), column[0].size)
