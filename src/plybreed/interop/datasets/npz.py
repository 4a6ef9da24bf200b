"""A NumPy archive, written in constant memory.

An array's header needs its length, and the width of its longest text. So each column waits in a
temporary file until all its chunks are known. Numbers wait there deflated, as the archive has them,
since deflating is most of the work.
"""

import pickle
import shutil
from collections.abc import Iterable
from contextlib import ExitStack
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np
from isal import isal_zlib
from numpy.lib import format as npy

from plybreed.interop.datasets.rows import Chunk, Column

LEVEL, BARE_STREAM = 1, -15  # the second is zlib's window, with no header or checksum


def write_npz(file: BinaryIO, chunks: Iterable[Chunk], folder: Path) -> None:
    """`folder` takes the temporary files, since the usual place may be in memory."""
    with ExitStack() as stack, ZipFile(file, "w") as archive:

        def new_file() -> IO[bytes]:
            return stack.enter_context(TemporaryFile(dir=folder))

        spools: dict[str, _Array | _Texts] = {}
        for chunk in chunks:
            for name, column in chunk.items():
                if name not in spools:
                    spools[name] = (_Texts if column.dtype == object else _Array)(new_file())
                spools[name].add(column)
        for name, spool in spools.items():
            array = spool.as_array(new_file()) if isinstance(spool, _Texts) else spool
            array.copy_to(archive, file, ZipInfo(f"{name}.npy"))


class _Array:
    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._deflater = file, isal_zlib.compressobj(LEVEL, wbits=BARE_STREAM)
        self._rows = self._bytes = self._checksum = 0

    def add(self, column: Column) -> None:
        self._type, self._row_shape = column.dtype, column.shape[1:]
        data = column.reshape(-1).view(np.uint8).data
        self._file.write(self._deflater.compress(data))
        self._checksum = isal_zlib.crc32(data, self._checksum)
        self._rows, self._bytes = self._rows + len(column), self._bytes + len(data)

    def copy_to(self, archive: ZipFile, file: BinaryIO, member: ZipInfo) -> None:
        """`ZipFile` takes nothing that is deflated already, so it is stored and relabelled."""
        about = {"descr": npy.dtype_to_descr(self._type), "fortran_order": False}
        npy.write_array_header_1_0(
            buffer := BytesIO(), about | {"shape": (self._rows, *self._row_shape)}
        )
        header, deflater = buffer.getvalue(), isal_zlib.compressobj(LEVEL, wbits=BARE_STREAM)
        self._file.write(self._deflater.flush())
        self._file.seek(0)
        with archive.open(member, "w", force_zip64=True) as stored:
            stored.write(deflater.compress(header) + deflater.flush(isal_zlib.Z_FULL_FLUSH))
            shutil.copyfileobj(self._file, stored)
        member.compress_type, member.file_size = ZIP_DEFLATED, len(header) + self._bytes
        member.CRC = isal_zlib.crc32_combine(isal_zlib.crc32(header), self._checksum, self._bytes)
        end = file.tell()
        file.seek(member.header_offset)
        file.write(member.FileHeader(zip64=True))
        file.seek(end)


class _Texts:
    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._chunks, self._width = file, 0, 1

    def add(self, column: Column) -> None:
        texts = column.tolist()
        pickle.dump(texts, self._file)
        self._chunks, self._width = self._chunks + 1, max(self._width, *map(len, texts))

    def as_array(self, file: IO[bytes]) -> _Array:
        array = _Array(file)
        self._file.seek(0)
        for _ in range(self._chunks):
            array.add(np.array(pickle.load(self._file), f"U{self._width}"))
        return array
