"""What compiled code knows of a game.

A *state* is a small array of words, whose first says who is to move; one side may move twice in
a row. A *move* is one word that only its game can read. *Tables* are the game's constants, such
as its board size, so that one compiled copy of the rules serves every variant.
"""

from collections.abc import Callable
from typing import NamedTuple

from plybreed.native import Grid, Ints, Words

MOVER = 0  # index in every state: 0 for the side that starts the game, else 1
DRAW = 2  # a result; the other two are the winning side


class Rules(NamedTuple):
    """A game's kernels. Each takes `tables` first."""

    tables: Words

    start: Callable[[Words, Words, int], None]
    """(tables, state, seed): fill `state` with a new game. The seed settles any deal."""

    legal_moves: Callable[[Words, Words, Words], int]
    """(tables, state, moves): fill `moves` and return their count, 0 once the game is over."""

    opening_moves: Callable[[Words, Words, Words], int]
    """As `legal_moves`, but only those fit for a random opening. There may be none."""

    play: Callable[[Words, Words, int], None]
    """(tables, state, move): make a legal move in place. To keep a state, copy it first."""

    result: Callable[[Words, Words], int]
    """(tables, state): the winning side or DRAW, in a state with no legal moves."""

    observe: Callable[[Words, Words, int, Grid], None]
    """(tables, state, wanted, memory): prepare the sensors whose bits are set in `wanted`.

    `memory` is zeroed before each game and then shown that game's states in order, with the same
    `wanted`, so a game may update it rather than start afresh. Its rows are at least as long as
    the longest move list.
    """

    sense: Callable[[Words, Grid, int, int, Words, Grid, Ints], None]
    """(tables, memory, sensor, side, moves, arguments, values): one sensor, for many moves.

    Sets `values[i]` to the reading for `moves[i]` from `side`'s point of view, with the arguments
    in column `i` of `arguments`, which may be any numbers at all.
    """


class Sensor(NamedTuple):
    """Something that a script may ask about a candidate move. A game lists its own by letter."""

    name: str
    parameters: tuple[str, ...]
    meaning: str
    useful_numbers: range = range(-1, 6)
    """The arguments that a mutation should try."""


def sensor_code(letter: str) -> int:
    """A sensor's number in `sense`, and its bit in `wanted`."""
    return ord(letter) - ord("A")
