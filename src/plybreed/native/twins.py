"""Compiling functions that were written as ordinary Python, and reading Numba's complaints."""

import dis
import math
import re
from collections.abc import Callable, Collection, Mapping
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from plybreed.native.contents import content_hash
from plybreed.native.kernels import JIT_DISABLED, Kernel

OPTIONS = {"boundscheck": True, "error_model": "python", "_nrt": True}
LARGEST = 3000  # bytecode instructions, with all that is merged in; more would compile slowly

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
    entry: ModuleType, other: ModuleType, entry_points: Collection[str], title: str
) -> None:
    """Make kernels of their functions. They check their bounds, and may allocate.

    `entry_points` names those of `entry` that Python binds. Their machine code is kept for later
    processes, unless what they use cannot be hashed, or has changed since now.
    """
    if JIT_DISABLED:
        return
    homes, roots = (entry, other), [getattr(entry, name) for name in entry_points]
    content = content_hash(roots, homes)

    class Twin(Kernel):
        def fingerprint(self) -> str | None:
            return content if content == content_hash(roots, homes) else None

    Twin.title = title
    for home in homes:
        functions = {
            key: value
            for key, value in vars(home).items()
            if isinstance(value, FunctionType) and value.__globals__ is vars(home)
        }
        small = _small_functions(functions)
        for key, function in functions.items():
            vars(home)[key] = Twin(function, **OPTIONS, forceinline=key in small)


def _small_functions(functions: Mapping[str, FunctionType]) -> set[str]:
    """Which of a module's functions to merge into their callers. Recursion has no end.

    Once merged, they see a board of constant size that counts no references, and so most checks of
    bounds fall away and short loops are unrolled.
    """
    sizes: dict[str, float] = {}

    def size(name: str) -> float:
        if name not in sizes:
            sizes[name] = math.inf
            sizes[name] = sum(
                size(it.argval) if it.opname == "LOAD_GLOBAL" and it.argval in functions else 1
                for it in dis.get_instructions(functions[name])
            )
        return sizes[name]

    return {name for name in functions if size(name) <= LARGEST}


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
