"""Another program, spoken to a line at a time. Whatever it does, no call here waits for ever."""

import os
import re
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO

from plybreed.errors import quote

MAX_UNANSWERED_LINES, MAX_UNANSWERED_BYTES = 200_000, 16_000_000  # between two of our commands
MAX_LINE_BYTES = 100_000
CHUNK_BYTES = 65_536
EXIT_SECONDS = 1.0


class EngineError(Exception):
    """What an engine did wrong, in words that follow its name."""


class EngineTimeoutError(EngineError):
    pass


class EngineProcess:
    def __init__(self, command: Sequence[str]) -> None:
        pipe = subprocess.PIPE
        try:  # in a session of its own, so that its children end with it and Ctrl-C is ours
            self._process = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0, start_new_session=True
            )
        except (OSError, ValueError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            advice = ". Give its whole path" if isinstance(error, FileNotFoundError) else ""
            raise EngineError(f"cannot be run ({reason}){advice}") from None
        self._outgoing: SimpleQueue[bytes] = SimpleQueue()
        self._incoming: SimpleQueue[str | EngineError | None] = SimpleQueue()
        self._complaints = deque([""], maxlen=1)
        self._lines = self._bytes = 0
        self._error_reader = self._in_thread(
            self._read, self._process.stderr, self._complaints.append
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
        try:
            line = self._incoming.get(timeout=max(seconds, 0))
        except Empty:
            return None
        if isinstance(line, str):
            return line
        raise line or self._exit_error()

    def end(self, grace: float = EXIT_SECONDS) -> None:
        """Close its input, give it so long to leave, and then kill it and its children."""
        self._outgoing.put(b"")
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(grace)
        if sys.platform == "win32":
            command = ["taskkill", "/F", "/T", "/PID", str(self._process.pid)]
            subprocess.run(command, capture_output=True, check=False)
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()

    def _exit_error(self) -> EngineError:
        try:
            code = self._process.wait(EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            return EngineError("closed its output")
        self._error_reader.join(EXIT_SECONDS)
        last_words = f", saying {quote(self._complaints[0])}" if self._complaints[0] else ""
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
