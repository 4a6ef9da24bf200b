"""Test suites in EPD: a position on each line, and then operations such as `bm Nf3; id "one";`.

EPD is chess's format. In another game a line starts with that game's own text for a position.
"""

import re
from collections.abc import Iterator
from itertools import groupby, takewhile
from pathlib import Path
from typing import NamedTuple

from plybreed.games.game import Game
from plybreed.games.notes import gathering_notes
from plybreed.games.position import Position
from plybreed.games.rules import CHANCE
from plybreed.records.file_kinds import Kind, expecting
from plybreed.records.game_files import FileNotes
from plybreed.support.errors import InputError, printable, quote
from plybreed.support.files import read_lines

MAX_PROBLEMS = 100_000
TOKEN = re.compile(r'"[^"]*"?|;|[^\s;"]+')
OPCODE = re.compile(r"bm|am|dm|id|sm|pm|pv|ce|eco|nic|ac[dns]|hmvc|fmvn|[cv][0-9]", re.IGNORECASE)
MATE = re.compile(r"#?([-+]?[1-9][0-9]{0,3})")
FEN_FIELDS = 4  # of which the last, as c3 or c6, may look like an opcode


class Problem(NamedTuple):
    id: str
    position: Position
    best: list[str]
    avoid: list[str]
    """These two are as `legal_moves` names them."""
    mate: int | None
    """In so many of the mover's moves. Below 0, it is the mover who is mated."""


def read_problems(path: Path, game: Game) -> list[Problem]:
    with expecting(path, Kind.POSITIONS):
        problems = list(_problems(path, game))
        if not problems:
            raise InputError(f"{path} holds no position.")
    return problems


def _problems(path: Path, game: Game) -> Iterator[Problem]:
    lines = ((at, it) for at, it in enumerate(read_lines(path), 1) if it.strip()[:1] not in "#%;")
    notes = FileNotes(path)
    for count, (number, line) in enumerate(lines):
        if count == MAX_PROBLEMS:
            raise InputError(f"A suite has up to {MAX_PROBLEMS:,} positions, and {path} has more.")
        try:
            with gathering_notes() as found:
                problem = _read_problem(game, line, f"line {number}")
        except InputError as error:
            raise InputError(f"{path}, line {number:,}: {error}") from None
        notes.add(f"line {number:,}", found)
        yield problem


def split_line(game: Game, line: str) -> tuple[str, dict[str, list[str]]]:
    """The position's text, and each opcode's operands, however often it occurs."""
    tokens, fixed = TOKEN.findall(line), FEN_FIELDS if game.protocol == "uci" else 1
    fields = [
        *tokens[:fixed],
        *takewhile(lambda it: it != ";" and not OPCODE.fullmatch(it), tokens[fixed:]),
    ]
    runs = (list(run) for is_end, run in groupby(tokens[len(fields) :], ";".__eq__) if not is_end)
    operations: dict[str, list[str]] = {}
    for opcode, *operands in runs:
        earlier = operations.setdefault(opcode.lower(), [])
        earlier += [it for it in operands if it not in earlier]
    counters = [f"{it} {' '.join(operations[it])};" for it in ("hmvc", "fmvn") if it in operations]
    return " ".join([*fields, *counters]), operations


def _read_problem(game: Game, line: str, place: str) -> Problem:
    text, operations = split_line(game, line)
    position = game.position(text)
    if position.outcome or position.mover == CHANCE:
        raise InputError("No player is to move in this position.")
    if not any(operations.get(it) for it in ("bm", "am", "dm")):
        raise InputError(
            "It needs bm, am or dm: the best moves, moves to avoid, or a mate's length."
        )
    mates = [*operations.get("dm", []), *(it for it in operations.get("bm", []) if it[0] == "#")]
    best = _moves(position, [it for it in operations.get("bm", []) if it[0] != "#"])
    name = printable(" ".join(it.strip('"') for it in operations.get("id", []))) or place
    return Problem(name, position, best, _moves(position, operations.get("am", [])), _mate(mates))


def _moves(position: Position, operands: list[str]) -> list[str]:
    texts = (it.strip('",') for it in operands if it.rstrip(",") not in ("e.p.", ""))
    return [position.name(position.read_move(text)) for text in texts]


def _mate(operands: list[str]) -> int | None:
    lengths = {int(it[1]) if it else None for it in map(MATE.fullmatch, operands)}
    if None in lengths or len(lengths) > 1:
        raise InputError(
            "dm is one number of moves to a mate, as in dm 2 or bm #-2, "
            f"not {quote(' '.join(operands))}."
        )
    return next(iter(lengths), None)
