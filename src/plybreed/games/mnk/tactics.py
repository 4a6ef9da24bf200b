"""Threats and nearby cells, for the engine.

A window that lacks one stone is a threat to win, and a move that makes one is forcing. The counts
follow the search by comparing each state with the last, which differs by a stone or two.
"""

from typing import NamedTuple

import numpy as np

from plybreed.games.mnk.geometry import AXES, RESULT, STONES, Geometry, has_stone, stones_index
from plybreed.games.mnk.rules import completes_row, list_empty_cells
from plybreed.games.mnk.windows import Windows, clear_windows, level, new_windows, update_windows
from plybreed.games.rules import DRAW, MOVER
from plybreed.games.tactics import FORCING, Tactics, basic_tactics
from plybreed.native import (
    Ints,
    Words,
    bind,
    bind_all,
    inline_kernel,
    kernel,
    lowest_bit,
    unsigned,
    without_lowest_bit,
)

NO_CELL = -1
NEARBY_STEPS = 2
# What a window is worth to a move's rank if it lacks 2, 3 or 4 stones: one's own, and the enemy's.
OWN_WORTH, ENEMY_WORTH = (6000, 1500, 200), (5000, 900, 150)
MIN_GOAL = 4  # with shorter rows, nearly every move is forcing


class Threats(NamedTuple):
    board: Geometry
    nearby_only: bool
    windows: Windows
    neighbours: Ints
    """By cell: the stones within NEARBY_STEPS along a line."""
    seen: Words


def new_tactics(board: Geometry, nearby_only: bool) -> Tactics:
    seen = np.zeros(STONES + 2 * len(board.all_cells), np.int64)
    threats = Threats(
        board, nearby_only, new_windows(board), np.zeros(len(board.reach), np.int32), seen
    )
    bind(_clear, threats)()
    is_urgent, candidates = bind_all(threats, _is_urgent, _candidates)
    return basic_tactics(is_urgent, candidates)


@kernel
def _clear(threats: Threats) -> None:
    clear_windows(threats.windows)


@kernel
def _is_urgent(threats: Threats, state: Words) -> bool:
    if state[RESULT] != DRAW:
        return True
    _catch_up(threats, state)
    for side in range(2):
        if _winning_cell(threats, state, side) != NO_CELL:
            return True
    return _is_full(threats.board, state)


@kernel
def _candidates(
    threats: Threats, state: Words, moves: Words, ranks: Words, forcing_only: bool
) -> int:
    _catch_up(threats, state)
    mover, goal = state[MOVER], threats.board.goal
    if forcing_only and not threats.windows.totals[level(mover, goal - 2)]:
        return 0
    count = list_empty_cells(state, threats.board.all_cells, moves)
    if forcing_only:
        count = _keep_marked(threats.windows.through[level(mover, goal - 2)], moves, count)
    elif count:
        count = _narrow(threats, state, moves, count)
    for index in range(count):
        ranks[index] = _rank(threats.windows, mover, moves[index])
    return count


@inline_kernel
def _narrow(threats: Threats, state: Words, moves: Words, count: int) -> int:
    """A win if there is one, or else a block, or else the cells near stones or the centre."""
    for side in (state[MOVER], 1 - state[MOVER]):
        cell = _winning_cell(threats, state, side)
        if cell != NO_CELL:
            moves[0] = cell
            return 1
    if not threats.nearby_only:
        return count
    if count == len(threats.neighbours):
        moves[0] = threats.board.height // 2 * threats.board.width + threats.board.width // 2
        return 1
    return _keep_marked(threats.neighbours, moves, count)


@kernel
def _winning_cell(threats: Threats, state: Words, side: int) -> int:
    """Under exact rules a window that lacks one stone may make an overline, so each is tried."""
    nearly_full = level(side, threats.board.goal - 1)
    if threats.windows.totals[nearly_full]:
        marks = threats.windows.through[nearly_full]
        for cell in range(len(marks)):
            free = marks[cell] != 0 and not has_stone(state, side, cell)
            if free and completes_row(threats.board, state, side, cell):
                return cell
    return NO_CELL


@inline_kernel
def _keep_marked(marks: Ints, moves: Words, count: int) -> int:
    kept = 0
    for index in range(count):
        moves[unsigned(kept)] = moves[index]
        kept += marks[unsigned(moves[index])] != 0
    return kept


@inline_kernel
def _rank(windows: Windows, mover: int, cell: int) -> int:
    rank, stones = 0, windows.board.goal - 2
    for index in range(min(len(OWN_WORTH), stones + 1)):
        rank += OWN_WORTH[index] * int(
            windows.through[level(mover, stones - index), unsigned(cell)]
        )
        rank += ENEMY_WORTH[index] * int(
            windows.through[level(1 - mover, stones - index), unsigned(cell)]
        )
    return rank + (FORCING if windows.through[level(mover, stones), unsigned(cell)] else 0)


@inline_kernel
def _is_full(board: Geometry, state: Words) -> bool:
    empty = 0
    for word in range(len(board.all_cells)):
        empty |= board.all_cells[word] & ~(
            state[stones_index(0, word)] | state[stones_index(1, word)]
        )
    return empty == 0


@kernel
def _catch_up(threats: Threats, state: Words) -> None:
    """Take away the stones that have gone, and then add the new ones."""
    for change in (-1, 1):
        for index in range(STONES, len(state)):
            differing = (state[index] ^ threats.seen[index]) & (
                state if change > 0 else threats.seen
            )[index]
            threats.seen[index] ^= differing
            word, side = divmod(index - STONES, 2)
            while differing:
                cell = 64 * word + lowest_bit(differing)
                update_windows(threats.windows, side, cell, change)
                _update_neighbours(threats, cell, change)
                differing = without_lowest_bit(differing)


@inline_kernel
def _update_neighbours(threats: Threats, cell: int, change: int) -> None:
    for direction in range(2 * AXES):
        for distance in range(1, min(threats.board.reach[cell, direction], NEARBY_STEPS) + 1):
            threats.neighbours[unsigned(cell + distance * threats.board.steps[direction])] += change
