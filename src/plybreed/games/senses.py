"""What a script may ask a game about each candidate move."""

from collections.abc import Callable
from typing import NamedTuple

from plybreed.native import Grid, Ints, Words


class Sensor(NamedTuple):
    """A game lists its sensors by letter."""

    name: str
    parameters: tuple[str, ...]
    meaning: str
    useful_numbers: range = range(-1, 6)
    """The arguments that a mutation should try."""


class Senses(NamedTuple):
    """A game's sensors for one seat, with whatever they remember."""

    reset: Callable[[int], None]
    """(wanted): start a game, in which only the sensors whose bits are set will be read."""

    observe: Callable[[Words, Words], None]
    """(state, moves): look at a position. Since the last one, the game has only gone forward."""

    sense: Callable[[int, int, Words, Grid, Ints], None]
    """(sensor, side, moves, arguments, values): read one sensor for all the observed moves.

    Sets `values[i]` to the reading for `moves[i]` from `side`'s point of view, with the arguments
    in column `i` of `arguments`, which may be any numbers at all.
    """


def sensor_code(letter: str) -> int:
    """A sensor's number in `sense`, and its bit in `wanted`."""
    return ord(letter) - ord("A")
