"""A NumPy archive, written in constant memory.

An array's header needs its length, and the width of its longest text. So each column waits in a
temporary file until all its chunks are known.
"""

import gzip
import pickle
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from numpy.lib import format as npy

from plybreed.interop.datasets.rows import Chunk, Column


def write_npz(file: BinaryIO, chunks: Iterable[Chunk], folder: Path) -> None:
    """`folder` takes the temporary files, since the usual place may be in memory."""
    with ExitStack() as stack, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        spools: dict[str, _Spool] = {}
        for chunk in chunks:
            for name, column in chunk.items():
                if name not in spools:
                    spools[name] = _Spool(stack.enter_context(TemporaryFile(dir=folder)), column)
                spools[name].add(column)
        for name, spool in spools.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                spool.copy_to(member)


class _Spool:
    def __init__(self, file: IO[bytes], model: Column) -> None:
        self._file, self._type, self._row_shape = file, model.dtype, model.shape[1:]
        self._rows = self._chunks = 0

    def add(self, column: Column) -> None:
        pickle.dump(gzip.compress(pickle.dumps(column), compresslevel=1), self._file)
        self._type = np.promote_types(self._type, column.dtype)
        self._rows, self._chunks = self._rows + len(column), self._chunks + 1

    def copy_to(self, member: Any) -> None:
        header = {"descr": npy.dtype_to_descr(self._type), "fortran_order": False}
        npy.write_array_header_1_0(member, header | {"shape": (self._rows, *self._row_shape)})
        self._file.seek(0)
        for _ in range(self._chunks):
            column = pickle.loads(gzip.decompress(pickle.load(self._file)))
            member.write(column.astype(self._type).tobytes())
