"""Refusing rules that draw random numbers.

A search plays a move many times, and a saved game plays it again. Each must get the same position.
A draw may be too rare for any trial to meet, so the code is read instead.
"""

import dis
import os
import random
import secrets
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from plybreed.support.errors import InputError
from plybreed.support.user_code import at_innermost

MODULES = (random, np.random, secrets)
GENERATORS = (random.Random, np.random.RandomState, np.random.Generator)
DRAWS = (
    "the rules draw a random number, so a search or a replay would not see the same game. "
    "For dice, return CHANCE from play and list the outcomes in chances(state), as the example pig "
    "does. For a secret deal, use the kit's random_number with the seed that you are given."
)
UNSEEDED = (
    "the rules depend on random numbers that the file draws as it loads, so no two commands would "
    "play the same game. Seed them, as in random.seed(1) or np.random.default_rng(1)."
)

Stack = list[tuple[str, int]]


def check_no_draws(path: Path, functions: Iterable[object]) -> None:
    """In these functions, and in all that they use."""
    if stack := first_draw(functions):
        raise InputError(at_innermost(path, stack, DRAWS))


def first_draw(functions: Iterable[object]) -> Stack | None:
    return _first_draw([(it, []) for it in functions])


def check_seeded(module: ModuleType, source: str, loads_alike: Callable[[], bool]) -> None:
    """A file may fill a table at random as it loads, if it gets the same one each time."""
    path = Path(vars(module)["__file__"])
    named = _read(compile(source, path, "exec"), vars(module))
    if (
        stack := _first_draw([(it, [(str(path), line)]) for it, line in named])
    ) and not loads_alike():
        raise InputError(at_innermost(path, stack, UNSEEDED))


def _first_draw(reached: list[tuple[Any, Stack]]) -> Stack | None:
    read = set[int]()
    for value, stack in reached:  # which grows as it is read
        if _is_random(value):
            return stack
        if id(value) not in read:
            read.add(id(value))
            reached += _used_by(value, stack)
    return None


def _is_random(value: Any) -> bool:
    home = getattr(value, "__module__", None) if callable(value) else None
    return (
        any(value is it for it in (*MODULES, os.urandom))
        or isinstance(getattr(value, "__self__", value), GENERATORS)
        or any(f"{home}.".startswith(f"{it.__name__}.") for it in MODULES)
    )


def _used_by(value: Any, stack: Stack) -> Iterator[tuple[Any, Stack]]:
    """Each with the lines that lead to it, from the inside out."""
    if isinstance(value, tuple | list):
        yield from ((it, stack) for it in value if not isinstance(it, int))
    if callable(value) and hasattr(value, "__wrapped__"):
        yield value.__wrapped__, stack
    if isinstance(value, FunctionType):
        code = value.__code__
        cells = (it.cell_contents for it in value.__closure__ or ())
        names = value.__globals__ | dict(zip(code.co_freevars, cells, strict=True))
        yield value.__defaults__, [(code.co_filename, code.co_firstlineno), *stack]
        yield from ((it, [(code.co_filename, line), *stack]) for it, line in _read(code, names))


def _read(code: CodeType, names: dict[str, Any]) -> Iterator[tuple[Any, int]]:
    """The values that it names, in full as in `np.random`, and their lines."""
    value = None
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_NAME", "LOAD_GLOBAL", "LOAD_DEREF"):
            value = names.get(step.argval)
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(value, ModuleType):
            value = getattr(value, step.argval, None)
        elif step.opname != "EXTENDED_ARG":
            value = None
        if isinstance(step.argval, CodeType):
            yield from _read(step.argval, names)
        if value is not None and step.positions:
            yield value, step.positions.lineno or code.co_firstlineno
