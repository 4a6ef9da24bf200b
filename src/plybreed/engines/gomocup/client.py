"""The Gomocup protocol: its coordinates, and a manager's side of it. 0,0 is our a1."""

import re
import time
from collections.abc import Iterator

from plybreed.engines.client import LATE_SECONDS, LOADING_SECONDS, Client, illegal_move
from plybreed.games.board import Square, square_name
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.search.analysis import Analysis, Listener
from plybreed.search.requests import Request
from plybreed.support.errors import InputError, MalformedMoveError, quote
from plybreed.support.processes import EngineError

OWN, OPPONENTS = 1, 2
EXACTLY_FIVE = 1  # a bit of the rule
NO_LIMIT = 2**31 - 1
MILLISECONDS = 1000
AGAINST_A_BRAIN = 1
POINT = re.compile(r"(-?[0-9]{1,3})\s*,\s*(-?[0-9]{1,3})")


def read_point(text: str, size: int) -> Square:
    found = POINT.fullmatch(text.strip())
    if not found or not all(0 <= int(each) < size for each in found.groups()):
        raise MalformedMoveError(f"{quote(text)} is not X,Y with each from 0 to {size - 1}.")
    return int(found[1]), int(found[2])


def rule_of(game: Game) -> int:
    return EXACTLY_FIVE if "exact=true" in game.title else 0


def write_move(position: Position, move: str) -> str:
    [(x, y)] = position.path(move)
    return f"{x},{y}"


class GomocupClient(Client):
    quit_command = "END"
    stop_command = None
    line_ending = "\r\n"
    has_search_limits = False

    def handshake(self) -> None:
        self._size = self.game.position().board().width
        self._known: Position | None = None  # the board after the brain's last move
        self._limits_sent: dict[str, int] = {}
        self.send(f"START {self._size}")
        if (answer := self._answer(self.lines_within(LOADING_SECONDS, "OK"))).upper() != "OK":
            raise EngineError(f"answered START with {quote(answer)}")
        settings = {"rule": rule_of(self.game), "game_type": AGAINST_A_BRAIN, **self.setup.options}
        self.send(*(f"INFO {key} {value}" for key, value in settings.items()))

    def new_game(self) -> bool:
        if self._known is None:
            return True
        self._known, self._limits_sent = None, {}
        self.send("RESTART")
        return self._answer(self.lines_within(LATE_SECONDS, "OK")).upper() == "OK"

    def think(self, position: Position, request: Request, listener: Listener | None) -> Analysis:
        started = time.perf_counter()
        follows = self._known is not None and position.previous == self._known
        if not follows and not self.new_game():
            raise EngineError("cannot RESTART")
        self.send(*self._write_times(request), *self._write_turn(position, follows))
        lines = self.search_lines(request)
        answer = self._answer(lines)
        if answer.upper().startswith("SUGGEST"):
            self.send(f"PLAY {answer[len('SUGGEST') :].strip()}")
            answer = self._answer(lines)
        if not POINT.fullmatch(answer):
            raise EngineError(f"answered {quote(answer)} where a move was due")
        try:
            self._known = position.play(square_name(read_point(answer, self._size)))
        except InputError:
            raise illegal_move(answer) from None
        return Analysis.unscored(self._known.last_move_name, time.perf_counter() - started)

    def _answer(self, lines: Iterator[str]) -> str:
        """MESSAGE, DEBUG and banners may come first."""
        words = ("OK", "ERROR", "UNKNOWN", "SUGGEST")
        return next(it for it in lines if POINT.fullmatch(it) or it.upper().startswith(words))

    def _write_times(self, request: Request) -> Iterator[str]:
        """The protocol has no periods, so its limits are raised when the clock outgrows them.

        `time_increment` is Yixin's extension, which other brains skip.
        """
        clock, sent = request.clock, self._limits_sent
        left = _milliseconds(clock.base) if clock else NO_LIMIT
        whole = max(left, sent.get("timeout_match", 0))
        self._limits_sent = {
            "timeout_turn": min(_milliseconds(request.seconds), whole),
            "timeout_match": whole if clock else 0,
        }
        if clock and clock.increment:
            self._limits_sent["time_increment"] = _milliseconds(clock.increment)
        for key, value in self._limits_sent.items():
            if sent.get(key) != value:
                yield f"INFO {key} {value}"
        yield f"INFO time_left {left}"

    def _write_turn(self, position: Position, follows: bool) -> list[str]:
        if follows and position.previous:
            return [f"TURN {write_move(position.previous, position.last_move_name)}"]
        stones = position.board().pieces
        if not stones:
            return ["BEGIN"]
        start, *later = position.past()
        played = (it.previous.path(it.last_move_name)[0] for it in later if it.previous)
        lines = (
            f"{x},{y},{OWN if stones[x, y].side == position.mover else OPPONENTS}"
            for x, y in (*start.board().pieces, *played)
        )
        return ["BOARD", *lines, "DONE"]


def _milliseconds(seconds: float) -> int:
    """At least 1, since 0 can mean no limit."""
    return max(int(min(seconds * MILLISECONDS, NO_LIMIT)), 1)
