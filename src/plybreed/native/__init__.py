"""Compiled code. This is the only package that knows Numba's options, cache and extension API.

A *kernel* is a plain Python function over integers, arrays and NamedTuples of them. It runs
without the interpreter lock, allocates nothing, and checks no bounds: Python validates first.
With `NUMBA_DISABLE_JIT=1` every kernel runs as ordinary Python and gives the same results.
"""

from plybreed.native.arrays import Floats, Grid, Ints, WordGrid, Words
from plybreed.native.bits import lowest_bit, unsigned, without_lowest_bit, wrap32
from plybreed.native.compiler import inline_kernel, kernel, shared
from plybreed.native.pointers import pointer
from plybreed.native.seeds import MAX_SEED, derive_seed, mix, random_below

__all__ = [
    "MAX_SEED",
    "Floats",
    "Grid",
    "Ints",
    "WordGrid",
    "Words",
    "derive_seed",
    "inline_kernel",
    "kernel",
    "lowest_bit",
    "mix",
    "pointer",
    "random_below",
    "shared",
    "unsigned",
    "without_lowest_bit",
    "wrap32",
]
