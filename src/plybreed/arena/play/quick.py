"""Games between players that do not search, which may each take only microseconds.

Handing out batches would cost more than playing them. So a crew takes them one by one from a
shared schedule, to which Python may still be adding.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from plybreed.arena.play import loop
from plybreed.arena.play.batches import Matchup, Worker, new_schedule
from plybreed.arena.play.hosting import Conditions
from plybreed.arena.play.recording import overrun
from plybreed.arena.play.results import Lineup, Results
from plybreed.games.game import Game
from plybreed.native import WordGrid, Words, bind, copy_words, kernel
from plybreed.native.crews import Crew, Perform
from plybreed.players.strategy import SMALL_SEAT
from plybreed.support.cancellation import Cancellation

TABLES_KEPT = 3
MOST_GAMES, MOST_RESULT_BYTES = 4096, 4_000_000  # under way at once
SHORTEST_BATCH, LONGEST_BATCH = 6, 64  # matchups


class QuickGames:
    def __init__(
        self, game: Game, cancellation: Cancellation, conditions: Conditions, workers: int
    ) -> None:
        self._worker, self._workers = Worker(game, cancellation, conditions), workers
        self._tables: dict[Hashable, _Table] = {}

    def play(self, alike: Iterator[Matchup], count: Callable[[int], None]) -> Results:
        """They are all seated alike. `count` is told of the games as they are played."""
        first = next(alike)
        table = self._tables.pop(seating := first.seating(), None)
        table = table or _Table(self._worker, first, self._workers)
        results = table.play(chain([first], alike), count)
        self._tables = dict([*self._tables.items(), (seating, table)][-TABLES_KEPT:])
        return results

    def close(self) -> None:
        """A crew's threads end with it."""
        self._tables = {}


class _Ring(NamedTuple):
    """Each grid has a row for each game under way, by its number modulo their length."""

    schedule: WordGrid
    results: WordGrid
    has_overrun: Words


class _Place(NamedTuple):
    """One thread's. It plays into a row of its own, since neighbours would share a cache line."""

    ring: _Ring
    play_schedule: Callable[[WordGrid, WordGrid], int]
    result: WordGrid


class _Table:
    def __init__(self, worker: Worker, model: Matchup, workers: int) -> None:
        game, conditions = worker.game, worker.conditions
        shape = conditions.last_states * game.state_size, conditions.plies_kept
        row = Results.blank(1, *shape, Lineup.of(game, model.rotation(game)))
        self._room = min(max(MOST_RESULT_BYTES // row.rows.nbytes, workers), MOST_GAMES)
        self._results = Results.blank(self._room, *shape, row.table)
        schedule = np.zeros((self._room, loop.START + len(model.start)), np.int64)
        ring = _Ring(schedule, self._results.rows, np.zeros(1, np.int64))
        parameters = np.empty(LONGEST_BATCH * len(model.players) * SMALL_SEAT, np.int32)

        def new_place() -> Perform:
            own = worker.loop_for(model, SMALL_SEAT)._replace(parameters=parameters)
            return bind(_play_game, _Place(ring, bind(loop.play_schedule, own), row.rows.copy()))

        self._worker, self._ring, self._parameters = worker, ring, parameters
        self._crew, self._enter = Crew(new_place, workers), bind(_enter, ring)
        self._parameters_used = self._collected = self._counted = 0

    def play(self, matchups: Iterable[Matchup], count: Callable[[int], None]) -> Results:
        crew, parts = self._crew, []
        with crew:
            for batch, games in self._batches(matchups):
                parameters = [player.parameters() for each in batch for player in each.players]
                size = sum(map(len, parameters))
                is_full = crew.offered + games > self._collected + self._room
                if is_full or self._parameters_used + size > len(self._parameters):
                    parts.append(self._collect(count))
                bounds = list(accumulate(map(len, parameters), initial=self._parameters_used))
                np.concatenate(parameters, out=self._parameters[bounds[0] : bounds[-1]])
                self._enter(new_schedule(batch, bounds), crew.offered)
                self._parameters_used += size
                crew.offer(games)
            last = self._collect(count)
        return Results.joined([*parts, last]) if parts else last

    def _batches(self, matchups: Iterable[Matchup]) -> Iterator[tuple[list[Matchup], int]]:
        """With their counts of games. Each goes out early if the helpers are short of work."""
        batch, games, room = list[Matchup](), 0, self._room
        for matchup in matchups:
            while games + matchup.games > room:
                yield [*batch, matchup.part(0, room - games)], room
                matchup = matchup.part(room - games, matchup.games + games - room)
                batch, games = [], 0
            batch.append(matchup)
            games += matchup.games
            if len(batch) >= SHORTEST_BATCH and (
                len(batch) == LONGEST_BATCH or self._crew.runs_out_within(games)
            ):
                yield batch, games
                batch, games = [], 0
        if batch:
            yield batch, games

    def _collect(self, count: Callable[[int], None]) -> Results:
        """Those under way, once they are over."""

        def report() -> None:
            self._worker.cancellation.check()
            if self._ring.has_overrun[0]:
                raise overrun(self._worker.game)
            before, self._counted = self._counted, self._crew.done
            count(self._counted - before)

        self._crew.finish(meanwhile=report)
        report()
        rows = np.arange(self._collected, self._crew.offered) % self._room
        self._parameters_used, self._collected = 0, self._crew.offered
        return self._results[rows]


@kernel
def _enter(ring: _Ring, schedule: WordGrid, number: int) -> None:
    """A row for each game of the schedule, from that number on."""
    for run in schedule:
        for game in range(run[loop.GAME_COUNT]):
            entry = ring.schedule[number % len(ring.schedule)]
            copy_words(entry, run)
            entry[loop.FIRST_GAME], entry[loop.GAME_COUNT] = run[loop.FIRST_GAME] + game, 1
            number += 1


@kernel
def _play_game(place: _Place, number: int) -> None:
    ring, row = place.ring, number % len(place.ring.schedule)
    place.result.fill(0)
    if place.play_schedule(ring.schedule[row : row + 1], place.result) == loop.OVERRUN:
        ring.has_overrun[0] = 1
    copy_words(ring.results[row], place.result[0])
