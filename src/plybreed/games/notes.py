"""Notes on what a position's text claimed that its board rules out."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

log = logging.getLogger(__name__)

_gathered = ContextVar[list[str] | None]("notes", default=None)


def note(text: str) -> None:
    if (notes := _gathered.get()) is None:
        log.warning("Note: %s", text)
    else:
        notes.append(text)


@contextmanager
def gathering_notes() -> Iterator[list[str]]:
    """Keep this thread's notes from the log, for a reader that can say where they belong."""
    token = _gathered.set(notes := list[str]())
    try:
        yield notes
    finally:
        _gathered.reset(token)
