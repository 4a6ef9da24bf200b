"""Which cells matter in any m,n,k game, and in what order. A threat to win is forcing."""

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
from plybreed.games.tactics import (
    FORCING,
    FORCING_MOVES,
    NEAR_STONES,
    THREAT_REPLIES,
    Tactics,
    basic_tactics,
)
from plybreed.native import Nothing, Words, bind, bind_all, inline_kernel, kernel, popcount

# What a window adds to an ordering score if it lacks 2, 3 or 4 stones: one's own, and the enemy's.
OWN_WORTH, ENEMY_WORTH = (6000, 1500, 200), (5000, 900, 150)


def new_tactics(board: Geometry) -> Tactics:
    basic = basic_tactics(*bind_all(new_threats(board), _is_forced, _candidates))
    return basic._replace(null_move=bind(pass_turn, Nothing()))


@kernel
def _is_forced(threats: Threats, state: Words) -> bool:
    if state[RESULT] != DRAW:
        return True
    catch_up(threats, state)
    for side in range(2):
        if winning_cell(threats, side) != NO_CELL:
            return True
    return count_stones(threats.board, state) == len(threats.cells)


@kernel
def _candidates(threats: Threats, state: Words, moves: Words, scores: Words, flags: int) -> int:
    if state[RESULT] != DRAW:
        return 0
    catch_up(threats, state)
    if flags & FORCING_MOVES:
        count = list_lacking(threats, state[MOVER], 2, 1, moves)
    else:
        count = _list(threats, state, moves, flags)
    for index in range(count):
        scores[index] = _ordering_score(threats.tallies, state[MOVER], moves[index])
    return count


@kernel
def pass_turn(_: Nothing, state: Words) -> bool:
    state[MOVER] = 1 - state[MOVER]
    return True


@inline_kernel
def _list(threats: Threats, state: Words, moves: Words, flags: int) -> int:
    """A win if there is one, or else a block, or else the cells that the flags ask for."""
    board, mover = threats.board, state[MOVER]
    for side in (mover, 1 - mover):
        moves[0] = winning_cell(threats, side)
        if moves[0] != NO_CELL:
            return 1
    if flags & THREAT_REPLIES and find_fork(threats, 1 - mover):
        return _list_threat_replies(threats, mover, moves)
    if not flags & NEAR_STONES:
        return list_empty_cells(state, board.all_cells, moves)
    if count_stones(board, state) == 0:
        moves[0] = board.height // 2 * board.width + board.width // 2
        return 1
    return list_marked(threats, threats.neighbours, -1, moves)


@inline_kernel
def _list_threat_replies(threats: Threats, mover: int, moves: Words) -> int:
    """The mover's own threats to win, and the fork's cells. Any other move loses."""
    count = list_lacking(threats, mover, 2, 1, moves)
    for index in range(len(threats.fork)):
        cell = threats.fork[index]
        if not count_at(threats.tallies, cell, mover, 2):
            moves[count], count = cell, count + 1
    return count


@inline_kernel
def _ordering_score(tallies: Tallies, mover: int, cell: int) -> int:
    score = FORCING if count_at(tallies, cell, mover, 2) else 0
    for index in range(len(OWN_WORTH)):
        score += OWN_WORTH[index] * count_at(tallies, cell, mover, 2 + index)
        score += ENEMY_WORTH[index] * count_at(tallies, cell, 1 - mover, 2 + index)
    return score


@inline_kernel
def count_stones(board: Geometry, state: Words) -> int:
    count = 0
    for word in range(len(board.all_cells)):
        count += popcount(state[stones_index(0, word)] | state[stones_index(1, word)])
    return count
