"""Spare cores for kernels, which run without the interpreter lock, while Python goes on."""

from collections.abc import Callable
from threading import Event
from typing import Self

from plybreed.support.cancellation import Pool, result_of
from plybreed.support.errors import check_range

MAX_WORKERS = 1024
TASKS_AT_ONCE, HANDOVER_SECONDS = 2, 0.001


class Helper:
    """With one worker, which is the calling thread, work is done when it is waited for."""

    def __init__(self, workers: int) -> None:
        check_range("workers", workers, 1, MAX_WORKERS)
        self._pool = Pool(TASKS_AT_ONCE) if workers > 1 else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def start(self, work: Callable[[], None]) -> Callable[[], None]:
        """Returns a function that waits for its end, to be called once.

        This thread lets go of the lock until the work is under way, or that would be long delayed.
        """
        if self._pool is None:
            return work
        begun = Event()

        def run() -> None:
            begun.set()
            work()

        future = self._pool.submit(run)
        begun.wait(HANDOVER_SECONDS)
        return lambda: work() if future.cancel() else result_of(future)
