"""Compiling functions that were written as ordinary Python, and reading Numba's complaints."""

import re
import secrets
import sys
from collections.abc import Callable, Collection, Mapping
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import numba
from numba.core.errors import NumbaError, UnsupportedBytecodeError

from plybreed.native.cache import UserCache
from plybreed.native.contents import content_hash
from plybreed.native.inlining import InliningCompiler, small_functions

COMPILE_ERRORS = (NumbaError, UnsupportedBytecodeError)

# What Numba says, and what that means for someone who has never met it.
ADVICE = {
    r"Untyped global name '(\w+)'": (
        "compiled code cannot use {0}. It has numbers, tuples, arrays and this file's functions"
    ),
    r"NameError: (name '\w+' is not defined)": "{0}",
    r"Cannot unify (.+?) and (.+?) for '(\w+)": "{2} is {0} here and {1} elsewhere; keep one type",
    r"Can't unify return type from the following types: (.+)": "it returns different types: {0}",
    r"Cannot infer the type of variable '(\w+)": "{0} has no type, as with a list that stays empty",
    r"Unknown attribute '(\w+)' of type (\w+)": "compiled code has no .{0} on this {1}",
    r"runaway recursion": "a function calls itself without end",
    r"Use of unsupported opcode": "compiled code has no such statement: no import, with or global",
    r"The use of yield in a closure": "compiled code has no generator expressions; write a loop",
    r"No implementation of function [\s\S]*?>>> (.+)": "compiled code cannot do {0}",
}


class Complaint(NamedTuple):
    line: int | None
    problem: str


def twin_module(module: ModuleType, changes: Mapping[str, Any]) -> ModuleType:
    """A copy of a module whose functions see each other's copies, and `changes` to its globals.

    Global lists become tuples, because Numba reads only those.
    """
    twin = ModuleType(module.__name__)
    namespace = vars(twin)
    for key, value in vars(module).items():
        if isinstance(value, FunctionType) and value.__module__ == module.__name__:
            copy = FunctionType(
                value.__code__, namespace, key, value.__defaults__, value.__closure__
            )
            copy.__annotations__, copy.__qualname__ = value.__annotations__, key
            value = copy
        namespace.setdefault(key, _frozen(value))
    namespace.update(changes)
    return twin


def compile_twins(
    entry: ModuleType,
    other: ModuleType,
    entry_points: Collection[str],
    announce: Callable[[], None],
) -> None:
    """Have their functions compiled on first use. They check their bounds, and may allocate.

    `entry_points` names those of `entry` that Python binds, whose machine code is kept for later
    processes. `announce` is called before one is compiled. Numba tells functions apart by name, so
    the modules are named by their content, or at random if that cannot be hashed.
    """
    if numba.config.DISABLE_JIT:
        return
    homes, roots = (entry, other), [getattr(entry, name) for name in entry_points]
    content = content_hash(roots, homes)
    for index, home in enumerate(homes):
        _compile_module(home, f"plybreed_twin_{content or secrets.token_hex()}_{index}", roots)

    def holds() -> bool:
        return content is not None and content == content_hash(roots, homes)

    for name, root in zip(entry_points, roots, strict=True):
        getattr(entry, name)._cache = UserCache(root, holds, announce)


def _compile_module(twin: ModuleType, name: str, entry_points: Collection[FunctionType]) -> None:
    twin.__name__, sys.modules[name] = name, twin
    functions = {
        key: value
        for key, value in vars(twin).items()
        if isinstance(value, FunctionType) and value.__globals__ is vars(twin)
    }
    small = small_functions(functions)
    for key, function in functions.items():
        function.__module__ = name
        vars(twin)[key] = numba.njit(
            function,
            nogil=True,
            boundscheck=True,
            no_cfunc_wrapper=True,
            no_cpython_wrapper=function not in entry_points,
            forceinline=key in small,
            pipeline_class=InliningCompiler,
        )


def uncompiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """A kernel as plain Python, for use with a record of plain functions."""
    return getattr(function, "py_func", function)


def read_complaint(error: Exception, filename: str) -> Complaint:
    """The innermost line of `filename` that a compile error names, and its cause in plain words."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    place = re.search(re.escape(filename) + r'(?:", line | \()(\d+)', text)
    line = int(place[1]) if place else None
    for pattern, advice in ADVICE.items():
        if found := re.search(pattern, text):
            return Complaint(line, advice.format(*found.groups()))
    said = (each.strip() for each in text.splitlines())
    return Complaint(line, next(each for each in said if each and not each.startswith("Failed in")))


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
