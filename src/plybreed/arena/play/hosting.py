"""Games that Python referees: the loop pauses for hosts, and Python records moves and forfeits."""

import time
from collections.abc import Generator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from plybreed.arena.play import loop
from plybreed.arena.play.adjudication import Adjudication
from plybreed.arena.play.forfeits import after_forfeits, ends_at_forfeit
from plybreed.arena.play.recording import GameReport, overrun
from plybreed.arena.play.results import FINGERPRINT, FORFEIT, PLIES, POINTS, Results
from plybreed.arena.play.rotations import Holder
from plybreed.brains.seats import ASK_PYTHON, NO_SCORE, UNIT, Seat
from plybreed.brains.uniform import ignore_parameters
from plybreed.games.courses import position_after
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.rules import DRAW, MOVER
from plybreed.native import Floats, Nothing, WordGrid, Words, bind, bind_all, kernel, random_below
from plybreed.players.strategy import Choice, ForfeitError, HangError, Host, TimeForfeitError, Turn
from plybreed.records.openings import PackedLine
from plybreed.records.transcript import Ending
from plybreed.search.clocks import Clock, clock_in
from plybreed.search.requests import Request

FLAG_FALLEN = "It ran out of time."
UNTIMED = Request()

Result = TypeVar("Result")
Steps = Generator[None, None, Result]
"""Games under way. They yield before each turn of a host's, so that others can catch up."""


class Conditions(NamedTuple):
    """What holds for every game of an event."""

    openings: Sequence[PackedLine] = ()
    """Taken in turn by the rotations, in place of random ones."""
    adjudication: Adjudication = Adjudication()
    recorded: bool = False
    """Whether every game is reported, and not only forfeits."""
    last_states: bool = False
    """Whether the results keep each game's last state."""
    plies_kept: int = 0
    """And with it, the moves and scores of so many plies."""


def pausing_seat() -> Seat:
    begin, choose = bind_all(Nothing(), ignore_parameters, _pause)
    return Seat(begin, choose, scores=np.zeros(0), work=np.zeros(1, np.int64))


@kernel
def _pause(_: Nothing, state: Words, history: Words, moves: Words, seed: int) -> int:
    return ASK_PYTHON


@kernel
def _move_seed(_: Nothing, opening: int, turn: int, ply: int) -> int:
    return loop.move_seed(opening, turn, ply)


def has_secrets(game: Game) -> bool:
    """Whether a side knows what would still be of use in the next game of its deal."""
    return game.hides_information and not game.hides_only_choices


class HostedLoop:
    """A host may remember earlier games, and a deal is played again from the other sides.

    So where a game `has_secrets`, a player has a host for each side, and not for each seat.
    """

    def __init__(
        self,
        game: Game,
        record: loop.Loop,
        seats: Sequence[Seat],
        hosts: dict[Holder, Host],
        conditions: Conditions,
    ) -> None:
        self.game, self.loop, self.hosts, self.conditions = game, record, hosts, conditions
        self.seats, self._holders = seats, record.rotation.holders()
        self.open_game, self.play_on, self.make_move = bind_all(
            record, loop.open_game, loop.play_on, loop.follow_move
        )
        self.move_seed = bind(_move_seed, Nothing())  # which takes Python ten times as long

    def hosts_by_side(self) -> dict[int, Host]:
        """In the game that is open."""
        holders = [self._holders[seat] for seat in self.loop.seats.tolist()]
        if has_secrets(self.game):
            holders = [(player, side) for side, (player, _) in enumerate(holders)]
        return {side: self.hosts[it] for side, it in enumerate(holders) if it in self.hosts}

    def play_schedule(self, schedule: WordGrid, results: Results) -> Steps[dict[int, GameReport]]:
        """As `loop.play_schedule`. Returns the reports by their rows of the results."""
        reports = {}
        rows = enumerate(zip(results.rows, results.returns, results.players, strict=True))
        for entry in schedule:
            first = entry.item(loop.FIRST_GAME)
            for number in range(first, first + entry.item(loop.GAME_COUNT)):
                if self.loop.cancelled[0]:
                    return {}
                row, result = next(rows)
                referee = _Referee(self, entry, number, result)
                yield from referee.play()
                if self.conditions.recorded or referee.forfeits:
                    reports[row] = referee.report()
        return reports


class _Referee:
    """Runs one game."""

    def __init__(
        self, hosted: HostedLoop, entry: Words, number: int, result: tuple[Words, Floats, Words]
    ) -> None:
        """`result` is its row of the results, with the views of its returns and its players."""
        self.hosted, self.game, self.entry, self.number = hosted, hosted.game, entry, number
        self.result, self.returns, self.players = result
        self._deal, self._turn = divmod(number, length := hosted.loop.rotation.games)
        self._seed = loop.opening_seed(int(entry[loop.SEED]), number, length)
        self._position, self._plies_followed = self._open(), 0
        self.start = self._position.state()
        self.seats, self.hosts = (
            [hosted.seats[it] for it in hosted.loop.seats.tolist()],
            hosted.hosts_by_side(),
        )
        self.clocks = {side: host.clock for side, host in self.hosts.items()}
        self.forfeits: dict[int, ForfeitError] = {}
        """By side, in the order in which they happened."""
        self._plies_before_forfeit, self._left_with = 0, dict[int, float]()
        self._state_before_forfeit, self._nobody_came = self.start, False

    def play(self) -> Steps[None]:
        for side, host in self.hosts.items():
            try:
                host.begin()
            except ForfeitError as forfeit:
                self._unseat(side, forfeit)
        self._nobody_came = len(self.forfeits) == self.game.players and len(set(self.players)) > 1
        try:
            yield from self._play_out()
        except Exception as error:
            error.add_note(self._whereabouts())
            raise

    def report(self) -> GameReport:
        """Once it is played. After a forfeit, this also settles its result."""
        if self.forfeits:
            return self._report_forfeits()
        return self._report(self.hosted.loop.state.copy()).adjudicated(self.game, self.result)

    def _whereabouts(self) -> str:
        moves = " ".join(it.last_move_name for it in self._position.past()[1:])
        return (
            f"This was in game {self.number + 1} of {self.hosted.game}, at the position "
            f"'{self._position}'. The moves so far: {moves or 'none'}"
        )

    def _open(self) -> Position:
        """Play the opening, and return the position that it starts from."""
        hosted, state, openings = (
            self.hosted,
            self.hosted.loop.state,
            self.hosted.conditions.openings,
        )
        hosted.open_game(self.entry, self.number, self.result)
        if not openings:
            hosted.game.rules.start(start := np.zeros(len(state), np.int64), self._seed)
            start[: len(self.entry) - loop.START] = self.entry[loop.START :]
            return Position(hosted.game, start)
        opening = openings[self._deal % len(openings)]
        state[:] = opening.start
        self.result[FINGERPRINT] = hash(tuple(state.tolist()))
        for move in opening.moves:
            hosted.make_move(move, NO_SCORE, self.result)
        return Position(hosted.game, opening.start.copy(), source=opening.source)

    def _play_out(self) -> Steps[None]:
        hosted, result = self.hosted, self.result
        while not (self.forfeits and ends_at_forfeit(self.game)):
            status = hosted.play_on(self.entry, self.number, result)
            if status == loop.OVERRUN:
                raise overrun(self.game)
            if status == loop.FINISHED or hosted.loop.cancelled.item():
                return
            try:
                if status == loop.FLAGGED:
                    raise TimeForfeitError(FLAG_FALLEN)
                move, score = yield from self._ask(self._catch_up())
            except ForfeitError as forfeit:
                self._unseat(int(hosted.loop.state[MOVER]), forfeit)
            else:
                hosted.make_move(move, NO_SCORE if score is None else round(score * UNIT), result)

    def _catch_up(self) -> Position:
        """The position in the loop, with its past."""
        first, self._plies_followed = self._plies_followed, self.result.item(PLIES)
        moves = self.hosted.loop.played[first : self._plies_followed].tolist()
        self._position = position_after(self._position, moves)
        return self._position

    def _ask(self, position: Position) -> Steps[Choice]:
        side = position.mover
        seed = self.hosted.move_seed(self._seed, self._turn, self._plies_followed)
        if side in self.forfeits:
            moves = position.move_codes().tolist()
            return Choice(moves[random_below(seed, len(moves))])
        clock, host = self.clocks[side], self.hosts[side]
        other_clock = self._clock_of((side + 1) % len(self.seats))
        request = Request(clock, other_clock) if clock or other_clock else UNTIMED
        host.prepare(turn := Turn(position.determinized(seed), seed, request))
        yield
        started = time.perf_counter()
        choice = host.choose(turn)
        if clock:
            control = host.clock or clock
            self.clocks[side] = clock.after_move(time.perf_counter() - started, control)
            if self.clocks[side] is None:
                raise TimeForfeitError(FLAG_FALLEN)
        return choice

    def _clock_of(self, side: int) -> Clock | None:
        """A compiled seat keeps its own."""
        own = self.seats[side].clock
        return clock_in(own) if len(own) else self.clocks.get(side)

    def _unseat(self, side: int, forfeit: ForfeitError) -> None:
        """A player forfeits on every side that it has."""
        if not self.forfeits:
            self._plies_before_forfeit = self.result[PLIES]
            self._state_before_forfeit = self.hosted.loop.state.copy()
        self.game.rules.stakes.scores(self.hosted.loop.state, scores := np.zeros(self.game.players))
        for each in np.flatnonzero(self.players == self.players[side]).tolist():
            self.forfeits.setdefault(each, forfeit)
            self._left_with[each] = scores[each]
            self.hosted.loop.seats[each] = loop.VACANT
        self.result[FORFEIT] |= 1 << self.players[side]

    def _report_forfeits(self) -> GameReport:
        """The record ends at the first forfeit."""
        game, (side, first) = self.game, next(iter(self.forfeits.items()))
        ending = Ending.TIME if isinstance(first, TimeForfeitError) else Ending.INFRACTION
        reason, teams = str(first), np.array(game.teams)
        self.result[PLIES] = self._plies_before_forfeit
        self.returns[:] = after_forfeits(game, self.returns, self._left_with)
        standing = np.where(np.isin(teams, teams[list(self.forfeits)]), -np.inf, self.returns)
        if self._nobody_came:
            nobody = "Neither player" if game.players == 2 else "No player"
            ending, reason = Ending.UNFINISHED, f"{nobody} could start."
        elif (
            ending is Ending.TIME
            and game.is_plain_duel
            and not game.can_win(self.hosted.loop.state, 1 - side)
        ):
            reason += " Its opponent could not win, so it is a draw."
            self.returns[:] = standing = np.zeros(2)
        standing, side_of_a = np.maximum(standing, self.returns.min() - 1), self.players.argmin()
        self.result[POINTS] = loop.points_of(teams, standing, int(side_of_a), DRAW)
        hung = any(isinstance(it, HangError) for it in self.forfeits.values())
        report = self._report(self._state_before_forfeit)
        report = report._replace(ending=ending, reason=reason, hung=hung)
        return report.with_winner(game, self.result[POINTS], tuple(standing))

    def _report(self, last: Words) -> GameReport:
        moves = self.hosted.loop.played[: self.result[PLIES]].copy()
        by_side = tuple(self.returns.tolist()), tuple(self.players.tolist())
        return GameReport(self.number, self.start, moves, last, *by_side)
