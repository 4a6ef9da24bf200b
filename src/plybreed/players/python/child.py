"""The program that Python players run in. Its parent is `process.py`.

It starts as a fork server: it compiles the game once, and forks a process for each player that is
asked for. Where there is no safe fork, it serves one player at a time itself.
"""

import builtins
import faulthandler
import io
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, suppress
from multiprocessing.connection import Connection, Listener
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import psutil

from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.native import Words
from plybreed.players.python.file import load, seed_generators
from plybreed.players.strategy import Choice, ForfeitError, Strategy, Turn
from plybreed.search.requests import Request
from plybreed.support.cancellation import Cancellation
from plybreed.support.errors import InputError, RulesError
from plybreed.support.interrupts import descendants, kill_all
from plybreed.support.user_code import at_innermost, describe_fault

MAX_OUTPUT, OUTPUT_SHOWN = 1_000_000, 10_000  # bytes, in one move
THREADS_SECONDS = 1.0  # the wait for the compiler's thread to end
PRINTED, FOUND, RETURNED, RAISED = range(4)  # the kinds of message to the parent


class Route(NamedTuple):
    """The way to a position, which keeps its past."""

    start: tuple[Any, Words] | None
    """A packed state and its history, or None for the position of the last request."""
    moves: list[int]


class _Stopped(BaseException):
    """Passes the file's own `except Exception`."""


class PlayerService(io.RawIOBase):
    """Serves one player. It is also the file's standard output and error."""

    name = "<stdout>"

    def __init__(self, game: Game, connection: Connection) -> None:
        self.game, self.connection, self._sending = game, connection, threading.Lock()
        self._printed, self._offence = 0, ""

    def serve(self) -> None:
        """The watchdog needs no interpreter lock. It writes where the file was stuck, and exits."""
        self.connection.send(os.getpid())
        self.file, self.stack_file, folder, sys.path[:] = self.connection.recv()
        os.chdir(folder)
        sys.path.append(str(self.file.path.absolute().parent))  # last, so it hides no library
        sys.dont_write_bytecode = True
        sys.argv, builtins.input = [str(self.file.path)], self._input
        output = io.TextIOWrapper(self, "utf-8", "backslashreplace", line_buffering=True)
        sys.stdout = sys.stderr = output
        with Path(self.stack_file).open("w") as stack, suppress(EOFError, OSError):
            faulthandler.enable(stack)
            while True:
                method, arguments, seconds = self.connection.recv()
                faulthandler.dump_traceback_later(seconds, file=stack, exit=True)
                answer = self._answer(method, arguments, output)
                faulthandler.cancel_dump_traceback_later()
                self._send(*answer)

    def load(self) -> str:
        return load(self.file)[0]

    def seat(self, strategy: Strategy) -> None:
        try:
            self.load()
        except InputError as error:
            raise ForfeitError(str(error)) from None
        self.strategy, self.host = strategy, strategy.host(self.game, Cancellation())

    def begin(self) -> None:
        self.host.begin()

    def choose(self, route: Route, seed: int, request: Request, listening: bool) -> Choice:
        seed_generators(seed)
        listener = (lambda *line: self._send(FOUND, line)) if listening else None
        return self.host.choose(Turn(self._follow(route), seed, request, listener))

    def examine(self, route: Route, method: str, arguments: dict[str, Any]) -> Any:
        seed_generators(arguments["seed"])
        return getattr(self.strategy, method)(self._follow(route), **arguments)

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """The file may close its output, or drop it for another."""

    def write(self, data: Any) -> int:
        if (room := OUTPUT_SHOWN - self._printed) > 0:
            cut = "\n[The rest of this move's output is not shown.]\n" * (len(data) >= room)
            self._send(PRINTED, bytes(data[:room]).decode(errors="replace") + cut)
        self._printed += len(data)
        if self._printed > MAX_OUTPUT:
            self._stop(f"it flooded its output, with over {MAX_OUTPUT:,} bytes in one move.")
        return len(data)

    def _input(self, prompt: object = "") -> NoReturn:
        self._stop("it called input(), and nobody is there to type.")

    def _stop(self, problem: str) -> NoReturn:
        stack = [(it.f_code.co_filename, line) for it, line in traceback.walk_stack(None)]
        self._offence = self._offence or at_innermost(self.file.path, stack, problem)
        raise _Stopped

    def _answer(self, method: Callable[..., Any], arguments: Any, output: Any) -> tuple[int, Any]:
        self._printed, self._offence = 0, ""
        try:
            try:
                answer = RETURNED, method(self, *arguments)
            finally:
                output.flush()
        except BaseException as error:
            answer = RAISED, self._as_error(error)
        return (RAISED, ForfeitError(self._offence)) if self._offence else answer

    def _as_error(self, error: BaseException) -> InputError:
        if isinstance(error, RulesError):
            return error
        if fault := describe_fault(self.file.path, error):
            return ForfeitError(fault)
        if isinstance(error, InputError):
            return error
        return ForfeitError(f"{self.file.path}: {type(error).__name__}: {error}")

    def _follow(self, route: Route) -> Position:
        if route.start:
            self._position = Position(self.game, self.game.unpack(route.start[0]), route.start[1])
        position = self._position
        for move in route.moves:
            position = position.played_on().after(move)
        self._position = position.played_on()
        return self._position

    def _send(self, kind: int, contents: object) -> None:
        with self._sending:
            self.connection.send((kind, contents))


def main() -> None:
    orders, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1):
        os.dup2(nowhere, stream)
    with redirect_stderr(io.StringIO()):  # the parent has shown it all
        build, key, may_fork = pickle.load(orders)
        compile_rules(game := build())
    os.dup2(nowhere, 2)
    forking = may_fork and _is_only_thread()
    with Listener(authkey=key) as listener:
        if forking:
            signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so that none is left a zombie
        while orders.read(1):
            pickle.dump((listener.address, forking), answers)
            with listener.accept() as connection:
                if not forking:
                    _serve_and_forget(game, connection)
                elif os.fork() == 0:
                    _serve_as_fork(game, connection)
    kill_all(descendants(os.getpid()))


def compile_rules(game: Game) -> None:
    """What is wrong with the game shows when it is played."""
    with suppress(InputError):
        game.position().determinized(0).legal_moves()


def _is_only_thread() -> bool:
    """A fork would keep any lock that another held, such as one that a game's file started."""
    deadline = time.monotonic() + THREADS_SECONDS
    while psutil.Process().num_threads() > 1:
        if time.monotonic() > deadline:
            return False
        time.sleep(THREADS_SECONDS / 1000)
    return True


def _serve_as_fork(game: Game, connection: Connection) -> NoReturn:
    try:
        os.setsid()
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        PlayerService(game, connection).serve()
    finally:
        os._exit(0)


def _serve_and_forget(game: Game, connection: Connection) -> None:
    """The next player's neighbours may have the same names as this one's."""
    session, known = PlayerService(game, connection), set(sys.modules)
    session.serve()
    load.cache_clear()
    folder = session.file.path.absolute().parent
    for name in sys.modules.keys() - known:
        origin = str(getattr(sys.modules[name], "__file__", ""))
        if origin.startswith(str(folder / name.partition(".")[0])):
            del sys.modules[name]
