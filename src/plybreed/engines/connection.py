"""Lines to and from a GUI. A thread reads ahead, so the end of input is seen during a search."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from queue import Empty, Full, Queue
from threading import Lock, Thread
from typing import IO

from plybreed.support.cancellation import LONGEST_WAIT
from plybreed.support.errors import InputError, printable

MAX_LINE_BYTES = 200_000  # the longest game of chess fits three times
LINES_AHEAD = 500  # more than a Gomocup BOARD has

Command = str | InputError
"""A line that is not blank, or why one could not be read."""

log = logging.getLogger(__name__)


class Log:
    """Every line with its time. A file that cannot be written costs one note, and no game."""

    def __init__(self, path: Path | None) -> None:
        self._path, self._warned = path, False

    def add(self, direction: str, line: str) -> None:
        if self._path is None:
            return
        try:
            with self._path.open("a", encoding="utf-8") as file:
                file.write(f"{datetime.now():%H:%M:%S.%f} {direction} {printable(line)}\n")
        except OSError as error:
            if not self._warned:
                self._warned = True
                log.warning("Note: cannot write the log %s: %s.", self._path, error.strerror)


class Connection:
    """Any thread may write. Times are those of `time.perf_counter`."""

    def __init__(self, writer: IO[bytes], line_ending: str, log: Log) -> None:
        self._writer, self._line_ending, self._log = writer, line_ending, log
        self._writing, self._closed = Lock(), False
        self._incoming: Queue[Command | None] = Queue(LINES_AHEAD)
        self.broken = False
        """Whether a write has failed."""
        self.written_at = 0.0
        self.input_ended_at: float | None = None
        self.told_to_end = False
        """Whether the input ended with the protocol's last command."""

    @property
    def has_commands(self) -> bool:
        """Whether any wait before the end of input, once that has come."""
        return self._incoming.qsize() > 1

    def send(self, line: str) -> None:
        self._log.add("<", line)
        self.write(line + self._line_ending)

    def write(self, text: str) -> None:
        with self._writing:
            self.written_at = time.perf_counter()
            try:
                self._writer.write(text.encode(errors="replace"))
                self._writer.flush()
            except OSError:
                self.broken = True

    def start_reading(self, reader: IO[bytes], last_command: str | None) -> None:
        Thread(target=self._read, args=(reader, last_command), daemon=True).start()

    def commands(self, check: Callable[[], None]) -> Iterator[Command]:
        """Until the input ends. `check` is called before each, and every so often in between."""
        while True:
            check()
            try:
                command = self._incoming.get(timeout=LONGEST_WAIT)
            except Empty:
                continue
            if command is None:
                return
            yield command

    def close(self) -> None:
        self._closed = True

    def _read(self, reader: IO[bytes], last_command: str | None) -> None:
        with suppress(OSError, ValueError):  # a socket may be reset, or closed by us
            for command in _read_commands(reader):
                self._log.add(">", str(command))
                self.told_to_end = str(command).split()[0].upper() == last_command
                if self._closed or self.told_to_end:
                    break
                self._pass_on(command)
        self._pass_on(None)
        self.input_ended_at = time.perf_counter()

    def _pass_on(self, command: Command | None) -> None:
        while not self._closed:
            with suppress(Full):
                self._incoming.put(command, timeout=LONGEST_WAIT)
                return


def _read_commands(reader: IO[bytes]) -> Iterator[Command]:
    while data := reader.readline(MAX_LINE_BYTES):
        if len(data) == MAX_LINE_BYTES:
            yield InputError(f"A line has at most {MAX_LINE_BYTES:,} bytes.")
            while data and not data.endswith(b"\n"):
                data = reader.readline(MAX_LINE_BYTES)
        elif line := data.decode("utf-8-sig", "replace").strip():
            yield line
