"""Reading back what `dataset` wrote, a part at a time."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError  # noqa: N812 - it is a class

import numpy as np
from numpy.lib import format as npy

from plybreed.errors import InputError, require_extra
from plybreed.games.game import Game, Position
from plybreed.training.supervised.examples import CHUNK, Examples

COLUMNS = ("texts", "moves", "scores", "results")


def read_dataset(path: Path, game: Game) -> Iterator[Examples]:
    read, rows = _npz_chunks if path.suffix.lower() == ".npz" else _parquet_chunks, 0
    try:
        for texts, moves, scores, results in read(path):
            states, unread = game.read_plain_states(texts := texts.tolist())
            codes, unread_rows = np.zeros(len(states), np.int64), set(unread)
            for index, move in enumerate(moves.tolist()):
                rows += 1
                if index in unread_rows:
                    states[index] = game.position(texts[index]).state()
                codes[index] = Position(game, states[index]).played_on().read_move(move)
            yield Examples(states, scores.astype(float), results.astype(float), codes)
    except InputError as error:
        raise InputError(f"{path}, row {rows:,}: {error}" if rows else str(error)) from None
    except (OSError, BadZipFile, ZlibError, EOFError, KeyError, ValueError, TypeError) as error:
        raise InputError(
            f"{path} is damaged, or is no data set with {', '.join(COLUMNS)} ({error})."
        ) from None


def _npz_chunks(path: Path) -> Iterator[tuple[Any, ...]]:
    with ZipFile(path) as archive:
        yield from zip(*(_column(archive.open(f"{it}.npy")) for it in COLUMNS), strict=True)


def _column(member: IO[bytes]) -> Iterator[Any]:
    """`np.load` would read it whole."""
    with member:
        npy.read_magic(member)
        *_, kind = npy.read_array_header_1_0(member)
        while data := member.read(CHUNK * kind.itemsize):
            yield np.frombuffer(data, kind)


def _parquet_chunks(path: Path) -> Iterator[tuple[Any, ...]]:
    require_extra("export", "Parquet", "pyarrow")
    from pyarrow.parquet import ParquetFile

    for batch in ParquetFile(path).iter_batches(CHUNK, columns=list(COLUMNS)):
        yield tuple(batch[it].to_numpy(zero_copy_only=False) for it in COLUMNS)
