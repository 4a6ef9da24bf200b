"""A program's records and arrays, laid out in one memory for a target's size of pointer."""

import hashlib
import struct
from bisect import bisect_right
from typing import Any, NamedTuple

import numpy as np

from plybreed.native.kernels import Kernel
from plybreed.native.layouts import WORD_BYTES, ArrayForm, Signature, record_fields
from plybreed.native.records import Reference
from plybreed.native.shipping.errors import UnshippableError
from plybreed.native.shipping.program import Program, compiled

ALIGNMENT = 64
MAX_BYTES = 1900 << 20  # so that an address is a positive 32-bit number, even in the rules' heap
UNIT = np.uint32  # in which zeros are left out

Array = np.ndarray[Any, Any]


class Image(NamedTuple):
    """Places are counted in bytes from the start of the memory, which is otherwise zeros."""

    size: int
    runs: bytes
    """Pairs of counts of UNITs, in LEB128: the zeros to skip, and those to take from `contents`."""
    contents: bytes
    copies: list[tuple[int, int, int]]
    """The place, the original's place and the size of each stretch that repeats another."""
    data_pointers: list[int]
    """The places that hold a place, which is to become an address."""
    code_pointers: list[int]
    """Those that hold an index in `kernels`."""
    kernels: list[Kernel]
    entries: dict[str, int]
    """The place of each one's bound kernel."""
    buffers: dict[str, int]


def lay_out(program: Program, pointer_bytes: int) -> Image:
    records = _reached(program)
    fields = [it for record in records for it in record.value]
    arrays = [it for it in (*fields, *program.buffers.values()) if isinstance(it, np.ndarray)]
    blocks = _Blocks(arrays)
    writer = _RecordWriter(blocks, pointer_bytes)
    entries = {name: writer.add_entry(it) for name, it in program.entries.items()}
    if (size := blocks.size + _aligned(len(writer.memory))) > MAX_BYTES:
        raise UnshippableError(
            f"It needs {size >> 20:,} MB of memory, and an export has up to {MAX_BYTES >> 20:,}."
        )
    stretches = [*blocks.stretches(), (blocks.size, np.frombuffer(writer.memory, np.uint8))]
    return Image(
        size,
        *_packed(stretches),
        writer.data_pointers,
        writer.code_pointers,
        writer.kernels,
        entries,
        {name: blocks.place_of(it) for name, it in program.buffers.items()},
    )


def _reached(program: Program) -> list[Reference]:
    records = dict.fromkeys(it.record for it in program.entries.values())
    waiting = list(records)
    for record in waiting:  # which grows as it is read
        kind = record.value.__class__
        for name, field in record_fields(kind).items():
            inner = record.inner.get(name)
            if isinstance(field.form, Signature):
                inner = compiled(f"{kind.__name__}.{name}", getattr(record.value, name)).record
            if inner and inner not in records:
                records[inner] = None
                waiting.append(inner)
    return waiting


class _Blocks:
    """Arrays that overlap make one block, so that they still share their memory."""

    def __init__(self, arrays: list[Array]) -> None:
        filled = [it for it in arrays if it.size]
        self._starts, self._members, ends = list[int](), list[list[Array]](), list[int]()
        for array in sorted(filled, key=_address):
            if not ends or _address(array) >= ends[-1]:
                self._starts.append(_address(array))
                self._members.append([])
                ends.append(0)
            self._members[-1].append(array)
            ends[-1] = max(ends[-1], _address(array) + array.nbytes)
        self._sizes = [end - start for start, end in zip(self._starts, ends, strict=True)]
        self._places, self.size = dict[int, int](), 0
        for block in dict.fromkeys(map(self._block_of, filled)):  # an order that addresses lack
            widest = max(self._members[block], key=lambda it: it.itemsize)
            lead = (self._starts[block] - _address(widest)) % widest.itemsize
            self._places[block] = self.size + lead
            self.size += _aligned(lead + self._sizes[block])

    def place_of(self, array: Array) -> int:
        if not array.size:
            return 0
        block = self._block_of(array)
        return self._places[block] + _address(array) - self._starts[block]

    def stretches(self) -> list[tuple[int, Array]]:
        """The place and the bytes of each block that is not all zeros."""
        found = []
        for block, place in self._places.items():
            members = [(self.place_of(it), _bytes_of(it)) for it in self._members[block]]
            if any(data.any() for _, data in members):
                start = place - place % ALIGNMENT
                whole = np.zeros(place + self._sizes[block] - start, np.uint8)
                for at, data in members:
                    whole[at - start :][: len(data)] = data
                found.append((start, whole))
        return found

    def _block_of(self, array: Array) -> int:
        return bisect_right(self._starts, _address(array)) - 1


class _RecordWriter:
    """A field starts at the same word on every target. Within it, each member is aligned."""

    def __init__(self, blocks: _Blocks, pointer_bytes: int) -> None:
        self._blocks, self._pointer_bytes = blocks, pointer_bytes
        self._places = dict[Reference, int]()
        self.memory = bytearray()
        self.data_pointers, self.code_pointers = list[int](), list[int]()
        self.kernels = list[Kernel]()

    def add_entry(self, bound: Any) -> int:
        place = self._reserve(2)
        self._write_bound(place, bound)
        return place

    def _add_record(self, record: Reference) -> int:
        if record not in self._places:
            start = self._places[record] = self._reserve(len(record._memory))
            for name, field in record_fields(record.value.__class__).items():
                place, value = start + WORD_BYTES * field.offset, getattr(record.value, name)
                if isinstance(field.form, Signature):
                    self._write_bound(place, value)
                elif isinstance(field.form, ArrayForm):
                    self._write_array(place, value)
                elif name in record.inner:
                    self._point(place, self._add_record(record.inner[name]))
                else:
                    self._write(place, int(value))
        return self._places[record]

    def _write_bound(self, place: int, bound: Any) -> None:
        if bound.kernel not in self.kernels:
            self.kernels.append(bound.kernel)
        self._write(place, self.kernels.index(bound.kernel))
        self.code_pointers.append(place)
        self._point(place + self._pointer_bytes, self._add_record(bound.record))

    def _write_array(self, place: int, array: Array) -> None:
        place += 2 * self._pointer_bytes  # no reference count and no Python parent
        self._write(place, array.size, array.itemsize, 0, *array.shape, *array.strides)
        self._point(place + 2 * WORD_BYTES, self._blocks.place_of(array))

    def _reserve(self, words: int) -> int:
        place = self._blocks.size + len(self.memory)
        self.memory += bytes(WORD_BYTES * words)
        return place

    def _write(self, place: int, *words: int) -> None:
        struct.pack_into(f"<{len(words)}q", self.memory, place - self._blocks.size, *words)

    def _point(self, place: int, target: int) -> None:
        struct.pack_into("<I", self.memory, place - self._blocks.size, target)
        self.data_pointers.append(place)


def _packed(stretches: list[tuple[int, Array]]) -> tuple[bytes, bytes, list[tuple[int, int, int]]]:
    edges, contents, copies = [], [], []
    originals, unit = dict[bytes, int](), np.dtype(UNIT).itemsize
    for place, data in stretches:
        original = originals.setdefault(hashlib.sha256(data.data).digest(), place)
        if original != place and len(data) > ALIGNMENT:
            copies.append((place, original, len(data)))
            continue
        units = np.pad(data, (0, -len(data) % unit)).view(UNIT)
        is_kept = units != 0
        edges.append(place // unit + np.flatnonzero(np.diff(is_kept, prepend=False, append=False)))
        contents.append(units[is_kept].tobytes())
    return _leb128(np.diff(np.concatenate(edges), prepend=0)), b"".join(contents), copies


def _leb128(numbers: Array) -> bytes:
    """Seven bits to a byte, lowest first, with the top bit set where more follow."""
    rests = numbers.astype(np.uint32)[:, None] >> np.arange(0, 32, 7, dtype=np.uint32)
    digits = (rests & 127 | (rests > 127).astype(np.uint32) << 7).astype(np.uint8)
    return digits[(rests > 0) | (np.arange(rests.shape[1]) == 0)].tobytes()


def _address(array: Array) -> int:
    return array.ctypes.data


def _bytes_of(array: Array) -> Array:
    return array.reshape(-1).view(np.uint8)


def _aligned(size: int) -> int:
    return size + -size % ALIGNMENT
