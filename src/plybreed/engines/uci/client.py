"""The Universal Chess Interface, as a GUI speaks it."""

import math
import re
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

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
from plybreed.games.position import Position
from plybreed.search.analysis import Analysis, Listener, mate_score
from plybreed.search.requests import UNLIMITED, Request

CENTIPAWNS, MILLISECONDS = 100, 1000
BOUNDS = {"lowerbound", "upperbound"}


class UciClient(Client):
    def handshake(self) -> None:
        self.send("uci")
        lines = takewhile("uciok".__ne__, self.lines_within(HANDSHAKE_SECONDS, "uciok"))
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
        lines = (list(takewhile("string".__ne__, it.split())) for it in self.search_lines(request))
        while (words := next(lines) or [""])[0] != "bestmove":
            if _is_best_line(words):
                latest = words
                if listener and (found := _read_info(position, words)):
                    listener(found, 1)
        played = "".join(words[1:2])
        if (best := played.lower()) not in position.legal_moves():
            raise illegal_move(played)
        found = (latest and _read_info(position, latest, best)) or Analysis.unscored(best)
        return replace(found, seconds=time.perf_counter() - started)

    def _synchronise(self, seconds: float) -> None:
        self.send("isready")
        next(filter("readyok".__eq__, self.lines_within(seconds, "readyok")))


def word_after(words: list[str], key: str) -> str | None:
    return words[words.index(key) + 1] if key in words[:-1] else None


def _read_declaration(line: str) -> DeclaredOption | None:
    head, _, rest = " ".join(line.split()).partition(" type ")
    if not head.startswith("option name "):
        return None
    words, choices = rest.split(), re.split(" var ", rest)[1:]
    name = head.removeprefix("option name ")
    if words[:1] == ["spin"]:
        low, high = word_after(words, "min"), word_after(words, "max")
        return DeclaredOption(name, read_number(low, -math.inf), read_number(high, math.inf))
    return DeclaredOption(name, choices=("true", "false") if words[:1] == ["check"] else choices)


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
    if request.depth < UNLIMITED:
        yield f"depth {request.depth}"
    if request.nodes < UNLIMITED:
        yield f"nodes {request.nodes}"
    if request.moves:
        yield " ".join(["searchmoves", *map(position.name, request.moves)])


def _is_best_line(words: list[str]) -> bool:
    """A bound, from a search that failed high or low, is no score."""
    return (
        words[0] == "info"
        and is_number(word_after(words, "cp") or word_after(words, "mate"))
        and BOUNDS.isdisjoint(words)
        and word_after(words, "multipv") in (None, "1")
    )


def _read_info(position: Position, words: list[str], best: str | None = None) -> Analysis | None:
    moves = words[words.index("pv") + 1 :] if "pv" in words else []
    line = principal_variation(legal_line(position, moves, Position.read_move), best)
    if not line:
        return None
    depth, nodes, milliseconds, centipawns, mate = (
        int(read_number(word_after(words, key))) for key in ("depth", "nodes", "time", "cp", "mate")
    )
    score = mate_score(mate) if mate else centipawns / CENTIPAWNS
    return Analysis(
        line[0], score, mate or None, line, max(depth, 1), nodes, milliseconds / MILLISECONDS, None
    )
