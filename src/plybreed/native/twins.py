"""Compiling functions that were written as ordinary Python."""

import dis
import math
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache as memoized
from types import FunctionType, ModuleType
from typing import Any, cast

from plybreed.native import cache
from plybreed.native.contents import content_hash
from plybreed.native.kernels import JIT_DISABLED, CompileError, Kernel
from plybreed.native.records import Nothing, bind
from plybreed.native.tables import frozen

OPTIONS = {"boundscheck": True, "error_model": "python", "_nrt": True}
LARGEST = 3000  # bytecode instructions, with all that is merged in; more would compile slowly


def twin_modules(modules: Sequence[ModuleType]) -> list[ModuleType]:
    """Copies of modules, which see each other's copies and those of each other's functions.

    They are for compiling, so their globals are frozen, and a function's `twin_code` is its code.
    """
    twins = [ModuleType(it.__name__) for it in modules]
    twin_of = {id(vars(module)): twin for module, twin in zip(modules, twins, strict=True)}

    def copied(key: str, value: Any) -> Any:
        if isinstance(value, ModuleType):
            return twin_of.get(id(vars(value)), value)
        if not (isinstance(value, FunctionType) and (home := twin_of.get(id(value.__globals__)))):
            return frozen(value)
        code = getattr(value, "twin_code", value.__code__)
        copy = FunctionType(code, vars(home), key, value.__defaults__, value.__closure__)
        copy.__annotations__, copy.__qualname__ = value.__annotations__, key
        copy.__kwdefaults__ = value.__kwdefaults__
        return copy

    for module, twin in zip(modules, twins, strict=True):  # a function takes these as it is made
        vars(twin)["__builtins__"] = vars(module)["__builtins__"]
    for module, twin in zip(modules, twins, strict=True):
        vars(twin).update({k: copied(k, it) for k, it in vars(module).items() if k[:2] != "__"})
    return twins


def compile_twins(
    homes: Sequence[ModuleType], entry_points: Collection[str], title: str, origin: object
) -> Callable[[str], Any]:
    """Make kernels of their functions. They check their bounds, and may allocate.

    The result binds one of `entry_points`, which are in the first, or raises CompileError. Machine
    code is kept for later processes, unless what it uses cannot be hashed, or has changed since
    now. A failure is always kept, for as long as the plain data of `origin` stays the same too.
    """
    if JIT_DISABLED:
        return lambda name: bind(getattr(homes[0], name), Nothing())
    roots = [getattr(homes[0], name) for name in entry_points]
    content = content_hash(roots, homes)
    functions = [
        (home, key, value)
        for home in homes
        for key, value in vars(home).items()
        if isinstance(value, FunctionType) and any(value.__globals__ is vars(it) for it in homes)
    ]
    small = memoized(lambda: _small_functions({function for _, _, function in functions}))

    class Twin(Kernel):
        @property
        def options(self) -> dict[str, Any]:
            return OPTIONS | {"forceinline": self.py_func in small()}

        def fingerprint(self) -> str | None:
            if content is None:  # but what cannot be hashed may be in another entry point
                return content_hash([cast(FunctionType, self.py_func)], homes)
            return content if content == content_hash(roots, homes) else None

    def bind_twin(name: str) -> Any:
        failure = f"failure-{name}-{cache.digest(ascii((content, origin)).encode())}"
        if said := cache.read_bytes(failure):
            raise CompileError(said.decode())
        try:
            return bind(getattr(homes[0], name), Nothing())
        except CompileError as error:
            if not isinstance(error.__cause__, MemoryError | OSError):  # which may pass
                cache.write_bytes(failure, str(error).encode(errors="replace"))
            raise

    Twin.title = title
    for home, key, function in functions:
        vars(home)[key] = Twin(function)
    return bind_twin


def _small_functions(functions: set[FunctionType]) -> set[FunctionType]:
    """Which to merge into their callers. Recursion has no end.

    Once merged, they see a board of constant size that counts no references, and so most checks of
    bounds fall away and short loops are unrolled.
    """
    sizes: dict[FunctionType, float] = {}

    def size(function: FunctionType) -> float:
        if function not in sizes:
            sizes[function] = math.inf
            sizes[function] = sum(
                size(it) if isinstance(it, FunctionType) and it in functions else 1
                for it in _globals_loaded(function)
            )
        return sizes[function]

    return {it for it in functions if size(it) <= LARGEST}


def _globals_loaded(function: FunctionType) -> Iterator[object]:
    """For each instruction, the global or the member of a module that it loads, or else None."""
    value = None
    for step in dis.get_instructions(function):
        if step.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(value, ModuleType):
            value = vars(value).get(step.argval)
        else:
            value = function.__globals__.get(step.argval) if step.opname == "LOAD_GLOBAL" else None
        yield uncompiled(value) if isinstance(value, Kernel) else value


def uncompiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """A kernel as plain Python, for use with a record of plain functions."""
    return getattr(function, "py_func", function)
