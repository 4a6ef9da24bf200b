"""What the servers of all protocols share."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from importlib.metadata import version
from typing import ClassVar

from plybreed.errors import InputError, quote
from plybreed.games.position import Position
from plybreed.protocols.client import read_number
from plybreed.serving.session import Session

VERSION = version("plybreed")
AUTHOR = "the plybreed authors"


class Server(ABC):
    """Reads commands and drives a session. `send` writes one line, from any thread."""

    line_ending: ClassVar[str] = "\n"

    def __init__(self, session: Session, send: Callable[[str], None]) -> None:
        self.session, self.send = session, send
        self.open = True

    def hear(self, line: str) -> None:
        try:
            self.obey(line)
        except InputError as error:
            self.complain(str(error))

    @abstractmethod
    def obey(self, line: str) -> None:
        """The line is not blank."""

    @abstractmethod
    def complain(self, message: str) -> None: ...


def number(name: str, text: str | None) -> float:
    value = read_number(text, default=math.nan)
    if math.isnan(value):
        raise InputError(f"{name} needs a number, not {quote(text or '')}.")
    return value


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
