"""Playing encounters on all cores."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Self

import numpy as np

from plybreed.arena.batches import Encounter, play_batch, split_into_batches
from plybreed.arena.loop import RESULT_FIELDS
from plybreed.brains.brain import Brain
from plybreed.errors import check_range
from plybreed.games.game import Game
from plybreed.native import WordGrid

MAX_WORKERS = 1024
# Small batches keep every worker busy to the end and Ctrl-C quick; large ones spend less in Python.
BATCHES_PER_WORKER = 3
MIN_BATCH, MAX_BATCH = 3, 256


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
        self._pool = ThreadPoolExecutor(self.workers)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def warm_up(self, *brains: Brain) -> None:
        """Compile what these brains need, so that no clock counts it."""
        for brain in brains:
            play_batch(self.game, [Encounter(brain, brain, games=0, seed=0, opening_plies=0)])

    def play(
        self, encounters: Sequence[Encounter], progress: Callable[[int], None] | None = None
    ) -> WordGrid:
        """Every game's results, in order. `progress` is told how many more have been played."""
        games = sum(encounter.games for encounter in encounters)
        share = -(-games // (BATCHES_PER_WORKER * self.workers))
        batches = split_into_batches(encounters, min(max(share, MIN_BATCH), MAX_BATCH))
        results = np.empty((games, RESULT_FIELDS), np.int64)
        done = 0
        for part in self._pool.map(partial(play_batch, self.game), batches):
            results[done : done + len(part)] = part
            done += len(part)
            if progress:
                progress(len(part))
        self.games_played += done
        return results
