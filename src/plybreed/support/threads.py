"""Spare cores for work that mostly runs without the interpreter lock, such as a kernel's."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from itertools import islice
from typing import Self, TypeVar

from plybreed.support.cancellation import Pool, result_of
from plybreed.support.errors import check_range

MAX_WORKERS = 1024

Item = TypeVar("Item")


class Helper:
    """With one worker, which is the calling thread, all work is done as it is asked for."""

    def __init__(self, workers: int) -> None:
        check_range("workers", workers, 1, MAX_WORKERS)
        self._pool = Pool(workers - 1) if workers > 1 else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def start(self, work: Callable[[], Item]) -> Callable[[], Item]:
        """A function that gives its result, and is called once."""
        if self._pool is None:
            return work
        future: Future[Item] = self._pool.submit(work)
        return lambda: work() if future.cancel() else result_of(future)

    def ahead(self, items: Iterator[Item]) -> Iterator[Item]:
        """The same items, of which each is made while the last is in use."""

        def draw() -> list[Item]:
            return list(islice(items, 1))

        coming = draw()
        while coming:
            following = self.start(draw)
            yield from coming
            coming = following()
