"""Gomoku's candidate moves and their order, from the shapes that a stone would make.

A move's *patterns* are each side's shapes on its cell, their two crossings together, and the stones
within three cells along each axis. Its ordering score is the sum of their weights.
"""

from functools import cache, partial
from typing import NamedTuple

import numpy as np

from plybreed.games.mnk import threat_search
from plybreed.games.mnk.details import COUNTED, crossings
from plybreed.games.mnk.geometry import AXES, RESULT, Geometry
from plybreed.games.mnk.rules import list_empty_cells
from plybreed.games.mnk.shapes import (
    NO_STONE,
    SIDE_BITS,
    Shapes,
    along_axes,
    catch_up,
    cells_of,
    count_of,
    line_of,
    lone_new_stone,
    shapes_at,
)
from plybreed.games.mnk.tactics import pass_turn
from plybreed.games.mnk.threat_search import (
    IDLE,
    MAKES_FIVE,
    MAKES_FORK,
    MAKES_FOUR,
    Prover,
    add_cells,
    class_at,
)
from plybreed.games.move_patterns import ListPatterns, MovePatterns
from plybreed.games.rules import DRAW, MOVER
from plybreed.games.tactics import (
    FORCING_MOVES,
    NEAR_STONES,
    THREAT_REPLIES,
    UNSCORED,
    Tactics,
    basic_tactics,
)
from plybreed.native import (
    Grid,
    Nothing,
    Shorts,
    Words,
    bind,
    bind_all,
    inline_kernel,
    kernel,
    lowest_bit,
    unsigned,
    without_lowest_bit,
)

# What each shape adds to an ordering score before any learning: one's own, and the enemy's.
OWN_WORTH, ENEMY_WORTH = (
    (0, 200, 700, 1200, 3200, 3400, 6000, 0),
    (0, 150, 500, 700, 2000, 1500, 5000, 0),
)

NEAR = 3  # cells on either hand, in a line's pattern
LINE_PATTERNS = 1 << 4 * NEAR
# Where each kind of pattern starts. Lines are by the mover, since they tell stones by their side.
OWN, ENEMY, LINES = 0, 1 << SIDE_BITS, 2 << SIDE_BITS
CROSSINGS = LINES + 2 * LINE_PATTERNS
PATTERNS = CROSSINGS + (COUNTED + 1) ** 2
EACH_MOVE = 3 + AXES


class _Memory(NamedTuple):
    prover: Prover
    crossings: Shorts
    weights: Shorts
    """By pattern."""


def move_patterns(board: Geometry) -> MovePatterns:
    def lister() -> ListPatterns:
        return bind(_list_patterns, _new_memory(board, None))

    return MovePatterns(PATTERNS, EACH_MOVE, lister, partial(new_tactics, board))


def new_tactics(board: Geometry, learned: Shorts | None = None) -> Tactics:
    memory = _new_memory(board, learned)
    *basic, find_win = bind_all(memory, _is_forced, _candidates, _find_win)
    return basic_tactics(*basic)._replace(
        null_move=bind(pass_turn, Nothing()),
        find_win=find_win,
        nodes=memory.prover.nodes,
        line=memory.prover.lines[0],
    )


def _new_memory(board: Geometry, learned: Shorts | None) -> _Memory:
    weights, limits = _hand_set_weights() + (0 if learned is None else learned), np.iinfo(np.int16)
    weights = weights.clip(limits.min, limits.max).astype(np.int16)
    return _Memory(threat_search.new_prover(board), crossings(), weights)


@cache
def _hand_set_weights() -> Words:
    weights = np.zeros(PATTERNS, np.int64)
    weights[:LINES] = np.array([OWN_WORTH, ENEMY_WORTH])[:, along_axes()].sum(axis=2).ravel()
    return weights


@kernel
def _is_forced(memory: _Memory, state: Words) -> bool:
    """Many states are asked nothing else, so the last stone is not added unless it must be."""
    shapes = memory.prover.shapes
    if state[RESULT] != DRAW:
        return True
    stone = lone_new_stone(shapes, state)
    if stone == NO_STONE or _has_fives(shapes):
        catch_up(shapes, state)
        return _has_fives(shapes) or shapes.stone_count[0] == len(shapes.stones)
    is_last = shapes.stone_count[0] + 1 == len(shapes.stones)
    return is_last or class_at(shapes, stone & 1, stone >> 1) >= MAKES_FOUR


@inline_kernel
def _has_fives(shapes: Shapes) -> bool:
    return count_of(shapes, 0, MAKES_FIVE) + count_of(shapes, 1, MAKES_FIVE) > 0


@kernel
def _find_win(memory: _Memory, state: Words, threes: int, nodes: int) -> int:
    return threat_search.find_win(memory.prover, state, threes, nodes)


@kernel
def _candidates(memory: _Memory, state: Words, moves: Words, scores: Words, flags: int) -> int:
    """The best score is 0, so that the others say how far behind it they are."""
    count, best = _list(memory.prover.shapes, state, moves, flags), -(1 << 30)
    if flags & UNSCORED:
        return count
    for index in range(count):
        scores[index] = _ordering_score(memory, state[MOVER], moves[index])
        best = max(best, scores[index])
    for index in range(count):
        scores[index] -= best
    return count


@kernel
def _list_patterns(
    memory: _Memory, state: Words, moves: Words, patterns: Grid, scores: Words
) -> int:
    count = _list(memory.prover.shapes, state, moves, NEAR_STONES | THREAT_REPLIES)
    for index in range(count):
        scores[index] = _ordering_score(memory, state[MOVER], moves[index])
        found = _patterns(memory, state[MOVER], moves[index])
        for place in range(EACH_MOVE):
            patterns[index, place] = found[place]
    return count


@kernel
def _list(shapes: Shapes, state: Words, moves: Words, flags: int) -> int:
    """A win if there is one, or else a block, or else the cells that the flags ask for."""
    board, mover = shapes.board, state[MOVER]
    if state[RESULT] != DRAW:
        return 0
    catch_up(shapes, state)
    if flags & FORCING_MOVES:
        forks = add_cells(shapes, mover, MAKES_FORK, moves, 0)
        return add_cells(shapes, mover, MAKES_FOUR, moves, forks)
    for side in (mover, 1 - mover):
        if add_cells(shapes, side, MAKES_FIVE, moves, 0):
            return 1
    if flags & THREAT_REPLIES and count_of(shapes, 1 - mover, MAKES_FORK):
        return threat_search.list_defences(shapes, mover, moves)
    if flags & NEAR_STONES and shapes.stone_count[0] == 0:
        moves[0] = board.height // 2 * board.width + board.width // 2
        return 1
    count = _list_live_cells(shapes, moves) if flags & NEAR_STONES else 0
    return count or list_empty_cells(state, board.all_cells, moves)


@inline_kernel
def _list_live_cells(shapes: Shapes, moves: Words) -> int:
    """Those on which either side would make an open two, or more."""
    count = 0
    for word in range(len(shapes.board.all_cells)):
        cells = cells_of(shapes, 0, IDLE, word) | cells_of(shapes, 1, IDLE, word)
        while cells:
            moves[unsigned(count)] = 64 * word + lowest_bit(cells)
            cells, count = without_lowest_bit(cells), count + 1
    return count


@inline_kernel
def _ordering_score(memory: _Memory, mover: int, cell: int) -> int:
    score = 0
    for pattern in _patterns(memory, mover, cell):
        score += memory.weights[unsigned(pattern)]
    return score


@inline_kernel
def _patterns(memory: _Memory, mover: int, cell: int) -> tuple[int, ...]:
    shapes = memory.prover.shapes
    own, enemy = shapes_at(shapes, mover, cell), shapes_at(shapes, 1 - mover, cell)
    both = memory.crossings[unsigned(own)] * (COUNTED + 1) + memory.crossings[unsigned(enemy)]
    first = LINES + mover * LINE_PATTERNS
    far, mask = 2 * (shapes.reach - NEAR), LINE_PATTERNS - 1
    return (
        OWN + own,
        ENEMY + enemy,
        CROSSINGS + both,
        first + (line_of(shapes, cell, 0) >> far & mask),
        first + (line_of(shapes, cell, 1) >> far & mask),
        first + (line_of(shapes, cell, 2) >> far & mask),
        first + (line_of(shapes, cell, 3) >> far & mask),
    )
