"""A clock that stands still while kernels compile, so that a first run gets all of its minutes."""

import threading
import time
from typing import Any

from numba.core import event


class _Pauses(event.Listener):
    """Hears each thread that takes Numba's compiler lock, or waits for it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._depth, self._since, self._total = 0, 0.0, 0.0

    def on_start(self, _: Any) -> None:
        with self._lock:
            self._since = self._since if self._depth else time.perf_counter()
            self._depth += 1

    def on_end(self, _: Any) -> None:
        with self._lock:
            self._depth -= 1
            self._total += 0 if self._depth else time.perf_counter() - self._since

    def time(self) -> float:
        with self._lock:
            return (self._since if self._depth else time.perf_counter()) - self._total


event.register("numba:compiler_lock", _pauses := _Pauses())


def working_time() -> float:
    """As `time.perf_counter`, less the time spent compiling."""
    return _pauses.time()
