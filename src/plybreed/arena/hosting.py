"""Games that Python referees: the loop pauses for hosts, and Python keeps clocks and records."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from plybreed.arena import loop
from plybreed.arena.adjudication import Adjudication, Adjudicator
from plybreed.brains.brain import Seat
from plybreed.brains.uniform import ignore_parameters
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.rules import DRAW, ONGOING
from plybreed.native import Nothing, WordGrid, Words, bind_all, kernel
from plybreed.players.strategy import Choice, ForfeitError, HangError, Host, TimeForfeitError, Turn
from plybreed.records.openings import Line
from plybreed.records.transcript import Ending, PlayedGame
from plybreed.search.requests import Request

BOTH = 3  # a double forfeit, which a rating counts as a draw and a tournament's table as a loss


class Conditions(NamedTuple):
    """What holds for every game of an event."""

    openings: Sequence[Line] = ()
    """Taken in turn by the pairs of games, in place of random ones."""
    adjudication: Adjudication = Adjudication()
    recorded: bool = False
    """Whether every game is reported, and not only forfeits."""
    last_states: bool = False
    """Whether each row of results ends with its game's last state."""
    trail: int = 0
    """And then with the moves and scores of so many plies."""
    resign: int = 0
    """For training: the search score at which most games end early, unrecorded, if above 0."""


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
    return loop.PAUSED


class HostedTable:
    """`hosts` holds the host of each seat that has one, by its index."""

    def __init__(
        self, game: Game, table: loop.Table, hosts: dict[int, Host], conditions: Conditions
    ) -> None:
        self.game, self.table, self.hosts, self.conditions = game, table, hosts, conditions
        self.open_game, self.play_on, self.make_move = bind_all(
            table, loop.open_game, loop.play_on, loop.follow_move
        )

    def play_schedule(self, schedule: WordGrid, results: WordGrid) -> dict[int, GameReport]:
        """As `loop.play_schedule`. Returns the reports by their rows of the results."""
        reports, row = {}, 0
        for entry in schedule:
            first = int(entry[loop.FIRST_GAME])
            for number in range(first, first + entry[loop.GAME_COUNT]):
                if self.table.cancelled[0]:
                    return {}
                report = _Referee(self, entry, number, results[row]).play()
                if self.conditions.recorded or results[row, loop.FORFEIT]:
                    reports[row] = report
                row += 1
        return reports


class _Referee:
    """Runs one game. A *seat* is 0 for A and 1 for B, and A has the side `number % 2`."""

    def __init__(self, hosted: HostedTable, entry: Words, number: int, result: Words) -> None:
        self.hosted, self.entry, self.number, self.result = hosted, entry, number, result
        self.clocks = {seat: host.clock for seat, host in hosted.hosts.items()}
        self.adjudicator = Adjudicator(hosted.conditions.adjudication)
        self._seat = 0  # the one that was last asked for anything
        self.start = self._open()
        openings = hosted.conditions.openings
        source = openings[number // 2 % len(openings)].source if openings else ""
        self._position = Position(hosted.game, self.start.copy(), source=source)
        self._plies_followed = 0

    def play(self) -> GameReport:
        absences = {}
        for seat, host in self.hosted.hosts.items():
            try:
                host.begin()
            except ForfeitError as forfeit:
                self._seat, absences[seat] = seat, forfeit
        if len(absences) == 2:
            self.result[loop.FORFEIT] = BOTH
            return self._end(None, Ending.UNFINISHED, "Neither player could start.")
        try:
            return self._forfeit(absences[self._seat]) if absences else self._play_out()
        except ForfeitError as forfeit:
            return self._forfeit(forfeit)

    def _open(self) -> Words:
        hosted, table, openings = self.hosted, self.hosted.table, self.hosted.conditions.openings
        hosted.open_game(self.entry, self.number, self.result)
        if not openings:
            start = np.zeros_like(table.state)
            hosted.game.rules.start(start, loop.opening_seed(self.entry, self.number))
            return start
        index = self.number // 2 % len(openings)
        table.state[:] = openings[index].start
        self.result[loop.FINGERPRINT] = hash(tuple(table.state.tolist()))
        for move in openings[index].moves:
            hosted.make_move(move, self.result)
        return openings[index].start

    def _play_out(self) -> GameReport:
        hosted, result = self.hosted, self.result
        hosted.play_on(self.entry, self.number, result)
        while result[loop.POINTS] == loop.PAUSED and not hosted.table.cancelled[0]:
            position = self._catch_up()
            choice = self._ask(position)
            hosted.make_move(choice.move, result)
            agreed = self.adjudicator.hear(position.mover, choice.score, result[loop.PLIES])
            hosted.play_on(self.entry, self.number, result)
            if agreed != ONGOING and result[loop.POINTS] == loop.PAUSED:
                winner = None if agreed == DRAW else agreed
                return self._end(winner, Ending.ADJUDICATION, "both players' scores agree")
        side_of_a = self.number % 2
        return self._report({2: side_of_a, 0: 1 - side_of_a}.get(result[loop.POINTS]))

    def _catch_up(self) -> Position:
        """The position on the table, with its past."""
        for move in self.hosted.table.played[self._plies_followed : self.result[loop.PLIES]]:
            self._position = self._position.played_on().after(int(move))
        self._plies_followed = self.result[loop.PLIES]
        return self._position

    def _ask(self, position: Position) -> Choice:
        seat = self._seat = position.mover ^ self.number % 2
        clock, started = self.clocks[seat], time.perf_counter()
        seed = loop.move_seed(self.entry, self.number, self.result[loop.PLIES])
        turn = Turn(position.guessed(seed), seed, Request(clock, self.clocks.get(1 - seat)))
        choice = self.hosted.hosts[seat].choose(turn)
        if clock:
            control = self.hosted.hosts[seat].clock or clock
            self.clocks[seat] = clock.after_move(time.perf_counter() - started, control)
            if self.clocks[seat] is None:
                raise TimeForfeitError("It ran out of time.")
        return choice

    def _forfeit(self, forfeit: ForfeitError) -> GameReport:
        self.result[loop.FORFEIT] = 1 + self._seat
        other = 1 - (self._seat ^ self.number % 2)
        if not isinstance(forfeit, TimeForfeitError):
            return self._end(other, Ending.INFRACTION, str(forfeit))
        if self.hosted.game.can_win(self.hosted.table.state, other):
            report = self._end(other, Ending.TIME, str(forfeit))
        else:
            reason = f"{forfeit} Its opponent could not win, so it is a draw."
            report = self._end(None, Ending.TIME, reason)
        return report._replace(hung=isinstance(forfeit, HangError))

    def _end(self, winner: int | None, ending: Ending, reason: str) -> GameReport:
        self.result[loop.POINTS] = 1 if winner is None else 2 * (winner == self.number % 2)
        return self._report(winner)._replace(ending=ending, reason=reason)

    def _report(self, winner: int | None) -> GameReport:
        moves = self.hosted.table.played[: self.result[loop.PLIES]].tolist()
        return GameReport(self.number, Line(self.start, tuple(moves)), winner)
