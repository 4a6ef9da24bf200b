"""The Universal Chess Interface, as a GUI speaks it."""

import math
import re
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from plybreed.games.position import Position
from plybreed.protocols.client import (
    GREETING_SECONDS,
    LATE_SECONDS,
    LOADING_SECONDS,
    Client,
    Declared,
    Listener,
    checked_options,
    illegal_move,
    legal_line,
    read_number,
)
from plybreed.search.analysis import Analysis, mate_score
from plybreed.search.limits import MAX_DEPTH, MAX_NODES
from plybreed.search.requests import Request

CENTIPAWNS, MILLISECONDS = 100, 1000


class UciClient(Client):
    def greet(self) -> None:
        self.send("uci")
        lines = takewhile("uciok".__ne__, self.lines_within(GREETING_SECONDS, "uciok"))
        declared = list(filter(None, map(_read_declaration, lines)))
        options = checked_options(self.setup.options, declared)
        if "UCI_Elo" in options:  # which has no effect without it
            options = {"UCI_LimitStrength": "true"} | options
        for name, value in options.items():
            self.send(f"setoption name {name} value {value}")
        self._synchronise(LOADING_SECONDS)

    def new_game(self) -> bool:
        self.send("ucinewgame")
        self._synchronise(LATE_SECONDS)
        return True

    def think(self, position: Position, request: Request, listener: Listener | None) -> Analysis:
        started, latest = time.perf_counter(), None
        self.send(_write_position(position), " ".join(_write_go(position, request)))
        lines = map(str.split, self.search_lines(request))
        while (words := next(lines) or [""])[0] != "bestmove":
            if _is_best_line(words):
                latest = words
                if listener and (found := _read_info(position, words)):
                    listener(found, 1)
        best = "".join(words[1:2])
        if best.lower() not in position.legal_moves():
            raise illegal_move(best)
        found = (latest and _read_info(position, latest)) or Analysis.unscored(best.lower())
        line = found.pv if found.best == best.lower() else [best.lower()]
        return replace(found, best=line[0], pv=line, seconds=time.perf_counter() - started)

    def _synchronise(self, seconds: float) -> None:
        self.send("isready")
        next(filter("readyok".__eq__, self.lines_within(seconds, "readyok")))


def word_after(words: list[str], key: str) -> str | None:
    return words[words.index(key) + 1] if key in words[:-1] else None


def _read_declaration(line: str) -> Declared | None:
    head, _, rest = " ".join(line.split()).partition(" type ")
    if not head.startswith("option name "):
        return None
    words, choices = rest.split(), re.split(" var ", rest)[1:]
    name = head.removeprefix("option name ")
    if words[:1] == ["spin"]:
        low, high = word_after(words, "min"), word_after(words, "max")
        return Declared(name, read_number(low, -math.inf), read_number(high, math.inf))
    return Declared(name, choices=("true", "false") if words[:1] == ["check"] else choices)


def _write_position(position: Position) -> str:
    start, *rest = position.past()
    moves = " ".join(each.last_move_name for each in rest)
    origin = "startpos" if start == start.game.position() else f"fen {start}"
    return f"position {origin} moves {moves}" if rest else f"position {origin}"


def _write_go(position: Position, request: Request) -> Iterator[str]:
    yield "go infinite" if request.endless else "go"
    if own := request.clock:
        white, black = (own, request.other_clock or own)[:: -1 if position.mover else 1]
        times = {"wtime": white.base, "btime": black.base}
        for key, seconds in (times | {"winc": white.increment, "binc": black.increment}).items():
            yield f"{key} {max(int(seconds * MILLISECONDS), key in times):d}"
        if own.moves_to_go:
            yield f"movestogo {own.moves_to_go}"
    if request.seconds < math.inf:
        yield f"movetime {max(round(request.seconds * MILLISECONDS), 1)}"
    if request.depth < MAX_DEPTH:
        yield f"depth {request.depth}"
    if request.nodes < MAX_NODES:
        yield f"nodes {request.nodes}"
    if request.moves:
        yield " ".join(["searchmoves", *map(position.name, request.moves)])


def _is_best_line(words: list[str]) -> bool:
    return (
        words[0] == "info"
        and "string" not in words
        and "score" in words
        and "pv" in words
        and word_after(words, "multipv") in (None, "1")
    )


def _read_info(position: Position, words: list[str]) -> Analysis | None:
    line = legal_line(position, words[words.index("pv") + 1 :], Position.read_move)
    if not line:
        return None
    depth, nodes, milliseconds, centipawns, mate = (
        int(read_number(word_after(words, key))) for key in ("depth", "nodes", "time", "cp", "mate")
    )
    score = mate_score(mate) if mate else centipawns / CENTIPAWNS
    return Analysis(
        line[0], score, mate or None, line, depth, nodes, milliseconds / MILLISECONDS, None
    )
