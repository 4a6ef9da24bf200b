"""A game and a bot for it, exported by plybreed.

Run this file to play against the bot, or import it:

    position = start()
    while not position.over:
        position = position.roll() if position.chances() else position.play(choose(position))

It needs only Python on the system that it was exported for, and elsewhere the package wasmtime.
`board` and `extra` are NumPy's arrays. LICENCES has the notices that must go with this file.
"""

import argparse
import base64
import ctypes
import lzma
import math
import platform
import random
import re
import struct
import sys
import tempfile
import threading
from contextlib import suppress
from functools import cache, cached_property
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from plybreed.native.shipping.machines import LibraryMachine, Machine, MachineError, WasmMachine

CHANCE, EVERYONE, DRAW, ONGOING, HIDDEN, ALL_SEEING = -2, -3, 8, -1, -1, -1
ILLEGAL_MOVE = 1
WORD = ctypes.sizeof(ctypes.c_int64)

_lock = threading.RLock()


@cache
def _machine() -> Machine:
    both = lzma.decompress(base64.b85decode(CODE))
    library, module = both[: FACTS["library_bytes"]], both[FACTS["library_bytes"] :]
    if platform.system() == FACTS["system"] and sys.maxsize > 2**32:
        with suppress(OSError), tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            (path := Path(folder, "bot" + FACTS["suffix"])).write_bytes(library)
            return LibraryMachine(path)
    if not find_spec("wasmtime"):
        raise ImportError(
            f"This bot's library, for {FACTS['target']}, does not load here. "
            "To play it as WebAssembly, run: pip install wasmtime"
        )
    return WasmMachine(module)


def _reached(entry: str, *arguments: int) -> "Position":
    """By an entry that writes the machine's position. Hold the lock."""
    _machine().call(entry, *arguments)
    return Position(_machine().read("position", WORD * FACTS["position_words"]))


def _packed(words: list[int]) -> bytes:
    return struct.pack(f"{len(words)}q", *words)


class Position:
    """Immutable. `board[x, y]`, `mover` and `extra` are as the rules have them."""

    def __init__(self, words: bytes) -> None:
        self._words = words

    @property
    def mover(self) -> int:
        return self._ask("mover")

    @property
    def over(self) -> bool:
        return bool(self._ask("over"))

    @property
    def winner(self) -> int:
        """A side, DRAW or ONGOING."""
        return side if (side := self._ask("winner")) >= 0 else DRAW if self.over else ONGOING

    @property
    def returns(self) -> tuple[float, ...] | None:
        """What each side gets from the game, once it is over."""
        return tuple(self._list("returns", "numbers")) or None

    @property
    def board(self) -> Any:
        cells = import_module("numpy").array(self._list("board", "words", ALL_SEEING), "int64")
        return cells.reshape(FACTS["width"], FACTS["height"])

    @property
    def extra(self) -> Any:
        return import_module("numpy").array(self._list("extra", "words", ALL_SEEING), "int64")

    def legal_moves(self) -> list[str]:
        return list(self._names)

    def chances(self) -> dict[str, float]:
        """Each outcome's probability. It is empty unless dice are to move."""
        shares = dict[str, float]()
        for name, share in zip(self._names, self._list("chances", "numbers"), strict=False):
            shares[name] = shares.get(name, 0) + share
        return shares

    def play(self, name: str) -> "Position":
        if name not in self._names:
            moves = f"The moves are: {' '.join(self._names)}." if self._names else "It is over."
            raise MachineError(ILLEGAL_MOVE, f"{name!r} is not legal here. {moves}")
        return self._after(self._names.index(name))

    def roll(self, seed: int | None = None) -> "Position":
        """After one move of the dice."""
        return self._after(self._ask("roll", _seed(seed)))

    def picture(self, side: int) -> str:
        """As that side sees it."""
        if own := self._text("describe", side):
            return own
        cells, height = self._list("board", "words", side), FACTS["height"]
        rows = [[y + 1, *map(_symbol, cells[y::height])] for y in reversed(range(height))]
        rows += [["", *(chr(ord("a") + x) for x in range(FACTS["width"]))]] * bool(rows)
        lines = ["".join(f"{it:>3}" for it in row) for row in rows]
        if FACTS["can_set_up"] and (extra := self._list("extra", "words", side)):
            lines.append(f"extra: {[HIDDEN if it == FACTS['hidden'] else it for it in extra]}")
        return "\n".join(lines)

    @cached_property
    def _names(self) -> list[str]:
        return [self._text("move_name", index) for index in range(self._ask("move_count"))]

    def _ask(self, entry: str, *arguments: int) -> int:
        with _lock:
            _machine().write("position", self._words)
            return _machine().call(entry, *arguments)

    def _after(self, index: int) -> "Position":
        with _lock:
            _machine().write("position", self._words)
            return _reached("play", index)

    def _list(self, entry: str, buffer: str, *arguments: int) -> list[Any]:
        with _lock:
            data = _machine().read(buffer, WORD * self._ask(entry, *arguments))
        return list(memoryview(data).cast("q" if buffer == "words" else "d"))

    def _text(self, entry: str, *arguments: int) -> str:
        with _lock:
            return _machine().read("text", self._ask(entry, *arguments)).decode()


def _symbol(cell: int) -> object:
    if cell == FACTS["hidden"] or (cell < 0 and FACTS["symbols"]):
        return "?"
    return [".", *FACTS["symbols"]][cell] if FACTS["symbols"] else cell


def _seed(given: int | None) -> int:
    return random.getrandbits(62) if given is None else _whole("seed", given, 0)


def _whole(name: str, number: int, least: int) -> int:
    if not (hasattr(number, "__index__") and least <= number < 2**63):
        raise ValueError(f"{name} must be a whole number from {least}, not {number!r}.")
    return int(number)


def start(seed: int | None = None) -> Position:
    """The seed settles any deal."""
    with _lock:
        return _reached("start", _seed(seed))


def read_position(text: str) -> Position:
    """From plybreed's text, in a game of the kit: rows from the top, the mover, and the rest."""
    if not FACTS["can_set_up"]:
        raise ValueError(f"In {FACTS['game']} a position is reached only by playing moves.")
    try:
        fields = text.split()
        rows = fields.pop(0).split("/") if FACTS["height"] else []
        cells = [it for column in zip(*map(_read_row, rows[::-1]), strict=True) for it in column]
        mover, at_once = FACTS["movers"][fields.pop(0)], fields[FACTS["extra"] :]
        if len(rows) != FACTS["height"] or at_once[:1] not in ([], ["all"]):
            raise ValueError
        words = [EVERYONE if at_once else mover, *map(int, fields[: FACTS["extra"]]), *cells]
        data = _packed(words)[: WORD * (1 + FACTS["extra"] + FACTS["width"] * FACTS["height"])]
    except (LookupError, ValueError, struct.error):
        raise ValueError(f"{text!r} is no position of {FACTS['game']}.") from None
    with _lock:
        _machine().write("words", data)
        position = _reached("set_up", len(words))
    for name in at_once[1:]:
        position = position.play(name)
    return position


def _read_row(text: str) -> list[int]:
    if not FACTS["symbols"]:
        return list(map(int, text.split(",")))
    spelled = re.sub("[0-9]{1,3}", lambda run: "." * int(run[0]), text)
    return list(map([".", *FACTS["symbols"]].index, spelled))


def _own(position: Any) -> Position:
    """plybreed's own position brings its history, and what its mover remembers."""
    if isinstance(position, Position):
        return position
    if not hasattr(position, "information_key"):
        return read_position(str(position))
    game, state = position.game, position.state().tolist()
    is_alike = (game.players, len(state)) == (len(FACTS["sides"]), FACTS["state_words"])
    if not (is_alike and (FACTS["can_set_up"] or game.title == FACTS["game"])):
        raise ValueError(f"This bot plays {FACTS['game']}, and not {game}.")
    words = (
        [0] * FACTS["header_words"] + state + position.history()[: FACTS["history_words"]].tolist()
    )
    with _lock:
        _machine().write("position", _packed(words).ljust(WORD * FACTS["position_words"], b"\0"))
        return _reached("adopt", position.information_key() if FACTS["recalls"] else 0)


def choose(
    position: object,
    seconds: float | None = None,
    *,
    level: int | None = None,
    nodes: int | None = None,
    depth: int | None = None,
    seed: int | None = None,
) -> str:
    """The name of the bot's move. With no limit, it thinks as it was exported.

    `position` is a `Position`, or one of plybreed's, or the text for one.
    """
    if not 0 <= (seconds or 0) < 1e9:
        raise ValueError(f"seconds must be a number from 0, not {seconds!r}.")
    given = {"level": level, "nodes": nodes, "depth": depth}
    limits = [0 if it is None else _whole(name, it, 1) for name, it in given.items()]
    microseconds = 0 if seconds is None else max(math.ceil(seconds * 1e6), 1)
    own = _own(position)
    return own._names[own._ask("choose", *limits, microseconds, _seed(seed))]


def _ask_person(position: Position) -> str:
    print(position.picture(position.mover))
    names = position.legal_moves()
    while True:
        typed = input(f"Your move ({' '.join(names)}): ").strip()
        if fitting := [it for it in names if it == typed] or [
            it for it in names if it.lower() == typed.lower()
        ]:
            return fitting[0]


def main() -> None:
    parser = argparse.ArgumentParser(description="Play against a bot.")
    parser.add_argument("--second", action="store_true", help="let the bot start")
    parser.add_argument("--watch", action="store_true", help="let it play every side")
    parser.add_argument("--seconds", type=float, help="its time for a move")
    parser.add_argument("--level", type=int, help="its level, from 1 to 10")
    options, position = parser.parse_args(), start()
    viewer = ALL_SEEING if options.watch else int(options.second) % len(FACTS["sides"])
    while not position.over:
        if position.mover == viewer:
            try:
                position = position.play(_ask_person(position))
            except (EOFError, KeyboardInterrupt):
                return
            continue
        if position.mover == CHANCE:
            said, index = "Rolled", position._ask("roll", _seed(None))
        else:
            move = choose(position, options.seconds, level=options.level)
            said, index = "The bot plays", position._names.index(move)
        print(said, "?" if position._ask("is_secret", index, viewer) else position._names[index])
        position = position._after(index)
    print(position.picture(viewer))
    if FACTS["has_scores"]:
        print("Scores:", *(f"{it:g}" for it in position.returns or ()))
    if len(FACTS["sides"]) > 1:
        print("A draw." if position.winner == DRAW else f"{FACTS['sides'][position.winner]} wins.")


# What follows is this bot's own.
FACTS: dict[str, Any] = {}
LICENCES = CODE = ""
