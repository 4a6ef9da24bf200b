"""Being a Hub engine."""

import math
from collections.abc import Callable
from functools import partial

from plybreed.brains.ladders import TOP_LEVEL
from plybreed.engines.hub import client as hub
from plybreed.engines.server import AUTHOR, Server, count_limit, follow, number
from plybreed.engines.session import Answer, SearchJob, Session
from plybreed.games.position import Position
from plybreed.search.analysis import Analysis
from plybreed.search.clocks import Clock
from plybreed.search.limits import MAX_HASH_MEGABYTES
from plybreed.search.requests import Request
from plybreed.support.errors import InputError, known_name, quote
from plybreed.support.version import VERSION

MILLION = 1e6


class HubServer(Server):
    keepalive = "info\n"

    def __init__(self, session: Session, send: Callable[[str], None]) -> None:
        super().__init__(session, send)
        self.position: Position | None = None
        self.limits: hub.Arguments = {}
        self.position_error: str | None = None

    def execute(self, line: str) -> None:
        """Unknown commands and arguments are skipped, as the protocol asks."""
        command, arguments = hub.read_line(line)
        match command:
            case "hub":
                self._identify()
            case "set-param":
                self._set_parameter(arguments.get("name", ""), arguments.get("value", ""))
            case "init":
                self.session.wait_until_ready()
                self.send("ready")
            case "new-game":
                self.session.new_game()
            case "pos":
                self._set_position(arguments)
            case "level":
                self.limits |= arguments
            case "go":
                self._go(arguments)
            case "ponder-hit":
                self.session.ponder_hit()
            case "stop":
                self.session.stop()
            case "ping":
                self.send("pong")
            case "quit":
                self.open = False

    def report_error(self, message: str) -> None:
        self._send_fields("error", message=message)

    def _send_fields(self, command: str, **arguments: object) -> None:
        self.send(hub.write_line(command, arguments))

    def _identify(self) -> None:
        session = self.session
        # Some GUIs split the whole line at each "=", even within quotes.
        self._send_fields(
            "id", name=f"plybreed {session.name}".replace("=", " "), version=VERSION, author=AUTHOR
        )
        self._send_fields("param", name="variant", value="normal", type="enum", values="normal")
        self._send_fields(
            "param",
            name="hash",
            value=session.hash_megabytes,
            type="int",
            min=1,
            max=MAX_HASH_MEGABYTES,
        )
        self._send_fields(
            "param", name="level", value=session.level, type="int", min=1, max=TOP_LEVEL
        )
        self.send("wait")
        session.load()

    def _set_parameter(self, name: str, value: str) -> None:
        if name == "hash":
            self.session.configure(hash_megabytes=int(number(name, value)))
        elif name == "level":
            self.session.configure(level=int(number(name, value)))
        elif name == "variant":
            known_name(value, ["normal"], "variant")

    def _set_position(self, arguments: hub.Arguments) -> None:
        self.limits, self.position_error, game = {}, None, self.session.game
        text, moves = arguments.get("pos"), arguments.get("moves", "").split()
        try:
            start = game.position() if text is None else hub.read_position(game, text)
            self.position = follow(start, moves, self.position, _play)
        except InputError as error:
            self.position_error = f"The last position could not be read. {error}"
            raise

    def _go(self, arguments: hub.Arguments) -> None:
        limits, self.limits = self.limits, {}
        try:
            if self.position_error:
                raise InputError(self.position_error)
            request = _read_request(limits)._replace(analysing="analyze" in arguments)
        except InputError as error:
            self.session.finish()
            self.report_error(str(error))
            self.send("done")
            return
        position = (self.position or self.session.game.position()).played_on()
        job = SearchJob(
            position,
            request,
            partial(self._send_info, position),
            partial(self._send_answer, position),
        )
        if "ponder" in arguments:
            self.session.ponder(job)
        elif "infinite" in limits:
            self.session.search_infinite(job, hold=False)
        else:
            self.session.search(job)

    def _send_info(self, position: Position, found: Analysis, multipv: int) -> None:
        self._send_fields(
            "info",
            depth=found.depth,
            **({"score": hub.write_score(found)} if found.depth else {}),
            nodes=found.nodes,
            time=f"{found.seconds:.3f}",
            nps=f"{found.nodes / max(found.seconds, 1e-6) / MILLION:.2f}",
            pv=" ".join(hub.write_moves(position, found.pv)),
        )

    def _send_answer(self, position: Position, answer: Answer) -> None:
        if answer.error:
            self.report_error(answer.error)
        moves = hub.write_moves(position, list(filter(None, (answer.move, answer.ponder))))
        self._send_fields("done", **dict(zip(("move", "ponder"), moves, strict=False)))


def _play(position: Position, move: str) -> Position:
    try:
        return position.after(hub.read_move(position, move))
    except InputError:
        raise InputError(f"{quote(move)} is not a legal move in {position}.") from None


def _read_request(limits: hub.Arguments) -> Request:
    def given(key: str, default: float) -> float:
        return number(key, limits[key]) if key in limits else default

    increment = max(given("inc", 0), 0)  # credited before the move
    left = max(given("time", 0), 0) + increment
    clock = Clock(left, increment, max(int(given("moves", 0)), 0))
    return Request(
        clock if "time" in limits or increment else None,
        seconds=given("move-time", math.inf),
        depth=count_limit(given("depth", math.inf)),
        nodes=count_limit(given("nodes", math.inf)),
    )
