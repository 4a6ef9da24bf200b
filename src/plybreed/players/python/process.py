"""A Python player's process, as its parent sees it. No call here waits for ever."""

import os
import pickle
import re
import secrets
import signal
import subprocess
import sys
import tempfile
import threading
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Client, Connection
from pathlib import Path
from typing import Any

import psutil

from plybreed.games.caching import kept_for_each_game
from plybreed.games.game import Game
from plybreed.games.user.game import UserGame
from plybreed.players.python import child
from plybreed.players.python.file import PythonFile
from plybreed.players.strategy import ForfeitError, HangError
from plybreed.support.cancellation import LONGEST_WAIT, Cancellation, CancelledError
from plybreed.support.interrupts import descendants, kill_all
from plybreed.support.processes import OWN_GROUP_ON_WINDOWS, kill_process_tree
from plybreed.support.user_code import at_innermost
from plybreed.support.writing import discard

MEMORY_SHARE = 0.25  # of the machine's, for one player
WATCHDOG_SECONDS = 2.0  # the wait for a process to end itself, once its time is up
STOPPING_SECONDS = 0.5  # the wait for an answer, once it is cancelled
STACK_LINE = re.compile(r'File "(.*)", line (\d+)')

Hear = Callable[[int, Any], None]
"""Called with the kind and contents of each message that comes before an answer."""


def _may_fork() -> bool:
    """macOS's own libraries can crash after a fork, so `multiprocessing` avoids it there too."""
    return hasattr(os, "fork") and sys.platform != "darwin"


class _Server:
    forks = False
    """It says so with each connection."""

    def __init__(self, game: Game) -> None:
        # A fixed hash seed keeps the order of sets, and one thread makes it safe to fork.
        settings = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {child.__name__} import main; main()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            env=os.environ | settings | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            start_new_session=True,  # so that Ctrl-C reaches only us
            creationflags=OWN_GROUP_ON_WINDOWS,
        )
        weakref.finalize(self, _end_server, self.process)
        self._key = secrets.token_bytes()
        assert self.process.stdin and self.process.stdout
        self._orders, self._answers = self.process.stdin, self.process.stdout
        self._orders.write(pickle.dumps((_builder(game), self._key, _may_fork())))
        child.compile_rules(game)  # ours, while it compiles its own

    def connect(self) -> Connection:
        try:
            self._orders.write(b"+")
            address, self.forks = pickle.load(self._answers)
            return Client(address, authkey=self._key)
        except (EOFError, BrokenPipeError):
            raise OSError("The process that Python players run in could not start") from None


def _builder(game: Game) -> Callable[[], Game]:
    """A user's file may have been edited since it was loaded, so its text is sent."""
    if type(game) is UserGame:
        return game.builder
    return partial(pickle.loads, pickle.dumps(game))


def _end_server(process: subprocess.Popen[bytes]) -> None:
    """The end of its input tells it to tidy up and leave."""
    with suppress(subprocess.TimeoutExpired):
        process.communicate(timeout=WATCHDOG_SECONDS)
    kill_process_tree(process)


class _Servers:
    """A game's. With fork there is one, and without it one for each player that is seated."""

    def __init__(self, game: Game) -> None:
        self.game, self.free, self._lock = game, list[_Server](), threading.Lock()

    def connect(self) -> tuple[_Server, Connection]:
        with self._lock:
            self.free[:] = [it for it in self.free if it.process.poll() is None]
            server = self.free.pop() if self.free else _Server(self.game)
            connection = server.connect()
            if server.forks:
                self.free.append(server)
        return server, connection


@kept_for_each_game
def _servers(game: Game, process_id: int) -> _Servers:
    """A process that a user forks from this one must not share their pipes."""
    return _Servers(game)


class PlayerProcess:
    def __init__(self, file: PythonFile, game: Game, cancellation: Cancellation) -> None:
        self.path, self.cancellation = file.path, cancellation
        self._servers = _servers(game, os.getpid())
        self._server, self._connection = self._servers.connect()
        self._process = psutil.Process(self._connection.recv())
        handle, name = tempfile.mkstemp(prefix="plybreed-stack-")
        os.close(handle)
        self._stack_file, self._busy = Path(name), False
        self._tidy = weakref.finalize(self, _tidy, self._connection, self._stack_file)
        self._connection.send((file, name, Path.cwd(), sys.path))

    @property
    def running(self) -> bool:
        return self._tidy.alive

    def ask(self, seconds: float, hear: Hear, method: Callable[..., Any], *arguments: Any) -> Any:
        """Call a method of its `child.PlayerService`. Unless it answers, the process is ended."""
        self._busy = True
        try:
            self._connection.send((method, arguments, seconds))
            kind, answer = self._await_answer(seconds, hear)
            self._busy = False
        except (EOFError, OSError):
            raise self._cause_of_death(seconds) from None
        finally:
            if self._busy:
                self.close()
        if kind == child.RAISED:
            raise answer
        return answer

    def close(self) -> None:
        if not self.running:
            return
        if self._server.forks:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        if self._busy:
            kill_all([*descendants(self._process.pid), self._process])
        elif not self._server.forks:
            self._servers.free.append(self._server)
        self._tidy()

    def _await_answer(self, seconds: float, hear: Hear) -> tuple[int, Any]:
        deadline, last_wanted = time.monotonic() + seconds + WATCHDOG_SECONDS, time.monotonic()
        while True:
            if self._connection.poll(LONGEST_WAIT):
                kind, contents = self._connection.recv()
                if kind in (child.RETURNED, child.RAISED):
                    return kind, contents
                hear(kind, contents)
            elif time.monotonic() > deadline:
                raise self._hang(seconds)
            else:
                self._check_memory()
            if not self.cancellation.cancelled:
                last_wanted = time.monotonic()
            elif time.monotonic() > last_wanted + STOPPING_SECONDS:
                raise CancelledError

    def _check_memory(self) -> None:
        most = MEMORY_SHARE * psutil.virtual_memory().total
        with suppress(psutil.Error):
            if self._process.memory_info().rss > most:
                raise HangError(f"{self.path}: it took over {most / 1e9:.1f} GB of memory.")

    def _cause_of_death(self, seconds: float) -> ForfeitError:
        """`faulthandler` heads a stack with its cause."""
        cause = self._stack_file.read_text("ascii").partition("\n")[0]
        if cause.startswith("Timeout"):
            return self._hang(seconds)
        problem = f"it crashed ({cause.rpartition(': ')[2]})." if cause else "it ended its process."
        return ForfeitError(self._where_it_was(problem))

    def _hang(self, seconds: float) -> HangError:
        return HangError(
            self._where_it_was(f"it ran out of time, and was stopped after {seconds:.3g} s.")
        )

    def _where_it_was(self, problem: str) -> str:
        text = self._stack_file.read_text("ascii")
        stack = [(_unescaped(name), int(line)) for name, line in STACK_LINE.findall(text)]
        return at_innermost(self.path, stack, problem)


def _tidy(connection: Connection, stack_file: Path) -> None:
    connection.close()
    discard(stack_file)


def _unescaped(name: str) -> str:
    """`faulthandler` escapes all but ASCII, and leaves a path's own backslashes as they are."""
    escape = r"\\(?:x[0-9a-f]{2}|u[0-9a-f]{4}|U[0-9a-f]{8})"
    return re.sub(escape, lambda found: chr(int(found[0][2:], 16)), name)
