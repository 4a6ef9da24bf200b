"""The hand-set evaluations of chess, in pawns."""

from collections.abc import Callable
from typing import NamedTuple

from plybreed.games.chess.attacks import Tables, attacked_by, pawn_attacks, piece_attacks
from plybreed.games.chess.layout import (
    BISHOP,
    FILE_A,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    ROOK,
    ahead_of,
    east,
    forward,
    king_of,
    occupied,
    pieces_of,
    rank_of_side,
    west,
)
from plybreed.games.features import Evaluation, Feature
from plybreed.games.rules import MOVER
from plybreed.native import (
    Floats,
    Words,
    bind,
    inline_kernel,
    kernel,
    lowest_bit,
    popcount,
    unsigned,
    without_lowest_bit,
)

KINDS = ("pawns", "knights", "bishops", "rooks", "queens")
CENTRE, WIDE_CENTRE, INNER = 0x0000001818000000, 0x00003C3C3C3C0000, 0x007E7E7E7E7E7E00
MIDDLE_FILES = FILE_A << 3 | FILE_A << 4 | FILE_A << 5
PHASE_WEIGHTS, FULL_PHASE = (0, 1, 1, 2, 4, 0), 24  # by kind, and their sum at the start


def _material(*weights: float) -> dict[str, Feature]:
    return {kind: Feature(weight, kind) for kind, weight in zip(KINDS, weights, strict=True)}


# From Ourania Hatzi's lecture, which gives no worth for the bishop, rook or queen.
LECTURE = _material(1, 5, 5, 7, 9) | {
    "kings": Feature(10, "kings"),
    "centre": Feature(2, "pieces on the four centre squares"),
    "attacked_pieces": Feature(3, "enemy pieces under attack, but for the king"),
    "check": Feature(20, "giving check"),
}
LECTURE_CENTRE, LECTURE_ATTACKS, LECTURE_CHECK = range(6, 9)

CLASSIC = _material(1, 3.3, 3.4, 5.2, 10) | {
    "knight_squares": Feature(0.04, "squares that knights attack, free of enemy pawns' attack"),
    "bishop_squares": Feature(0.045, "the same for bishops"),
    "rook_squares": Feature(0.03, "the same for rooks"),
    "queen_squares": Feature(0.015, "the same for queens"),
    "check": Feature(0.1, "giving check"),
    "threats": Feature(0.35, "enemy pieces that a pawn attacks"),
    "undefended": Feature(-0.05, "knights, bishops, rooks and queens with no defender"),
    "isolated_pawns": Feature(-0.12, "pawns with none on a neighbouring file"),
    "doubled_pawns": Feature(-0.12, "pawns ahead of another on their file"),
    "passed_pawns": Feature(
        0.03, "for each passed pawn, its squared rank; half with all pieces on"
    ),
    "centre_pawns": Feature(0.2, "pawns on the centre squares, fading as pieces go"),
    "central_minors": Feature(0.07, "steps that knights and bishops stand from the edge"),
    "undeveloped": Feature(-0.12, "knights and bishops on the back rank"),
    "bishop_pair": Feature(0.35, "having two bishops"),
    "open_rooks": Feature(0.2, "rooks on files without their own pawns"),
    "central_king": Feature(0.18, "the king's steps from the edge, growing as pieces go"),
    "exposed_king": Feature(-0.3, "a king on files d to f or off its rank, fading as pieces go"),
    "king_shield": Feature(0.12, "pawns on the two ranks before the king, fading as pieces go"),
    "king_attack": Feature(0.025, "attacks next to the enemy king, squared, with a queen on"),
}
SQUARES = len(KINDS)  # by kind, from the knight
(
    CHECK, THREATS, UNDEFENDED, ISOLATED, DOUBLED, PASSED, CENTRE_PAWNS, CENTRAL_MINORS,
    UNDEVELOPED, BISHOP_PAIR, OPEN_ROOKS, CENTRAL_KING, EXPOSED_KING, KING_SHIELD, KING_ATTACK,
) = range(SQUARES + 4, len(CLASSIC))  # fmt: skip
MAX_KING_ATTACKS = 10


class Side(NamedTuple):
    """One side of the position being counted."""

    side: int
    sign: int
    """1 for the mover, and -1 for the other."""
    own: int
    enemy: int
    pawns: int
    enemy_pawns: int


@inline_kernel
def side_of(state: Words, side: int) -> Side:
    own, enemy = pieces_of(state, side), pieces_of(state, 1 - side)
    sign = 1 if side == state[MOVER] else -1
    return Side(side, sign, own, enemy, own & state[PAWN], enemy & state[PAWN])


@inline_kernel
def phase_weight(state: Words, pieces: int) -> int:
    minors = popcount(pieces & (state[KNIGHT] | state[BISHOP]))
    return minors + 2 * popcount(pieces & state[ROOK]) + 4 * popcount(pieces & state[QUEEN])


def evaluations(tables: Callable[[], Tables]) -> dict[str, Evaluation]:
    return {
        "lecture": Evaluation(LECTURE, lambda: bind(_lecture, tables())),
        "classic": Evaluation(CLASSIC, lambda: bind(_classic, tables())),
    }


@kernel
def _lecture(tables: Tables, state: Words, counts: Floats) -> None:
    counts.fill(0)
    for side in range(2):
        sign, own = 1 if side == state[MOVER] else -1, pieces_of(state, side)
        for kind in range(PAWN, KING + 1):
            counts[kind - PAWN] += sign * popcount(own & state[kind])
        attacked = attacked_by(tables, state, side, occupied(state)) & pieces_of(state, 1 - side)
        counts[LECTURE_CENTRE] += sign * popcount(own & CENTRE)
        counts[LECTURE_ATTACKS] += sign * popcount(attacked & ~state[KING])
        counts[LECTURE_CHECK] += sign * popcount(attacked & state[KING])


@kernel
def _classic(tables: Tables, state: Words, counts: Floats) -> None:
    counts.fill(0)
    phase = min(phase_weight(state, ~0), FULL_PHASE) / FULL_PHASE  # from 1 down to 0
    for side in range(2):
        it = side_of(state, side)
        for kind in range(PAWN, KING):
            counts[kind - PAWN] += it.sign * popcount(it.own & state[kind])
        _count_attacks(tables, state, it, counts)
        _count_pawns(state, it, phase, counts)
        _count_placement(state, it, counts)
        _count_king(state, it, phase, counts)


@inline_kernel
def _count_attacks(tables: Tables, state: Words, it: Side, counts: Floats) -> None:
    by_pawns = pawn_attacks(it.pawns, it.side)
    useful = ~(it.own | pawn_attacks(it.enemy_pawns, 1 - it.side))
    king_zone, king_attacks = tables.king[unsigned(king_of(state, 1 - it.side))], 0
    attacked = by_pawns | tables.king[unsigned(king_of(state, it.side))]
    for kind in range(KNIGHT, KING):
        pieces, squares = it.own & state[kind], 0
        while pieces:
            attacks = piece_attacks(tables, kind, lowest_bit(pieces), occupied(state))
            attacked |= attacks
            squares += popcount(attacks & useful)
            king_attacks += popcount(attacks & king_zone)
            pieces = without_lowest_bit(pieces)
        counts[SQUARES + kind - KNIGHT] += it.sign * squares
    officers = ~(state[PAWN] | state[KING])
    counts[CHECK] += it.sign * popcount(attacked & it.enemy & state[KING])
    counts[THREATS] += it.sign * popcount(by_pawns & it.enemy & officers)
    counts[UNDEFENDED] += it.sign * popcount(it.own & officers & ~attacked)
    if it.own & state[QUEEN]:
        counts[KING_ATTACK] += it.sign * min(king_attacks, MAX_KING_ATTACKS) ** 2


@inline_kernel
def _count_pawns(state: Words, it: Side, phase: float, counts: Floats) -> None:
    pawns = it.pawns
    ahead, stopped = ahead_of(pawns, it.side), ahead_of(it.enemy_pawns, 1 - it.side)
    files = ahead | pawns | ahead_of(pawns, 1 - it.side)
    counts[ISOLATED] += it.sign * popcount(pawns & ~(east(files) | west(files)))
    counts[DOUBLED] += it.sign * popcount(pawns & ahead)
    counts[CENTRE_PAWNS] += it.sign * popcount(pawns & CENTRE) * phase
    counts[OPEN_ROOKS] += it.sign * popcount(it.own & state[ROOK] & ~files)
    passed = pawns & ~(stopped | east(stopped) | west(stopped))
    while passed:
        rank = lowest_bit(passed) >> 3 ^ 7 * it.side
        counts[PASSED] += it.sign * rank**2 * (1 - phase / 2)
        passed = without_lowest_bit(passed)


@inline_kernel
def _count_placement(state: Words, it: Side, counts: Floats) -> None:
    minors = it.own & (state[KNIGHT] | state[BISHOP])
    counts[CENTRAL_MINORS] += it.sign * _steps_from_edge(minors)
    counts[UNDEVELOPED] += it.sign * popcount(minors & rank_of_side(it.side, 0))
    counts[BISHOP_PAIR] += it.sign * (popcount(it.own & state[BISHOP]) > 1)


@inline_kernel
def _count_king(state: Words, it: Side, phase: float, counts: Floats) -> None:
    king = it.own & state[KING]
    front = forward(king | east(king) | west(king), it.side)
    shield = (front | forward(front, it.side)) & it.pawns
    exposure = popcount(king & MIDDLE_FILES) + popcount(king & ~rank_of_side(it.side, 0))
    counts[CENTRAL_KING] += it.sign * _steps_from_edge(king) * (1 - phase) ** 2
    counts[EXPOSED_KING] += it.sign * exposure * phase**2
    counts[KING_SHIELD] += it.sign * min(popcount(shield), 3) * phase


@inline_kernel
def _steps_from_edge(pieces: int) -> int:
    return popcount(pieces & INNER) + popcount(pieces & WIDE_CENTRE) + popcount(pieces & CENTRE)
