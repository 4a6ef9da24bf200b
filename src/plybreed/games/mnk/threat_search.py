"""Wins by unbroken threats in gomoku, after Allis, van den Herik and Huntjens.

A *VCF* is a run of fours, each of which has one reply. A *VCT* may use open threes too, against
which every block and every four of the defender's is tried. So a win that is found is certain. Not
all are found: each threat must lie on a line with the last, and the search has a limit on nodes.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from plybreed.games.mnk.geometry import AXES, Geometry
from plybreed.games.mnk.shapes import (
    FIVE,
    FOUR,
    OPEN_FOUR,
    OPEN_THREE,
    OPEN_TWO,
    REACH,
    SHAPE_BITS,
    SHAPE_MASK,
    SIDE_BITS,
    THREE,
    Shapes,
    add_stone,
    catch_up,
    cells_of,
    count_of,
    is_taken,
    line_of,
    new_shapes,
    shapes_at,
    stone_in_line,
    take_back,
    two_best_shapes,
)
from plybreed.games.rules import MOVER
from plybreed.native import (
    Shorts,
    WordGrid,
    Words,
    copy_words,
    inline_kernel,
    kernel,
    lowest_bit,
    unsigned,
    without_lowest_bit,
)

# A cell's class, by the most that a stone there would make. A fork has two ways to five.
IDLE, MAKES_TWO, MAKES_THREE, MAKES_FOUR, MAKES_FORK, MAKES_FIVE = range(6)
MAX_PLIES = 48
ANYWHERE, NO_WIN, UNSETTLED = -1, 0, -1


class Prover(NamedTuple):
    shapes: Shapes
    moves: WordGrid
    lines: WordGrid
    """These two are by ply. A line is the win from there, against the longest defence."""
    nodes: Words
    """One word: those of the last search."""
    node_limit: Words


def new_prover(board: Geometry) -> Prover:
    moves = np.zeros((MAX_PLIES, len(board.reach)), np.int64)
    lines = np.zeros((MAX_PLIES + 1, max(len(board.reach), MAX_PLIES + 3)), np.int64)
    return Prover(
        new_shapes(board, _classes(), board.exact, sets=True),
        moves,
        lines,
        *np.zeros((2, 1), np.int64),
    )


@cache
def _classes() -> Shorts:
    second, best = two_best_shapes()
    best = np.where(second == FOUR, best.clip(OPEN_FOUR), best)
    least_shapes = [OPEN_TWO, OPEN_THREE, FOUR, OPEN_FOUR, FIVE]
    return np.searchsorted(least_shapes, best, side="right").astype(np.int16)


@inline_kernel
def find_win(prover: Prover, state: Words, threes: int, nodes: int) -> int:
    """The plies of a win for the mover that takes up to so many threes, or NO_WIN."""
    catch_up(prover.shapes, state)
    prover.nodes[0], prover.node_limit[0] = 0, nodes
    ply, last = int(np.int64(0)), int(np.int64(ANYWHERE))  # literals would crash the recursion
    for allowed in range(threes + 1):
        plies = _prove(prover, ply, state[MOVER], allowed, last)
        if plies != NO_WIN:
            return plies
    return NO_WIN


@kernel
def _prove(prover: Prover, ply: int, mover: int, threes: int, last: int) -> int:
    """The plies left until the attacker wins, or NO_WIN. The attacker moves at even plies."""
    shapes, attacking = prover.shapes, ply % 2 == 0
    verdict = _at_a_glance(shapes, mover, attacking, prover.lines[ply])
    if verdict != UNSETTLED:
        return verdict
    if ply == MAX_PLIES:
        return NO_WIN
    moves, longest = prover.moves[ply], 0
    is_block = count_of(shapes, 1 - mover, MAKES_FIVE) > 0
    if is_block:
        count = add_cells(shapes, 1 - mover, MAKES_FIVE, moves, 0)
    elif attacking:
        count = _list_threats(shapes, mover, threes, last, moves)
    else:
        count = list_defences(shapes, mover, moves)
    for move in moves[:count]:
        if prover.nodes[0] >= prover.node_limit[0]:
            return NO_WIN
        prover.nodes[0] += 1
        is_threat = attacking and not is_block
        is_three = is_threat and class_at(shapes, mover, move) == MAKES_THREE
        add_stone(shapes, mover, move)
        plies = _prove(prover, ply + 1, 1 - mover, threes - is_three, move if is_threat else last)
        take_back(shapes)
        if plies != NO_WIN and plies >= longest:
            prover.lines[ply, 0], longest = move, plies + 1
            copy_words(prover.lines[ply][1:], prover.lines[ply + 1][:plies])
        if (plies != NO_WIN) == attacking:
            return plies + attacking
    return NO_WIN if attacking else longest


@inline_kernel
def _at_a_glance(shapes: Shapes, mover: int, attacking: bool, line: Words) -> int:
    threats = count_of(shapes, 1 - mover, MAKES_FIVE)
    if add_cells(shapes, mover, MAKES_FIVE, line, 0):
        return 1 if attacking else NO_WIN
    if threats > 1:
        add_cells(shapes, 1 - mover, MAKES_FIVE, line, 0)
        return NO_WIN if attacking else 2
    if not threats and add_cells(shapes, mover, MAKES_FORK, line, 0):
        return _add_ways_to_five(shapes, mover, line) if attacking else NO_WIN
    if not (attacking or threats or count_of(shapes, 1 - mover, MAKES_FORK)):
        return NO_WIN
    return UNSETTLED


@inline_kernel
def _list_threats(shapes: Shapes, mover: int, threes: int, last: int, moves: Words) -> int:
    """Those that make something across the threat too, since the rest lead nowhere new."""
    count, kept = add_cells(shapes, mover, MAKES_FOUR, moves, 0), 0
    if threes and not count_of(shapes, 1 - mover, MAKES_FORK):
        count = add_cells(shapes, mover, MAKES_THREE, moves, count)
    for index in range(count):
        move = moves[kept] = moves[index]
        crossed = _second_best(shapes_at(shapes, mover, move)) >= (OPEN_TWO if threes else THREE)
        kept += crossed and (last == ANYWHERE or _in_line(shapes.board, last, move))
    return kept


@inline_kernel
def list_defences(shapes: Shapes, mover: int, moves: Words) -> int:
    """Against a fork: its cell, the two on which it would win, and fours. Any other move loses."""
    add_cells(shapes, 1 - mover, MAKES_FORK, moves, 0)
    blocks, count = _add_ways_to_five(shapes, 1 - mover, moves), 0
    for index in range(blocks):
        moves[count] = moves[index]
        count += class_at(shapes, mover, moves[index]) < MAKES_FOUR
    count = add_cells(shapes, mover, MAKES_FORK, moves, count)
    return add_cells(shapes, mover, MAKES_FOUR, moves, count)


@inline_kernel
def _add_ways_to_five(shapes: Shapes, side: int, moves: Words) -> int:
    """Follow the fork's cell, which is the first move, with two of them. Returns the count."""
    board, fork, count = shapes.board, moves[0], 1
    for direction in range(2 * AXES):
        axis = direction % AXES
        if shapes_at(shapes, side, fork) >> SHAPE_BITS * axis & SHAPE_MASK < FOUR:
            continue
        for distance in range(1, min(board.reach[unsigned(fork), direction], REACH) + 1):
            cell = fork + distance * board.steps[direction]
            line = line_of(shapes, cell, axis) + stone_in_line(shapes, side, direction, distance)
            shape = shapes.shapes_by_line[unsigned(line)] >> side * SIDE_BITS & SHAPE_MASK
            if shape == FIVE and not is_taken(shapes, cell) and count < 3:
                moves[count], count = cell, count + 1
    return count


@inline_kernel
def add_cells(shapes: Shapes, side: int, kind: int, moves: Words, count: int) -> int:
    """Add a side's cells of one class to so many moves. Returns the new count."""
    for word in range(len(shapes.board.all_cells) if count_of(shapes, side, kind) else 0):
        cells = cells_of(shapes, side, kind, word)
        while cells:
            moves[unsigned(count)] = 64 * word + lowest_bit(cells)
            cells, count = without_lowest_bit(cells), count + 1
    return count


@inline_kernel
def class_at(shapes: Shapes, side: int, cell: int) -> int:
    return shapes.classes[unsigned(shapes_at(shapes, side, cell))]


@inline_kernel
def _second_best(shapes: int) -> int:
    best = second = 0
    for axis in range(AXES):
        shape = shapes >> SHAPE_BITS * axis & SHAPE_MASK
        best, second = max(best, shape), max(second, min(best, shape))
    return second


@inline_kernel
def _in_line(board: Geometry, cell: int, other: int) -> bool:
    across = abs(board.coordinates[0, unsigned(cell)] - board.coordinates[0, unsigned(other)])
    up = abs(board.coordinates[1, unsigned(cell)] - board.coordinates[1, unsigned(other)])
    return max(across, up) <= REACH and (across == up or min(across, up) == 0)
