"""Legal move generation. Checks and pins become masks, so no move is made to be tested."""

from typing import NamedTuple

from plybreed.games.chess.attacks import (
    Tables,
    barred_to_king,
    en_passant_takers,
    pawn_attacks,
    piece_attacks,
)
from plybreed.games.chess.layout import (
    BACK_RANKS,
    BISHOP,
    END_SHIFT,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    RIGHTS,
    ROOK,
    east,
    forward,
    king_of,
    occupied,
    pack_move,
    pieces_of,
    rank_of_side,
    west,
)
from plybreed.games.rules import MOVER
from plybreed.native import (
    Words,
    bit,
    inline_kernel,
    kernel,
    lowest_bit,
    unsigned,
    without_lowest_bit,
)

EVERYWHERE = -1


class Masks(NamedTuple):
    """What keeps the mover's pieces, other than the king, from going where they like."""

    king: int
    pinned: int
    targets: int
    """Where a move may end."""


@kernel
def legal_moves(tables: Tables, state: Words, moves: Words) -> int:
    return list_moves(tables, state, moves, False)


@inline_kernel
def list_moves(tables: Tables, state: Words, moves: Words, forcing_only: bool) -> int:
    """All the legal moves, or only captures and promotions."""
    side = state[MOVER]
    king = king_of(state, side)
    targets = pieces_of(state, 1 - side) if forcing_only else ~pieces_of(state, side)
    checkers, pinned = _checks_and_pins(tables, state, king)
    count = _add_king_moves(tables, state, king, targets, moves)
    if without_lowest_bit(checkers):
        return count
    evasions = EVERYWHERE
    if checkers:
        evasions = checkers | tables.between[unsigned(64 * king + lowest_bit(checkers))]
    masks = Masks(king, pinned, targets & evasions)
    count = _add_piece_moves(tables, state, KNIGHT, masks, moves, count)
    count = _add_piece_moves(tables, state, BISHOP, masks, moves, count)
    count = _add_piece_moves(tables, state, ROOK, masks, moves, count)
    count = _add_piece_moves(tables, state, QUEEN, masks, moves, count)
    masks = Masks(king, pinned, (targets | BACK_RANKS) & evasions)
    count = _add_all_pawn_moves(tables, state, masks, moves, count)
    return _add_en_passant(tables, state, moves, count)


@inline_kernel
def _checks_and_pins(tables: Tables, state: Words, king: int) -> tuple[int, int]:
    side, at = state[MOVER], unsigned(king)
    enemies, pinned = pieces_of(state, 1 - side), 0
    checkers = (
        pawn_attacks(bit(king), side) & state[PAWN] | tables.knight[at] & state[KNIGHT]
    ) & enemies
    snipers = (tables.rising[at] | tables.falling[at]) & (state[BISHOP] | state[QUEEN])
    snipers = (snipers | tables.straight[at] & (state[ROOK] | state[QUEEN])) & enemies
    while snipers:
        shield = tables.between[unsigned(64 * king + lowest_bit(snipers))] & occupied(state)
        checkers |= 0 if shield else bit(lowest_bit(snipers))
        pinned |= 0 if without_lowest_bit(shield) else shield
        snipers = without_lowest_bit(snipers)
    return checkers, pinned & ~enemies


@inline_kernel
def _add_king_moves(tables: Tables, state: Words, king: int, targets: int, moves: Words) -> int:
    side, ends = state[MOVER], tables.king[unsigned(king)] & targets
    if not ends:  # nor can it castle, which needs an empty neighbour
        return 0
    danger = barred_to_king(tables, state, king)
    ends &= ~danger
    rooks = state[RIGHTS] & rank_of_side(side, 0)
    while rooks:
        rook = lowest_bit(rooks)
        end = king + 2 if rook > king else king - 2
        crossed = bit(king) | bit((king + end) >> 1) | bit(end)
        if not (tables.between[unsigned(64 * king + rook)] & occupied(state) | crossed & danger):
            ends |= bit(end) & targets
        rooks = without_lowest_bit(rooks)
    return _add_moves(pack_move(king, 0, KING, KING), ends, moves, 0)


@inline_kernel
def _add_piece_moves(
    tables: Tables, state: Words, kind: int, masks: Masks, moves: Words, count: int
) -> int:
    pieces = state[kind] & pieces_of(state, state[MOVER])
    while pieces:
        start = lowest_bit(pieces)
        ends = piece_attacks(tables, kind, start, occupied(state)) & masks.targets
        if masks.pinned & bit(start):
            ends &= tables.line[unsigned(64 * masks.king + start)]
        count = _add_moves(pack_move(start, 0, kind, kind), ends, moves, count)
        pieces = without_lowest_bit(pieces)
    return count


@inline_kernel
def _add_moves(move_without_end: int, ends: int, moves: Words, count: int) -> int:
    while ends:
        moves[unsigned(count)] = move_without_end | lowest_bit(ends) << END_SHIFT
        count += 1
        ends = without_lowest_bit(ends)
    return count


@inline_kernel
def _add_all_pawn_moves(
    tables: Tables, state: Words, masks: Masks, moves: Words, count: int
) -> int:
    """The free pawns move as one set, and then each pinned one along its line."""
    pawns = state[PAWN] & pieces_of(state, state[MOVER])
    group, targets, pinned = pawns & ~masks.pinned, masks.targets, pawns & masks.pinned
    while True:
        count = _add_pawn_moves(state, group, targets, moves, count)
        if not pinned:
            return count
        group = bit(lowest_bit(pinned))
        targets = masks.targets & tables.line[unsigned(64 * masks.king + lowest_bit(pinned))]
        pinned ^= group


@inline_kernel
def _add_pawn_moves(state: Words, pawns: int, targets: int, moves: Words, count: int) -> int:
    side, empty = state[MOVER], ~occupied(state)
    step, ahead = -8 if side else 8, forward(pawns, side)
    victims = pieces_of(state, 1 - side) & targets
    double = forward(ahead & empty & rank_of_side(side, 2), side) & empty
    count = _add_pawn_steps(west(ahead) & victims, step - 1, moves, count)
    count = _add_pawn_steps(east(ahead) & victims, step + 1, moves, count)
    count = _add_pawn_steps(ahead & empty & targets, step, moves, count)
    return _add_pawn_steps(double & targets, 2 * step, moves, count)


@inline_kernel
def _add_pawn_steps(ends: int, step: int, moves: Words, count: int) -> int:
    promotions, ends = ends & BACK_RANKS, ends & ~BACK_RANKS
    to_first_square, next_square = pack_move(0, 0, PAWN, PAWN) - step, pack_move(1, 1, 0, 0)
    while ends:
        moves[unsigned(count)] = to_first_square + next_square * lowest_bit(ends)
        count += 1
        ends = without_lowest_bit(ends)
    while promotions:
        end = lowest_bit(promotions)
        for index in range(4):
            moves[unsigned(count + index)] = pack_move(end - step, end, PAWN, QUEEN - index)
        count += 4
        promotions = without_lowest_bit(promotions)
    return count


@inline_kernel
def _add_en_passant(tables: Tables, state: Words, moves: Words, count: int) -> int:
    target = state[RIGHTS] & ~BACK_RANKS
    takers = en_passant_takers(tables, state, target) if target else 0
    while takers:
        moves[unsigned(count)] = pack_move(lowest_bit(takers), lowest_bit(target), PAWN, PAWN)
        count += 1
        takers = without_lowest_bit(takers)
    return count
