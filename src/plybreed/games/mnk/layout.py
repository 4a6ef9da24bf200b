"""The fields of an m,n,k game's state and tables.

A cell, and so a move, is the number `y * width + x`. A set of cells is a run of 64-bit words.
"""

from itertools import product

import numpy as np

from plybreed.games.rules import MOVER
from plybreed.native import Words, inline_kernel, shared, unsigned

MAX_SIDE = 20
MAX_CELLS = MAX_SIDE * MAX_SIDE
MAX_WORDS = -(-MAX_CELLS // 64)

# Directions 0 to 3 are the axes of a row. Direction d + AXES is the reverse of d.
AXES = 4
OFFSETS = ((1, 0), (0, 1), (1, 1), (1, -1), (-1, 0), (0, -1), (-1, -1), (-1, 1))

# The state
RESULT = MOVER + 1  # DRAW until a side has won
STONES = RESULT + 1  # the two sides' sets of cells, with their words interleaved

# The tables
WIDTH, HEIGHT, GOAL, EXACT, WORDS = range(5)
STEP = 5  # by direction: what to add to a cell to reach its neighbour
ALL_CELLS = STEP + len(OFFSETS)  # a set
CENTRAL_CELLS = ALL_CELLS + MAX_WORDS  # a set: where random openings are played
CELL_X = CENTRAL_CELLS + MAX_WORDS  # by cell
CELL_Y = CELL_X + MAX_CELLS
WINDOW_TOTAL = CELL_Y + MAX_CELLS  # by cell: the windows of GOAL cells that pass through it
REACH = WINDOW_TOTAL + MAX_CELLS  # by cell and direction: the steps to the edge
TABLES_SIZE = REACH + MAX_CELLS * len(OFFSETS)

CENTRE_RADIUS = 3


def word_count(cells: int) -> int:
    return -(-cells // 64)


def build_tables(width: int, height: int, goal: int, exact: bool) -> Words:
    tables = np.zeros(TABLES_SIZE, np.int64)
    tables[:STEP] = width, height, goal, exact, word_count(width * height)
    tables[STEP:ALL_CELLS] = [dy * width + dx for dx, dy in OFFSETS]
    for cell, (y, x) in enumerate(product(range(height), range(width))):
        bit = cell_bit(cell)
        tables[ALL_CELLS + (cell >> 6)] |= bit
        if max(abs(x - (width - 1) / 2), abs(y - (height - 1) / 2)) <= CENTRE_RADIUS:
            tables[CENTRAL_CELLS + (cell >> 6)] |= bit
        tables[CELL_X + cell], tables[CELL_Y + cell] = x, y
        steps = [min(_room(x, dx, width), _room(y, dy, height)) for dx, dy in OFFSETS]
        tables[REACH + cell * len(OFFSETS) :][: len(OFFSETS)] = steps
        near = [min(count, goal - 1) for count in steps]
        spans = [near[axis] + 1 + near[axis + AXES] for axis in range(AXES)]
        tables[WINDOW_TOTAL + cell] = sum(max(span - goal + 1, 0) for span in spans)
    return tables


def _room(coordinate: int, step: int, size: int) -> int:
    return {-1: coordinate, 0: MAX_SIDE, 1: size - 1 - coordinate}[step]


@inline_kernel
def reach(tables: Words, cell: int, direction: int) -> int:
    return tables[unsigned(REACH + cell * 2 * AXES + direction)]


@shared
def cell_bit(cell: int) -> np.int64:
    """A cell's bit in word `cell >> 6` of a set."""
    return np.int64(1) << (cell & 63)


@shared
def stones_index(side: int, word: int) -> int:
    """Where a state keeps one word of a side's stones."""
    return unsigned(STONES + 2 * word + side)
