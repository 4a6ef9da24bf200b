"""Which squares a piece attacks.

Sliders use kindergarten bitboards (Gerd Isenberg): a multiplication gathers the six inner squares
of a line into an index. The tables fit the first-level cache, and need no special instruction.
"""

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import islice
from operator import or_
from typing import NamedTuple

import numpy as np

from plybreed.games.chess.layout import (
    BISHOP,
    FILE_A,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    ROOK,
    east,
    forward,
    king_of,
    occupied,
    pieces_of,
    west,
)
from plybreed.games.rules import MOVER
from plybreed.native import (
    Words,
    bit,
    inline_kernel,
    lowest_bit,
    shift_left,
    shift_right,
    unsigned,
    without_lowest_bit,
    wrapping_product,
)

STRAIGHT = ((1, 0), (-1, 0), (0, 1), (0, -1))
RISING, FALLING = ((1, 1), (-1, -1)), ((1, -1), (-1, 1))
LEAPS = tuple((dx, dy) for dx in range(-2, 3) for dy in range(-2, 3) if abs(dx * dy) == 2)

FILE_B = FILE_A << 1  # gathers a line that crosses each file once
DIAGONAL_C2_H7 = 0x0080402010080400  # gathers the a-file
INDEX_SHIFT = 58


class Tables(NamedTuple):
    knight: Words
    king: Words
    rank: Words
    """By square, as are the two diagonals: its line, without itself."""
    rising: Words
    falling: Words
    straight: Words
    """By square: a rook's attacks on an empty board."""
    across: Words
    """By `64 * file + index`: the attacks along a rank, repeated on every rank."""
    upward: Words
    """By `64 * rank + index`: the attacks along the a-file."""
    between: Words
    """By `64 * square + square`: the squares between the two, if they share a line."""
    line: Words
    """Likewise: the ray from the first through the second, to the edge."""
    menacing: Words
    """By `64 * (kind - KNIGHT) + square`: from where that kind could bar a move of a king there."""


def build_tables() -> Tables:
    between, line, across, upward = [0] * 4096, [0] * 4096, [0] * 512, [0] * 512
    for square in range(64):
        for direction in STRAIGHT + RISING + FALLING:
            ray = list(_ray(square, direction))
            for distance, target in enumerate(ray):
                between[64 * square + target] = _as_set(ray[:distance])
                line[64 * square + target] = _as_set(ray)
    for place in range(8):
        for inner in range(64):
            blockers = [index + 1 for index in range(6) if inner >> index & 1]
            reached = list(_slide(place, blockers))
            across[64 * place + inner] = wrapping_product(_as_set(reached), FILE_A)
            on_file = _as_set(8 * rank for rank in blockers)
            index = shift_right(wrapping_product(on_file, DIAGONAL_C2_H7), INDEX_SHIFT)
            upward[64 * place + index] = _as_set(8 * rank for rank in reached)
    steps = [_reach(directions, 1) for directions in (LEAPS, STRAIGHT + RISING + FALLING)]
    lines = [_reach(directions, 7) for directions in (STRAIGHT[:2], RISING, FALLING, STRAIGHT)]
    diagonal = [rising | falling for rising, falling in zip(*lines[1:3], strict=True)]
    menacing = [
        reduce(or_, (attacks[it] for it in _king_zone(square)))
        for attacks in (steps[0], diagonal, lines[3])
        for square in range(64)
    ]
    tables = *steps, *lines, across, upward, between, line, menacing
    return Tables(*(np.array(each, np.int64) for each in tables))


def _king_zone(square: int) -> list[int]:
    """Its neighbours, and from a king's first square the ends of castling."""
    zone = [
        to for direction in STRAIGHT + RISING + FALLING for to in islice(_ray(square, direction), 1)
    ]
    return [*zone, square, square - 2, square + 2] if square % 56 == 4 else zone


def _ray(square: int, direction: tuple[int, int]) -> Iterator[int]:
    x, y = square % 8 + direction[0], square // 8 + direction[1]
    while 0 <= x < 8 and 0 <= y < 8:
        yield 8 * y + x
        x, y = x + direction[0], y + direction[1]


def _slide(place: int, blockers: list[int]) -> Iterator[int]:
    """The places along a line of eight that a slider reaches."""
    for direction in STRAIGHT[:2]:
        for reached in _ray(place, direction):
            yield reached
            if reached in blockers:
                break


def _reach(directions: Iterable[tuple[int, int]], distance: int) -> list[int]:
    return [
        _as_set(to for direction in directions for to in islice(_ray(square, direction), distance))
        for square in range(64)
    ]


def _as_set(squares: Iterable[int]) -> int:
    return shift_left(sum(1 << square for square in squares), 0)


@inline_kernel
def _along(tables: Tables, square: int, line: int, blockers: int) -> int:
    index = shift_right(wrapping_product(blockers & line, FILE_B), INDEX_SHIFT)
    return tables.across[unsigned(64 * (square & 7) + index)] & line


@inline_kernel
def bishop_attacks(tables: Tables, square: int, blockers: int) -> int:
    rising, falling = tables.rising[unsigned(square)], tables.falling[unsigned(square)]
    return _along(tables, square, rising, blockers) | _along(tables, square, falling, blockers)


@inline_kernel
def rook_attacks(tables: Tables, square: int, blockers: int) -> int:
    on_file_a = shift_right(blockers, square & 7) & FILE_A
    index = shift_right(wrapping_product(on_file_a, DIAGONAL_C2_H7), INDEX_SHIFT)
    file = shift_left(tables.upward[unsigned(64 * (square >> 3) + index)], square & 7)
    return file | _along(tables, square, tables.rank[unsigned(square)], blockers)


@inline_kernel
def piece_attacks(tables: Tables, kind: int, square: int, blockers: int) -> int:
    """For a knight, bishop, rook or queen."""
    if kind == KNIGHT:
        return tables.knight[unsigned(square)]
    diagonal = bishop_attacks(tables, square, blockers) if kind != ROOK else 0
    return diagonal | (rook_attacks(tables, square, blockers) if kind != BISHOP else 0)


@inline_kernel
def pawn_attacks(pawns: int, side: int) -> int:
    return forward(east(pawns) | west(pawns), side)


@inline_kernel
def attackers_of(tables: Tables, state: Words, square: int, side: int, blockers: int) -> int:
    """The pieces of `side` among `blockers` that attack a square."""
    found = pawn_attacks(bit(square), 1 - side) & state[PAWN]
    found |= tables.knight[unsigned(square)] & state[KNIGHT]
    found |= tables.king[unsigned(square)] & state[KING]
    found |= bishop_attacks(tables, square, blockers) & (state[BISHOP] | state[QUEEN])
    found |= rook_attacks(tables, square, blockers) & (state[ROOK] | state[QUEEN])
    return found & pieces_of(state, side) & blockers


@inline_kernel
def checkers_of(tables: Tables, state: Words, side: int) -> int:
    """The pieces that attack `side`'s king."""
    return attackers_of(tables, state, king_of(state, side), 1 - side, occupied(state))


@inline_kernel
def attacked_by(tables: Tables, state: Words, side: int, blockers: int) -> int:
    own = pieces_of(state, side)
    attacked = pawn_attacks(own & state[PAWN], side) | tables.king[unsigned(king_of(state, side))]
    attacked |= attacked_as(tables, KNIGHT, own & state[KNIGHT], blockers)
    attacked |= attacked_as(tables, BISHOP, own & (state[BISHOP] | state[QUEEN]), blockers)
    return attacked | attacked_as(tables, ROOK, own & (state[ROOK] | state[QUEEN]), blockers)


@inline_kernel
def barred_to_king(tables: Tables, state: Words, king: int) -> int:
    """The squares that the mover's king may not move to or through, and some further off."""
    side, blockers = 1 - state[MOVER], occupied(state) ^ bit(king)
    enemies = pieces_of(state, side)
    barred = pawn_attacks(enemies & state[PAWN], side) | tables.king[unsigned(king_of(state, side))]
    for kind in range(KNIGHT, QUEEN):
        pieces = state[kind] if kind == KNIGHT else state[kind] | state[QUEEN]
        pieces &= enemies & tables.menacing[unsigned(64 * (kind - KNIGHT) + king)]
        barred |= attacked_as(tables, kind, pieces, blockers)
    return barred


@inline_kernel
def attacked_as(tables: Tables, kind: int, pieces: int, blockers: int) -> int:
    attacked = 0
    while pieces:
        attacked |= piece_attacks(tables, kind, lowest_bit(pieces), blockers)
        pieces = without_lowest_bit(pieces)
    return attacked


@inline_kernel
def en_passant_takers(tables: Tables, state: Words, target: int) -> int:
    """The mover's pawns that may take on the set `target` without exposing their king."""
    side, legal = state[MOVER], 0
    takers = pawn_attacks(target, 1 - side) & state[PAWN] & pieces_of(state, side)
    while takers:
        taker = bit(lowest_bit(takers))
        after = occupied(state) ^ taker ^ target ^ forward(target, 1 - side)
        if not attackers_of(tables, state, king_of(state, side), 1 - side, after):
            legal |= taker
        takers ^= taker
    return legal
