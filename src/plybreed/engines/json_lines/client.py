"""Driving an engine for any game."""

import json
import math
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from plybreed.brains.ladders import TOP_LEVEL
from plybreed.engines.client import (
    HANDSHAKE_SECONDS,
    LATE_SECONDS,
    LOADING_SECONDS,
    Client,
    DeclaredOption,
    checked_options,
    illegal_move,
    is_number,
    legal_line,
    principal_variation,
    read_number,
)
from plybreed.engines.json_lines.messages import PROTOCOL_VERSION, read_object
from plybreed.games.position import Position
from plybreed.search.analysis import Analysis, Listener, known_returns
from plybreed.search.limits import MAX_HASH_MEGABYTES
from plybreed.search.requests import UNLIMITED, Request
from plybreed.support.errors import InputError, printable, quote
from plybreed.support.processes import EngineError

OPTIONS = DeclaredOption("level", 1, TOP_LEVEL), DeclaredOption("hash", 1, MAX_HASH_MEGABYTES)
MAX_MESSAGE_LENGTH = 300

Event = dict[str, Any]


class JsonClient(Client):
    quit_command, stop_command = '{"command": "quit"}', '{"command": "stop"}'

    def handshake(self) -> None:
        given = checked_options(self.setup.options, OPTIONS)
        self._options = {name: int(read_number(it)) for name, it in given.items()}
        # It may have to run its game's file, and compile it, before it can say which game that is.
        hello = self._ask(
            "hello", "hello", HANDSHAKE_SECONDS + LOADING_SECONDS * self.game.has_own_numbers
        )
        if hello.get("protocol", PROTOCOL_VERSION) != PROTOCOL_VERSION:
            raise InputError(f"It does not speak version {PROTOCOL_VERSION} of the protocol.")
        if (played := str(hello.get("game", self.game.title))) != self.game.title:
            raise InputError(f"It plays {quote(played)}, not {self.game.title}.")
        self._ask("ready", "ready", LOADING_SECONDS, **self._options)

    def new_game(self) -> bool:
        self._ask("new", "ready", LATE_SECONDS, **self._options)
        return True

    def think(self, position: Position, request: Request, listener: Listener | None) -> Analysis:
        started, latest = time.perf_counter(), None
        self.send(json.dumps({"command": "go", **_place(position), **_limits(position, request)}))
        events = _events(self.search_lines(request))
        while (event := next(events)).get("event") != "move":
            if event.get("event") == "info" and (found := _read_info(position, event)):
                rank = int(read_number(str(event.get("rank")), 1))
                latest = found if rank == 1 else latest
                if listener:
                    listener(found, rank)
        if (best := event.get("move")) not in position.legal_moves():
            raise illegal_move(str(best))
        found = latest if latest and latest.best == best else Analysis.unscored(best)
        return replace(found, seconds=time.perf_counter() - started)

    def _ask(self, command: str, answer: str, seconds: float, **fields: int) -> Event:
        self.send(json.dumps({"command": command, **fields}))
        events = _events(self.lines_within(seconds, answer))
        return next(it for it in events if it.get("event") == answer)


def _events(lines: Iterable[str]) -> Iterator[Event]:
    """A line that is no JSON object is passed over."""
    for event in filter(None, map(read_object, lines)):
        if event.get("event") == "error":
            message = printable(str(event.get("message"))[:MAX_MESSAGE_LENGTH])
            raise EngineError(f"reported an error: {message.removesuffix('.')}")
        yield event


def _place(position: Position) -> Event:
    """With hidden information it is a guess, which has no past."""
    start, *rest = position.past()
    if any(it.last_move is None for it in rest):
        start, rest = position, []
    return {"position": str(start), "moves": [it.last_move_name for it in rest]}


def _limits(position: Position, request: Request) -> Event:
    limits: Event = {"infinite": True} if request.endless else {}
    if request.clock:
        limits |= {"clock": max(request.clock.base, 0), "increment": request.clock.increment}
    if request.seconds < math.inf:
        limits["time"] = request.seconds
    counts = {"depth": request.depth, "nodes": request.nodes}
    limits |= {key: it for key, it in counts.items() if it < UNLIMITED}
    if request.lines > 1:
        limits["lines"] = request.lines
    if request.moves:
        limits["among"] = list(map(position.name, request.moves))
    return limits


def _read_info(position: Position, info: Event) -> Analysis | None:
    """Only `best` and `score` are needed."""
    best, moves = info.get("best"), info.get("pv")
    if best not in position.legal_moves() or not is_number(str(info.get("score"))):
        return None
    line = legal_line(position, moves if isinstance(moves, list) else [], Position.read_move)
    score, mate, nodes, seconds = (
        read_number(str(info.get(key))) for key in ("score", "mate", "nodes", "seconds")
    )
    depth = int(read_number(str(info.get("depth")), 1))
    line = principal_variation(line, best)
    found = Analysis(best, score, int(mate) or None, line, depth, int(nodes), seconds, None)
    returns = info.get("returns")
    if isinstance(returns, list) and len(returns) == position.game.players:
        numbers = [read_number(str(it)) for it in returns]
        found = replace(found, returns=known_returns(position, numbers))
    return replace(
        found,
        chances=position.game.is_plain_duel and bool(info.get("chances") or info.get("samples")),
    )
