"""Games as pure jobs: the same batch gives the same results wherever it runs."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import accumulate, groupby, product
from operator import attrgetter
from typing import Any, NamedTuple, cast

import numpy as np

from plybreed.arena.play import loop
from plybreed.arena.play.balanced_openings import new_chooser
from plybreed.arena.play.hosting import (
    Conditions,
    HostedLoop,
    Steps,
    has_secrets,
    pausing_seat,
)
from plybreed.arena.play.recording import GameReport, RecordingLoop, overrun
from plybreed.arena.play.results import Lineup, Results
from plybreed.arena.play.rotations import Holder, Rotation, Seating, rotation_length
from plybreed.brains.seats import Seat
from plybreed.games.game import Game
from plybreed.games.information import look, new_memory, new_recall
from plybreed.games.rules import HISTORY_LENGTH
from plybreed.native import Nothing, WordGrid, bind
from plybreed.players.strategy import Host, Strategy
from plybreed.support.cancellation import Cancellation

MIN_BATCH = 6  # games
SMALL_TABLES_KEPT = 7
_NEEDS_CALLING_THREAD = attrgetter("needs_calling_thread")
_HAS_SMALL_SEAT = attrgetter("has_small_seat")


class Matchup(NamedTuple):
    """Games in which A takes each team in turn over one deal, and B has the rest.

    Where there is only one team, as in a solo game, A plays alone.
    """

    a: Strategy
    b: Strategy
    games: int
    seed: int
    opening_plies: int
    first_game: int = 0
    max_plies: int = 0
    """At which a game is cut short, if above 0."""
    start: tuple[int, ...] = ()
    """A state with no past, in place of the usual one."""
    judges: tuple[Strategy, ...] = ()
    """The compiled searches that balance the openings. Without any they are plain random."""
    others: tuple[Strategy, ...] = ()
    """With these, every team or side has a player of its own."""
    seated: Seating = Seating.BY_TEAM

    @classmethod
    def among(cls, game: Game, players: Sequence[Strategy], *run: Any, **more: Any) -> "Matchup":
        """As many players as `Seating.of` takes, unless they are said to be `seated` otherwise."""
        a, b, *others = players if len(players) > 1 else [*players] * 2
        seated = more.pop("seated", None) or Seating.of(game, len(players))
        return cls(a, b, *run, **more)._replace(others=tuple(others), seated=seated)

    @classmethod
    def self_play(
        cls, game: Game, player: Strategy, seed: int, opening_plies: int, deal: int, **more: Any
    ) -> "Matchup":
        """The first game of that deal's rotation, since the others would open the same way."""
        first_game = deal * rotation_length(game.teams)
        return cls(player, player, 1, seed, opening_plies, first_game, **more)

    @property
    def players(self) -> tuple[Strategy, ...]:
        return self.a, self.b, *self.others

    def with_players(self, replace: Callable[[Strategy], Strategy]) -> "Matchup":
        a, b, *others = map(replace, self.players)
        return self._replace(a=a, b=b, others=tuple(others))

    def rotation(self, game: Game) -> Rotation:
        return Rotation.of(game.teams, len(self.players), self.seated)

    def opening_seed(self, game: Game) -> int:
        """That of its first game, from which `rules.start` deals."""
        return loop.opening_seed(self.seed, self.first_game, self.rotation(game).games)

    def seating(self) -> Hashable:
        """Evolution asks this of hundreds of matchups in each round, on one thread."""
        usual = self.a.seating(), self.b.seating(), self.seated, bool(self.start)
        if not (self.others or self.judges):
            return usual
        judges = [(it.seating(), it.parameters().tobytes()) for it in self.judges]
        return usual, tuple([it.seating() for it in self.others]), *judges

    def part(self, skipped: int, games: int) -> "Matchup":
        """So many of its games, after those skipped."""
        if games == self.games:
            return self
        return self._replace(games=games, first_game=self.first_game + skipped)

    def needs_calling_thread(self) -> bool:
        return any(map(_NEEDS_CALLING_THREAD, self.players))

    def is_quick(self) -> bool:
        """Whether nobody searches, not even for its openings."""
        return not self.judges and all(map(_HAS_SMALL_SEAT, self.players))

    def games_at_once(self) -> int:
        return min(it.games_at_once for it in self.players)

    def games_per_batch(self) -> int:
        return min(it.games_per_batch for it in self.players)


def split_into_batches(
    matchups: Sequence[Matchup], workers: int, fewest: int = MIN_BATCH
) -> Iterator[list[Matchup]]:
    """Cut matchups, in order, into batches whose games can share their seats.

    Batches shrink as the work runs out: large ones spend less time in Python, and small ones let
    the workers finish together. With 0 workers there is nobody to wait for.
    """
    left = sum(matchup.games for matchup in matchups)
    for _, alike in groupby(matchups, Matchup.seating):
        batch: list[Matchup] = []
        for each in alike:
            done = 0
            while done < each.games:
                if not batch:
                    share = max(left // (workers + 1), fewest)
                    room = min(share, each.games_per_batch())
                taken = min(each.games - done, room)
                batch.append(each.part(done, taken))
                done, room, left = done + taken, room - taken, left - taken
                if not room:
                    yield batch
                    batch = []
        if batch:
            yield batch


def without_first(matchups: Sequence[Matchup], games: int) -> list[Matchup]:
    for index, each in enumerate(matchups):
        if games < each.games:
            return [each.part(games, each.games - games), *matchups[index + 1 :]]
        games -= each.games
    return []


class Played(NamedTuple):
    results: Results
    reports: dict[int, GameReport]
    """By row, in order."""

    def first(self, games: int) -> "Played":
        return Played(
            self.results[:games], {at: it for at, it in self.reports.items() if at < games}
        )


def side_by_side(batches: Sequence[Steps[Played]]) -> list[Played]:
    """Play them all to their ends, a turn of each at a time."""
    under_way, finished = dict(enumerate(batches)), {}
    while under_way:
        for index, steps in list(under_way.items()):
            try:
                next(steps)
            except StopIteration as end:
                finished[index] = end.value
                del under_way[index]
    return [finished[index] for index in range(len(batches))]


def new_schedule(batch: Sequence[Matchup], bounds: list[int]) -> WordGrid:
    """The loop's. `bounds` are the places of all the players' parameters, in order."""
    runs = [(it.seed, it.first_game, it.games, it.opening_plies, it.max_plies) for it in batch]
    schedule = np.zeros((len(batch), loop.START + len(batch[0].start)), np.int64)
    schedule[:, : loop.PARAMETERS], players = runs, len(batch[0].players)
    for player in range(players + 1):
        schedule[:, loop.PARAMETERS + player] = bounds[player::players][: len(batch)]
    if batch[0].start:
        schedule[:, loop.START :] = [it.start for it in batch]
    return schedule


class _Seated(NamedTuple):
    strategy: Strategy
    host: Host


class _Table(NamedTuple):
    """A game loop with its seats taken."""

    record: loop.Loop
    lineup: Lineup
    play: HostedLoop | RecordingLoop | Callable[[WordGrid, WordGrid], int]
    is_small: bool


class Worker:
    """Plays one batch at a time, and keeps its seats for the next batch that fits them.

    It keeps small ones for longer, since scripts of a few kinds may well take turns.
    """

    def __init__(self, game: Game, cancellation: Cancellation, conditions: Conditions) -> None:
        self.game, self.cancellation, self.conditions = game, cancellation, conditions
        self._tables: dict[Hashable, _Table] = {}
        """By their seatings."""
        self._hosts: dict[Holder, _Seated] = {}

    def play(self, batch: Sequence[Matchup]) -> Played:
        [played] = side_by_side([self.start(batch)])
        return played

    def start(self, batch: Sequence[Matchup]) -> Steps[Played]:
        parameters = [player.parameters() for each in batch for player in each.players]
        bounds = list(accumulate(map(len, parameters), initial=0))
        table = self._table_for(batch[0], bounds[-1])
        np.concatenate(parameters, out=table.record.parameters[: bounds[-1]])
        schedule = new_schedule(batch, bounds)
        state_size = self.conditions.last_states * self.game.state_size
        games = sum(each.games for each in batch)
        results = Results.blank(games, state_size, self.conditions.plies_kept, table.lineup)
        if isinstance(table.play, HostedLoop):
            return Played(results, (yield from table.play.play_schedule(schedule, results)))
        if isinstance(table.play, RecordingLoop):
            return Played(results, table.play.play_schedule(schedule, results))
        if table.play(schedule, results.rows) == loop.OVERRUN:
            raise overrun(self.game)
        return Played(results, {})

    def loop_for(self, matchup: Matchup, capacity: int) -> loop.Loop:
        """A new one, for a matchup that `is_quick`. Any thread may ask."""
        rotation, players = matchup.rotation(self.game), matchup.players
        seats = [
            cast(Seat, players[player].seat(self.game, capacity, self.cancellation))
            for player, _ in rotation.holders()
        ]
        return self._new_loop(rotation, seats, capacity)

    def dismiss_hosts(self) -> None:
        if self._hosts:
            self.close()

    def close(self) -> None:
        self._tables = {}
        while self._hosts:
            self._hosts.popitem()[1].host.close()

    def _table_for(self, matchup: Matchup, parameters: int) -> _Table:
        """Hosts belong to the latest table, so no other is kept beside one that has any."""
        table = self._tables.get(seating := matchup.seating())
        if table and parameters <= len(table.record.parameters):
            return table
        small = [it for it in self._tables.items() if it[1].is_small][-SMALL_TABLES_KEPT:]
        self._tables = {}
        table = self._new_table(matchup, capacity=2 * parameters)
        self._tables = dict(small * table.is_small) | {seating: table}
        return table

    def _new_table(self, matchup: Matchup, capacity: int) -> _Table:
        game, conditions, rotation = self.game, self.conditions, matchup.rotation(self.game)
        seats = self._seat_all(matchup.players, rotation.holders(), capacity)
        record, lineup = self._new_loop(rotation, seats, capacity), Lineup.of(game, rotation)
        if matchup.judges and game.is_duel:
            trial = self._new_loop(rotation, [pausing_seat()], 0)
            parameters = matchup.judges[0].parameters()
            judges = [
                cast(Seat, it.seat(game, len(parameters), self.cancellation))
                for it in matchup.judges
            ]
            record = record._replace(choose_opening=new_chooser(trial, judges, parameters))
        may_forfeit = self._hosts or any(len(it.clock) for it in seats)
        if may_forfeit or conditions.openings:
            hosts = {holder: seated.host for holder, seated in self._hosts.items()}
            return _Table(record, lineup, HostedLoop(game, record, seats, hosts, conditions), False)
        play = (
            RecordingLoop(game, record) if conditions.recorded else bind(loop.play_schedule, record)
        )
        is_small = all(it.has_small_seat for it in (*matchup.players, *matchup.judges))
        return _Table(record, lineup, play, is_small)

    def _new_loop(self, rotation: Rotation, seats: Sequence[Seat], capacity: int) -> loop.Loop:
        game, conditions = self.game, self.conditions
        longest = game.max_plies + max((len(each.moves) for each in conditions.openings), default=0)
        returns, recalls = np.zeros(game.players), any(len(it.recall) for it in seats)
        return loop.Loop(
            game.rules,
            game.hides_information,
            game.observer,
            bind(look, new_recall(game)),
            game.new_opening_moves(),
            bind(loop.first_candidate, Nothing()),
            game.max_plies,
            conditions.adjudication.new_adjudicator(game),
            rotation,
            loop.in_a_row(seats),
            seats=np.zeros(game.players, np.int64),
            parameters=np.zeros(capacity, np.int32),
            state=np.zeros(game.state_size, np.int64),
            determinization=np.zeros(game.state_size, np.int64),
            history=np.zeros(HISTORY_LENGTH, np.int64),
            memory=new_memory(game) if recalls else np.zeros(0, np.int64),
            moves=np.zeros(game.max_moves, np.int64),
            weights=np.zeros(game.max_moves, np.int64),
            last_mover=np.zeros(1, np.int64),
            played=np.zeros(longest, np.int64),
            returns=returns,
            return_words=returns.view(np.int64),
            cancelled=self.cancellation.flag,
        )

    def _seat_all(
        self, players: Sequence[Strategy], holders: list[Holder], capacity: int
    ) -> list[Seat]:
        """A host that stays in its seat keeps its process."""
        by_side = list(product(range(holders[-1][0] + 1), range(self.game.players)))
        extra = [it for it in by_side if it not in holders] if has_secrets(self.game) else []
        for holder, (strategy, host) in list(self._hosts.items()):
            if holder not in holders + extra or strategy is not players[holder[0]]:
                del self._hosts[holder]
                host.close()
        seats = [self._seat(holder, players[holder[0]], capacity) for holder in holders]
        for player, side in extra:
            if (player, 0) in self._hosts:
                self._seat((player, side), players[player], capacity)
        return seats

    def _seat(self, holder: Holder, strategy: Strategy, capacity: int) -> Seat:
        if holder not in self._hosts:
            place = strategy.seat(self.game, capacity, self.cancellation)
            if not isinstance(place, Host):
                return place
            self._hosts[holder] = _Seated(strategy, place)
        return pausing_seat()
