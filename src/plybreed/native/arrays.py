"""The array types that kernels take, all contiguous, and what kernels cannot write as slices."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import lower_builtin, type_callable

from plybreed.native.compiler import shared

Words = np.ndarray[tuple[int], np.dtype[np.int64]]
WordGrid = np.ndarray[tuple[int, int], np.dtype[np.int64]]
Ints = np.ndarray[tuple[int], np.dtype[np.int32]]
Grid = np.ndarray[tuple[int, int], np.dtype[np.int32]]
Floats = np.ndarray[tuple[int], np.dtype[np.float64]]
Singles = np.ndarray[tuple[int], np.dtype[np.float32]]
SingleGrid = np.ndarray[tuple[int, int], np.dtype[np.float32]]
Shorts = np.ndarray[tuple[int], np.dtype[np.int16]]
ShortGrid = np.ndarray[tuple[int, int], np.dtype[np.int16]]


@shared
def copy_words(target: Words | Ints | Floats, source: Words | Ints) -> None:
    """`target[:len(source)] = source`, which Numba would do through a temporary array."""
    for index in range(len(source)):
        target[index] = source[index]


def is_raised(flag: Words) -> bool:
    """Whether another thread has set `flag[0]`. A plain read would be lifted out of its loop."""
    return bool(flag[0])


@type_callable(is_raised)
def _type_is_raised(context: Any) -> Any:
    return lambda flag: types.boolean


@lower_builtin(is_raised, types.Array)
def _lower_is_raised(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    flag = context.make_array(signature.args[0])(context, builder, values[0])
    word = builder.load_atomic(flag.data, "monotonic", align=8)
    return builder.icmp_signed("!=", word, word.type(0))
