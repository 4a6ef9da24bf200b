"""Finding the mistakes in a class that would give false results, each with its line."""

import dis
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from types import CodeType, FrameType, FunctionType
from typing import Any

import numpy as np

from plybreed.games.python.snapshots import ATOMS, attributes, contents
from plybreed.games.user.randomness import GENERATORS, Stack, first_draw

CONTAINERS = list, dict, set, bytearray, np.ndarray
CACHE_NAME = re.compile("cache|memo", re.IGNORECASE)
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


def each_attribute(snapshot: object) -> dict[str, bytes]:
    return {name: contents(it) for name, it in attributes(snapshot).items()}


def changed(before: dict[str, bytes], after: dict[str, bytes]) -> list[str]:
    return [name for name in before | after if before.get(name) != after.get(name)]


def looks_like_note(name: str, before: object) -> bool:
    """Whether a class may keep an answer there, to save working it out again."""
    return before is None or bool(CACHE_NAME.search(name))


def class_data(kind: type) -> dict[str, bytes]:
    """What its instances share, caches aside."""
    found = {name: it for base in kind.__mro__[::-1] for name, it in vars(base).items()}
    return _data(it for it in found.items() if isinstance(it[1], CONTAINERS))


def outside_data(kind: type) -> dict[str, bytes]:
    """All that its code may change without its instances showing it."""
    found = {name: it for base in kind.__mro__[::-1] for name, it in vars(base).items()}
    for function in _functions(kind):
        found |= {**function.__globals__, function.__qualname__: function.__defaults__}
    return _data(it for it in found.items() if not callable(it[1]))


def is_memo(kind: type, name: str) -> bool:
    """Whether that global is a dict, which may be one."""
    return any(isinstance(it.__globals__.get(name), dict) for it in _functions(kind))


def _data(named: Iterable[tuple[str, Any]]) -> dict[str, bytes]:
    data = {}
    for name, value in named:
        if not name.startswith("__") and not CACHE_NAME.search(name):
            with suppress(Exception):
                data[name] = contents(value)
    return data


def reached(kind: type, methods: Iterable[str]) -> list[FunctionType]:
    """These methods and the functions that they may call, going by names alone."""
    found = [it for name in methods for it in _members(kind, name)]
    kinds = [kind]
    for function in found:  # which grows as it is read
        own = function.__globals__
        kinds += [it for it in own.values() if _is_users(it, own) and it not in kinds]
        for name in {name for code in _codes(function.__code__) for name in code.co_names}:
            named = [it for each in kinds for it in _members(each, name) if name != "__init__"]
            if _is_users(value := own.get(name), own):
                named += _members(value, "__init__") if value is not kind else []
            elif isinstance(value, FunctionType) and value.__module__ == function.__module__:
                named.append(value)
            found += [it for it in dict.fromkeys(named) if it not in found]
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
    codes = [it for function in functions for it in _codes(function.__code__)]
    return any(
        step.opname in SET_STEPS or (step.opname == "LOAD_GLOBAL" and _is_set(step.argval, own))
        for own in {id(it.__globals__): it.__globals__ for it in functions}.values()
        for code in codes
        for step in dis.get_instructions(code)
    )


def mentions(functions: Iterable[FunctionType], name: str) -> bool:
    return any(name in code.co_names for it in functions for code in _codes(it.__code__))


def _is_set(name: str, names: dict[str, Any]) -> bool:
    return name in ("set", "frozenset") or isinstance(names.get(name), set | frozenset)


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


def _functions(kind: type) -> list[FunctionType]:
    return [it for name in vars(kind) for it in _members(kind, name)]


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
