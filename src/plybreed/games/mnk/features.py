"""The hand-set evaluations of m,n,k games."""

from functools import partial

from plybreed.games.features import Evaluation, Feature
from plybreed.games.mnk.geometry import AXES, Geometry, has_stone, stones_index
from plybreed.games.rules import MOVER
from plybreed.native import (
    Floats,
    Words,
    bind,
    inline_kernel,
    kernel,
    lowest_bit,
    unsigned,
    without_lowest_bit,
)

# A row's weight by the stones that it lacks, from 1. Each further one divides it by FALL.
OPEN_WEIGHTS, HALF_OPEN_WEIGHTS, FALL = (20.0, 4.0, 1.0), (3.0, 1.0, 0.25), 5


def lecture(board: Geometry) -> Evaluation:
    """Tic-tac-toe's, from Ourania Hatzi's lecture on two-player games."""
    features = {
        "x1": Feature(1, "lines with one own mark and no enemy mark"),
        "x2": Feature(3, "lines with two own marks and no enemy mark"),
    }
    return Evaluation(features, partial(bind, _count_lines, board))


def classic(board: Geometry) -> Evaluation:
    features = {}
    for length in range(1, board.goal):
        lacking = board.goal - length
        for name, weights, ends in (
            ("half_open", HALF_OPEN_WEIGHTS, "one end"),
            ("open", OPEN_WEIGHTS, "both ends"),
        ):
            weight = weights[min(lacking, 3) - 1] / FALL ** max(lacking - 3, 0)
            features[f"{name}_{length}"] = Feature(weight, f"rows of {length} with {ends} empty")
    return Evaluation(features, partial(bind, _count_rows, board))


@kernel
def _count_lines(board: Geometry, state: Words, counts: Floats) -> None:
    counts.fill(0)
    for first in range(len(board.reach)):
        for axis in range(AXES):
            if board.reach[first, axis] < board.goal - 1:
                continue
            own = other = 0
            for offset in range(board.goal):
                own += has_stone(state, state[MOVER], first + offset * board.steps[axis])
                other += has_stone(state, 1 - state[MOVER], first + offset * board.steps[axis])
            if min(own, other) == 0 and 0 < own + other < board.goal:
                counts[own + other - 1] += 1 if own else -1


@kernel
def _count_rows(board: Geometry, state: Words, counts: Floats) -> None:
    counts.fill(0)
    for side in range(2):
        sign = 1 if side == state[MOVER] else -1
        for word in range(len(board.all_cells)):
            stones = state[stones_index(side, word)]
            while stones:
                for axis in range(AXES):
                    length, ends = _row_from(
                        board, state, side, 64 * word + lowest_bit(stones), axis
                    )
                    if ends and length < board.goal:
                        counts[unsigned(2 * (length - 1) + ends - 1)] += sign
                stones = without_lowest_bit(stones)


@inline_kernel
def _row_from(board: Geometry, state: Words, side: int, cell: int, axis: int) -> tuple[int, int]:
    """The length and empty ends of the row that starts on `cell`; zeros if one only passes it."""
    step, ends = board.steps[axis], 0
    if board.reach[unsigned(cell), axis + AXES]:
        if has_stone(state, side, cell - step):
            return 0, 0
        ends += not has_stone(state, 1 - side, cell - step)
    room = board.reach[unsigned(cell), axis]
    for length in range(1, room + 1):
        if not has_stone(state, side, cell + length * step):
            return length, ends + (not has_stone(state, 1 - side, cell + length * step))
    return room + 1, ends
