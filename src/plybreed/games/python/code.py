"""Reading and tracing the code of a user's class."""

import dis
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from types import CodeType, FrameType, FunctionType
from typing import Any

import numpy as np

from plybreed.games.python.snapshots import ATOMS, attributes, contents
from plybreed.games.user.randomness import GENERATORS, first_draw

Stack = list[tuple[str, int]]
"""Files and lines, from the inside out."""
CONTAINERS = list, dict, set, bytearray, np.ndarray
CACHE_NAME = re.compile("cache|memo", re.IGNORECASE)
LOADS, STORES = ("LOAD_GLOBAL", "LOAD_ATTR"), ("STORE_GLOBAL", "STORE_ATTR")
SET_STEPS = "BUILD_SET", "SET_ADD"


def line_that_changes(watched: Callable[[], object], action: Callable[[], object]) -> Stack:
    """The lines under way when what is watched was changed, and never changed back."""
    before, last, blamed = watched(), Stack(), Stack()

    def trace(frame: FrameType, event: str, _: object) -> Any:
        nonlocal last, blamed
        blamed = [] if watched() == before else blamed or last
        here = frame.f_back if event == "return" else frame
        last = [(it.f_code.co_filename, it.f_lineno) for it in _callers(here)]
        return trace

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        action()
    finally:
        sys.settrace(earlier)
    return blamed


def _callers(frame: FrameType | None) -> Iterator[FrameType]:
    while frame and frame.f_code is not line_that_changes.__code__:
        yield frame
        frame = frame.f_back


def is_cache(name: str, before: object) -> bool:
    """Whether a class may keep an answer in that attribute, to save working it out again."""
    return before is None or bool(CACHE_NAME.search(name))


def takes_nothing(method: object) -> bool:
    return isinstance(method, FunctionType) and method.__code__.co_argcount == 1


def shared_data(kind: type, methods: tuple[str, ...]) -> dict[str, bytes]:
    """What these methods use that all instances share, if a position could be kept in it."""
    data = {}
    for name, home in _shared_places(kind, methods):
        with suppress(Exception):
            data[name] = contents(home[name])
    return data


@lru_cache(maxsize=8)
def _shared_places(kind: type, methods: tuple[str, ...]) -> list[tuple[str, Mapping[str, Any]]]:
    """A global dict may be a memo, and a number that nothing reads a counter."""
    places, functions = {}, reached(kind, methods)
    steps = [
        (it, step)
        for it in functions
        for each in _codes(it.__code__)
        for step in dis.get_instructions(each)
    ]
    loads = Counter(step.argval for _, step in steps if step.opname in LOADS)
    loads.subtract(step.argval for _, step in steps if step.opname in STORES)
    for function, step in steps:
        homes: list[Any] = [function.__globals__] if "GLOBAL" in step.opname else []
        homes += [vars(base) for base in kind.__mro__] if "ATTR" in step.opname else []
        for home in (it for it in homes if step.argval in it):
            value = home[step.argval]
            is_memo = home is function.__globals__ and isinstance(value, dict)
            is_read = type(value) in ATOMS and loads[step.argval] > 0
            if (is_read or isinstance(value, CONTAINERS)) and not is_memo:
                places[step.argval] = home
    return [it for it in places.items() if not CACHE_NAME.search(it[0])]


def reached(kind: type, methods: Iterable[str]) -> list[FunctionType]:
    """These methods and the functions that they may call, going by names alone."""
    found = [it for name in methods for it in _members(kind, name)]
    kinds = [kind]
    for function in found:  # which grows as it is read
        own = function.__globals__
        kinds += [it for it in own.values() if _is_users(it, own) and it not in kinds]
        for name in {name for code in _codes(function.__code__) for name in code.co_names}:
            named = [it for each in kinds for it in _members(each, name) if name != "__init__"]
            value: Any = own.get(name)
            if _is_users(value, own):
                named += _members(value, "__init__") if value is not kind else []
            elif isinstance(value, FunctionType) and value.__module__ == function.__module__:
                named.append(value)
            found += [it for it in dict.fromkeys(named) if it not in found]
    return found


def by_name(kind: type, methods: Iterable[str]) -> dict[str, FunctionType]:
    return {it.__qualname__: it for it in reached(kind, methods)}


def constants(kind: type) -> dict[str, object]:
    """The data that the class itself holds."""
    found = {name: it for base in kind.__mro__[::-1] for name, it in vars(base).items()}
    return {
        name: it
        for name, it in sorted(found.items())
        if (type(it) in ATOMS or isinstance(it, (*CONTAINERS, tuple)))
        and not (name.startswith("__") or CACHE_NAME.search(name))
    }


def outside_data(kind: type) -> list[Any]:
    """What its code can reach without an instance: globals, defaults, and the class's own."""
    found = [
        it for base in kind.__mro__[:-1] for name, it in vars(base).items() if name[:2] != "__"
    ]
    for function in reached(kind, dir(kind)):
        names = {name for code in _codes(function.__code__) for name in code.co_names}
        found += [it for name, it in function.__globals__.items() if name in names]
        found += function.__defaults__ or ()
    return found


def draw_in(functions: list[FunctionType], snapshot: object) -> Stack | None:
    """The line at which they draw a random number, if they do."""
    held = {name for name, _ in _generators(snapshot, set())}
    for code in (it for function in functions for it in _codes(function.__code__)):
        for step in dis.get_instructions(code):
            imports = step.opname == "IMPORT_NAME" and "random" in step.argval.split(".")
            if imports or (step.opname == "LOAD_ATTR" and step.argval in held):
                return [(code.co_filename, step.positions.lineno)]  # type: ignore[union-attr, list-item]
    return first_draw(functions)


def uses_sets(functions: Iterable[FunctionType]) -> bool:
    """A set's order differs from one process to the next, and from one copy to the next."""
    return any(
        step.opname in SET_STEPS or (step.opname == "LOAD_GLOBAL" and _is_set(step.argval, it))
        for it in functions
        for code in _codes(it.__code__)
        for step in dis.get_instructions(code)
    )


def mentions(functions: Iterable[FunctionType], name: str) -> bool:
    return any(name in code.co_names for it in functions for code in _codes(it.__code__))


def _is_set(name: str, user: FunctionType) -> bool:
    return name in ("set", "frozenset") or isinstance(user.__globals__.get(name), set | frozenset)


def _generators(value: object, met: set[int]) -> Iterator[tuple[str, object]]:
    if type(value) in ATOMS or id(value) in met or callable(value):
        return
    met.add(id(value))
    for name, part in attributes(value).items():
        if isinstance(part, GENERATORS):
            yield name, part
        else:
            for each in part if isinstance(part, list | tuple) else [part]:
                yield from _generators(each, met)


def _is_users(value: Any, names: dict[str, Any]) -> bool:
    """Whether it is a class from that file, or from a neighbour."""
    home = value.__module__ if isinstance(value, type) else ""
    return home == names.get("__name__") or home.startswith("plybreed_user_file")


def _members(kind: type, name: str) -> list[FunctionType]:
    found = [vars(base)[name] for base in kind.__mro__ if name in vars(base)]
    for inner in ("fget", "func", "__func__", "__wrapped__"):
        found = [getattr(it, inner, it) for it in found]
    return [it for it in found if isinstance(it, FunctionType)]


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)
