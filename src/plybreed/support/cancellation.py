"""Asking work on other threads, compiled or not, to stop, and waiting for such work."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, ClassVar, Generic, TypeVar
from weakref import WeakSet

import numpy as np

LONGEST_WAIT = 0.2  # seconds; Windows hears Ctrl-C only between waits
LAST_WAIT = 5.0  # seconds, for work that goes on after Ctrl-C
IDLE_SECONDS = 1.0  # after which a thread that has had no work ends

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

        This thread cancels it on Ctrl-C. Otherwise the token is then reset. Only the main thread
        hears signals, so any other does the work itself.
        """
        if threading.current_thread() is not threading.main_thread():
            result = work()
            self.reset()
            return result
        job = _Job(work)
        try:
            _Runner.start(job)
            while not job.wait(LONGEST_WAIT):
                pass
        except BaseException:
            self.cancel()
            job.wait(LAST_WAIT)  # and no longer, since a user's code may never stop
            raise
        self.reset()
        return job.result()


class _Job(Generic[Result]):
    """A future would take several times as long as a quick search."""

    def __init__(self, work: Callable[[], Result]) -> None:
        self._work, self._busy = work, threading.Lock()
        self._outcome: list[Result] | BaseException | None = None
        self._busy.acquire()

    def run(self) -> None:
        try:
            self._outcome = [self._work()]
        except BaseException as error:
            self._outcome = error

    def finish(self) -> None:
        self._busy.release()

    def wait(self, seconds: float) -> bool:
        return self._outcome is not None or self._busy.acquire(timeout=seconds)

    def result(self) -> Result:
        if isinstance(self._outcome, BaseException):
            raise self._outcome
        assert self._outcome
        return self._outcome[0]


class _Runner:
    """A thread that is kept between jobs, since starting one takes ten times as long."""

    idle: ClassVar[list[_Runner]] = []

    def __init__(self) -> None:
        self._jobs = SimpleQueue[_Job[Any]]()
        threading.Thread(target=self._serve, daemon=True).start()

    @classmethod
    def start(cls, job: _Job[Any]) -> None:
        try:
            runner = cls.idle.pop()
        except IndexError:
            runner = cls()
        runner._jobs.put(job)

    def _serve(self) -> None:
        while job := self._next_job():
            job.run()
            self.idle.append(self)
            job.finish()
            del job  # and all the memory of its search

    def _next_job(self) -> _Job[Any] | None:
        with suppress(Empty):
            return self._jobs.get(timeout=IDLE_SECONDS)
        try:
            self.idle.remove(self)
        except ValueError:  # it has just been taken
            return self._jobs.get()
        return None


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_Runner.idle.clear)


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
