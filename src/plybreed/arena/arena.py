"""Playing encounters on all cores."""

import os
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice
from typing import Self

import numpy as np

from plybreed.arena.batches import Encounter, Played, Worker, split_into_batches
from plybreed.arena.hosting import Conditions
from plybreed.brains.uniform import UniformBrain
from plybreed.errors import check_range
from plybreed.games.game import Game
from plybreed.native import WordGrid, Words
from plybreed.players.strategy import Hosted, MoveScoring, Strategy

MAX_WORKERS = 1024
BATCHES_AHEAD = 16  # for each worker
USUAL = Conditions()

_STAND_IN = MoveScoring(UniformBrain())


class AbandonedError(Exception):
    """The games were cut short, so their results mean nothing."""


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Arena:
    """Worker threads for one game. Each game has its own seed, so their number changes nothing."""

    def __init__(
        self,
        game: Game,
        workers: int | None = None,
        conditions: Conditions = USUAL,
        abandon: Words | None = None,
    ) -> None:
        """Another thread may raise the flag `abandon`, to end the games at once."""
        self.game, self.conditions = game, conditions
        self.workers = (
            available_cores()
            if workers is None
            else check_range("workers", workers, 1, MAX_WORKERS)
        )
        self.games_played = 0
        self._abandon = np.zeros(1, np.int64) if abandon is None else abandon
        self._workers: dict[int, Worker] = {}  # by thread
        self._pool = ThreadPoolExecutor(self.workers)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._abandon[0] = 1
        self._pool.shutdown(cancel_futures=True)
        for worker in self._workers.values():
            worker.close()

    def warm_up(self, *strategies: Strategy) -> None:
        """Compile what these strategies need, and see that they start, before any clock runs."""
        for each in strategies:
            with closing(Worker(self.game, self._abandon, self.conditions)) as worker:
                worker.play([self._as_played(Encounter(each, _STAND_IN, 0, 0, 0))])

    def play(self, encounters: Sequence[Encounter]) -> WordGrid:
        """Every game's results, in order."""
        return np.concatenate([played.results for played in self.stream(encounters)])

    def stream(self, encounters: Sequence[Encounter]) -> Iterator[Played]:
        """The games in order, a batch at a time. Few are played ahead of the caller."""
        batches = split_into_batches(list(map(self._as_played, encounters)), self.workers)
        futures = (self._pool.submit(self._play_batch, batch) for batch in batches)
        ahead = deque(islice(futures, BATCHES_AHEAD * self.workers))
        while ahead:
            played = ahead.popleft().result()
            if self._abandon[0]:
                raise AbandonedError
            ahead.extend(islice(futures, 1))
            self.games_played += len(played.results)
            yield played

    def _as_played(self, encounter: Encounter) -> Encounter:
        if most := self.conditions.adjudication.max_plies:
            encounter = encounter._replace(
                opening_plies=min(encounter.opening_plies, most), max_plies=most
            )
        if not self.conditions.adjudication.needs_scores:
            return encounter
        return encounter._replace(a=Hosted(encounter.a), b=Hosted(encounter.b))

    def _play_batch(self, batch: list[Encounter]) -> Played:
        if (thread := threading.get_ident()) not in self._workers:
            self._workers[thread] = Worker(self.game, self._abandon, self.conditions)
        return self._workers[thread].play(batch)
