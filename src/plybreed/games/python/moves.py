"""Codes for moves that may be any value."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from plybreed.games.python.adapter import word_of
from plybreed.games.python.snapshots import is_constant
from plybreed.support.errors import InputError

HASHED = 1 << 61  # a code below it is a move's own number
MOST_KEPT = 1 << 17
ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+>")


class Named(str):
    """Stands for a move that can change, and so may belong to one snapshot alone."""


class Codes(dict[Any, int]):
    """By move. A whole number is its own code, and any other move's is a hash of its name."""

    def __missing__(self, move: Any) -> int:
        if not is_constant(move):
            raise TypeError
        if len(self) >= MOST_KEPT:
            self.clear()
        code = self[move] = _code(move)
        return code

    def of(self, moves: Sequence[Any]) -> tuple[Sequence[Any], list[int]]:
        try:
            return moves, list(map(self.__getitem__, moves))
        except TypeError:
            named = [it if is_constant(it) else Named(it) for it in moves]
            return named, list(map(self.__getitem__, named))


def in_natural_order(moves: Iterable[Any]) -> list[Any]:
    """Numbers by size, and others by name, in which `a9` comes before `a10`."""
    listed = list(moves)
    if {int}.issuperset(map(type, listed)):
        return sorted(listed)
    return sorted(listed, key=lambda move: _padded(str(move)))


@lru_cache(maxsize=MOST_KEPT)
def _padded(name: str) -> str:
    return re.sub("[0-9]+", lambda number: number[0].zfill(20), name) + name


def _code(move: Any) -> int:
    if isinstance(move, int | np.integer) and 0 <= move < HASHED:
        return int(move)
    if ADDRESS.search(name := str(move)):
        raise InputError(
            f"A move is named by str(move), and {name} names only a place in memory. "
            "Give its class a __repr__, or use numbers, texts or tuples of them."
        )
    return HASHED | word_of(name.encode(errors="replace")) % HASHED
