"""Reading a data set a part at a time. Anyone may have made or changed it, so it is checked."""

import logging
import math
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError  # noqa: N812 - it is a class

import numpy as np
from numpy.lib import format as npy

from plybreed.games.game import Game
from plybreed.support.errors import InputError, quote, require_extra
from plybreed.training.supervised.examples import CHUNK, Examples, RawExample, error_at, in_examples

COLUMNS = {"texts": "text", "moves": "text", "scores": "numbers", "results": "numbers"}
NUMPY_KINDS = dict.fromkeys("US", "text") | dict.fromkeys("biuf", "numbers")

Chunk = tuple[list[Any], ...]
"""Some rows of each of the columns."""

log = logging.getLogger(__name__)


def read_dataset(path: Path, game: Game) -> Iterator[Examples]:
    return in_examples(path, "row", game, _entries(path))


def _entries(path: Path) -> Iterator[RawExample]:
    read = _npz_chunks if path.suffix.lower() == ".npz" else _parquet_chunks
    numbers, unlabelled = count(1), 0
    try:
        for chunk in read(path):
            for text, move, score, result, number in zip(*chunk, numbers, strict=False):
                if result < 0 or result > 1:
                    fault = f"Its result is {result:g}. The mover's win is 1, a draw 0.5, a loss 0."
                    raise error_at(path, "row", number, fault)
                unlabelled += math.isnan(score) and math.isnan(result)
                yield RawExample(number, text or "", score, result, move or "")
    except InputError:
        raise
    except (OSError, BadZipFile, ZlibError, EOFError, ValueError, NotImplementedError) as error:
        raise InputError(f"{path} is damaged, or is no data set ({error}).") from None
    if unlabelled:
        log.warning(
            "Note: rows left out of %s with no score or result: %s.", path, f"{unlabelled:,}"
        )


def _check_columns(path: Path, kinds: dict[str, str]) -> None:
    for name, wanted in COLUMNS.items():
        if name not in kinds:
            raise InputError(f"{path} has no column {name}. A data set has {', '.join(COLUMNS)}.")
        if kinds[name] != wanted:
            raise InputError(f"The {name} of {path} must be {wanted}, not {kinds[name]}.")


def _npz_chunks(path: Path) -> Iterator[Chunk]:
    with ZipFile(path) as archive, ExitStack() as stack:
        arrays = {
            name: _Array(stack.enter_context(archive.open(f"{name}.npy")))
            for name in COLUMNS
            if f"{name}.npy" in archive.namelist()
        }
        _check_columns(path, {name: array.kind for name, array in arrays.items()})
        if len({array.shape for array in arrays.values()}) > 1:
            lengths = ", ".join(f"{array.shape[0]:,} {name}" for name, array in arrays.items())
            raise InputError(f"The columns of {path} differ in length: it has {lengths}.")
        yield from zip(*(array.chunks() for array in arrays.values()), strict=True)


class _Array:
    """`np.load` would read it whole."""

    def __init__(self, file: IO[bytes]) -> None:
        is_small = npy.read_magic(file) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_small else npy.read_array_header_2_0
        self.shape, _, self._type = read_header(file)
        self._file = file

    @property
    def kind(self) -> str:
        if len(self.shape) != 1:
            return f"an array of shape {self.shape}"
        if self._type.hasobject:
            return "Python objects, which are never unpickled. Convert them with astype"
        return NUMPY_KINDS.get(self._type.kind, quote(str(self._type)))

    def chunks(self) -> Iterator[list[Any]]:
        for left in range(self.shape[0], 0, -CHUNK):
            rows = min(left, CHUNK)
            chunk = np.frombuffer(self._file.read(rows * self._type.itemsize), self._type, rows)
            yield chunk.astype(str if self.kind == "text" else float).tolist()


def _parquet_chunks(path: Path) -> Iterator[Chunk]:
    require_extra("export", "Parquet", "pyarrow")
    import pyarrow
    from pyarrow.parquet import ParquetFile

    with ParquetFile(path) as file:
        _check_columns(path, {it.name: _arrow_kind(it.type, it.name) for it in file.schema_arrow})
        for batch in file.iter_batches(CHUNK, columns=list(COLUMNS)):
            yield tuple(
                batch[name].cast(pyarrow.large_string()).to_pylist()
                if kind == "text"
                else batch[name].cast(pyarrow.float64()).fill_null(math.nan).to_pylist()
                for name, kind in COLUMNS.items()
            )


def _arrow_kind(kind: Any, name: str) -> str:
    from pyarrow import types

    if types.is_null(kind):  # which is either, with every value missing
        return COLUMNS.get(name, "")
    if types.is_integer(kind) or types.is_floating(kind) or types.is_boolean(kind):
        return "numbers"
    kind = kind.value_type if types.is_dictionary(kind) else kind
    return "text" if types.is_string(kind) or types.is_large_string(kind) else quote(str(kind))
