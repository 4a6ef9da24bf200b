"""Games that Python referees: the loop pauses for hosts, and Python records moves and forfeits."""

import time
from collections.abc import Generator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from plybreed.arena.play import loop
from plybreed.arena.play.adjudication import Adjudication
from plybreed.arena.play.results import (
    AGREED,
    FINGERPRINT,
    FORFEIT,
    FORFEIT_BY_SEAT,
    PLIES,
    POINTS,
    Forfeit,
    Results,
)
from plybreed.brains.seats import ASK_PYTHON, NO_SCORE, UNIT, Seat
from plybreed.brains.uniform import ignore_parameters
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.rules import MOVER
from plybreed.native import Nothing, WordGrid, Words, bind_all, kernel
from plybreed.players.strategy import Choice, ForfeitError, HangError, Host, TimeForfeitError, Turn
from plybreed.records.openings import Line
from plybreed.records.transcript import Ending, PlayedGame
from plybreed.search.clocks import Clock, clock_in
from plybreed.search.requests import Request
from plybreed.support.errors import InputError

FLAG_FALLEN = "It ran out of time."

Result = TypeVar("Result")
Steps = Generator[None, None, Result]
"""Games under way. They yield before each turn of a host's, so that others can catch up."""


class Conditions(NamedTuple):
    """What holds for every game of an event."""

    openings: Sequence[Line] = ()
    """Taken in turn by the pairs of games, in place of random ones."""
    adjudication: Adjudication = Adjudication()
    recorded: bool = False
    """Whether every game is reported, and not only forfeits."""
    last_states: bool = False
    """Whether the results keep each game's last state."""
    plies_kept: int = 0
    """And with it, the moves and scores of so many plies."""


class GameReport(NamedTuple):
    number: int
    line: Line
    winner: int | None
    ending: Ending = Ending.NORMAL
    reason: str = ""
    hung: bool = False
    """Whether the player that forfeited had to be stopped."""

    def played(self, game: Game) -> PlayedGame:
        position = self.line.end(game)
        if self.ending is not Ending.NORMAL:
            return PlayedGame(position, self.winner, self.ending, self.reason)
        if position.outcome:
            return PlayedGame.by_the_rules(position)
        return PlayedGame(position, None, Ending.ADJUDICATION, "it reached the limit on plies")


def pausing_seat() -> Seat:
    begin, choose = bind_all(Nothing(), ignore_parameters, _pause)
    return Seat(begin, choose, scores=np.zeros(0), work=np.zeros(1, np.int64))


@kernel
def _pause(_: Nothing, state: Words, history: Words, moves: Words, seed: int) -> int:
    return ASK_PYTHON


def overrun(game: Game) -> InputError:
    return InputError(f"A game of {game} went on past its limit of {game.max_plies} plies.")


class HostedLoop:
    """`hosts` holds the host of each seat that has one, by its index."""

    def __init__(
        self, game: Game, record: loop.Loop, hosts: dict[int, Host], conditions: Conditions
    ) -> None:
        self.game, self.loop, self.hosts, self.conditions = game, record, hosts, conditions
        self.open_game, self.play_on, self.make_move = bind_all(
            record, loop.open_game, loop.play_on, loop.follow_move
        )

    def play_schedule(self, schedule: WordGrid, results: Results) -> Steps[dict[int, GameReport]]:
        """As `loop.play_schedule`. Returns the reports by their rows of the results."""
        reports, row = {}, 0
        for entry in schedule:
            first = int(entry[loop.FIRST_GAME])
            for number in range(first, first + entry[loop.GAME_COUNT]):
                if self.loop.cancelled[0]:
                    return {}
                report = yield from _Referee(self, entry, number, results.rows[row]).play()
                if self.conditions.recorded or results.forfeits[row]:
                    reports[row] = report
                row += 1
        return reports


class _Referee:
    """Runs one game. A *seat* is 0 for A and 1 for B, and A has the side `number % 2`."""

    def __init__(self, hosted: HostedLoop, entry: Words, number: int, result: Words) -> None:
        self.hosted, self.entry, self.number, self.result = hosted, entry, number, result
        self.clocks = {seat: host.clock for seat, host in hosted.hosts.items()}
        self._seat = 0  # the one that was last asked for anything
        self._position, self._plies_followed = self._open(), 0
        self.start = self._position.state()

    def play(self) -> Steps[GameReport]:
        absences = {}
        for seat, host in self.hosted.hosts.items():
            try:
                host.begin()
            except ForfeitError as forfeit:
                self._seat, absences[seat] = seat, forfeit
        if len(absences) == 2:
            self.result[FORFEIT] = Forfeit.BOTH
            return self._end(None, Ending.UNFINISHED, "Neither player could start.")
        try:
            if absences:
                return self._forfeit(absences[self._seat])
            return (yield from self._play_out())
        except ForfeitError as forfeit:
            return self._forfeit(forfeit)
        except Exception as error:
            error.add_note(self._whereabouts())
            raise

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
            seed = loop.opening_seed(self.entry[loop.SEED], self.number)
            hosted.game.rules.start(start := np.zeros_like(state), seed)
            start[: len(self.entry) - loop.START] = self.entry[loop.START :]
            return Position(hosted.game, start)
        opening = openings[self.number // 2 % len(openings)]
        state[:] = opening.start
        self.result[FINGERPRINT] = hash(tuple(state.tolist()))
        for move in opening.moves:
            hosted.make_move(move, NO_SCORE, self.result)
        return Position(hosted.game, opening.start.copy(), source=opening.source)

    def _play_out(self) -> Steps[GameReport]:
        hosted, result = self.hosted, self.result
        while (status := hosted.play_on(self.entry, self.number, result)) == loop.PAUSED:
            if hosted.loop.cancelled[0]:
                break
            move, score = yield from self._ask(self._catch_up())
            hosted.make_move(move, NO_SCORE if score is None else round(score * UNIT), result)
        if status == loop.OVERRUN:
            raise overrun(hosted.game)
        side_of_a = self.number % 2
        if status == loop.FLAGGED:
            self._seat = int(hosted.loop.state[MOVER]) ^ side_of_a
            raise TimeForfeitError(FLAG_FALLEN)
        winner = {2: side_of_a, 0: 1 - side_of_a}.get(result[POINTS])
        if result[AGREED]:
            return self._end(winner, Ending.ADJUDICATION, "both players' scores agree")
        return self._report(winner)

    def _catch_up(self) -> Position:
        """The position in the loop, with its past."""
        for move in self.hosted.loop.played[self._plies_followed : self.result[PLIES]]:
            self._position = self._position.played_on().after(int(move))
        self._plies_followed = self.result[PLIES]
        return self._position

    def _ask(self, position: Position) -> Steps[Choice]:
        seat = self._seat = position.mover ^ self.number % 2
        clock, host = self.clocks[seat], self.hosted.hosts[seat]
        seed = loop.move_seed(self.entry[loop.SEED], self.number, self.result[PLIES])
        turn = Turn(position.determinized(seed), seed, Request(clock, self._clock_of(1 - seat)))
        host.prepare(turn)
        yield
        started = time.perf_counter()
        choice = host.choose(turn)
        if clock:
            control = host.clock or clock
            self.clocks[seat] = clock.after_move(time.perf_counter() - started, control)
            if self.clocks[seat] is None:
                raise TimeForfeitError(FLAG_FALLEN)
        return choice

    def _clock_of(self, seat: int) -> Clock | None:
        """A compiled seat keeps its own."""
        own = (self.hosted.loop.seat_b if seat else self.hosted.loop.seat_a).clock
        return clock_in(own) if len(own) else self.clocks.get(seat)

    def _forfeit(self, forfeit: ForfeitError) -> GameReport:
        self.result[FORFEIT] = FORFEIT_BY_SEAT[self._seat]
        other = 1 - (self._seat ^ self.number % 2)
        if not isinstance(forfeit, TimeForfeitError):
            return self._end(other, Ending.INFRACTION, str(forfeit))
        if self.hosted.game.can_win(self.hosted.loop.state, other):
            report = self._end(other, Ending.TIME, str(forfeit))
        else:
            reason = f"{forfeit} Its opponent could not win, so it is a draw."
            report = self._end(None, Ending.TIME, reason)
        return report._replace(hung=isinstance(forfeit, HangError))

    def _end(self, winner: int | None, ending: Ending, reason: str) -> GameReport:
        self.result[POINTS] = 1 if winner is None else 2 * (winner == self.number % 2)
        return self._report(winner)._replace(ending=ending, reason=reason)

    def _report(self, winner: int | None) -> GameReport:
        moves = self.hosted.loop.played[: self.result[PLIES]].tolist()
        return GameReport(self.number, Line(self.start, tuple(moves)), winner)
