"""Compiled code. This is the only package that knows Numba's options, cache and extension API.

A *kernel* is a plain Python function over integers, arrays and records of them. It runs without
the interpreter lock, allocates nothing, and checks no bounds: Python validates first. With
`NUMBA_DISABLE_JIT=1` every kernel runs as ordinary Python and gives the same results.

Only `compiler` imports Numba, and only when the cache lacks a kernel.
"""

from plybreed.native import twins
from plybreed.native.ahead import available_cores, compile_ahead
from plybreed.native.arrays import (
    Floats,
    Grid,
    Ints,
    ShortGrid,
    Shorts,
    SingleGrid,
    Singles,
    WordGrid,
    Words,
    copy_words,
    is_raised,
    prefetch,
    put_bits,
    view,
)
from plybreed.native.bits import (
    bit,
    folded_product,
    lowest_bit,
    popcount,
    rotate,
    shift_left,
    shift_right,
    unsigned,
    without_lowest_bit,
    wrap32,
    wrapping_product,
)
from plybreed.native.clock import nanoseconds
from plybreed.native.kernels import CompileError, inline_kernel, kernel, shared, summing_kernel
from plybreed.native.loader import processor_kind
from plybreed.native.records import Nothing, bind, bind_all
from plybreed.native.seeds import MAX_SEED, derive_seed, mix, random_below
from plybreed.native.working_time import working_time

__all__ = [
    "MAX_SEED",
    "CompileError",
    "Floats",
    "Grid",
    "Ints",
    "Nothing",
    "ShortGrid",
    "Shorts",
    "SingleGrid",
    "Singles",
    "WordGrid",
    "Words",
    "available_cores",
    "bind",
    "bind_all",
    "bit",
    "compile_ahead",
    "copy_words",
    "derive_seed",
    "folded_product",
    "inline_kernel",
    "is_raised",
    "kernel",
    "lowest_bit",
    "mix",
    "nanoseconds",
    "popcount",
    "prefetch",
    "processor_kind",
    "put_bits",
    "random_below",
    "rotate",
    "shared",
    "shift_left",
    "shift_right",
    "summing_kernel",
    "twins",
    "unsigned",
    "view",
    "without_lowest_bit",
    "working_time",
    "wrap32",
    "wrapping_product",
]
