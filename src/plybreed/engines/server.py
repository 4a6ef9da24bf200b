"""What the servers of all protocols share."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import ClassVar

from plybreed.engines.client import LARGEST_NUMBER
from plybreed.engines.session import Session
from plybreed.games.position import Position
from plybreed.search.requests import UNLIMITED
from plybreed.support.errors import InputError, quote

AUTHOR = "the plybreed authors"


class Server(ABC):
    """Reads commands and drives a session. `send` writes one line, from any thread."""

    line_ending: ClassVar[str] = "\n"
    keepalive: ClassVar[str]
    """Text that means nothing during a search. Writing it shows whether anyone still reads."""
    message_prefix: ClassVar[str | None] = None
    """Starts each line that the process prints, where GUIs read standard error as answers."""
    last_command: ClassVar[str | None] = None
    """In upper case: a command that ends the input, where commands wait for the search."""

    def __init__(self, session: Session, send: Callable[[str], None]) -> None:
        self.session, self.send = session, send
        self.open = True

    @abstractmethod
    def execute(self, line: str) -> None:
        """The line is not blank. An InputError goes to `report_error`."""

    @abstractmethod
    def report_error(self, message: str) -> None: ...


def number(name: str, text: str | None) -> float:
    """GUIs write "no limit" as the largest integer they have, so one too large is cut down."""
    try:
        value = float(text or "")
    except ValueError:
        value = math.nan
    if math.isnan(value):
        raise InputError(f"{name} needs a number, not {quote(text or '')}.")
    return min(max(value, -LARGEST_NUMBER), LARGEST_NUMBER)


def count_limit(value: float) -> int:
    """A limit on depth or nodes. Infinity stands for none."""
    return UNLIMITED if value == math.inf else max(int(value), 1)


def follow(
    start: Position,
    moves: Sequence[str],
    known: Position | None,
    play: Callable[[Position, str], Position],
) -> Position:
    """The position after the moves. GUIs send the whole game each time, while the clock runs, so
    as much of it as leads to the `known` position is not played again."""
    past = known.past() if known else []
    reusable, position = bool(past) and past[0] == start, start
    for ply, move in enumerate(moves, 1):
        reusable = reusable and ply < len(past) and past[ply].last_move_name == move
        position = past[ply] if reusable else play(position.played_on(), move)
    return position
