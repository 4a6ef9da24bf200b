"""What trainers and events ask for games, whatever plays them."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from functools import partial
from importlib.util import find_spec
from itertools import groupby
from typing import Self

from plybreed.arena.play.batches import Matchup, Played, without_first
from plybreed.arena.play.executors import (
    CallingThread,
    Executor,
    Job,
    Result,
    Task,
    Threads,
    count_workers,
)
from plybreed.arena.play.hosting import Conditions
from plybreed.arena.play.progress import Progress
from plybreed.arena.play.results import Results
from plybreed.arena.play.withdrawals import Withdrawals
from plybreed.brains.uniform import UniformBrain
from plybreed.games.game import Game
from plybreed.native import working_time
from plybreed.players.strategy import MoveScoring, Strategy
from plybreed.support.cancellation import Cancellation
from plybreed.support.errors import ClusterError

USUAL = Conditions()

_STAND_IN = MoveScoring(UniformBrain())

log = logging.getLogger(__name__)


class Arena:
    def __init__(self, executor: Executor) -> None:
        self.game, self.conditions, self._executor = executor.game, executor.conditions, executor
        self._here = CallingThread(self.game, executor.cancellation, self.conditions)
        self.games_played, self.withdrawals = 0, Withdrawals()
        self.progress = Progress()
        self.seconds_per_game = 0.0
        """Over all the workers, in the latest call of `play`."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._executor.close()
        self._here.close()

    @property
    def workers(self) -> int:
        return self._executor.workers

    def warm_up(self, *strategies: Strategy) -> None:
        """Compile what these strategies need, and see that they start, before any clock runs."""
        sent = (each for each in strategies if not each.needs_calling_thread)
        self._executor.warm_up([self._as_played(Matchup(it, _STAND_IN, 0, 0, 0)) for it in sent])

    def play(self, matchups: Sequence[Matchup]) -> Results:
        """Every game's results, in order."""
        started = working_time()
        results = Results.joined(played.results for played in self.stream(matchups))
        self.seconds_per_game = (working_time() - started) / len(results)
        return results

    def stream(self, matchups: Sequence[Matchup]) -> Iterator[Played]:
        """The games in order, a batch at a time."""
        while matchups:
            batches = self._batches(map(self._as_played, matchups))
            games = 0
            for played in self.withdrawals.until_one(matchups, self._unless_cancelled(batches)):
                games += len(played.results)
                self._count(len(played.results))
                yield played
            if matchups := without_first(matchups, games):
                self._executor.drop_work()

    def share(self, task: Task[Job, tuple[Result, int]], jobs: Iterable[Job]) -> list[Result]:
        """Give each job to one worker. A task returns its result and how many games it played."""
        results = []
        for result, games in self._unless_cancelled(self._executor.map(task, jobs)):
            results.append(result)
            self._count(games)
        return results

    def start_here(self, work: Callable[[Cancellation], Result]) -> Future[Result]:
        """Do other work on this machine, while games are played. Closing the arena cancels it."""
        return self._executor.start_here(partial(work, self._executor.cancellation))

    def _count(self, games: int) -> None:
        self.games_played += games
        self.progress.advance(games)

    def _batches(self, matchups: Iterable[Matchup]) -> Iterator[Played]:
        for here, alike in groupby(matchups, Matchup.needs_calling_thread):
            yield from (self._here if here else self._executor).play(list(alike))

    def _unless_cancelled(self, results: Iterator[Result]) -> Iterator[Result]:
        for result in results:
            self._executor.cancellation.check()
            yield result

    def _as_played(self, matchup: Matchup) -> Matchup:
        matchup = self.withdrawals.applied_to(matchup)
        if most := self.conditions.adjudication.max_plies:
            matchup = matchup._replace(max_plies=most)
        return matchup


def open_arena(
    game: Game,
    workers: int | None = None,
    conditions: Conditions = USUAL,
    cancellation: Cancellation | None = None,
    scheduler: str | None = None,
) -> Arena:
    """On threads, processes or a Dask cluster. Once cancelled, it raises CancelledError."""
    cancellation = Cancellation(cancellation)  # which closing the arena cancels
    if scheduler is None and game.is_interpreted and count_workers(workers) > 1:
        from plybreed.arena.play.processes import Processes

        return Arena(Processes(game, cancellation, conditions, workers))
    if scheduler is None:
        return Arena(Threads(game, cancellation, conditions, workers))
    if not find_spec("distributed"):
        raise ClusterError('A scheduler needs Dask. In the clone, run: pip install ".[cluster]"')
    if workers is not None:
        log.warning("Note: the cluster's workers are used, however many were asked for.")
    from plybreed.arena.play.cluster.executor import Cluster

    return Arena(Cluster(game, cancellation, conditions, scheduler))
