"""Playing moves, and the ends of a game. All draws are automatic; none needs a claim."""

from plybreed.games.chess.attacks import Tables, checkers_of, en_passant_takers
from plybreed.games.chess.layout import (
    BACK_RANKS,
    BISHOP,
    COLOUR,
    FIFTY_MOVES,
    KING,
    KNIGHT,
    LIGHT_SQUARES,
    MOVE_NUMBER,
    PAWN,
    QUEEN,
    RIGHTS,
    ROOK,
    arrival_of,
    end_of,
    forward,
    piece_of,
    pieces_of,
    rank_of_side,
    start_of,
)
from plybreed.games.rules import DRAW, MOVER, REVERSIBLE
from plybreed.native import (
    Nothing,
    WordGrid,
    Words,
    bit,
    inline_kernel,
    kernel,
    popcount,
    shared,
    shift_left,
    unsigned,
)

BACK_ROW = (ROOK, KNIGHT, BISHOP, QUEEN, KING, BISHOP, KNIGHT, ROOK)


@kernel
def start(tables: Tables, state: Words, seed: int) -> None:
    state.fill(0)
    for side in range(2):
        state[COLOUR + side] = rank_of_side(side, 0) | rank_of_side(side, 1)
        state[PAWN] |= rank_of_side(side, 1)
    for file in range(8):
        state[BACK_ROW[file]] |= bit(file) | bit(56 + file)
    state[RIGHTS], state[MOVE_NUMBER] = state[ROOK], 1


@kernel
def play(tables: Tables, state: Words, move: int) -> None:
    side, piece, rights = state[MOVER], piece_of(move), state[RIGHTS]
    origin, end, distance = bit(start_of(move)), bit(end_of(move)), end_of(move) - start_of(move)
    victim = forward(end, 1 - side) if piece == PAWN and end & rights & ~BACK_RANKS else end
    victim &= pieces_of(state, 1 - side)
    state[unsigned(COLOUR + 1 - side)] ^= victim
    for kind in range(PAWN, KING):
        state[kind] &= ~victim
    state[unsigned(COLOUR + side)] ^= origin | end
    state[unsigned(piece)] ^= origin
    state[unsigned(arrival_of(move))] |= end

    state[RIGHTS] = (
        rights & BACK_RANKS & ~(rank_of_side(side, 0) if piece == KING else origin) & ~end
    )
    state[REVERSIBLE] = 0 if piece == PAWN or victim else state[REVERSIBLE] + 1
    state[MOVE_NUMBER] += side
    state[MOVER] = 1 - side
    if piece == KING and abs(distance) == 2:
        _move_castling_rook(state, side, distance > 0)
    if (
        piece == PAWN
        and abs(distance) == 16
        and en_passant_takers(tables, state, forward(origin, side))
    ):
        state[RIGHTS] |= forward(origin, side)


@inline_kernel
def _move_castling_rook(state: Words, side: int, kingside: bool) -> None:
    squares = shift_left(0b10100000 if kingside else 0b00001001, 56 * side)
    state[ROOK] ^= squares
    state[COLOUR + side] ^= squares


@kernel
def result(tables: Tables, state: Words) -> int:
    return 1 - state[MOVER] if checkers_of(tables, state, state[MOVER]) else DRAW


@kernel
def is_drawn(tables: Tables, state: Words) -> bool:
    return state[REVERSIBLE] >= FIFTY_MOVES or lacks_material(state)


@kernel
def list_pieces(_: Nothing, state: Words, sets: WordGrid) -> None:
    kinds = KING + 1 - PAWN
    for side in range(2):
        for kind in range(kinds):
            sets[side * kinds + kind, 0] = state[COLOUR + side] & state[PAWN + kind]


@shared
def lacks_material(state: Words) -> bool:
    """Whether neither side could ever mate: one knight, or bishops that are all on one colour."""
    if state[PAWN] | state[ROOK] | state[QUEEN]:
        return False
    if state[KNIGHT]:
        return popcount(state[KNIGHT] | state[BISHOP]) == 1
    return state[BISHOP] & LIGHT_SQUARES == 0 or state[BISHOP] & ~LIGHT_SQUARES == 0


def can_mate(state: Words, side: int) -> bool:
    """Whether `side` has the material for a mate, were the other side to help."""
    own = pieces_of(state, side) & ~state[KING]
    if own & (state[PAWN] | state[ROOK] | state[QUEEN]):
        return True
    if own & state[KNIGHT]:  # one knight needs the king hemmed in by pieces that cannot take it
        return popcount(own) > 1 or bool(pieces_of(state, 1 - side) & ~state[KING] & ~state[QUEEN])
    both_colours = state[BISHOP] & LIGHT_SQUARES and state[BISHOP] & ~LIGHT_SQUARES
    return bool(own and (both_colours or state[PAWN] | state[KNIGHT]))
