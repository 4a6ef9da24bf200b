"""An m,n,k board's constants, and the fields of its state.

A cell, and so a move, is the number `y * width + x`. A set of cells is a run of 64-bit words.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from plybreed.games.rules import MOVER
from plybreed.native import WordGrid, Words, bit, lowest_bit, shared, unsigned

MAX_SIDE = 20
CENTRE_RADIUS = 3

# Directions 0 to 3 are the axes of a row. Direction d + AXES is the reverse of d.
AXES = 4
OFFSETS = ((1, 0), (0, 1), (1, 1), (1, -1), (-1, 0), (0, -1), (-1, -1), (-1, 1))

RESULT = MOVER + 1  # DRAW until a side has won
STONES = RESULT + 1  # the two sides' sets of cells, with their words interleaved


class Geometry(NamedTuple):
    width: int
    height: int
    goal: int
    exact: bool
    steps: Words
    """By direction: what to add to a cell to reach its neighbour."""
    reach: WordGrid
    """By cell and direction: the steps to the edge."""
    near: WordGrid
    """By cell, and `AXES * word + axis`: the other cells that could share a row with it."""
    coordinates: WordGrid
    """The x of each cell, and the y."""
    all_cells: Words
    central_cells: Words
    """Where random openings are played."""


def build_geometry(width: int, height: int, goal: int, exact: bool) -> Geometry:
    squares = [(x, y) for y in range(height) for x in range(width)]
    reach = [
        [min(_room(x, dx, width), _room(y, dy, height)) for dx, dy in OFFSETS] for x, y in squares
    ]
    central = (
        max(abs(x - (width - 1) / 2), abs(y - (height - 1) / 2)) <= CENTRE_RADIUS
        for x, y in squares
    )
    steps = np.array([dy * width + dx for dx, dy in OFFSETS], np.int64)
    sets = cell_set([True] * len(squares)), cell_set(central)
    coordinates = np.array(squares, np.int64).T.copy()
    grids = np.array(reach, np.int64), _near_cells(coordinates, goal), coordinates
    return Geometry(width, height, goal, exact, steps, *grids, *sets)


def _near_cells(coordinates: WordGrid, goal: int) -> WordGrid:
    dx, dy = (it[None, :] - it[:, None] for it in coordinates.astype(np.int8))
    distance, cells = np.maximum(abs(dx), abs(dy)), len(dx)
    members = np.zeros((cells, AXES, -(-cells // 64) * 64), bool)
    for axis, (x, y) in enumerate(OFFSETS[:AXES]):
        members[:, axis, :cells] = (dx * y == dy * x) & (distance > 0) & (distance < goal)
    sets = np.packbits(members, axis=2, bitorder="little").view("<i8")
    return sets.transpose(0, 2, 1).reshape(cells, -1).astype(np.int64, order="C")


def cell_set(members: Iterable[bool]) -> Words:
    """The set of the cells whose entries are true."""
    flags = list(members)
    words = np.zeros(-(-len(flags) // 64), np.int64)
    for cell, member in enumerate(flags):
        words[cell >> 6] |= bit(cell & 63) if member else 0
    return words


def no_stones(board: Geometry) -> Words:
    """Zeros, as long as a state."""
    return np.zeros(STONES + 2 * len(board.all_cells), np.int64)


def _room(coordinate: int, step: int, size: int) -> int:
    return {-1: coordinate, 0: MAX_SIDE, 1: size - 1 - coordinate}[step]


@shared
def stones_index(side: int, word: int) -> int:
    """Where a state keeps one word of a side's stones."""
    return unsigned(STONES + 2 * word + side)


@shared
def has_stone(state: Words, side: int, cell: int) -> bool:
    return state[stones_index(side, cell >> 6)] >> (cell & 63) & 1 != 0


@shared
def copy_stone(seen: Words, state: Words, index: int) -> tuple[int, int, int]:
    """Make `seen` agree with a state on one more cell of a word in which they differ.

    Returns the side, the cell, and 1 for a stone that has come or -1 for one that has gone.
    """
    at, word, side = unsigned(index), index - STONES >> 1, index - STONES & 1
    place = lowest_bit(seen[at] ^ state[at])
    seen[at] ^= bit(place)
    return side, 64 * word + place, 2 * (state[at] >> place & 1) - 1
