"""Move generation. Capturing is compulsory, and taken pieces stay until the move ends.

International draughts counts paths with the same ends and the same victims as one move. Checkers
counts each path, as its published perft tables do.
"""

from typing import NamedTuple

import numpy as np

from plybreed.games.draughts.layout import KINGS, PATH_SHIFT, PIECES, Variant, pack_move, taken_by
from plybreed.games.rules import MOVER
from plybreed.native import (
    Words,
    bit,
    inline_kernel,
    kernel,
    lowest_bit,
    popcount,
    rotate,
    unsigned,
    without_lowest_bit,
)
from plybreed.support.errors import InputError


class Jumper(NamedTuple):
    """A piece in the middle of a capture."""

    start: int
    ways: int
    """A bit for each direction that it may jump in."""
    empty: int
    """The squares that it may cross, its own among them."""


@kernel
def legal_moves(variant: Variant, state: Words, moves: Words) -> int:
    side = state[MOVER]
    attackers = find_attackers(variant, state, side)
    if attackers:
        return list_captures(variant, state, side, attackers, moves)
    return list_quiet_moves(variant, state, side, moves)


@inline_kernel
def empty_squares(variant: Variant, state: Words) -> int:
    return variant.squares ^ state[PIECES] ^ state[PIECES + 1]


@inline_kernel
def find_attackers(variant: Variant, state: Words, side: int) -> int:
    """The pieces of `side` that can capture."""
    own, enemies = state[unsigned(PIECES + side)], state[unsigned(PIECES + 1 - side)]
    empty, kings, attackers = empty_squares(variant, state), own & state[KINGS], 0
    for direction in range(4):
        back = -variant.steps[direction]
        run_up = rotate(rotate(empty, back) & enemies, back)
        forward = direction & 2 == variant.forward[unsigned(side)]
        attackers |= run_up & (own if variant.international or forward else kings)
        while variant.international and kings and run_up & empty:
            run_up = rotate(run_up & empty, back)
            attackers |= run_up & kings
    return attackers


@inline_kernel
def list_quiet_moves(variant: Variant, state: Words, side: int, moves: Words) -> int:
    own, empty, count = state[unsigned(PIECES + side)], empty_squares(variant, state), 0
    for offset in range(2):
        step = variant.steps[unsigned(variant.forward[unsigned(side)] + offset)]
        count = _add_steps(rotate(own & ~state[KINGS], step) & empty, step, moves, count)
    if own & state[KINGS]:
        for direction in range(4):
            step = distance = variant.steps[direction]
            ends = rotate(own & state[KINGS], step) & empty
            while ends:
                count = _add_steps(ends, distance, moves, count)
                ends = rotate(ends, step) & empty if variant.international else 0
                distance += step
    return count


@inline_kernel
def _add_steps(ends: int, distance: int, moves: Words, count: int) -> int:
    while ends:
        end = lowest_bit(ends)
        moves[unsigned(count)] = pack_move(end - distance, end, 0)
        count += 1
        ends = without_lowest_bit(ends)
    return count


@inline_kernel
def list_captures(variant: Variant, state: Words, side: int, attackers: int, moves: Words) -> int:
    enemies, empty = state[unsigned(PIECES + 1 - side)], empty_squares(variant, state)
    count = nothing = int(np.int64(0))  # a literal passed to a cached recursive kernel crashes
    while attackers:
        start = lowest_bit(attackers)
        is_king = bit(start) & state[KINGS] != 0
        forward_only = not (is_king or variant.international)
        ways = 0b11 << variant.forward[unsigned(side)] if forward_only else 0b1111
        piece = Jumper(start, ways, empty | bit(start))
        if is_king and variant.international:
            count = _fly_on(variant, piece, start, enemies, nothing, moves, count)
        else:
            count = _hop_on(variant, piece, start, enemies, nothing, moves, count)
        attackers = without_lowest_bit(attackers)
    return count


@kernel
def _hop_on(
    variant: Variant, piece: Jumper, at: int, enemies: int, taken: int, moves: Words, count: int
) -> int:
    """Add every way for a man, or a king that does not fly, to finish a capture from `at`."""
    landings = _landings(variant, piece, at, enemies)
    while landings:
        end = lowest_bit(landings)
        victim = bit((at + end) >> 1)
        if _landings(variant, piece, end, enemies ^ victim):
            count = _hop_on(variant, piece, end, enemies ^ victim, taken | victim, moves, count)
        else:
            count = _add_capture(variant, pack_move(piece.start, end, taken | victim), moves, count)
        landings = without_lowest_bit(landings)
    return count


@inline_kernel
def _landings(variant: Variant, piece: Jumper, at: int, enemies: int) -> int:
    """Where one hop can end, found without a branch to mispredict."""
    landings = 0
    for direction in range(4):
        step, allowed = variant.steps[direction], -(piece.ways >> direction & 1)
        landings |= rotate(rotate(bit(at), step) & enemies, step) & allowed
    return landings & piece.empty


@kernel
def _fly_on(
    variant: Variant, piece: Jumper, at: int, enemies: int, taken: int, moves: Words, count: int
) -> int:
    """As `_hop_on`, for a flying king."""
    finished = True
    for direction in range(4):
        step = variant.steps[direction]
        victim = rotate(bit(at), step)
        while victim & piece.empty:
            victim = rotate(victim, step)
        landing = rotate(victim & enemies, step) & piece.empty
        while landing:
            end, finished = lowest_bit(landing), False
            count = _fly_on(variant, piece, end, enemies ^ victim, taken | victim, moves, count)
            landing = rotate(landing, step) & piece.empty
    if finished:
        return _add_capture(variant, pack_move(piece.start, at, taken), moves, count)
    return count


@inline_kernel
def _add_capture(variant: Variant, move: int, moves: Words, count: int) -> int:
    if variant.international and count:
        gain = popcount(taken_by(move)) - popcount(taken_by(moves[0]))
        if gain < 0:
            return count
        if gain > 0:
            count = 0
    for index in range(count):
        if moves[index] == move:
            if variant.international:
                return count
            move += 1 << PATH_SHIFT
    if count == len(moves):
        raise InputError("This position has more captures than a list of moves can hold.")
    moves[unsigned(count)] = move
    return count + 1
