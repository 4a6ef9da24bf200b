"""Checks, captures and exchanges, and the choice of sound openings."""

from typing import NamedTuple

from plybreed.games.chess.attacks import (
    Tables,
    attacked_as,
    attackers_of,
    checkers_of,
    pawn_attacks,
)
from plybreed.games.chess.layout import (
    BACK_RANKS,
    BISHOP,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    RIGHTS,
    ROOK,
    arrival_of,
    end_of,
    kind_on,
    occupied,
    piece_of,
    pieces_of,
    start_of,
)
from plybreed.games.chess.moves import legal_moves, list_moves
from plybreed.games.chess.rules import play
from plybreed.games.rules import MOVER, REVERSIBLE
from plybreed.games.tactics import FORCING, FORCING_MOVES
from plybreed.native import Words, bit, copy_words, inline_kernel, kernel, lowest_bit

VALUES = (0,) * PAWN + (1, 3, 3, 5, 9, 100)  # by kind
LOSING = -FORCING
ESCAPE = 6000  # a quiet move's ordering score, if it leaves a lesser piece's attack


@kernel
def in_check(tables: Tables, state: Words) -> bool:
    return checkers_of(tables, state, state[MOVER]) != 0


@kernel
def candidates(tables: Tables, state: Words, moves: Words, scores: Words, flags: int) -> int:
    """Captures come first, in MVV-LVA order, unless they lose material. Then they come last."""
    kept, forcing_only = 0, flags & FORCING_MOVES != 0
    for index in range(list_moves(tables, state, moves, forcing_only)):
        move = moves[index]
        score = _score_capture(tables, state, move)
        if score >= FORCING or not forcing_only:
            moves[kept], scores[kept] = move, score
            kept += 1
    if not forcing_only:
        _score_quiet_moves(tables, state, moves[:kept], scores)
    return kept


@kernel
def loses_material(tables: Tables, state: Words, move: int, capture: int, quiet: int) -> bool:
    victim = VALUES[kind_on(state, end_of(move))]
    gain = (
        victim + VALUES[arrival_of(move)] - VALUES[piece_of(move)] + (capture if victim else quiet)
    )
    return not _is_safe(tables, state, move, gain)


@kernel
def null_move(tables: Tables, state: Words) -> bool:
    """A side with only its king and pawns may well be in zugzwang."""
    if not pieces_of(state, state[MOVER]) & ~(state[PAWN] | state[KING]):
        return False
    state[MOVER] ^= 1
    state[RIGHTS] &= BACK_RANKS
    state[REVERSIBLE] = 0  # no position before a null move is repeated after it
    return True


@inline_kernel
def _score_capture(tables: Tables, state: Words, move: int) -> int:
    piece, arrival = piece_of(move), arrival_of(move)
    en_passant = state[RIGHTS] if piece == PAWN else 0
    if piece == arrival and not bit(end_of(move)) & (occupied(state) | en_passant):
        return 0
    gain = max(VALUES[kind_on(state, end_of(move))], 1) + VALUES[arrival] - VALUES[piece]
    if piece != arrival and arrival != QUEEN:
        return LOSING + gain
    return (FORCING if _is_safe(tables, state, move, gain) else LOSING) + 16 * gain - piece + KING


@inline_kernel
def _score_quiet_moves(tables: Tables, state: Words, moves: Words, scores: Words) -> None:
    """It is good to leave a square that a lesser piece attacks, and bad to go to one."""
    enemy, standing = pieces_of(state, 1 - state[MOVER]), occupied(state)
    by_pawns = pawn_attacks(enemy & state[PAWN], 1 - state[MOVER])
    by_minors = by_pawns | attacked_as(tables, KNIGHT, enemy & state[KNIGHT], standing)
    by_minors |= attacked_as(tables, BISHOP, enemy & state[BISHOP], standing)
    by_rooks = by_minors | attacked_as(tables, ROOK, enemy & state[ROOK], standing)
    dangers = 0, by_pawns, by_pawns, by_minors, by_rooks, 0
    for index in range(len(moves)):
        move = moves[index]
        if scores[index] == 0:
            danger = dangers[piece_of(move) - PAWN]
            scores[index] = ESCAPE * ((danger >> start_of(move) & 1) - (danger >> end_of(move) & 1))


@inline_kernel
def _is_safe(tables: Tables, state: Words, move: int, gain: int) -> bool:
    beyond_doubt = piece_of(move) == KING or gain >= VALUES[arrival_of(move)]
    return beyond_doubt or _holds_exchange(tables, state, move, gain)


@kernel
def _holds_exchange(tables: Tables, state: Words, move: int, gain: int) -> bool:
    """SEE: whether the mover loses nothing if both sides recapture, least piece first, or stop."""
    square, mover = end_of(move), state[MOVER]
    side, at_stake = 1 - mover, VALUES[arrival_of(move)]
    standing = occupied(state) ^ bit(start_of(move))
    while (gain >= 0) != (side == mover):  # the side to take is the one that is not content
        attackers = attackers_of(tables, state, square, side, standing)
        if not attackers:
            break
        kind = PAWN
        while not attackers & state[kind]:
            kind += 1
        gain += at_stake if side == mover else -at_stake
        side, at_stake = 1 - side, VALUES[kind]
        standing ^= bit(lowest_bit(attackers & state[kind]))
    return gain >= 0


class OpeningBuffers(NamedTuple):
    tables: Tables
    after: Words
    replies: Words
    scores: Words


@kernel
def opening_moves(buffers: OpeningBuffers, state: Words, moves: Words) -> int:
    """Pawn and minor-piece moves that neither capture nor leave a sound capture."""
    kept, tables, after = 0, buffers.tables, buffers.after
    for index in range(legal_moves(tables, state, moves)):
        move = moves[index]
        if piece_of(move) not in (PAWN, KNIGHT, BISHOP) or bit(end_of(move)) & occupied(state):
            continue
        copy_words(after, state)
        play(tables, after, move)
        if not candidates(tables, after, buffers.replies, buffers.scores, FORCING_MOVES):
            moves[kept] = move
            kept += 1
    return kept
