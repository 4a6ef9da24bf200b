"""What a script may ask a game about each candidate move."""

from collections.abc import Callable
from typing import NamedTuple
from zlib import crc32

import numpy as np

from plybreed.native import Grid, Ints, Words

LETTERS = 26


class Sensor(NamedTuple):
    """A game lists its sensors by *key*, which is how a script's file writes them.

    A key is a letter for a sensor that was made for the game, `[name]` for one that comes from the
    board or the rules, and `{name}` for one of the game's own features.
    """

    name: str
    parameters: tuple[str, ...]
    meaning: str
    useful_numbers: range = range(-1, 6)
    """The arguments that a mutation should try."""


class Senses(NamedTuple):
    """A game's sensors for one seat, with whatever they remember."""

    reset: Callable[[int], None]
    """(wanted): start a game, in which only the letters whose bits are set will be read."""

    observe: Callable[[Words, Words], None]
    """(state, moves): look at a position, and any of its legal moves.

    If letters are read, the game has only gone forward since the last one.
    """

    sense: Callable[[int, int, Words, Grid, Ints], None]
    """(sensor, side, moves, arguments, values): read one sensor for all the observed moves.

    Sets `values[i]` to the reading for `moves[i]` from `side`'s point of view, with the arguments
    in column `i` of `arguments`, which may be any numbers at all. To a named sensor, any side but
    the mover stands for the mover's next rival.
    """

    work: Words = np.zeros(1, np.int64)
    """One word: what the named sensors have cost since `observe`, in terms."""


def sensor_code(key: str) -> int:
    """A sensor's number in `sense`, which is the same in every game. A letter's is its bit too."""
    return ord(key) - ord("A") if len(key) == 1 else crc32(key.encode()) >> 2 | 1 << 30
