"""Another program, spoken to a line at a time. Whatever it does, no call here waits for ever."""

import os
import re
import signal
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO

from plybreed.support.cancellation import LONGEST_WAIT
from plybreed.support.errors import quote
from plybreed.support.interrupts import descendants, kill_all

MAX_UNANSWERED_LINES, MAX_UNANSWERED_BYTES = 200_000, 16_000_000  # between two of our commands
MAX_LINE_BYTES = 100_000
CHUNK_BYTES = 65_536
EXIT_SECONDS = 1.0
OWN_GROUP_ON_WINDOWS = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)


class EngineError(Exception):
    """What an engine did wrong, in words that follow its name."""


class EngineTimeoutError(EngineError):
    pass


def kill_process_tree(process: subprocess.Popen[bytes], known: Iterable[object] = ()) -> None:
    """Kill a process and all that it started, and wait for it.

    A process that has exited has no children to list. Its orphans are found among `known`, its
    earlier `descendants`, and on POSIX by their process group, if it was started as the leader.
    """
    family = {*known, *(descendants(process.pid) if process.poll() is None else ())}
    process.kill()
    kill_all(family)
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


class EngineProcess:
    def __init__(self, command: Sequence[str], folder: Path | None = None) -> None:
        try:  # in a process group of its own, so that Ctrl-C reaches only us
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                bufsize=0,
                cwd=folder,
                start_new_session=True,
                creationflags=OWN_GROUP_ON_WINDOWS,
            )
        except (OSError, ValueError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            advice = ". Give its whole path" if isinstance(error, FileNotFoundError) else ""
            raise EngineError(f"cannot be run ({reason}){advice}") from None
        self._outgoing: SimpleQueue[bytes] = SimpleQueue()
        self._incoming: SimpleQueue[str | EngineError | None] = SimpleQueue()
        self._last_error_line = deque([""], maxlen=1)
        self._lines = self._bytes = 0
        self._error_reader = self._in_thread(
            self._read, self._process.stderr, self._last_error_line.append
        )
        self._in_thread(self._read_answers, self._process.stdout)
        self._in_thread(self._write, self._process.stdin)

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def send(self, *lines: str, ending: str = "\n") -> None:
        self._lines = self._bytes = 0
        self._outgoing.put("".join(line + ending for line in lines).encode(errors="replace"))

    def receive(self, seconds: float) -> str | None:
        """The next line that is not blank, or None if there is none within so long."""
        deadline = time.perf_counter() + seconds
        while True:
            left = max(deadline - time.perf_counter(), 0)
            with suppress(Empty):
                line = self._incoming.get(timeout=min(left, LONGEST_WAIT))
                if isinstance(line, str):
                    return line
                raise line or self._exit_error()
            if left <= LONGEST_WAIT:
                return None

    def end(self, grace: float = EXIT_SECONDS, farewell: str = "") -> None:
        """Send any farewell, close its input, give it so long to exit, and then kill its tree."""
        family = descendants(self._process.pid) if self.running else []
        try:
            self._outgoing.put(farewell.encode())
            self._outgoing.put(b"")
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(grace)
        finally:
            kill_process_tree(self._process, family)

    def _exit_error(self) -> EngineError:
        try:
            code = self._process.wait(EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            return EngineError("closed its output")
        self._error_reader.join(EXIT_SECONDS)
        [said] = self._last_error_line
        last_words = f", saying {quote(said)}" if said else ""
        return EngineError(f"exited with code {code}{last_words}")

    @staticmethod
    def _in_thread(work: Callable[..., None], *arguments: object) -> Thread:
        thread = Thread(target=work, args=arguments, daemon=True)
        thread.start()
        return thread

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:  # an engine that has gone is noticed by the reader
            while data := self._outgoing.get():
                pipe.write(data)

    def _read_answers(self, pipe: IO[bytes]) -> None:
        self._read(pipe, self._incoming.put)
        self._incoming.put(None)

    def _read(self, pipe: IO[bytes], deliver: Callable[[str], None]) -> None:
        """Gomocup lets a lone CR end a line, and a text stream would wait to see what follows."""
        rest = b""
        with pipe:
            while chunk := pipe.read(CHUNK_BYTES):
                *lines, rest = re.split(rb"[\r\n]+", rest + chunk)
                self._lines, self._bytes = self._lines + len(lines), self._bytes + len(chunk)
                if (
                    self._lines > MAX_UNANSWERED_LINES
                    or self._bytes > MAX_UNANSWERED_BYTES
                    or len(rest) > MAX_LINE_BYTES
                ):
                    self._incoming.put(EngineError("flooded its output"))
                    return
                for line in filter(bytes.strip, lines):
                    deliver(line.decode("utf-8-sig", "replace").strip())
