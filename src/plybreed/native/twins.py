"""Compiling functions that were written as ordinary Python, and reading Numba's complaints."""

import re
import sys
from collections.abc import Callable, Mapping
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import numba
from numba.core.errors import NumbaError, UnsupportedBytecodeError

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


def twin_module(
    module: ModuleType, name: str, changes: Mapping[str, Any], compiled: bool
) -> ModuleType:
    """A copy of a module whose functions see each other's copies, and `changes` to its globals.

    Compiled copies check their bounds, may allocate, and are never cached. Global lists become
    tuples for them, because Numba reads only those.
    """
    twin = ModuleType(name)
    namespace = vars(twin)
    for key, value in vars(module).items():
        if isinstance(value, FunctionType) and value.__module__ == module.__name__:
            copy = FunctionType(
                value.__code__, namespace, key, value.__defaults__, value.__closure__
            )
            copy.__annotations__, copy.__module__ = value.__annotations__, name
            value = (
                numba.njit(nogil=True, boundscheck=True, no_cfunc_wrapper=True)(copy)
                if compiled
                else copy
            )
        namespace.setdefault(key, _frozen(value))
    namespace.update(changes)
    sys.modules[name] = twin
    return twin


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
