"""Playing moves, and the ends of a game. docs/reference/games.md states the rule choices."""

from plybreed.games.draughts.layout import (
    ENDGAME_PLIES,
    KINGS,
    PIECES,
    Variant,
    end_of,
    start_of,
    taken_by,
)
from plybreed.games.draughts.moves import find_attackers, legal_moves
from plybreed.games.rules import MOVER, REVERSIBLE
from plybreed.native import WordGrid, Words, bit, kernel, popcount, shared, unsigned

SIXTEEN_MOVES, FIVE_MOVES = 32, 10  # in plies: the FMJD's articles 6.3 and 6.4


@kernel
def start(variant: Variant, state: Words, seed: int) -> None:
    state.fill(0)
    state[PIECES], state[PIECES + 1] = variant.home[0], variant.home[1]


@kernel
def play(variant: Variant, state: Words, move: int) -> None:
    side, limit_before = state[MOVER], endgame_limit(variant, state)
    origin, end, taken = bit(start_of(move)), bit(end_of(move)), taken_by(move)
    is_king = state[KINGS] & origin != 0
    state[unsigned(PIECES + side)] ^= origin ^ end
    state[unsigned(PIECES + 1 - side)] ^= taken
    crowned = end if is_king else end & variant.back_row[unsigned(1 - side)]
    state[KINGS] = state[KINGS] & ~(origin | taken) | crowned
    state[MOVER] = 1 - side
    state[REVERSIBLE] = state[REVERSIBLE] + 1 if is_king and not taken else 0
    counting = limit_before and limit_before == endgame_limit(variant, state)
    state[ENDGAME_PLIES] = state[ENDGAME_PLIES] + 1 if counting else 0


@kernel
def result(variant: Variant, state: Words) -> int:
    return 1 - state[MOVER]


@kernel
def is_drawn(variant: Variant, state: Words) -> bool:
    return state[REVERSIBLE] >= variant.king_plies or (
        state[ENDGAME_PLIES] > 0 and state[ENDGAME_PLIES] >= endgame_limit(variant, state)
    )


@kernel
def list_pieces(variant: Variant, state: Words, sets: WordGrid) -> None:
    for side in range(2):
        sets[2 * side, 0] = state[PIECES + side] & ~state[KINGS]
        sets[2 * side + 1, 0] = state[PIECES + side] & state[KINGS]


@shared
def endgame_limit(variant: Variant, state: Words) -> int:
    """The plies allowed against a lone king with this material, or 0 if none are counted."""
    first, second = state[PIECES], state[PIECES + 1]
    pieces = popcount(first | second)
    if pieces > 4 or not variant.international:
        return 0
    if not (first & state[KINGS] and second & state[KINGS]):
        return 0
    if min(popcount(first), popcount(second)) > 1:
        return 0
    return SIXTEEN_MOVES if pieces == 4 else FIVE_MOVES


@kernel
def opening_moves(variant: Variant, state: Words, moves: Words) -> int:
    """Moves that offer no capture, so an opening keeps the material level."""
    kept, side = 0, state[MOVER]
    for index in range(legal_moves(variant, state, moves)):
        change = bit(start_of(moves[index])) ^ bit(end_of(moves[index]))
        state[PIECES + side] ^= change
        if not taken_by(moves[index]) and not find_attackers(variant, state, 1 - side):
            moves[kept] = moves[index]
            kept += 1
        state[PIECES + side] ^= change
    return kept
