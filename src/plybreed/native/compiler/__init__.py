"""All that imports Numba: turning a kernel into object code that runs without it."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, get_type_hints

from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from plybreed.native.compiler import arrays, atomics, bits, clock, guarding, lanes, tables  # noqa: F401
from plybreed.native.compiler.linking import deferring, link_kernel
from plybreed.native.compiler.pipelines import new_dispatcher
from plybreed.native.compiler.record_types import numba_type
from plybreed.native.kernels import Compilable, CompileError, Intrinsic, Kernel
from plybreed.native.loader import ObjectCode


def compile_kernel(kernel: Kernel, name: str) -> ObjectCode:
    with lowered(kernel) as compiled:
        return link_kernel(compiled, name)


@contextmanager
def lowered(kernel: Kernel) -> Iterator[Any]:
    """Numba's result for the types that its annotations name, with the compiler's lock held."""
    *arguments, result = map(numba_type, get_type_hints(kernel.py_func).values())
    with global_compiler_lock, _collector_paused(), deferring():
        dispatcher = _dispatcher_of(kernel)
        known = dispatcher.overloads.get(tuple(arguments))
        if known and known.signature.return_type != result:  # it was inferred, for a caller
            dispatcher = new_dispatcher(kernel)
        try:
            dispatcher.compile(result(*arguments))
        except Exception as error:  # what it lacks may show as any error
            raise CompileError(str(error) or type(error).__name__) from error
        yield dispatcher.overloads[tuple(arguments)]


def numba_type_of(function: Compilable) -> Any:
    if isinstance(function, Intrinsic):
        return cpu_target.typing_context._get_global_type(function)
    return _dispatcher_of(function)._numba_type_


_dispatcher_of = cache(new_dispatcher)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Numba makes millions of objects, and keeps most."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


with global_compiler_lock:
    cpu_target.typing_context.refresh()  # a user's own compile may be what has imported this
    cpu_target.target_context.refresh()
