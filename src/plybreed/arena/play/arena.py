"""What trainers and events ask for games, whatever plays them."""

import logging
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from functools import partial
from importlib.util import find_spec
from itertools import chain, groupby
from operator import itemgetter
from typing import Self

import numpy as np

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
from plybreed.arena.play.quick import TABLES_KEPT, QuickGames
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
        self._quick = QuickGames(self.game, executor.cancellation, self.conditions, self.workers)
        needs_python = self.game.is_interpreted or self.conditions.recorded
        self._has_quick_games = executor.is_in_this_process and not (
            needs_python or self.conditions.openings
        )
        self.games_played, self.withdrawals = 0, Withdrawals()
        self.progress = Progress()
        self.seconds_per_game = 0.0
        """Over all the workers, in the latest call of `play`."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._executor.close()
        self._here.close()
        self._quick.close()

    @property
    def workers(self) -> int:
        return self._executor.workers

    def warm_up(self, *strategies: Strategy) -> None:
        """Compile what these strategies need, and see that they start, before any clock runs."""
        sent = (each for each in strategies if not each.needs_calling_thread)
        matchups = [self._as_played(Matchup(it, _STAND_IN, 0, 0, 0)) for it in sent]
        self._executor.warm_up([it for it in matchups if not self._is_quick(it)])
        for matchup in filter(self._is_quick, matchups):
            self._play_quickly([matchup])

    def play(self, matchups: Iterable[Matchup]) -> Results:
        """Every game's results, in order. Quick games begin while later matchups are being made.

        Those that are seated alike are played together.
        """
        started, lots = working_time(), _Lots(matchups, self._is_quick)
        parts = list[Results]()
        for is_quick, some in groupby(lots, itemgetter(0)):
            if is_quick:
                parts += [self._play_quickly(lot) for _, lot in some]
            else:
                parts += [it.results for it in self.stream([it for _, lot in some for it in lot])]
        results = lots.in_given_order(Results.joined(parts) if parts[1:] else parts[0])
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

    def _is_quick(self, matchup: Matchup) -> bool:
        return self._has_quick_games and matchup.is_quick()

    def _play_quickly(self, alike: Iterable[Matchup]) -> Results:
        return self._quick.play(map(self._as_played, alike), self._count)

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


class _Lots:
    """Matchups that are seated alike, and whether to play them as quick games.

    Many small lots are better played in batches, since a crew ends each before the next.
    The first lot is sorted out as it is read, and must be read to its end before the next.
    """

    def __init__(self, matchups: Iterable[Matchup], is_quick: Callable[[Matchup], bool]) -> None:
        self._coming, self._is_quick = iter(matchups), is_quick
        self._numbers = dict[tuple[Hashable, bool], int]()
        self._met = list[tuple[int, Matchup]]()
        """Each with the number of its lot."""

    def __iter__(self) -> Iterator[tuple[bool, Iterable[Matchup]]]:
        first = next(self._coming)
        yield self._is_quick(first), self._first_lot(first)
        later = sorted(filter(itemgetter(0), self._met), key=itemgetter(0))
        for _, numbered in groupby(later, itemgetter(0)):
            lot = [it for _, it in numbered]
            yield self._is_quick(lot[0]) and len(self._numbers) <= TABLES_KEPT, lot

    def in_given_order(self, results: Results) -> Results:
        if len(self._numbers) == 1:
            return results
        numbers = np.repeat([it for it, _ in self._met], [it.games for _, it in self._met])
        return results[np.argsort(np.argsort(numbers, stable=True))]

    def _first_lot(self, first: Matchup) -> Iterator[Matchup]:
        for each in chain([first], self._coming):
            kind = each.seating(), self._is_quick(each)
            self._met.append((number := self._numbers.setdefault(kind, len(self._numbers)), each))
            if not number:
                yield each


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
