"""Watching a game as plain Python, for a specimen of each variable, argument and result."""

import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress
from inspect import CO_GENERATOR
from types import CodeType, FrameType
from typing import Any

SECONDS = 1.0
CALLS_WATCHED = 200  # of each function


class Specimens:
    """Of one function."""

    def __init__(self) -> None:
        self.arguments: dict[str, Any] = {}
        self.variables: dict[str, Any] = {}
        self.results: dict[str, Any] = {}
        """Under `return`, once it has returned. A generator's is a list."""


class _TimeIsUp(BaseException):
    """It passes through the rules' own handlers."""


def collect(codes: Collection[CodeType], play: Callable[[], object]) -> dict[CodeType, Specimens]:
    found, calls = defaultdict[CodeType, Specimens](Specimens), Counter[CodeType]()
    deadline = time.process_time() + SECONDS

    def watch(frame: FrameType, event: str, result: Any) -> None:
        if (code := frame.f_code) not in codes or event not in ("call", "return"):
            return
        calls[code] += event == "call"
        if time.process_time() > deadline:
            raise _TimeIsUp
        if calls[code] > CALLS_WATCHED:
            return
        specimens, is_generator = found[code], code.co_flags & CO_GENERATOR
        _keep(specimens.arguments if event == "call" else specimens.variables, frame.f_locals)
        if event == "return" and not (is_generator and result is None):
            _keep(specimens.results, {"return": [result] if is_generator else result})

    earlier = sys.getprofile()
    sys.setprofile(watch)
    try:
        with suppress(_TimeIsUp):
            play()
    finally:
        sys.setprofile(earlier)
    return found


def _keep(kept: dict[str, Any], values: Any) -> None:
    """The first of each that shows its type."""
    for name, value in values.items():
        if (old := kept.get(name)) is None or (type(old) in (list, set, dict) and not old):
            kept[name] = value.copy() if type(value) in (list, set, dict) else value
