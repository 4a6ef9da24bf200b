"""Playing the games of any event, and accounting for each."""

import logging
import math
import time
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate
from typing import NamedTuple

from plybreed.arena.events.event import Event
from plybreed.arena.events.logbook import LoggedGame
from plybreed.arena.play.arena import Arena
from plybreed.arena.play.balanced_openings import judges_for
from plybreed.arena.play.batches import Matchup, Played
from plybreed.arena.play.recording import GameReport
from plybreed.arena.play.results import Results
from plybreed.arena.play.rotations import Seating
from plybreed.native import derive_seed
from plybreed.players.player import Player
from plybreed.records.transcript import Headed, Heading
from plybreed.support.cancellation import CancelledError
from plybreed.support.interrupts import uninterrupted

FORFEITS_LOGGED, FORFEITS_KEPT = 3, 100
QUICK_GAME_SECONDS = 0.05
MOST_UNSAVED, LONGEST_UNSAVED = 64, 0.25  # games, and seconds

log = logging.getLogger(__name__)


class Fixture(NamedTuple):
    """Games at one table. A game's number decides its deal, its seeds and who sits where."""

    players: Sequence[Player]
    numbers: range
    seating: Seating | None = None
    """Unless given, that of a match of so many players."""


class Account(NamedTuple):
    """Of one game."""

    fixture: Fixture
    number: int
    """How many games the event has had, with this one."""
    forfeit: int
    game: GameReport | LoggedGame


class Runner:
    """It counts and saves the games, and tells of forfeits. Its caller keeps the results."""

    def __init__(
        self, event: Event, arena: Arena, purpose: str = "match", play_varies: bool = False
    ) -> None:
        """Events with the same seed and `purpose` have the same openings."""
        self.event, self.arena, self.games = event, arena, 0
        self._opening_plies = event.opening_plies(play_varies)
        self.forfeit_reasons: list[str] = []
        self.first_forfeits: dict[str, str] = {}
        self._seed, self._started = derive_seed(event.seed, purpose), time.perf_counter()
        self._unsaved, self._saved_at = list[Headed](), -math.inf

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._started

    def play(
        self,
        fixtures: Sequence[Fixture],
        keep: Callable[[Played], object],
        recut: Callable[[Iterator[Played]], Iterator[Played]] = iter,
    ) -> None:
        """`keep` is given each batch, in order. `recut` may split them, or end them early."""
        try:
            self._play(fixtures, keep, recut)
        finally:
            self._save()

    def _play(
        self,
        fixtures: Sequence[Fixture],
        keep: Callable[[Played], object],
        recut: Callable[[Iterator[Played]], Iterator[Played]],
    ) -> None:
        ends = list(accumulate((len(it.numbers) for it in fixtures), initial=self.games))[1:]
        for played in recut(self.arena.stream([self._matchup(*it) for it in fixtures])):
            with uninterrupted():
                keep(played)
                before, self.games = self.games, self.games + len(played.results)
                forfeits = played.results.forfeits
                self.account_for(
                    [
                        Account(
                            fixtures[bisect_right(ends, before + row)],
                            before + row + 1,
                            forfeits[row],
                            it,
                        )
                        for row, it in played.reports.items()
                    ]
                )
            if self.event.progress:
                self.event.progress(len(played.results))

    def results(self, fixtures: Sequence[Fixture]) -> Results:
        """Play them all. Each has as many players, seated alike."""
        parts = list[Results]()
        self.play(fixtures, lambda played: parts.append(played.results))
        return Results.joined(parts)

    def account_for(self, accounts: Sequence[Account]) -> None:
        """Quick games are saved many at a time, since each call has a cost of its own."""
        for fixture, count, forfeit, game in accounts:
            names = [player.name for player in fixture.players]
            if forfeit:
                self._tell_of_forfeit(count, names, forfeit, game.reason)
            if self.event.save:
                heading = self.heading(game.number, [names[player] for player in game.players])
                self._unsaved.append((game.played(self.event.game), heading))
        are_quick = self.seconds < QUICK_GAME_SECONDS * self.games
        is_due = self.seconds > self._saved_at + LONGEST_UNSAVED
        if is_due or not are_quick or len(self._unsaved) >= MOST_UNSAVED:
            self._save()

    def _save(self) -> None:
        if self.event.save and self._unsaved:
            with uninterrupted():
                games, self._unsaved, self._saved_at = self._unsaved, [], self.seconds
                self.event.save(games)

    def heading(self, number: int, by_side: Sequence[str]) -> Heading:
        return Heading("Match", str(number + 1), by_side)

    @contextmanager
    def if_cut_short(self, result_so_far: Callable[[], object]) -> Iterator[None]:
        try:
            yield
        except (KeyboardInterrupt, CancelledError, OSError):
            if self.games:
                self.event.cut_short(result_so_far())
            raise

    def _matchup(
        self, players: Sequence[Player], numbers: range, seating: Seating | None
    ) -> Matchup:
        event, strategies = self.event, [player.strategy for player in players]
        judges = (
            judges_for(event.game, strategies[0], strategies[1], event.judge)
            if event.is_balanced
            else ()
        )
        run = len(numbers), self._seed, self._opening_plies, numbers.start
        return Matchup.among(event.game, strategies, *run, judges=judges, seated=seating)

    def _tell_of_forfeit(self, count: int, names: Sequence[str], forfeit: int, reason: str) -> None:
        """The first few are shown as they happen. More are kept, and always each player's first."""
        culprits = [name for index, name in enumerate(names) if forfeit >> index & 1]
        name = " and ".join(dict.fromkeys(culprits))
        text = f"Game {count} is forfeited by {name}. {reason}"
        if len(self.forfeit_reasons) < FORFEITS_LOGGED:
            log.warning("%s", text)
        first = len(set(culprits)) == 1 and name not in self.first_forfeits
        if first:
            self.first_forfeits[name] = reason
        if first or len(self.forfeit_reasons) < FORFEITS_KEPT:
            self.forfeit_reasons.append(text)
