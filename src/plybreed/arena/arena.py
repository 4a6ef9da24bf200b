"""Playing encounters on all cores."""

import itertools
import logging
import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Self

import numpy as np

from plybreed.arena.batches import Encounter, Worker, split_into_batches
from plybreed.arena.loop import RESULT_FIELDS
from plybreed.errors import check_range
from plybreed.games.game import Game
from plybreed.native import WordGrid
from plybreed.players.strategy import Strategy

MAX_WORKERS = 1024
FORFEITS_REPORTED = 3

log = logging.getLogger(__name__)


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Arena:
    """Worker threads for one game. Each game has its own seed, so their number changes nothing."""

    def __init__(self, game: Game, workers: int | None = None) -> None:
        self.game = game
        self.workers = (
            available_cores()
            if workers is None
            else check_range("workers", workers, 1, MAX_WORKERS)
        )
        self.games_played = 0
        self._abandon = np.zeros(1, np.int64)
        self._forfeits = itertools.count()
        self._thread = threading.local()
        self._pool = ThreadPoolExecutor(self.workers)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._abandon[0] = 1
        self._pool.shutdown(cancel_futures=True)

    def warm_up(self, *strategies: Strategy) -> None:
        """Compile what these strategies need, so that no clock counts it."""
        for each in strategies:
            encounter = Encounter(each, each, games=0, seed=0, opening_plies=0)
            Worker(self.game, self._abandon, self._report_forfeit).play([encounter])

    def play(
        self, encounters: Sequence[Encounter], progress: Callable[[int], None] | None = None
    ) -> WordGrid:
        """Every game's results, in order. `progress` is told how many more have been played."""
        games = sum(encounter.games for encounter in encounters)
        batches = split_into_batches(encounters, self.workers)
        results = np.empty((games, RESULT_FIELDS), np.int64)
        done = 0
        for part in self._pool.map(self._play_batch, batches):
            results[done : done + len(part)] = part
            done += len(part)
            if progress:
                progress(len(part))
        self.games_played += done
        return results

    def _play_batch(self, batch: list[Encounter]) -> WordGrid:
        if not hasattr(self._thread, "worker"):
            self._thread.worker = Worker(self.game, self._abandon, self._report_forfeit)
        return self._thread.worker.play(batch)

    def _report_forfeit(self, reason: str) -> None:
        if next(self._forfeits) < FORFEITS_REPORTED:
            log.warning("%s", reason)
