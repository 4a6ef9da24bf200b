"""Many more features of a chess position than `classic` has. Their weights are left to learning.

An *officer* is a knight, bishop, rook or queen.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from plybreed.games.chess.attacks import (
    Tables,
    bishop_attacks,
    pawn_attacks,
    piece_attacks,
    rook_attacks,
)
from plybreed.games.chess.features import Side, phase_weight, side_of
from plybreed.games.chess.layout import (
    BACK_RANKS,
    BISHOP,
    KING,
    KNIGHT,
    LIGHT_SQUARES,
    PAWN,
    QUEEN,
    RIGHTS,
    ROOK,
    ahead_of,
    east,
    forward,
    king_of,
    occupied,
    rank_of_side,
    west,
)
from plybreed.games.features import Evaluation, Feature
from plybreed.native import (
    Floats,
    WordGrid,
    Words,
    bind,
    bit,
    inline_kernel,
    kernel,
    lowest_bit,
    popcount,
    unsigned,
    without_lowest_bit,
)

OFFICERS = ("knight", "bishop", "rook", "queen")
THREATS = {
    "pawn_threats": "officers that a pawn attacks",
    "minor_threats": "rooks and queens that a lesser officer attacks",
    "loose_officers": "undefended enemy officers under attack",
    "loose_pawns": "undefended enemy pawns under attack",
    "push_threats": "officers that a pawn could attack by a safe step",
}
MEANINGS = {
    **{f"{it}_squares": f"safe squares that {it}s attack" for it in OFFICERS},
    **{f"cramped_{it}s": f"safe squares that each {it} has fewer than 4" for it in OFFICERS},
    **{f"{it}_king_attacks": f"squares by the enemy king that {it}s attack" for it in OFFICERS},
    **{f"{it}_checks": f"having a safe check with a {it}" for it in OFFICERS},
    **{f"own_{name}": f"{meaning}, for the mover" for name, meaning in THREATS.items()},
    **{f"enemy_{name}": f"{meaning}, for the other side" for name, meaning in THREATS.items()},
    "king_pressure": "attackers times attacks by the enemy king, with a queen on",
    "king_holes": "attacked squares by the enemy king that no pawn or officer defends",
    "near_shield": "pawns on the rank before the king",
    "far_shield": "pawns on the rank after that",
    "bare_files": "files by the king with no pawn of its own ahead",
    "king_lines": "squares that a queen would see from the king, past all but its own pieces",
    "castling": "rights to castle",
    "isolated_pawns": "pawns with none on a neighbouring file",
    "doubled_pawns": "pawns ahead of another on their file",
    "weak_pawns": "pawns on open files that no pawn could come to defend",
    "defended_pawns": "pawns that a pawn defends",
    "abreast_pawns": "pawns with another beside them",
    "advanced_chains": "defended or abreast pawns in the enemy's half",
    "passed_pawns": "for each passed pawn, its promise: its squared rank, less 1",
    "blocked_passers": "that promise, where a piece stands in the way",
    "free_passers": "that promise, where no square ahead is taken or attacked",
    "defended_passers": "that promise, where the pawn is defended",
    "passer_escort": "that promise, times the steps from its own king",
    "passer_pursuit": "that promise, times the steps from the enemy king",
    "runaways": "having a passed pawn that a lone king cannot catch",
    "bishop_pair": "having two bishops",
    "bishop_pawns": "pawns on the colour of a bishop",
    "knight_outposts": "defended knights that no pawn could drive off",
    "bishop_outposts": "the same for bishops",
    "sheltered_minors": "knights and bishops just behind a pawn",
    "open_rooks": "rooks on files without pawns",
    "half_open_rooks": "rooks on files without their own pawns",
    "knights_by_pawns": "knights times pawns",
    "rooks_by_pawns": "rooks times pawns",
    "pawnless": "having no pawns",
    "barren_lead": "a lead of less than a rook, with no pawns to promote",
    "opposite_bishops": "pawns, where the only officers are bishops of opposite colours",
    "mating_distance": "steps between the kings, for a side with officers against a bare king",
}
SQUARES, CRAMPED, KING_ATTACKS, CHECKS = range(0, 16, len(OFFICERS))  # each by kind
OWN_THREATS, ENEMY_THREATS = 16, 16 + len(THREATS)
(
    KING_PRESSURE, KING_HOLES, NEAR_SHIELD, FAR_SHIELD, BARE_FILES, KING_LINES, CASTLING,
    ISOLATED, DOUBLED, WEAK, DEFENDED, ABREAST, CHAINS,
    PASSED, BLOCKED, FREE, DEFENDED_PASSERS, ESCORT, PURSUIT, RUNAWAYS,
    BISHOP_PAIR, BISHOP_PAWNS, KNIGHT_OUTPOSTS, BISHOP_OUTPOSTS, SHELTERED, OPEN, HALF_OPEN,
    KNIGHTS_BY_PAWNS, ROOKS_BY_PAWNS, PAWNLESS, BARREN_LEAD, OPPOSITE_BISHOPS, MATING_DISTANCE,
) = range(ENEMY_THREATS + len(THREATS), len(MEANINGS))  # fmt: skip

ANY, BUT_KING = 0, 1  # in `attacks`, before the kinds
ROOMY, MAX_KING_ATTACKS, MAX_KING_STEPS = 4, 12, 5
HALVES = (-1 << 32, (1 << 32) - 1)  # by side: the enemy's half of the board


class AttackMaps(NamedTuple):
    tables: Tables
    attacks: WordGrid
    """By side and kind: the squares attacked."""


def evaluation(tables: Callable[[], Tables]) -> Evaluation:
    return Evaluation(
        {name: Feature(0, meaning) for name, meaning in MEANINGS.items()},
        lambda: bind(_count, AttackMaps(tables(), np.zeros((2, KING + 1), np.int64))),
    )


@kernel
def _count(maps: AttackMaps, state: Words, counts: Floats) -> None:
    counts.fill(0)
    for side in range(2):
        _count_reach(maps, state, side_of(state, side), counts)
    for side in range(2):
        it = side_of(state, side)
        _count_threats(maps, state, it, counts)
        _count_checks(maps, state, it, counts)
        _count_shelter(maps, state, it, counts)
        _count_pawns(maps, it, counts)
        _count_passers(maps, state, it, counts)
        _count_posts(maps, state, it, counts)
        _count_endings(state, it, counts)


@inline_kernel
def _count_reach(maps: AttackMaps, state: Words, it: Side, counts: Floats) -> None:
    """And fill the side's attacks."""
    tables, attacks = maps.tables, maps.attacks[unsigned(it.side)]
    safe = ~(it.pawns | it.own & state[KING] | pawn_attacks(it.enemy_pawns, 1 - it.side))
    zone, attackers, hits = tables.king[unsigned(king_of(state, 1 - it.side))], 0, 0
    attacks[PAWN] = attacks[BUT_KING] = pawn_attacks(it.pawns, it.side)
    for kind in range(KNIGHT, KING):
        pieces, attacked, squares, lacking, near_king = it.own & state[kind], 0, 0, 0, 0
        while pieces:
            reach = piece_attacks(tables, kind, lowest_bit(pieces), occupied(state))
            attacked, pieces = attacked | reach, without_lowest_bit(pieces)
            squares += popcount(reach & safe)
            lacking += max(ROOMY - popcount(reach & safe), 0)
            near_king += popcount(reach & zone)
            attackers += reach & zone != 0
        attacks[kind] = attacked
        attacks[BUT_KING] |= attacked
        hits += near_king
        counts[SQUARES + kind - KNIGHT] += it.sign * squares
        counts[CRAMPED + kind - KNIGHT] += it.sign * lacking
        counts[KING_ATTACKS + kind - KNIGHT] += it.sign * near_king
    attacks[ANY] = attacks[BUT_KING] | tables.king[unsigned(king_of(state, it.side))]
    if it.own & state[QUEEN]:
        counts[KING_PRESSURE] += it.sign * attackers * min(hits, MAX_KING_ATTACKS)


@inline_kernel
def _count_threats(maps: AttackMaps, state: Words, it: Side, counts: Floats) -> None:
    attacks, guarded = maps.attacks[unsigned(it.side)], maps.attacks[unsigned(1 - it.side), ANY]
    first = unsigned(OWN_THREATS if it.sign > 0 else ENEMY_THREATS)
    officers, loose = it.enemy & ~(state[PAWN] | state[KING]), attacks[ANY] & ~guarded
    majors = (attacks[KNIGHT] | attacks[BISHOP]) & (state[ROOK] | state[QUEEN])
    pushes = forward(it.pawns, it.side) & ~occupied(state) & (attacks[ANY] | ~guarded)
    threatened = (
        attacks[PAWN] & officers,
        (majors | attacks[ROOK] & state[QUEEN]) & it.enemy,
        loose & officers,
        loose & it.enemy_pawns,
        pawn_attacks(pushes, it.side) & officers,
    )
    for index in range(len(threatened)):
        counts[first + unsigned(index)] += it.sign * popcount(threatened[index])


@inline_kernel
def _count_checks(maps: AttackMaps, state: Words, it: Side, counts: Floats) -> None:
    tables, king = maps.tables, king_of(state, 1 - it.side)
    attacks, guards = maps.attacks[unsigned(it.side)], maps.attacks[unsigned(1 - it.side)]
    diagonal = bishop_attacks(tables, king, occupied(state))
    straight = rook_attacks(tables, king, occupied(state))
    checking = tables.knight[unsigned(king)], diagonal, straight, diagonal | straight
    for index in range(len(checking)):
        safe = checking[index] & attacks[KNIGHT + index] & ~(guards[ANY] | it.own)
        counts[CHECKS + index] += it.sign * (safe != 0)
    holes = tables.king[unsigned(king)] & attacks[ANY] & ~guards[BUT_KING]
    counts[KING_HOLES] += it.sign * popcount(holes)


@inline_kernel
def _count_shelter(maps: AttackMaps, state: Words, it: Side, counts: Floats) -> None:
    king, square = it.own & state[KING], king_of(state, it.side)
    front = forward(king | east(king) | west(king), it.side)
    counts[NEAR_SHIELD] += it.sign * popcount(front & it.pawns)
    counts[FAR_SHIELD] += it.sign * popcount(forward(front, it.side) & it.pawns)
    covered = it.pawns | ahead_of(it.pawns, 1 - it.side)
    counts[BARE_FILES] += it.sign * popcount(front & ~covered)
    if it.enemy & state[QUEEN]:
        lines = piece_attacks(maps.tables, QUEEN, square, it.own)
        counts[KING_LINES] += it.sign * popcount(lines)
    counts[CASTLING] += it.sign * popcount(state[RIGHTS] & BACK_RANKS & it.own)


@inline_kernel
def _count_pawns(maps: AttackMaps, it: Side, counts: Floats) -> None:
    ahead, pawns = ahead_of(it.pawns, it.side), it.pawns
    files = ahead | pawns | ahead_of(pawns, 1 - it.side)
    defended = pawns & maps.attacks[unsigned(it.side), PAWN]
    abreast = pawns & (east(pawns) | west(pawns))
    forsaken = pawns & ~(east(ahead | pawns) | west(ahead | pawns))
    counts[ISOLATED] += it.sign * popcount(pawns & ~(east(files) | west(files)))
    counts[DOUBLED] += it.sign * popcount(pawns & ahead)
    counts[WEAK] += it.sign * popcount(forsaken & ~ahead_of(it.enemy_pawns, 1 - it.side))
    counts[DEFENDED] += it.sign * popcount(defended)
    counts[ABREAST] += it.sign * popcount(abreast)
    counts[CHAINS] += it.sign * popcount((defended | abreast) & HALVES[it.side])


@inline_kernel
def _count_passers(maps: AttackMaps, state: Words, it: Side, counts: Floats) -> None:
    stopped = ahead_of(it.enemy_pawns, 1 - it.side)
    passers = it.pawns & ~(
        stopped | east(stopped) | west(stopped) | ahead_of(it.pawns, 1 - it.side)
    )
    barred = occupied(state) | maps.attacks[unsigned(1 - it.side), ANY]
    king, pursuer, runs_away = king_of(state, it.side), king_of(state, 1 - it.side), False
    while passers:
        square, passers = lowest_bit(passers), without_lowest_bit(passers)
        rank, path = square >> 3 ^ 7 * it.side, ahead_of(bit(square), it.side)
        promise, stop = it.sign * (rank**2 - 1) / 8, square + 8 - 16 * it.side
        counts[PASSED] += promise
        counts[BLOCKED] += promise * (occupied(state) >> stop & 1)
        counts[FREE] += promise * (path & barred == 0)
        counts[DEFENDED_PASSERS] += promise * (maps.attacks[unsigned(it.side), ANY] >> square & 1)
        counts[ESCORT] += promise * min(_steps(king, stop), MAX_KING_STEPS)
        counts[PURSUIT] += promise * min(_steps(pursuer, stop), MAX_KING_STEPS)
        goal = lowest_bit(path & BACK_RANKS)
        runs_away |= min(7 - rank, 5) < _steps(pursuer, goal) - (it.sign < 0)
    counts[RUNAWAYS] += it.sign * (runs_away and it.enemy & ~(state[PAWN] | state[KING]) == 0)


@inline_kernel
def _count_posts(maps: AttackMaps, state: Words, it: Side, counts: Floats) -> None:
    knights, bishops, rooks = it.own & state[KNIGHT], it.own & state[BISHOP], it.own & state[ROOK]
    enemy_ahead = ahead_of(it.enemy_pawns, 1 - it.side)
    posts = maps.attacks[unsigned(it.side), PAWN] & ~(east(enemy_ahead) | west(enemy_ahead))
    posts &= HALVES[it.side] | rank_of_side(it.side, 3)
    colours = LIGHT_SQUARES * (bishops & LIGHT_SQUARES != 0) | ~LIGHT_SQUARES * (
        bishops & ~LIGHT_SQUARES != 0
    )
    half_open = rooks & ~ahead_of(it.pawns, 1 - it.side)
    counts[BISHOP_PAIR] += it.sign * (colours == -1)
    counts[BISHOP_PAWNS] += it.sign * popcount(it.pawns & colours)
    counts[KNIGHT_OUTPOSTS] += it.sign * popcount(knights & posts)
    counts[BISHOP_OUTPOSTS] += it.sign * popcount(bishops & posts)
    counts[SHELTERED] += it.sign * popcount(forward(knights | bishops, it.side) & state[PAWN])
    counts[OPEN] += it.sign * popcount(half_open & ~enemy_ahead)
    counts[HALF_OPEN] += it.sign * popcount(half_open)
    counts[KNIGHTS_BY_PAWNS] += it.sign * popcount(knights) * (popcount(it.pawns) - 4)
    counts[ROOKS_BY_PAWNS] += it.sign * popcount(rooks) * (popcount(it.pawns) - 4)


@inline_kernel
def _count_endings(state: Words, it: Side, counts: Floats) -> None:
    bishops, officers = state[BISHOP], occupied(state) & ~(state[PAWN] | state[KING])
    if not it.pawns:
        lead = phase_weight(state, it.own) - phase_weight(state, it.enemy)
        counts[PAWNLESS] += it.sign
        counts[BARREN_LEAD] += it.sign * (0 < lead < 2 or (lead == 2 and officers == state[KNIGHT]))
    one_each = popcount(bishops & it.own) == 1 and popcount(bishops & LIGHT_SQUARES) == 1
    if officers == bishops and popcount(bishops) == 2 and one_each:
        counts[OPPOSITE_BISHOPS] += it.sign * popcount(it.pawns)
    if officers and popcount(it.enemy) == 1:
        counts[MATING_DISTANCE] += it.sign * _steps(king_of(state, 0), king_of(state, 1))


@inline_kernel
def _steps(square: int, other: int) -> int:
    return max(abs((square & 7) - (other & 7)), abs((square >> 3) - (other >> 3)))
