"""The decorators that mark a function for compiling. None of them imports Numba."""

import os
from collections.abc import Callable
from functools import update_wrapper
from importlib import import_module
from operator import attrgetter
from typing import Any, TypeVar, cast

from plybreed.native import fingerprints

Function = TypeVar("Function", bound=Callable[..., Any])

JIT_DISABLED = os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")

# Reference counting halves the speed of code that passes arrays around, so it is off.
OPTIONS = {"error_model": "numpy", "_nrt": False}


class CompileError(Exception):
    """Numba cannot compile a function. The message is its own."""


class Compilable:
    """Stands for a function. Python runs that as it is, and Numba asks here what to make of it."""

    __call__: Any = property(attrgetter("py_func"))  # quicker than a method that passes it on
    __qualname__: str

    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        self.py_func, self._options = function, options
        update_wrapper(self, function)

    @property
    def options(self) -> dict[str, Any]:
        """Numba's."""
        return self._options

    def __reduce__(self) -> str:
        return self.__qualname__

    @property
    def _numba_type_(self) -> Any:
        return import_module("plybreed.native.compiler").numba_type_of(self)


class Intrinsic(Compilable):
    """Its machine code is written by hand, in `compiler`."""


class Kernel(Compilable):
    """Python reaches its machine code through `bind`."""

    title = ""
    """What to tell a user who waits for it, if it is not part of plybreed."""

    def fingerprint(self) -> str | None:
        """Of all that its machine code depends on, or None if that cannot be known."""
        return fingerprints.fingerprint(self.py_func).hex()


def kernel(function: Function) -> Function:
    """Compile `function` when it is first bound, and keep the machine code for later processes."""
    return _marked(Kernel, function, **OPTIONS)


def inline_kernel(function: Function) -> Function:
    """A step of other kernels, merged into each caller. Only kernels may call it."""
    return _marked(Compilable, function, **OPTIONS, forceinline=True)


def summing_kernel(function: Function) -> Function:
    """An inline kernel that may add floats in any order, and so add several at once."""
    return _marked(Compilable, function, **OPTIONS, forceinline=True, fastmath={"reassoc"})


def shared(function: Function) -> Function:
    """An inline kernel that Python calls too, as plain Python."""
    return inline_kernel(function)


def intrinsic(function: Function) -> Function:
    return _marked(Intrinsic, function)


def _marked(kind: type[Compilable], function: Function, **options: Any) -> Function:
    return function if JIT_DISABLED else cast(Function, kind(function, **options))
