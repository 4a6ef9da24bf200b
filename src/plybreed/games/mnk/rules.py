"""The rules of m,n,k games.

A row of GOAL or more stones wins; with EXACT, a longer one counts for nothing. A full board is a
draw. Neither side has forbidden moves.
"""

from plybreed.games.mnk.layout import (
    ALL_CELLS,
    AXES,
    CENTRAL_CELLS,
    EXACT,
    GOAL,
    RESULT,
    STEP,
    WORDS,
    cell_bit,
    reach,
    stones_index,
)
from plybreed.games.rules import DRAW, MOVER
from plybreed.native import Words, inline_kernel, kernel, lowest_bit, unsigned, without_lowest_bit


@kernel
def start(tables: Words, state: Words, seed: int) -> None:
    for word in range(len(state)):
        state[word] = 0
    state[RESULT] = DRAW


@kernel
def legal_moves(tables: Words, state: Words, moves: Words) -> int:
    return _list_empty_cells(tables, state, ALL_CELLS, moves)


@kernel
def opening_moves(tables: Words, state: Words, moves: Words) -> int:
    return _list_empty_cells(tables, state, CENTRAL_CELLS, moves)


@kernel
def play(tables: Words, state: Words, move: int) -> None:
    side = state[MOVER]
    state[stones_index(side, move >> 6)] |= cell_bit(move)
    state[MOVER] = 1 - side
    if _completes_row(tables, state, side, move):
        state[RESULT] = side


@kernel
def result(tables: Words, state: Words) -> int:
    return state[RESULT]


@inline_kernel
def _list_empty_cells(tables: Words, state: Words, region: int, moves: Words) -> int:
    if state[RESULT] != DRAW:
        return 0
    count = 0
    for word in range(tables[WORDS]):
        taken = state[stones_index(0, word)] | state[stones_index(1, word)]
        empty = int(tables[region + word] & ~taken)
        while empty:
            moves[unsigned(count)] = 64 * word + lowest_bit(empty)
            count += 1
            empty = without_lowest_bit(empty)
    return count


@inline_kernel
def _completes_row(tables: Words, state: Words, side: int, cell: int) -> bool:
    for axis in range(AXES):
        length = 1 + _count_run(tables, state, side, cell, axis)
        length += _count_run(tables, state, side, cell, axis + AXES)
        if length == tables[GOAL] or (length > tables[GOAL] and not tables[EXACT]):
            return True
    return False


@inline_kernel
def _count_run(tables: Words, state: Words, side: int, cell: int, direction: int) -> int:
    """How many of `side`'s stones follow `cell` without a break."""
    limit = reach(tables, cell, direction)
    for count in range(limit):
        cell += tables[STEP + direction]
        if not state[stones_index(side, cell >> 6)] >> (cell & 63) & 1:
            return count
    return limit
