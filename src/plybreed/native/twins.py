"""Compiling functions that were written as ordinary Python, and reading Numba's complaints."""

import dis
import math
import re
from collections.abc import Callable, Collection, Iterator, Sequence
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


def twin_modules(modules: Sequence[ModuleType]) -> list[ModuleType]:
    """Copies of modules, which see each other's copies and those of each other's functions.

    Global lists become tuples, because Numba reads only those.
    """
    twins = [ModuleType(it.__name__) for it in modules]
    twin_of = {id(vars(module)): twin for module, twin in zip(modules, twins, strict=True)}

    def copied(key: str, value: Any) -> Any:
        if isinstance(value, ModuleType):
            return twin_of.get(id(vars(value)), value)
        if not (isinstance(value, FunctionType) and (home := twin_of.get(id(value.__globals__)))):
            return _frozen(value)
        copy = FunctionType(value.__code__, vars(home), key, value.__defaults__, value.__closure__)
        copy.__annotations__, copy.__qualname__ = value.__annotations__, key
        return copy

    for module, twin in zip(modules, twins, strict=True):
        vars(twin)["__builtins__"] = vars(module)[
            "__builtins__"
        ]  # a function takes them as it is made
    for module, twin in zip(modules, twins, strict=True):
        for key, value in vars(module).items():
            vars(twin).setdefault(key, copied(key, value))
    return twins


def compile_twins(homes: Sequence[ModuleType], entry_points: Collection[str], title: str) -> None:
    """Make kernels of their functions. They check their bounds, and may allocate.

    `entry_points` names those of the first that Python binds. Their machine code is kept for
    later processes, unless what they use cannot be hashed, or has changed since now.
    """
    if JIT_DISABLED:
        return
    roots = [getattr(homes[0], name) for name in entry_points]
    content = content_hash(roots, homes)

    class Twin(Kernel):
        def fingerprint(self) -> str | None:
            return content if content == content_hash(roots, homes) else None

    Twin.title = title
    functions = [
        (home, key, value)
        for home in homes
        for key, value in vars(home).items()
        if isinstance(value, FunctionType) and any(value.__globals__ is vars(it) for it in homes)
    ]
    small = _small_functions({function for _, _, function in functions})
    for home, key, function in functions:
        vars(home)[key] = Twin(function, **OPTIONS, forceinline=function in small)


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
        yield value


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
