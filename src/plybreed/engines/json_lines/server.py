"""Being an engine for any game."""

import json
import math

from plybreed.engines.json_lines.messages import PROTOCOL_VERSION, Message, read_message
from plybreed.engines.server import Server
from plybreed.engines.session import Answer, SearchJob
from plybreed.games.dice import require_player_to_move
from plybreed.games.position import Position
from plybreed.search.analysis import Analysis
from plybreed.search.clocks import Clock
from plybreed.search.requests import UNLIMITED, Request
from plybreed.support.errors import InputError, check_range
from plybreed.support.version import VERSION


class JsonServer(Server):
    keepalive = " "  # which JSON allows before the next object

    def execute(self, line: str) -> None:
        message, session = read_message(line), self.session
        match message.command:
            case "hello":
                facts = {"name": session.name, "game": session.game.title, "version": VERSION}
                sides = {"sides": list(session.game.side_names), "teams": session.game.teams}
                self._send_fields("hello", protocol=PROTOCOL_VERSION, **facts | sides)
                session.load()
            case "ready" | "new":
                session.configure(level=message.level, hash_megabytes=message.hash)
                (session.new_game if message.command == "new" else session.wait_until_ready)()
                self._send_fields("ready")
            case "look":
                self._describe(self._position(message), message.side)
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
        position = self.session.game.position(message.position, seed=message.seed)
        for move in message.moves:
            position = position.play(move)
        return position

    def _describe(self, position: Position, viewer: int | None) -> None:
        """With a viewer, nothing is told that is hidden from that side."""
        game, outcome = position.game, position.outcome
        if viewer is not None:
            check_range("side", viewer, 0, game.players - 1)
        is_open = viewer in (None, position.mover) or not game.hides_information
        facts: dict[str, object] = {
            "position": str(position) if viewer is None else position.view(viewer),
            "mover": position.mover,
            "legal_moves": position.legal_moves() if is_open else [],
            "outcome": outcome and outcome.as_data(),
        }
        if game.has_chance:
            facts["chances"] = position.chances() if is_open else {}
        if scores := position.open_scores():
            facts["scores"] = scores
        self._send_fields("position", **facts)

    def _go(self, message: Message) -> None:
        position = self._position(message)
        if outcome := position.outcome:
            raise InputError(f"The game is over ({outcome.reason}).")
        require_player_to_move(position, 'Add the one that was rolled to "moves".')
        job = SearchJob(position, _request(message, position), self._send_info, self._send_answer)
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


def _request(message: Message, position: Position) -> Request:
    return Request(
        None if message.clock is None else Clock(message.clock, message.increment),
        seconds=math.inf if message.time is None else message.time,
        depth=message.depth or UNLIMITED,
        nodes=message.nodes or UNLIMITED,
        moves=tuple(map(position.read_move, message.among)),
        lines=message.lines,
    )
