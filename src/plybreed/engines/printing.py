"""Turning whatever this process prints, logs or warns of into lines of a protocol."""

import io
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from threading import Lock
from typing import TextIO, cast

from plybreed.support.errors import printable

LONGEST_UNFINISHED_LINE = 1000


class _LineRelay(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, relay: Callable[[str], None]) -> None:
        self._relay, self._unfinished, self._lock = relay, "", Lock()

    def write(self, text: str) -> int:
        with self._lock:
            *lines, rest = (self._unfinished + text).replace("\r", "\n").split("\n")
            if len(rest) > LONGEST_UNFINISHED_LINE:
                lines, rest = [*lines, rest], ""
            self._unfinished = rest
        for line in filter(str.strip, lines):
            self._relay(printable(line.expandtabs()))
        return len(text)

    def flush(self) -> None:
        self.write("\n")

    def close(self) -> None:
        """What is unfinished by now has no reader."""


@contextmanager
def prints_relayed(relay: Callable[[str], None]) -> Iterator[None]:
    """Give `relay` each line that is not blank, in place of standard output and error."""
    stream = cast(TextIO, _LineRelay(relay))
    with ExitStack() as stack:
        for handler in logging.root.handlers:
            if isinstance(handler, logging.StreamHandler) and handler.stream is sys.stderr:
                stack.callback(handler.setStream, handler.setStream(stream))
        stack.enter_context(redirect_stdout(stream))
        stack.enter_context(redirect_stderr(stream))
        yield
