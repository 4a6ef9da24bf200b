"""An exported library that is named `bot`, through the functions of its header."""

import ctypes
import json
from ctypes import byref, c_char_p, c_double, c_int32, c_int64, c_void_p
from pathlib import Path
from shutil import copy
from tempfile import mkdtemp
from typing import Any


class Status(ctypes.Structure):
    _fields_ = [(it, c_int32) for it in ("mover", "over", "winner", "move_count", "plies")]


class Options(ctypes.Structure):
    _fields_ = [
        *(("level", c_int32), ("depth", c_int32), ("nodes", c_int64)),
        *(("seconds", c_double), ("seed", c_int64)),
    ]


class Library:
    def __init__(self, path: Path) -> None:
        # A process loads each path only once, so a later export to the same one would be missed.
        self._library, self._handle = ctypes.CDLL(copy(path, mkdtemp(dir=path.parent))), c_void_p()
        self._library.bot_error.restype = self._library.bot_facts.restype = c_char_p
        self.facts = json.loads(self._library.bot_facts())
        assert self._library.bot_open(byref(self._handle)) == 0

    def close(self) -> None:
        self._library.bot_close(self._handle)

    def start(self, seed: int) -> None:
        self._call("start", c_int64(seed))

    def play(self, move: str) -> None:
        self._call("play", move.encode())

    def choose(self, **options: Any) -> str:
        return self._text("choose", byref(Options(**options)))

    def status(self) -> Status:
        self._call("get_status", byref(status := Status()))
        return status

    def legal_moves(self) -> list[str]:
        return [self._text("move_name", index) for index in range(self.status().move_count)]

    def numbers(self, function: str) -> list[float]:
        room = self.facts["max_moves"] + len(self.facts["sides"])
        self._call(function, found := (c_double * room)(), byref(count := c_int32(room)))
        return found[: count.value]

    def _text(self, function: str, argument: object) -> str:
        self._call(function, argument, byref(text := c_char_p()))
        return text.value.decode()

    def _call(self, function: str, *arguments: object) -> None:
        code = getattr(self._library, f"bot_{function}")(self._handle, *arguments)
        assert code == 0, self._library.bot_error(self._handle)


def follow_in_library(path: Path, lines: Any) -> list[list[dict[str, Any]]]:
    """As follow.mjs does."""
    bot, found = Library(path), []
    for line in [it.as_data() for it in lines]:
        bot.start(line["seed"])
        found.append([])
        for ply, asked in enumerate(line["asks"]):
            if ply:
                bot.play(line["moves"][ply - 1])
            moves, chances = bot.legal_moves(), {}
            for move, chance in zip(moves, bot.numbers("chances"), strict=False):
                chances[move] = chances.get(move, 0) + chance
            found[-1].append(
                {
                    "mover": bot.status().mover,
                    "returns": bot.numbers("returns") or None,
                    "moves": moves,
                    "chances": chances,
                    "choices": [bot.choose(**it) for it in asked],
                }
            )
    bot.close()
    return found
