"""The rules of m,n,k games.

A row of `goal` or more stones wins; with `exact`, a longer one counts for nothing. A full board is
a draw. Neither side has forbidden moves.
"""

from plybreed.games.mnk.geometry import AXES, RESULT, Geometry, has_stone, stones_index
from plybreed.games.rules import DRAW, MOVER
from plybreed.native import (
    WordGrid,
    Words,
    bit,
    inline_kernel,
    kernel,
    lowest_bit,
    popcount,
    put_bits,
    shift_right,
    unsigned,
    without_lowest_bit,
)

EACH_AXIS = 0x01010101  # a byte for each


@kernel
def start(board: Geometry, state: Words, seed: int) -> None:
    state.fill(0)
    state[RESULT] = DRAW


@kernel
def legal_moves(board: Geometry, state: Words, moves: Words) -> int:
    return list_empty_cells(state, board.all_cells, moves)


@kernel
def opening_moves(board: Geometry, state: Words, moves: Words) -> int:
    return list_empty_cells(state, board.central_cells, moves)


@kernel
def play(board: Geometry, state: Words, move: int) -> None:
    side = state[MOVER]
    state[stones_index(side, move >> 6)] |= bit(move & 63)
    state[MOVER] = 1 - side
    if _may_complete_row(board, state, side, move) and completes_row(board, state, side, move):
        state[RESULT] = side


@kernel
def result(board: Geometry, state: Words) -> int:
    return state[RESULT]


@inline_kernel
def list_empty_cells(state: Words, region: Words, moves: Words) -> int:
    if state[RESULT] != DRAW:
        return 0
    count = 0
    for word in range(len(region)):
        empty = region[word] & ~(state[stones_index(0, word)] | state[stones_index(1, word)])
        first, end = 64 * word, min(64 * word + 64, len(moves) - 7)
        while first < end:  # the count is never above `first`, so there is room
            put_bits(moves, count, empty & 255, first)
            count, empty, first = count + popcount(empty & 255), shift_right(empty, 8), first + 8
        while empty:
            moves[unsigned(count)] = first + lowest_bit(empty)
            count, empty = count + 1, without_lowest_bit(empty)
    return count


@inline_kernel
def _may_complete_row(board: Geometry, state: Words, side: int, cell: int) -> bool:
    """Whether some axis has enough stones near the cell. It has no branch to mispredict."""
    near, counts = board.near[unsigned(cell)], 0
    for word in range(len(board.all_cells)):
        stones = state[stones_index(side, word)]
        for axis in range(AXES):
            counts += popcount(stones & near[unsigned(AXES * word + axis)]) << 8 * axis
    return counts + (129 - board.goal) * EACH_AXIS & 128 * EACH_AXIS != 0


@inline_kernel
def completes_row(board: Geometry, state: Words, side: int, cell: int) -> bool:
    """Whether a stone of `side` on `cell` wins."""
    for axis in range(AXES):
        length = 1 + _count_run(board, state, side, cell, axis)
        length += _count_run(board, state, side, cell, axis + AXES)
        if length == board.goal or (length > board.goal and not board.exact):
            return True
    return False


@inline_kernel
def _count_run(board: Geometry, state: Words, side: int, cell: int, direction: int) -> int:
    """How many of `side`'s stones follow `cell` without a break."""
    limit = board.reach[unsigned(cell), direction]
    for count in range(limit):
        cell += board.steps[direction]
        if not has_stone(state, side, cell):
            return count
    return limit


@kernel
def list_pieces(board: Geometry, state: Words, sets: WordGrid) -> None:
    for side in range(2):
        for word in range(len(board.all_cells)):
            sets[side, word] = state[stones_index(side, word)]
