"""A draughts variant's constants, and the fields of its state and moves.

The dark squares are numbered from 1 in reading order. Each has a bit, and one bit is left unused
after every two rows. A diagonal step is then the same rotation of the word from every square, and
a step off the board lands on no square's bit.
"""

from collections.abc import Callable, Container
from typing import NamedTuple

import numpy as np

from plybreed.games.board import Square
from plybreed.games.rules import MOVER
from plybreed.native import WordGrid, Words, shared

# The state. Its last word counts the plies since a capture or a man's move.
PIECES = MOVER + 1  # by side
KINGS = PIECES + 2
IDENTITY_WORDS = ENDGAME_PLIES = KINGS + 1  # since a lone king's countdown began
STATE_SIZE = ENDGAME_PLIES + 2

# A move is its start and end bits, the set that it takes, and which of several paths it follows.
# Pieces on the edge cannot be taken, so the set fits between the two shifts.
END_SHIFT, TAKEN_SHIFT, PATH_SHIFT = 6, 12, 56
FIRST_INNER_BIT = 5

# Quiet moves each end on a square from one of its neighbours, and 10x10 has 162 such pairs. No
# bound on captures is known, so listing them checks this one.
MAX_MOVES = 256

UP, DOWN = 0, 2  # each begins a pair of directions in `steps`
ROW_PLANES = 4


class Variant(NamedTuple):
    size: int
    international: bool
    """Kings fly, men capture backwards too, and the most pieces must be taken."""
    king_plies: int
    """So many plies without a capture or a man's move are a draw."""
    squares: int
    """The set of all of them."""
    steps: Words
    """By direction: the rotation."""
    forward: Words
    """By side: UP or DOWN."""
    home: Words
    """By side: where its men start."""
    back_row: Words
    """By side. The other side's men are crowned there."""
    zones: Words
    """The edge, the middle ring and the centre."""
    advancement: WordGrid
    """By side and n: the squares whose distance from its back row has bit n."""


def build_variant(size: int, international: bool, king_plies: int) -> Variant:
    """The side that starts is at the bottom in international draughts, and on top in checkers."""
    places = {bit_of(size, number): square_of(size, number) for number in numbers(size)}

    def where(test: Callable[[int, int], bool]) -> int:
        return sum(1 << bit for bit, (x, y) in places.items() if test(x, y))

    def rows(side: int, wanted: Container[int]) -> int:
        at_bottom = (side == 0) == international
        return where(lambda x, y: (y if at_bottom else size - 1 - y) in wanted)

    def rings(wanted: Container[int]) -> int:
        return where(lambda x, y: min(x, y, size - 1 - x, size - 1 - y) in wanted)

    half = size // 2
    planes = [[row for row in range(size) if row >> plane & 1] for plane in range(ROW_PLANES)]
    tables = (
        [-half - 1, -half, half, half + 1],
        [UP, DOWN] if international else [DOWN, UP],
        [rows(side, range(half - 1)) for side in (0, 1)],
        [rows(side, [0]) for side in (0, 1)],
        [rings([0]), rings(range(1, half - 2)), rings(range(half - 2, half))],
        [[rows(side, plane) for plane in planes] for side in (0, 1)],
    )
    arrays = (np.array(table, np.int64) for table in tables)
    return Variant(size, international, king_plies, where(lambda x, y: True), *arrays)


def numbers(size: int) -> range:
    return range(1, size * size // 2 + 1)


def bit_of(size: int, number: int) -> int:
    return number - 1 + (number - 1) // size


@shared
def number_of(size: int, bit: int) -> int:
    return bit - bit // (size + 1) + 1


@shared
def square_of(size: int, number: int) -> Square:
    row, place = divmod(number - 1, size // 2)
    return 2 * place + 1 - row % 2, size - 1 - row


@shared
def pack_move(start: int, end: int, taken: int) -> int:
    return start | end << END_SHIFT | taken << (TAKEN_SHIFT - FIRST_INNER_BIT)


@shared
def start_of(move: int) -> int:
    return move & 63


@shared
def end_of(move: int) -> int:
    return move >> END_SHIFT & 63


@shared
def taken_by(move: int) -> int:
    return (move & (1 << PATH_SHIFT) - 1) >> TAKEN_SHIFT << FIRST_INNER_BIT
