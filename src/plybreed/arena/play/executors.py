"""Where games are played. Each has its own seed, so the place changes nothing."""

import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing
from functools import partial
from itertools import groupby, islice
from typing import TypeVar

from plybreed.arena.play.batches import Matchup, Played, Worker, side_by_side, split_into_batches
from plybreed.arena.play.hosting import Conditions
from plybreed.games.game import Game
from plybreed.native import available_cores
from plybreed.support.cancellation import Cancellation, Pool, result_of
from plybreed.support.errors import check_range
from plybreed.support.threads import MAX_WORKERS

BATCHES_AHEAD = 16  # for each worker

Job = TypeVar("Job")
Result = TypeVar("Result")
Task = Callable[[Worker, Job], Result]
"""A pure function at the top level of its module. It may be run twice, and on another machine."""


class Executor(ABC):
    workers = 1
    is_in_this_process = True

    def __init__(self, game: Game, cancellation: Cancellation, conditions: Conditions) -> None:
        self.game, self.cancellation, self.conditions = game, cancellation, conditions

    @abstractmethod
    def map(self, task: Task[Job, Result], jobs: Iterable[Job]) -> Iterator[Result]:
        """The results in order. Few jobs are done ahead of the caller."""

    def play(self, matchups: Sequence[Matchup]) -> Iterator[Played]:
        return self.map(Worker.play, split_into_batches(matchups, self.workers))

    def start_here(self, work: Callable[[], Result]) -> Future[Result]:
        """Do other work on this machine, while games are played."""
        future = (pool := Pool(1)).submit(work)
        pool.shutdown(wait=False)
        return future

    def warm_up(self, matchups: Sequence[Matchup]) -> None:
        """Seat the players of these matchups, which have no games."""
        with closing(Worker(self.game, self.cancellation, self.conditions)) as worker:
            seat_each(worker, matchups)

    def drop_work(self) -> None:  # noqa: B027 - a cluster drops forgotten tasks itself
        """Nobody will read the results of the jobs that were started ahead."""

    def close(self) -> None:  # noqa: B027 - one that borrows its worker holds nothing
        pass


class Inline(Executor):
    """For the games of a task, on the worker that is running it."""

    def __init__(self, worker: Worker) -> None:
        super().__init__(worker.game, worker.cancellation, worker.conditions)
        self._worker = worker

    def map(self, task: Task[Job, Result], jobs: Iterable[Job]) -> Iterator[Result]:
        return (task(self._worker, job) for job in jobs)


class CallingThread:
    """Plays the games of users' own objects, and none before its result is asked for."""

    def __init__(self, game: Game, cancellation: Cancellation, conditions: Conditions) -> None:
        self._new_worker = partial(Worker, game, cancellation, conditions)
        self._workers: list[Worker] = []

    def play(self, matchups: Iterable[Matchup]) -> Iterator[Played]:
        for width, alike in groupby(matchups, Matchup.games_at_once):
            batches = split_into_batches(list(alike), workers=0)
            while chosen := list(islice(batches, width)):
                self._workers += [self._new_worker() for _ in chosen[len(self._workers) :]]
                yield from side_by_side(list(map(Worker.start, self._workers, chosen)))

    def close(self) -> None:
        for worker in self._workers:
            worker.close()


class Threads(Executor):
    def __init__(
        self, game: Game, cancellation: Cancellation, conditions: Conditions, workers: int | None
    ) -> None:
        super().__init__(game, cancellation, conditions)
        self.workers = count_workers(workers)
        self._by_thread: dict[int, Worker] = {}
        self._pool = Pool(self.workers)

    def map(self, task: Task[Job, Result], jobs: Iterable[Job]) -> Iterator[Result]:
        futures = (self._pool.submit(self._run, task, job) for job in jobs)
        return map(result_of, in_advance(futures, BATCHES_AHEAD * self.workers))

    def start_here(self, work: Callable[[], Result]) -> Future[Result]:
        """It takes a worker's place until it is done, and so has a core to itself."""
        return self._pool.submit(work)

    def drop_work(self) -> None:
        self.close()
        self.cancellation.reset()
        self._by_thread, self._pool = {}, Pool(self.workers)

    def close(self) -> None:
        self.cancellation.cancel()
        self._pool.shutdown(cancel_futures=True)
        for worker in self._by_thread.values():
            worker.close()

    def _run(self, task: Task[Job, Result], job: Job) -> Result:
        if (thread := threading.get_ident()) not in self._by_thread:
            self._by_thread[thread] = Worker(self.game, self.cancellation, self.conditions)
        return task(self._by_thread[thread], job)


def seat_each(worker: Worker, matchups: Sequence[Matchup]) -> None:
    for matchup in matchups:
        worker.play([matchup])


def in_advance(items: Iterator[Job], count: int) -> Iterator[Job]:
    """The same items, each drawn so many places before it is given."""
    ahead = deque(islice(items, count))
    while ahead:
        yield ahead.popleft()
        ahead.extend(islice(items, 1))


def count_workers(given: int | None, threads: int = 1) -> int:
    """Unless given, as many as leave a core for each of a search's `threads`."""
    if given is None:
        return max(available_cores() // threads, 1)
    return check_range("workers", given, 1, MAX_WORKERS)
