"""A strategy that calls a Python file, run in a process of its own and held to its time."""

import sys
import threading
import time
from contextlib import closing, suppress
from copy import copy
from pathlib import Path
from typing import Any, NamedTuple

from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.players.functions import USUAL_DEPTH, Chooser, FunctionBrain
from plybreed.players.options import TIME_OPTIONS, Options
from plybreed.players.python.child import PRINTED, PlayerService, Route
from plybreed.players.python.file import PythonFile
from plybreed.players.python.process import PlayerProcess
from plybreed.players.searchers import brain_strategy
from plybreed.players.searching import LimitedSearch
from plybreed.players.strategy import (
    Choice,
    ForfeitError,
    HangError,
    Host,
    Strategy,
    TimeForfeitError,
    Trace,
    Turn,
    UnloadableError,
)
from plybreed.search.analysis import Analysis
from plybreed.search.clocks import Clock
from plybreed.support.cancellation import Cancellation, CancelledError
from plybreed.support.errors import InputError, printable
from plybreed.support.files import read_text
from plybreed.support.user_code import check_own_copy

MOVE_SECONDS, LOADING_SECONDS = 10.0, 20.0
LATE_SECONDS = 0.1  # past a move's `time`, for a busy machine
HANG_SECONDS = 1.0  # past its time, a move is no longer late but hung
OUTPUT_SHOWN = 100_000  # characters, from one player in all


class TimeLimits(NamedTuple):
    seconds: float | None = None
    clock: Clock | None = None
    timeout: float | None = None

    @property
    def loading(self) -> float:
        return max(LOADING_SECONDS, self.timeout or 0)

    def longest_wait(self, clock: Clock | None) -> float:
        """For a move, with so much left on the clock. A GUI's clock is the GUI's to enforce."""
        left = (clock or self.clock) if self.clock else None
        own = [it + HANG_SECONDS for it in (self.seconds, left and left.base) if it is not None]
        return min([*own, *filter(None, [self.timeout])], default=MOVE_SECONDS)


def load_python_player(path: Path, options: Options, game: Game) -> Strategy:
    """The file is loaded once now, to check it and to learn which function it plays by."""
    options.defaults = {k: it for k, it in options.defaults.items() if k in ("search", "clock")}
    timed = copy(options)
    timed.lenient = True
    timed = timed.allow_only(TIME_OPTIONS, "")
    limits = TimeLimits(timed.limits().seconds, timed.limits().clock, timed.timeout())
    try:
        file = PythonFile(path, read_text(path))
        with closing(PlayerProcess(file, game, Cancellation())) as process:
            function = process.ask(limits.loading, _Output().show, PlayerService.load)
    except InputError as error:
        raise UnloadableError(str(error)) from None
    if function == "choose":
        options.allow_only(TIME_OPTIONS, f"{path} chooses its own moves")
        return PythonPlayer(file, Chooser(file.choose), limits, game)
    searched = copy(options)
    searched.pop("timeout", None)
    implied = {"depth": str(USUAL_DEPTH), **timed}
    strategy = brain_strategy(str(path), FunctionBrain(file.evaluate), searched, game, implied)
    if isinstance(strategy, LimitedSearch) or game.has_scores:
        strategy.host(game, Cancellation()).close()  # so that no compiling is on the file's time
    return PythonPlayer(file, strategy, limits, game)


class PythonPlayer(Strategy):
    """Each seat runs `strategy` in a process of its own, and analysis keeps another."""

    games_per_batch = games_at_once = 1

    def __init__(
        self, file: PythonFile, strategy: Strategy, limits: TimeLimits, game: Game
    ) -> None:
        self.file, self.strategy, self.limits, self.game = file, strategy, limits, game
        self.output = _Output()
        self._analyst, self._analysing = _PythonHost(self, Cancellation()), threading.Lock()

    def __reduce__(self) -> tuple[object, ...]:
        return _received_player, (self.file, self.strategy, self.limits, self.game)

    def host(self, game: Game, cancellation: Cancellation) -> Host:
        return _PythonHost(self, cancellation)

    def analyse(self, position: Position, all_moves: bool, seed: int) -> Analysis:
        with self._analysing:
            return self._analyst.examine(position, "analyse", all_moves=all_moves, seed=seed)

    def trace(self, position: Position, seed: int, most_nodes: int) -> Trace:
        with self._analysing:
            return self._analyst.examine(position, "trace", seed=seed, most_nodes=most_nodes)


class _PythonHost(Host):
    def __init__(self, player: PythonPlayer, cancellation: Cancellation) -> None:
        self.file, self.strategy, self.game = player.file, player.strategy, player.game
        self.limits, self.clock, self.output = player.limits, player.limits.clock, player.output
        self.cancellation = cancellation
        self._process: PlayerProcess | None = None
        self._last: Position | None = None

    def begin(self) -> None:
        with suppress(CancelledError):
            self._running().ask(self.limits.loading, self.output.show, PlayerService.begin)

    def choose(self, turn: Turn) -> Choice:
        position, lines = turn.position, list[Analysis]()

        def hear(kind: int, contents: Any) -> None:
            self.output.show(kind, contents)
            if kind != PRINTED and turn.listener:
                lines.append(contents[0])
                turn.listener(*contents)

        try:
            process, started = self._running(), time.perf_counter()
            choice = process.ask(
                self.limits.longest_wait(turn.request.clock),
                hear,
                PlayerService.choose,
                self._route_to(position),
                turn.seed,
                turn.request,
                bool(turn.listener),
            )
        except CancelledError:
            return Choice(
                position.read_move(lines[-1].best if lines else position.legal_moves()[0])
            )
        self._check(choice, position, time.perf_counter() - started)
        return choice

    def examine(self, position: Position, method: str, **arguments: object) -> Any:
        process, seconds = self._running(), self.limits.longest_wait(None)
        route = self._route_to(position)
        try:
            return process.ask(
                seconds, self.output.show, PlayerService.examine, route, method, arguments
            )
        except HangError as error:
            raise HangError(f"{error}\nTo wait longer, add ,timeout=SECONDS.") from None

    def close(self) -> None:
        if self._process:
            self._process.close()

    def _running(self) -> PlayerProcess:
        """What the file prints as it loads has been shown once."""
        if not (self._process and self._process.running):
            process, self._last = PlayerProcess(self.file, self.game, self.cancellation), None
            process.ask(self.limits.loading, lambda *_: None, PlayerService.seat, self.strategy)
            self._process = process
        return self._process

    def _route_to(self, position: Position) -> Route:
        moves, known, self._last = list[int](), self._last, position
        while position is not known and position.previous and position.last_move is not None:
            moves.append(position.last_move)
            position = position.previous
        start = self.game.pack(position.state()), position.history()
        return Route(None if position is known else start, moves[::-1])

    def _check(self, choice: Choice, position: Position, seconds: float) -> None:
        if choice.move not in position.move_codes():
            raise ForfeitError(f"{self.file.path}: it changed the position that it was given.")
        if self.limits.seconds and seconds > self.limits.seconds + LATE_SECONDS:
            raise TimeForfeitError(
                f"{self.file.path}: it ran out of time, taking {seconds:.2f} s for a move "
                f"under time={self.limits.seconds:g}."
            )


class _Output:
    """What a file prints goes to standard error, as text that no terminal will obey."""

    def __init__(self) -> None:
        self._shown = 0

    def show(self, kind: int, text: Any) -> None:
        if kind == PRINTED and self._shown < OUTPUT_SHOWN:
            self._shown += len(text)
            text += "[No more of this player's output is shown.]\n" * (self._shown >= OUTPUT_SHOWN)
            sys.stderr.write("\n".join(map(printable, text.expandtabs().split("\n"))))


def _received_player(file: PythonFile, *rest: Any) -> PythonPlayer:
    check_own_copy(*file)
    return PythonPlayer(file, *rest)
