"""Distinct games of a player against itself, each from a random opening whose moves are left out.

A player may always answer an opening alike, and there are few short openings. So they are
lengthened whenever games begin to repeat.
"""

import logging
from collections.abc import Generator, Iterable, Iterator

import numpy as np

from plybreed.arena.events.event import Event
from plybreed.arena.play.arena import Arena
from plybreed.arena.play.batches import Matchup, Played
from plybreed.arena.play.hosting import Conditions
from plybreed.arena.play.recording import GameReport
from plybreed.arena.play.results import Results
from plybreed.brains.seats import NO_SCORE, UNIT
from plybreed.games.courses import in_groups
from plybreed.games.game import Game
from plybreed.interop.datasets.repeats import Seen
from plybreed.interop.datasets.rows import NewGames, Rows, ScoredGame, rows_in_chunk
from plybreed.native import derive_seed
from plybreed.players.player import Player
from plybreed.support.errors import InputError

PLIES_AT_ONCE = 2_000_000  # room for the games that are under way
WORK_GATHERED = 50_000  # nodes, of the games whose rows are made together
SMALLEST_ROUND, LARGEST_ROUND = 100, 1000  # games with one length of opening
ENOUGH_NEW = 0.75  # of a round's games, for the next to keep that length
TOO_FEW_NEW = 0.05  # of a sweep's games, to go on looking

log = logging.getLogger(__name__)


class DistinctGames:
    def __init__(self, event: Event, player: Player, wanted: int, seen: Seen) -> None:
        self._event, self._player, self._wanted, self._seen = event, player, wanted, seen
        self._played = 0

    def games(self) -> Generator[NewGames, None, None]:
        game = self._event.game
        conditions = Conditions(recorded=True, last_states=True, plies_kept=game.max_plies)
        with self._event.arena(conditions, [self._player]) as arena:
            arena.warm_up(self._player.strategy)
            yield from self._sweep(arena, game.opening_plies)
            while self._seen.games < self._wanted:  # only a small game runs out of longer openings
                found, played = self._seen.games, self._played
                yield from self._sweep(arena, 0)
                if self._seen.games - found < TOO_FEW_NEW * (self._played - played):
                    break
        if 0 < self._seen.games < self._wanted:
            log.warning(
                f"Note: only {self._seen.games:,} distinct games were found, of the "
                f"{self._wanted:,} asked for. By then {self._player.name} seldom played a new "
                "one, from any opening."
            )

    def _sweep(self, arena: Arena, plies: int) -> Iterator[NewGames]:
        """From openings of so many plies, until no game outlasts its opening."""
        outlasted = True
        while outlasted:
            found, outlasted = self._seen.games, False
            size = min(max(found // 4, SMALLEST_ROUND), LARGEST_ROUND)
            for games in self._round(arena, size, plies):
                rows = Rows(games, opening_turns=plies)
                outlasted |= bool(rows.texts)
                if new := self._seen.add(rows):
                    yield new
            if self._seen.games - found < ENOUGH_NEW * size:
                plies += 1 + plies // 8

    def _round(self, arena: Arena, size: int, plies: int) -> Iterator[list[ScoredGame]]:
        """It plays no game that could be one too many."""
        game, strategy, end = self._event.game, self._player.strategy, self._played + size
        seed = derive_seed(self._event.seed, "dataset")
        at_once = max(PLIES_AT_ONCE // game.max_plies, 2)
        while count := min(end - self._played, self._wanted - self._seen.games, at_once):
            numbers = range(self._played, self._played + count)
            self._played += count
            matchups = [Matchup.self_play(game, strategy, seed, plies, it) for it in numbers]
            for games in self._gathered(arena.stream(matchups)):
                yield from in_groups(games, lambda it: len(it.scores), rows_in_chunk(game))

    def _gathered(self, batches: Iterator[Played]) -> Iterator[list[ScoredGame]]:
        """Quick searches' batches are joined, since making rows costs a millisecond however few.

        Going by time would give each run's file other bytes. A stop keeps those that wait.
        """
        game, games, work = self._event.game, list[ScoredGame](), 0
        while True:
            try:
                results, reports = next(batches)
                for row in np.flatnonzero(results.forfeits).tolist():
                    raise InputError(f"{self._player.name} forfeited a game. {reports[row].reason}")
            except BaseException as end:
                yield games
                if isinstance(end, StopIteration):
                    return
                raise
            games += _scored(game, results, reports.values())
            work += int(results.work.sum())
            if game.is_interpreted or not 0 < work < WORK_GATHERED:
                yield games
                games, work = [], 0


def _scored(game: Game, results: Results, reports: Iterable[GameReport]) -> Iterator[ScoredGame]:
    scores = results.scores[:, : results.plies.max()]
    for row, report in zip(
        np.where(scores == NO_SCORE, np.nan, scores / UNIT), reports, strict=True
    ):
        yield ScoredGame(report.course(game), report.returns, row[: len(report.moves)])
