"""Which cells the engine tries, and in what order. A move that threatens to win is forcing."""

from typing import NamedTuple

from plybreed.games.mnk.geometry import RESULT, Geometry, stones_index
from plybreed.games.mnk.rules import list_empty_cells
from plybreed.games.mnk.tallies import Tallies, count_at
from plybreed.games.mnk.threats import (
    NO_CELL,
    Threats,
    catch_up,
    find_fork,
    list_lacking,
    list_marked,
    new_threats,
    winning_cell,
)
from plybreed.games.rules import DRAW, MOVER
from plybreed.games.tactics import FORCING, Device, Tactics, basic_tactics
from plybreed.native import Words, bind_all, inline_kernel, kernel, popcount

# What a window is worth to a move's rank if it lacks 2, 3 or 4 stones: one's own, and the enemy's.
OWN_WORTH, ENEMY_WORTH = (6000, 1500, 200), (5000, 900, 150)
MIN_GOAL = 4  # with shorter rows, nearly every move is forcing


class _Scout(NamedTuple):
    threats: Threats
    nearby_only: bool
    parries_only: bool


def new_tactics(board: Geometry, devices: Device) -> Tactics:
    scout = _Scout(new_threats(board), Device.NEARBY in devices, Device.PARRIES in devices)
    is_urgent, candidates, pass_turn = bind_all(scout, _is_urgent, _candidates, _pass_turn)
    return basic_tactics(is_urgent, candidates)._replace(pass_turn=pass_turn)


@kernel
def _is_urgent(scout: _Scout, state: Words) -> bool:
    if state[RESULT] != DRAW:
        return True
    catch_up(scout.threats, state)
    for side in range(2):
        if winning_cell(scout.threats, side) != NO_CELL:
            return True
    return _count_stones(scout.threats.board, state) == len(scout.threats.cells)


@kernel
def _candidates(scout: _Scout, state: Words, moves: Words, ranks: Words, forcing_only: bool) -> int:
    if state[RESULT] != DRAW:
        return 0
    threats, mover = scout.threats, state[MOVER]
    catch_up(threats, state)
    count = (
        list_lacking(threats, mover, 2, 1, moves) if forcing_only else _list(scout, state, moves)
    )
    for index in range(count):
        ranks[index] = _rank(threats.tallies, mover, moves[index])
    return count


@kernel
def _pass_turn(scout: _Scout, state: Words) -> bool:
    state[MOVER] = 1 - state[MOVER]
    return True


@inline_kernel
def _list(scout: _Scout, state: Words, moves: Words) -> int:
    """A win if there is one, or else a block, the parries, the cells near stones, or the centre."""
    threats, board, mover = scout.threats, scout.threats.board, state[MOVER]
    for side in (mover, 1 - mover):
        moves[0] = winning_cell(threats, side)
        if moves[0] != NO_CELL:
            return 1
    if scout.parries_only and find_fork(threats, 1 - mover):
        return _list_parries(threats, mover, moves)
    if not scout.nearby_only:
        return list_empty_cells(state, board.all_cells, moves)
    if _count_stones(board, state) == 0:
        moves[0] = board.height // 2 * board.width + board.width // 2
        return 1
    return list_marked(threats, threats.neighbours, -1, moves)


@inline_kernel
def _list_parries(threats: Threats, mover: int, moves: Words) -> int:
    """The mover's own threats to win, and the fork's cells. Any other move loses."""
    count = list_lacking(threats, mover, 2, 1, moves)
    for index in range(len(threats.fork)):
        cell = threats.fork[index]
        if not count_at(threats.tallies, cell, mover, 2):
            moves[count], count = cell, count + 1
    return count


@inline_kernel
def _rank(tallies: Tallies, mover: int, cell: int) -> int:
    rank = FORCING if count_at(tallies, cell, mover, 2) else 0
    for index in range(len(OWN_WORTH)):
        rank += OWN_WORTH[index] * count_at(tallies, cell, mover, 2 + index)
        rank += ENEMY_WORTH[index] * count_at(tallies, cell, 1 - mover, 2 + index)
    return rank


@inline_kernel
def _count_stones(board: Geometry, state: Words) -> int:
    count = 0
    for word in range(len(board.all_cells)):
        count += popcount(state[stones_index(0, word)] | state[stones_index(1, word)])
    return count
