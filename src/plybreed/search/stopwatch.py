"""Telling a compiled search when to stop: once its time is up, or it is cancelled."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from plybreed.native import Floats, Nothing, Words, bind, is_raised, kernel, nanoseconds, shared
from plybreed.support.cancellation import Cancellation

SOFT, HARD = range(2)  # of `Stopwatch.budget`
BETWEEN_LOOKS = 100_000  # nanoseconds, so that reading the clock costs next to nothing
LONGEST_STRIDE, UNTIMED_STRIDE = 256, 64


class Stopwatch(NamedTuple):
    """It times one move. The last four are single words."""

    now: Callable[[], int]
    """The nanoseconds since any fixed moment. A search has no other clock."""
    cancelled: Words
    """A cancellation token's flag."""
    budget: Floats
    """As a `Budget`."""
    countdown: Words
    """The calls of `must_stop` until it next looks at the clock."""
    stride: Words
    """Those between two looks, which are fewer where a node is slow."""
    started: Words
    last_look: Words


def new_stopwatch(cancellation: Cancellation) -> Stopwatch:
    """Until it is restarted, it allows any time."""
    now, words = bind(_now, Nothing()), np.zeros((4, 1), np.int64)
    stopwatch = Stopwatch._make([now, cancellation.flag, np.zeros(2), *words])
    allow(stopwatch, math.inf, math.inf)
    return stopwatch


@shared
def restart(stopwatch: Stopwatch, soft: float, hard: float) -> None:
    stopwatch.started[0] = stopwatch.last_look[0] = stopwatch.now()
    allow(stopwatch, soft, hard)


@shared
def allow(stopwatch: Stopwatch, soft: float, hard: float) -> None:
    """In seconds from the start."""
    stopwatch.budget[SOFT], stopwatch.budget[HARD] = soft, hard
    stopwatch.stride[0], stopwatch.countdown[0] = 1 if hard < math.inf else UNTIMED_STRIDE, 0


@shared
def elapsed(stopwatch: Stopwatch) -> float:
    return (stopwatch.now() - stopwatch.started[0]) / 1e9


@shared
def is_past(stopwatch: Stopwatch, seconds: float) -> bool:
    return seconds < math.inf and elapsed(stopwatch) >= seconds


@shared
def must_stop(stopwatch: Stopwatch) -> bool:
    """Whether it is cancelled or past the hard limit. It is cheap enough to ask at every node."""
    stopwatch.countdown[0] -= 1
    return is_raised(stopwatch.cancelled) or (stopwatch.countdown[0] < 0 and look(stopwatch))


@kernel
def look(stopwatch: Stopwatch) -> bool:
    """As `must_stop`, for a caller that counts out each `stride` itself."""
    if stopwatch.budget[HARD] == math.inf:
        stopwatch.countdown[0] = UNTIMED_STRIDE
        return is_raised(stopwatch.cancelled)
    now, stride = stopwatch.now(), stopwatch.stride[0]
    seconds = (now - stopwatch.started[0]) / 1e9
    if is_raised(stopwatch.cancelled) or seconds >= stopwatch.budget[HARD]:
        return True
    fitting = stride * BETWEEN_LOOKS // max(now - stopwatch.last_look[0], 1) + 1
    stride = min(fitting, 2 * stride, LONGEST_STRIDE)
    stopwatch.last_look[0], stopwatch.stride[0], stopwatch.countdown[0] = now, stride, stride - 1
    return False


@kernel
def _now(_: Nothing) -> int:
    return nanoseconds()
