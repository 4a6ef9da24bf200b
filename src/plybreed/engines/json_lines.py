"""Being an engine for any game: one JSON object a line, each way. See docs/guides/engines.md."""

import json
from typing import Annotated, Literal

from pydantic import Field

from plybreed.engines.server import Server
from plybreed.engines.session import Answer, SearchJob
from plybreed.games.dice import require_player_to_move
from plybreed.games.position import Position
from plybreed.search.analysis import Analysis
from plybreed.search.clocks import MAX_SECONDS, Clock
from plybreed.search.limits import MAX_DEPTH, MAX_NODES
from plybreed.search.requests import UNLIMITED, Request
from plybreed.support.errors import InputError
from plybreed.support.settings import Settings, validate
from plybreed.support.version import VERSION

PROTOCOL_VERSION = 1

Seconds = Annotated[float, Field(ge=0, le=MAX_SECONDS)]


class Message(Settings):
    command: Literal["hello", "ready", "new", "look", "go", "stop", "quit"]
    level: int | None = None
    hash: int | None = None
    position: str | None = None
    moves: list[str] = Field(default_factory=list)
    time: Seconds | None = None
    clock: Seconds | None = None
    increment: Seconds = 0
    depth: int = Field(default=UNLIMITED, ge=1, le=MAX_DEPTH)
    nodes: int = Field(default=UNLIMITED, ge=1, le=MAX_NODES)
    lines: int = Field(default=1, ge=1)
    infinite: bool = False

    def request(self) -> Request:
        clock = None if self.clock is None else Clock(self.clock, self.increment)
        request = Request(clock, depth=self.depth, nodes=self.nodes, lines=self.lines)
        return request if self.time is None else request._replace(seconds=self.time)


class JsonServer(Server):
    keepalive = " "  # which JSON allows before the next object

    def execute(self, line: str) -> None:
        try:
            fields = json.loads(line)
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict):
            raise InputError('A line is a JSON object, such as {"command": "hello"}.')
        message, session = validate(Message, fields), self.session
        match message.command:
            case "hello":
                facts = {"name": session.name, "game": session.game.title, "version": VERSION}
                self._send_fields("hello", protocol=PROTOCOL_VERSION, **facts)
                session.load()
            case "ready" | "new":
                session.configure(level=message.level, hash_megabytes=message.hash)
                (session.new_game if message.command == "new" else session.wait_until_ready)()
                self._send_fields("ready")
            case "look":
                self._describe(self._position(message))
            case "go":
                self._go(message)
            case "stop":
                session.stop()
            case "quit":
                self.open = False

    def report_error(self, message: str) -> None:
        self._send_fields("error", message=message)

    def _send_fields(self, event: str, **fields: object) -> None:
        self.send(json.dumps({"event": event, **fields}, allow_nan=False))

    def _position(self, message: Message) -> Position:
        position = self.session.game.position(message.position)
        for move in message.moves:
            position = position.play(move)
        return position

    def _describe(self, position: Position) -> None:
        outcome = position.outcome and position.outcome._asdict()
        facts = {"mover": position.mover, "legal_moves": position.legal_moves(), "outcome": outcome}
        chances = {"chances": position.chances()} if position.game.has_chance else {}
        self._send_fields("position", position=str(position), **facts | chances)

    def _go(self, message: Message) -> None:
        position = self._position(message)
        if outcome := position.outcome:
            raise InputError(f"The game is over ({outcome.reason}).")
        require_player_to_move(position, 'Add the one that was rolled to "moves".')
        job = SearchJob(position, message.request(), self._send_info, self._send_answer)
        if message.infinite:
            self.session.search_infinite(job, hold=False)
        else:
            self.session.search(job)

    def _send_info(self, found: Analysis, multipv: int) -> None:
        self._send_fields("info", rank=multipv, **found.as_data())

    def _send_answer(self, answer: Answer) -> None:
        if answer.error:
            self.report_error(answer.error)
        else:
            self._send_fields("move", move=answer.move)
