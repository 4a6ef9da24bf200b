"""The fields of a chess state and move. Square 0 is a1, 7 is h1 and 63 is h8; a set is one word."""

from plybreed.games.rules import MOVER
from plybreed.native import Words, lowest_bit, shared, shift_left, shift_right, unsigned

WHITE, BLACK = 0, 1

# The state. A kind of piece is the index of its set. The last word is the fifty-move counter.
COLOUR = MOVER + 1  # by side
PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING = range(COLOUR + 2, COLOUR + 8)
RIGHTS = KING + 1  # the rooks that may castle, and the square where a pawn may take en passant
IDENTITY_WORDS = MOVE_NUMBER = RIGHTS + 1
STATE_SIZE = MOVE_NUMBER + 2

# A move is its start, its end, the kind that leaves and the kind that arrives.
END_SHIFT, PIECE_SHIFT, ARRIVAL_SHIFT = 6, 12, 16

# Nine queens, two rooks, bishops and knights, and a king that may castle, each on an empty board.
MAX_MOVES = 9 * 27 + 2 * 14 + 2 * 13 + 2 * 8 + 10
FIFTY_MOVES = 100  # in plies
MAX_PLIES = (16 * 6 + 30 + 1) * FIFTY_MOVES  # a full count between each two pawn moves or captures

FILE_A = 0x0101010101010101
FILE_H = shift_left(FILE_A, 7)
RANK_1 = 0xFF
RANK_8 = shift_left(RANK_1, 56)
BACK_RANKS = RANK_1 | RANK_8
LIGHT_SQUARES = 0x55AA55AA55AA55AA


@shared
def pack_move(start: int, end: int, piece: int, arrival: int) -> int:
    return start | end << END_SHIFT | piece << PIECE_SHIFT | arrival << ARRIVAL_SHIFT


@shared
def start_of(move: int) -> int:
    return move & 63


@shared
def end_of(move: int) -> int:
    return move >> END_SHIFT & 63


@shared
def piece_of(move: int) -> int:
    return move >> PIECE_SHIFT & 15


@shared
def arrival_of(move: int) -> int:
    return move >> ARRIVAL_SHIFT


@shared
def pieces_of(state: Words, side: int) -> int:
    return state[unsigned(COLOUR + side)]


@shared
def occupied(state: Words) -> int:
    return state[COLOUR] | state[COLOUR + 1]


@shared
def king_of(state: Words, side: int) -> int:
    return lowest_bit(state[KING] & pieces_of(state, side))


@shared
def kind_on(state: Words, square: int) -> int:
    """The kind of piece on a square, or 0."""
    kind = 0
    for each in range(PAWN, KING + 1):
        kind += each * (state[each] >> square & 1)
    return kind


@shared
def forward(squares: int, side: int) -> int:
    """A set moved one rank toward `side`'s far end."""
    return shift_right(squares, 8) if side else shift_left(squares, 8)


@shared
def east(squares: int) -> int:
    return shift_left(squares & ~FILE_H, 1)


@shared
def west(squares: int) -> int:
    return shift_right(squares & ~FILE_A, 1)


@shared
def rank_of_side(side: int, rank: int) -> int:
    """The set of a rank, counted from 0 at `side`'s own end."""
    return shift_left(RANK_1, 8 * (7 - rank if side else rank))


@shared
def ahead_of(pawns: int, side: int) -> int:
    """All the squares in front of these pawns."""
    squares = forward(pawns, side)
    for doubling in range(3):
        distance = 8 << doubling
        squares |= shift_right(squares, distance) if side else shift_left(squares, distance)
    return squares
