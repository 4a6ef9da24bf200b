"""Asking work on other threads, compiled or not, to stop, and waiting for such work."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import TypeVar
from weakref import WeakSet

import numpy as np

LONGEST_WAIT = 0.2  # seconds; Windows hears Ctrl-C only between waits
LAST_WAIT = 5.0  # seconds, for work that goes on after Ctrl-C

Result = TypeVar("Result")


class CancelledError(Exception):
    """The work was cut short, so its results mean nothing."""


class Cancellation:
    """A cancellation token. Cancelling it cancels its children, and not its parent."""

    def __init__(self, parent: Cancellation | None = None) -> None:
        self.flag = np.zeros(1, np.int64)
        """For kernels, which read it with `native.is_raised`."""
        self._parent, self._children = parent, WeakSet[Cancellation]()
        self._lock = threading.Lock()
        if parent:
            with parent._lock:
                parent._children.add(self)
        self.reset()

    @property
    def cancelled(self) -> bool:
        return bool(self.flag[0])

    def cancel(self) -> None:
        self.flag[0] = 1
        with self._lock:
            children = list(self._children)
        for child in children:
            child.cancel()

    def reset(self) -> None:
        """Make it ready for more work, unless its parent is cancelled."""
        self.flag[0] = 0
        if self._parent and self._parent.cancelled:
            self.cancel()

    def check(self) -> None:
        if self.cancelled:
            raise CancelledError

    def run(self, work: Callable[[], Result]) -> Result:
        """Do work that heeds this token on a thread of its own, since a kernel hears no signal.

        This thread cancels it on Ctrl-C. The token is then reset.
        """
        with Pool(1) as pool:
            try:
                future = pool.submit(work)
                while not future.done():
                    wait([future], LONGEST_WAIT)
            finally:
                self.cancel()
        self.reset()
        return future.result()


class Pool(ThreadPoolExecutor):
    """After Ctrl-C it gives up on a thread that does not stop, as one in a user's code may not."""

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        super().shutdown(wait=False, cancel_futures=cancel_futures)
        if wait and isinstance(sys.exception(), KeyboardInterrupt):
            waiting = threading.Thread(target=super().shutdown, daemon=True)
            waiting.start()
            waiting.join(LAST_WAIT)
        else:
            super().shutdown(wait)


def result_of(future: Future[Result]) -> Result:
    """As `future.result()`, which Ctrl-C cannot interrupt on Windows."""
    while not future.done():
        with suppress(TimeoutError):
            future.exception(LONGEST_WAIT)
    return future.result()
