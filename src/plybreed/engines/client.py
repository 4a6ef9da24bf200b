"""What the clients of all protocols share."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple

from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.search.analysis import Analysis, Listener
from plybreed.search.requests import Request
from plybreed.support.cancellation import Cancellation
from plybreed.support.errors import InputError, quote, suggest
from plybreed.support.processes import EngineError, EngineProcess, EngineTimeoutError

HANDSHAKE_SECONDS, LOADING_SECONDS = 10.0, 120.0
LATE_SECONDS = 5.0  # past a move's fixed time, or for an answer that needs no search
UNTIMED_SECONDS = 60.0  # for a move under a depth or node limit
STOPPING_SECONDS = 1.0
CLOCK_MARGIN = 0.2  # seconds; whoever keeps the clock, and not the client, judges a close call
POLL_SECONDS = 0.02
LARGEST_NUMBER = 10**15


class EngineSetup(NamedTuple):
    command: Sequence[str]
    options: Mapping[str, str]
    timeout: float | None = None
    """Seconds to wait for any answer, past a move's own time, in place of those above."""
    folder: Path | None = None


class DeclaredOption(NamedTuple):
    """An option that an engine says it has."""

    name: str
    low: float = -math.inf
    high: float = math.inf
    choices: Sequence[str] = ()


class Client(ABC):
    """One running engine. Its methods raise EngineError, after which it can only be ended."""

    quit_command: ClassVar[str] = "quit"
    stop_command: ClassVar[str | None] = "stop"
    line_ending: ClassVar[str] = "\n"
    has_search_limits: ClassVar[bool] = True
    """Whether the protocol has limits on depth and nodes, and reports scores."""

    def __init__(self, setup: EngineSetup, game: Game, cancellation: Cancellation) -> None:
        self.setup, self.game, self.cancellation = setup, game, cancellation
        self.process = EngineProcess(setup.command, setup.folder)

    @abstractmethod
    def handshake(self) -> None:
        """Set its options, and wait until it is ready. A bad option raises InputError."""

    @abstractmethod
    def new_game(self) -> bool:
        """Returns False if the engine must be started afresh."""

    @abstractmethod
    def think(
        self, position: Position, request: Request, listener: Listener | None
    ) -> Analysis: ...

    def end(self, politely: bool) -> None:
        self.process.end(STOPPING_SECONDS if politely else 0, self.quit_command + self.line_ending)

    def send(self, *lines: str) -> None:
        self.process.send(*lines, ending=self.line_ending)

    def lines_within(self, seconds: float, awaited: str) -> Iterator[str]:
        seconds = self.setup.timeout or seconds
        return self._lines(seconds, f"sent no {awaited} within {seconds:g} s", stop=None)

    def search_lines(self, request: Request) -> Iterator[str]:
        if request.clock:
            seconds = request.clock.base + CLOCK_MARGIN
            return self._lines(seconds, "ran out of time", self.stop_command)
        if request.endless:
            return self._lines(math.inf, "sent no move", self.stop_command)
        if request.seconds < math.inf:
            seconds = request.seconds + (self.setup.timeout or LATE_SECONDS)
        else:
            seconds = self.setup.timeout or UNTIMED_SECONDS
        return self._lines(seconds, f"sent no move within {seconds:g} s", self.stop_command)

    def _lines(self, seconds: float, fault: str, stop: str | None) -> Iterator[str]:
        deadline, stopping = time.perf_counter() + seconds, False
        while (left := deadline - time.perf_counter()) > 0:
            if self.cancellation.cancelled and not stopping:
                deadline, stopping = time.perf_counter() + min(left, STOPPING_SECONDS), True
                if stop:
                    self.send(stop)
            if line := self.process.receive(min(left, POLL_SECONDS)):
                yield line
        raise EngineTimeoutError(fault)


def checked_options(given: Mapping[str, str], declared: Iterable[DeclaredOption]) -> dict[str, str]:
    """The options under the engine's own spelling. Engines ignore bad ones without a word."""
    known = {option.name.lower(): option for option in declared}
    checked = {}
    for name, value in given.items():
        if not (option := known.get(name.lower())):
            raise InputError(f"It has no option {quote(name)}. {suggest(name, known)}")
        checked[option.name] = _checked_value(option, value)
    return checked


def _checked_value(option: DeclaredOption, value: str) -> str:
    if option.choices:
        for choice in option.choices:
            if choice.lower() == value.lower():
                return choice
        raise InputError(f"Its {option.name} is {' or '.join(option.choices)}, not {quote(value)}.")
    bounded = (option.low, option.high) != (-math.inf, math.inf)
    if bounded and not option.low <= read_number(value, math.nan) <= option.high:
        raise InputError(
            f"Its {option.name} is from {option.low:g} to {option.high:g}, not {quote(value)}."
        )
    return value


def read_number(text: str | None, default: float = 0.0) -> float:
    """A number small enough for any arithmetic, or else the default."""
    try:
        number = float(text or "")
    except ValueError:
        return default
    return number if abs(number) < LARGEST_NUMBER else default


def is_number(text: str | None) -> bool:
    return not math.isnan(read_number(text, math.nan))


def legal_line(
    position: Position, moves: Iterable[str], read: Callable[[Position, str], int]
) -> list[str]:
    """Our names for an engine's line, as far as it is legal."""
    names = []
    for move in moves:
        try:
            position = position.after(read(position, move))
        except InputError:
            break
        names.append(position.last_move_name)
    return names


def principal_variation(line: list[str], best: str | None) -> list[str]:
    """An engine may play a move that it has given no line for."""
    return [best] if best and line[:1] != [best] else line


def illegal_move(move: str) -> EngineError:
    return EngineError(f"played {quote(move)}, which is not a legal move")
