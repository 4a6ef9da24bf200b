"""A clock that stands still while kernels compile, so that a first run gets all of its minutes."""

import threading
import time


class _Pauses:
    """Any number of threads may be in one at once."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._depth, self._since, self._total = 0, 0.0, 0.0

    def __enter__(self) -> None:
        with self._lock:
            self._since = self._since if self._depth else time.perf_counter()
            self._depth += 1

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._depth -= 1
            self._total += 0 if self._depth else time.perf_counter() - self._since

    def time(self) -> float:
        with self._lock:
            return (self._since if self._depth else time.perf_counter()) - self._total


pause = _Pauses()


def working_time() -> float:
    """As `time.perf_counter`, less the time spent compiling, or waiting for a compile."""
    return pause.time()
