"""Being a Gomocup brain. The protocol has no way to interrupt, so each move is waited for."""

import math
import time
from collections.abc import Callable
from contextlib import suppress

from plybreed.engines.gomocup import client as gomocup
from plybreed.engines.gomocup.client import EXACTLY_FIVE, MILLISECONDS, NO_LIMIT, OPPONENTS, OWN
from plybreed.engines.server import AUTHOR, Server, count_limit, number
from plybreed.engines.session import Answer, SearchJob, Session
from plybreed.games.board import Square
from plybreed.games.catalogue import load_game
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.search.analysis import Analysis
from plybreed.search.clocks import Clock
from plybreed.search.limits import MAX_HASH_MEGABYTES
from plybreed.search.requests import Request
from plybreed.support.errors import InputError, printable, quote
from plybreed.support.version import VERSION

SETTINGS = ("timeout_turn", "timeout_match", "time_left", "max_memory", "rule", "level")
YIXIN_SETTINGS = ("max_depth", "max_node", "time_increment")  # extensions that many managers send
TURN_SHARE, TURN_RESERVE = 0.9, 0.015  # a manager allows no lateness, so less than all is used
FASTEST_SECONDS = 0.005
SHARE_OF_MEMORY = 0.125  # for the hash table; Python and the compiler take most of a usual limit
SECONDS_TO_RESIZE = 4.0  # under a shorter time for a move, a new hash size waits for the next game


class GomocupServer(Server):
    line_ending = "\r\n"
    keepalive = "MESSAGE thinking\r\n"
    message_prefix = "MESSAGE "
    last_command = "END"

    def __init__(self, session: Session, send: Callable[[str], None]) -> None:
        super().__init__(session, send)
        self.settings = {"rule": str(gomocup.rule_of(session.game))}
        self.size = 0
        self.stones: dict[Square, int] = {}  # OWN or OPPONENTS
        self.listing: tuple[str, list[str]] | None = None  # a command that waits for DONE

    def execute(self, line: str) -> None:
        command, rest = [*line.split(maxsplit=1), ""][:2]
        command = command.upper()
        if self.listing:
            self._list(line)
        elif command == "INFO":
            key, value = [*rest.lower().split(maxsplit=1), "", ""][:2]
            self.settings |= {key: value} if key in SETTINGS + YIXIN_SETTINGS else {}
        elif command == "ABOUT":
            name = f"plybreed {self.session.name}".replace('"', "'")
            self.send(f'name="{name}", version="{VERSION}", author="{AUTHOR}"')
        elif command in ("START", "RECTSTART"):
            self._start(rest)
        elif command in ("RESTART", "BEGIN", "TURN", "BOARD", "TAKEBACK"):
            self._execute_in_game(command, rest)
        elif command == "SWAP2BOARD":
            self.listing = command, []
        else:
            self.send(f"UNKNOWN {quote(command)} is not a command")

    def report_error(self, message: str) -> None:
        self.send(f"ERROR {printable(message)}")

    def _start(self, text: str) -> None:
        sizes = {int(number("The size", each)) for each in text.split(",")}
        if len(sizes) > 1:
            raise InputError("The board must be square.")
        self.size = 0
        size = sizes.pop()
        self.session.configure(_gomoku(size, exact=False))
        self.size = size
        self._restart()

    def _restart(self) -> None:
        with suppress(InputError):  # the protocol holds a bad setting's error until a move is due
            self._apply_settings(resize=True)
        self.session.new_game()
        self.stones.clear()
        self.send("OK")

    def _execute_in_game(self, command: str, rest: str) -> None:
        if command == "BOARD":
            self.listing = command, []
        elif not self.size:
            raise InputError("START must come first.")
        elif command == "RESTART":
            self._restart()
        elif command == "TAKEBACK":
            if not self.stones.pop(gomocup.read_point(rest, self.size), None):
                raise InputError(f"There is no stone on {rest}.")
            self.send("OK")
        elif command == "TURN":
            self._move(self._with_stone(self.stones, rest, OPPONENTS))
        else:
            self._move(self.stones)

    def _list(self, line: str) -> None:
        command, lines = self.listing or ("", [])
        if line.upper() != "DONE":
            lines += [line] if len(lines) <= self.size**2 else []  # by then one is a repeat
            return
        self.listing = None
        if command != "BOARD":
            self.send(f"UNKNOWN {command} is not supported")
            return
        if not self.size:
            raise InputError("START must come first.")
        stones: dict[Square, int] = {}
        for point, _, owner in (each.rpartition(",") for each in lines):
            if owner.strip() not in (str(OWN), str(OPPONENTS)):
                raise InputError(
                    f"A stone is 1 for own or 2 for the opponent's, not {quote(owner)}."
                )
            stones = self._with_stone(stones, point, int(owner.strip()))
        self._move(stones)

    def _with_stone(self, stones: dict[Square, int], point: str, owner: int) -> dict[Square, int]:
        if (square := gomocup.read_point(point, self.size)) in stones:
            raise InputError(f"{point} is taken.")
        return stones | {square: owner}

    def _move(self, stones: dict[Square, int]) -> None:
        """Managers send their settings after START, so any reloading is on this move's time."""
        started, request = time.perf_counter(), self._request()
        self._apply_settings(resize=request.budget().hard >= SECONDS_TO_RESIZE)
        position, answers = self._position(stones), list[Answer]()
        request = request.after(time.perf_counter() - started)
        self.session.search(SearchJob(position, request, self._send_info, answers.append))
        self.session.finish()
        move, _, error = answers[0]
        if move is None:
            raise InputError(error or "The game is over.")
        self.stones = stones | {position.path(move)[0]: OWN}
        self.send(gomocup.write_move(position, move))

    def _position(self, stones: dict[Square, int]) -> Position:
        """The brain is to move, so it began if it has as many stones as its opponent."""
        own = sum(owner == OWN for owner in stones.values())
        if len(stones) - 2 * own not in (0, 1):
            raise InputError(f"It cannot be my turn with {own} of the {len(stones)} stones.")
        symbols = dict(zip((OWN, OPPONENTS), "ox" if len(stones) % 2 else "xo", strict=True))
        cells = range(self.size)
        rows = (
            "".join(symbols.get(stones.get((x, y), 0), ".") for x in cells) for y in reversed(cells)
        )
        return self.session.game.position("/".join(rows))

    def _setting(self, key: str, default: float) -> float:
        return number(key, self.settings[key]) if key in self.settings else default

    def _apply_settings(self, resize: bool) -> None:
        rule, memory = self._setting("rule", 0), self._setting("max_memory", 0) / 2**20
        if rule not in (0, EXACTLY_FIVE):
            raise InputError(
                f"Rule {rule:g} is not supported: only 0 (five or more) and 1 (exactly five)."
            )
        megabytes = min(max(int(memory * SHARE_OF_MEMORY), 1), MAX_HASH_MEGABYTES)
        self.session.configure(
            _gomoku(self.size, exact=rule == EXACTLY_FIVE),
            level=int(self._setting("level", self.session.level)),
            hash_megabytes=megabytes if resize and memory > 0 else None,
        )

    def _limit(self, key: str) -> float:
        """0 or less is no limit."""
        return max(self._setting(key, 0), 0) or math.inf

    def _request(self) -> Request:
        turn = self._setting("timeout_turn", NO_LIMIT)
        seconds = turn / MILLISECONDS * TURN_SHARE - TURN_RESERVE if turn < NO_LIMIT else math.inf
        left = self._setting("time_left", self._limit("timeout_match"))
        unlimited = left >= NO_LIMIT or self._setting("timeout_match", NO_LIMIT) == 0
        increment = max(self._setting("time_increment", 0), 0)
        return Request(
            None if unlimited else Clock(left / MILLISECONDS, increment / MILLISECONDS),
            seconds=max(seconds, FASTEST_SECONDS),
            depth=count_limit(self._limit("max_depth")),
            nodes=count_limit(self._limit("max_node")),
        )

    def _send_info(self, found: Analysis, multipv: int) -> None:
        if self.open and found.depth:  # nothing may follow END
            score = f"mate {found.mate}" if found.mate else f"score {found.score:g}"
            self.send(
                f"MESSAGE depth {found.depth} {score} nodes {found.nodes} pv {' '.join(found.pv)}"
            )


def _gomoku(size: int, exact: bool) -> Game:
    return load_game(f"gomoku,size={size},exact={exact}")
