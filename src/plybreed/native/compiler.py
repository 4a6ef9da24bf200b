"""The decorators that turn a function into a kernel."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba
from numba.extending import register_jitable

from plybreed.native.cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

# Reference counting halves the speed of code that passes arrays around, so it is off.
OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile `function` on first use, and keep the machine code for later processes."""
    if numba.config.DISABLE_JIT:
        return function
    dispatcher = numba.njit(**OPTIONS)(function)
    dispatcher._cache = KernelCache(function)
    return dispatcher


def inline_kernel(function: Function) -> Function:
    """A step of other kernels, merged into each caller. Only kernels may call it."""
    return numba.njit(**OPTIONS, forceinline=True, no_cpython_wrapper=True)(function)


def summing_kernel(function: Function) -> Function:
    """An inline kernel that may add floats in any order, and so add several at once."""
    options = {"forceinline": True, "no_cpython_wrapper": True, "fastmath": {"reassoc"}}
    return numba.njit(**OPTIONS, **options)(function)


def shared(function: Function) -> Function:
    """A function that stays plain Python for Python, and is compiled where a kernel calls it."""
    return register_jitable(error_model="numpy", _nrt=False, forceinline=True)(function)
