"""Not working an answer out twice, as `is_over` and `scoring` do if each of them calls `lose`."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import wraps
from typing import Any

from plybreed.games.python.code import takes_nothing
from plybreed.games.python.snapshots import ATOMS, contents

WORTH_IT = 4  # times the cost of telling that a position is the same
SAMPLES_TIMED = 8


def remembering(kind: type, methods: Iterable[str], samples: Sequence[Any]) -> type:
    """The class, or a subclass in which the dear ones of these methods keep their last answer.

    Both give the same answers, so it does not matter that a clock chooses.
    """
    timed = samples[:: len(samples) // SAMPLES_TIMED + 1]
    members: dict[str, Any] = {}
    with suppress(Exception):
        for name in methods:
            method = getattr(kind, name, None)
            if takes_nothing(method) and _time(method, timed) > WORTH_IT * _time(contents, timed):
                members[name] = _remembered(method)
        if members:
            names = {"__qualname__": kind.__qualname__, "__module__": kind.__module__}
            return type(kind)(kind.__name__, (kind,), {**members, **names, "__slots__": ()})
    return kind


def _remembered(method: Any) -> Callable[[Any], Any]:
    last: tuple[Any, bytes, Any] = None, b"", None

    @wraps(method)
    def remembered(snapshot: Any) -> Any:
        nonlocal last
        held = contents(snapshot)
        if snapshot is not last[0] or held != last[1]:
            answer = method(snapshot)
            if type(answer) not in ATOMS and type(answer) is not list:
                return answer
            last = snapshot, held, answer
        return last[2].copy() if type(last[2]) is list else last[2]

    return remembered


def _time(function: Any, samples: Sequence[Any]) -> float:
    started = time.perf_counter()
    for sample in samples:
        function(sample)
    return time.perf_counter() - started
