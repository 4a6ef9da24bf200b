"""The array types that kernels take, all contiguous, and what kernels cannot write as slices."""

import math
from typing import Any

import numpy as np

from plybreed.native.kernels import intrinsic, shared

Words = np.ndarray[tuple[int], np.dtype[np.int64]]
WordGrid = np.ndarray[tuple[int, int], np.dtype[np.int64]]
Ints = np.ndarray[tuple[int], np.dtype[np.int32]]
Grid = np.ndarray[tuple[int, int], np.dtype[np.int32]]
Floats = np.ndarray[tuple[int], np.dtype[np.float64]]
Singles = np.ndarray[tuple[int], np.dtype[np.float32]]
SingleGrid = np.ndarray[tuple[int, int], np.dtype[np.float32]]
Shorts = np.ndarray[tuple[int], np.dtype[np.int16]]
ShortGrid = np.ndarray[tuple[int, int], np.dtype[np.int16]]
Vector = Words | Ints | Shorts | Floats | Singles

BIT_INDEXES = np.argsort(~np.arange(256)[:, None] >> np.arange(8) & 1, kind="stable").astype(
    np.uint8
)
"""By byte: the indexes of its set bits, and then of the others."""


@shared
def copy_words(target: Vector, source: Vector) -> None:
    """`target[:len(source)] = source`, which Numba would do through a temporary array."""
    for index in range(len(source)):
        target[index] = source[index]


def widened(record: Any) -> Any:
    """The record, for kernels that run as plain Python, with the same memory.

    Compiled arithmetic on a small integer takes 64 bits, where NumPy's would overflow.
    """
    if isinstance(record, np.ndarray) and record.dtype.kind == "i" and record.itemsize < 8:
        return record.view(_Widening)
    return record._make(map(widened, record)) if hasattr(record, "_make") else record


class _Widening(np.ndarray[Any, Any]):
    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return np.int64(found) if isinstance(found, np.integer) else found


@intrinsic
def view(words: Words, start: int, shape: tuple[int, ...]) -> Any:
    """Some of the words, in a shape. Compiled, it checks nothing and counts no references."""
    return words[start : start + math.prod(shape)].reshape(shape)


@intrinsic
def put_bits(words: Words, place: int, byte: int, first: int) -> None:
    """From that place on, write `first` plus the index of each bit that is set in a byte.

    It writes eight words whatever the byte, with no branch, so there must be room for them.
    """
    words[place : place + 8] = first + BIT_INDEXES[byte].astype(np.int64)


@intrinsic
def prefetch(words: Words) -> None:
    """Have the processor start to fetch the first, which will soon be read."""


@intrinsic
def is_raised(flag: Words) -> bool:
    """Whether another thread has set `flag[0]`. A plain read would be lifted out of its loop."""
    return bool(flag[0])
