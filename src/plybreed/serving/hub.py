"""Being a Hub engine."""

import math
from collections.abc import Callable
from functools import partial

from plybreed.errors import InputError, known_name, quote
from plybreed.games.position import Position
from plybreed.protocols import hub
from plybreed.search.analysis import Analysis
from plybreed.search.clocks import Clock
from plybreed.search.levels import TOP_LEVEL
from plybreed.search.limits import MAX_DEPTH, MAX_NODES, MAX_TABLE_MEGABYTES
from plybreed.search.requests import Request
from plybreed.serving.server import AUTHOR, VERSION, Server, follow, number
from plybreed.serving.session import Answer, Job, Session

MILLION = 1e6


class HubServer(Server):
    def __init__(self, session: Session, send: Callable[[str], None]) -> None:
        super().__init__(session, send)
        self.position: Position | None = None
        self.limits: hub.Arguments = {}
        self.lost = False

    def obey(self, line: str) -> None:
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

    def complain(self, message: str) -> None:
        self._say("error", message=message)

    def _say(self, command: str, **arguments: object) -> None:
        self.send(hub.write_line(command, arguments))

    def _identify(self) -> None:
        session = self.session
        # Some GUIs split the whole line at each "=", even within quotes.
        self._say(
            "id", name=f"plybreed {session.name}".replace("=", " "), version=VERSION, author=AUTHOR
        )
        self._say("param", name="variant", value="normal", type="enum", values="normal")
        self._say(
            "param", name="hash", value=session.table, type="int", min=1, max=MAX_TABLE_MEGABYTES
        )
        self._say("param", name="level", value=session.level, type="int", min=1, max=TOP_LEVEL)
        self.send("wait")
        session.load()

    def _set_parameter(self, name: str, value: str) -> None:
        if name == "hash":
            self.session.configure(table=int(number(name, value)))
        elif name == "level":
            self.session.configure(level=int(number(name, value)))
        elif name == "variant":
            known_name(value, ["normal"], "variant")

    def _set_position(self, arguments: hub.Arguments) -> None:
        self.lost, self.limits, game = True, {}, self.session.game
        start = hub.read_position(game, arguments["pos"]) if "pos" in arguments else game.position()
        moves = arguments.get("moves", "").split()
        self.position, self.lost = follow(start, moves, self.position, _play), False

    def _go(self, arguments: hub.Arguments) -> None:
        limits, self.limits = self.limits, {}
        try:
            if self.lost:
                raise InputError("The last position could not be read.")
            request = _read_request(limits)._replace(analysing="analyze" in arguments)
        except InputError as error:
            self.complain(str(error))
            self.send("done")
            return
        position = (self.position or self.session.game.position()).played_on()
        job = Job(
            position, request, partial(self._inform, position), partial(self._answer, position)
        )
        if "ponder" in arguments:
            self.session.ponder(job)
        elif "infinite" in limits:
            self.session.think_until_stopped(job, hold=False)
        else:
            self.session.think(job)

    def _inform(self, position: Position, found: Analysis, rank: int) -> None:
        self._say(
            "info",
            depth=found.depth,
            score=hub.write_score(found),
            nodes=found.nodes,
            time=f"{found.seconds:.3f}",
            nps=f"{found.nodes / max(found.seconds, 1e-6) / MILLION:.2f}",
            pv=" ".join(hub.write_moves(position, found.pv)),
        )

    def _answer(self, position: Position, answer: Answer) -> None:
        if answer.error:
            self.complain(answer.error)
        moves = hub.write_moves(position, list(filter(None, (answer.move, answer.ponder))))
        self._say("done", **dict(zip(("move", "ponder"), moves, strict=False)))


def _play(position: Position, move: str) -> Position:
    try:
        return position.after(hub.read_move(position, move))
    except InputError:
        raise InputError(f"{quote(move)} is not a legal move in {position}.") from None


def _read_request(limits: hub.Arguments) -> Request:
    def given(key: str, default: float) -> float:
        return number(key, limits[key]) if key in limits else default

    increment = max(given("inc", 0), 0)  # credited before the move
    clock = Clock(given("time", 0) + increment, increment, max(int(given("moves", 0)), 0))
    return Request(
        clock if "time" in limits else None,
        seconds=max(given("move-time", math.inf), 0.001),
        depth=min(max(int(given("depth", MAX_DEPTH)), 1), MAX_DEPTH),
        nodes=max(int(given("nodes", MAX_NODES)), 1),
    )
