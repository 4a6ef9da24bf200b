"""The executor that cuts a round of games into tasks worth sending."""

import logging
import math
import pickle
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple

from plybreed.arena.play.batches import Matchup, Played, Worker, split_into_batches
from plybreed.arena.play.cluster import tasks
from plybreed.arena.play.cluster.connection import SchedulerLink
from plybreed.arena.play.executors import Executor, Job, Result, Task, in_advance, seat_each
from plybreed.arena.play.hosting import Conditions
from plybreed.games.game import Game
from plybreed.native import processor_kind
from plybreed.support.cancellation import Cancellation

TASK_SECONDS = 0.5  # beside which the few milliseconds that Dask spends on a task are small
TASKS_AHEAD = 4  # for each worker
MOST_BATCHES = 64  # in a task, lest the last games' pace be no guide to these

log = logging.getLogger(__name__)


class Share(NamedTuple):
    """Some of the games of one of a round's matchups."""

    matchup: int
    first_game: int
    games: int


class Cluster(Executor):
    is_in_this_process = False

    def __init__(
        self, game: Game, cancellation: Cancellation, conditions: Conditions, address: str
    ) -> None:
        super().__init__(game, cancellation, conditions)
        self._connection, self._posts = SchedulerLink(address), count()
        self._processors, self._pace = {processor_kind()}, math.inf  # in seconds a game
        try:
            self.workers = self._connection.count_workers()
            self._setup = self._post(tasks.SETUP, (game, conditions))
            self.warm_up([])  # which refuses an unfit worker before anything is written
        except BaseException:
            self.close()
            raise

    def map(self, task: Task[Job, Result], jobs: Iterable[Job]) -> Iterator[Result]:
        return (pickle.loads(receipt.result) for receipt in self._run(task, jobs))

    def play(self, matchups: Sequence[Matchup]) -> Iterator[Played]:
        """The players go to each worker once, and a task says only which games to play."""
        self.workers, parcel = self._connection.count_workers(), self._post(tasks.ROUND, matchups)
        for receipt in self._run(_play_shares, ((parcel, it) for it in self._cut(matchups))):
            batches: list[Played] = pickle.loads(receipt.result)
            self._pace = receipt.seconds / sum(len(each.results) for each in batches)
            yield from batches

    def warm_up(self, matchups: Sequence[Matchup]) -> None:
        futures = [self._submit(seat_each, matchups, on) for on in self._connection.threads]
        for future in futures:
            self._receive(future)

    def close(self) -> None:
        self.cancellation.cancel()
        self._connection.close()

    def _cut(self, matchups: Sequence[Matchup]) -> Iterator[list[Share]]:
        total, shares, room = sum(each.games for each in matchups), list[Share](), 0
        for index, matchup in enumerate(matchups):
            games, first_game = matchup.games, matchup.first_game
            while games:
                room = room or self._task_size(total, matchup.games_per_batch())
                shares.append(Share(index, first_game, taken := min(games, room)))
                games, first_game, room = games - taken, first_game + taken, room - taken
                if not room:
                    yield shares
                    shares = []
        if shares:
            yield shares

    def _task_size(self, total: int, batch: int) -> int:
        """Each worker gets as many tasks, so that they finish together."""
        if self._pace == math.inf:
            return min(batch, math.ceil(total / self.workers))
        turns = max(round(total * self._pace / self.workers / TASK_SECONDS), 1)
        return min(math.ceil(total / (turns * self.workers)), MOST_BATCHES * batch)

    def _run(self, task: Task[Job, Any], jobs: Iterable[Job]) -> Iterator[tasks.Receipt]:
        self.workers = self._connection.count_workers()
        futures = (self._submit(task, job) for job in jobs)
        return map(self._receive, in_advance(futures, TASKS_AHEAD * self.workers))

    def _post(self, slot: str, contents: object) -> tasks.Parcel:
        parcel = tasks.Parcel(self._connection.name, slot, next(self._posts))
        self._connection.post(slot, (parcel.number, pickle.dumps(contents)))
        return parcel

    def _submit(self, task: Task[Job, Any], job: Job, on: str | None = None) -> Any:
        order = pickle.dumps((self._setup, task, job))
        return self._connection.submit(tasks.run, tasks.build(), order, on=on)

    def _receive(self, future: Any) -> tasks.Receipt:
        receipt = tasks.Receipt(*self._connection.wait_for(future))
        if receipt.processor not in self._processors:
            self._processors.add(receipt.processor)
            log.warning(
                "Note: the worker at %s has another kind of processor (%s). Networks and islands "
                "of weights may round differently there, so their results may not repeat.",
                receipt.worker,
                receipt.processor,
            )
        return receipt


def _play_shares(worker: Worker, job: tuple[tasks.Parcel, list[Share]]) -> list[Played]:
    parcel, shares = job
    matchups: Sequence[Matchup] = parcel.open()
    own = [matchups[at]._replace(first_game=first, games=games) for at, first, games in shares]
    return list(map(worker.play, split_into_batches(own, workers=0)))
