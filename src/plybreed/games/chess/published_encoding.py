"""The inputs and outputs of NeuralChess (Nilsson and Wibom, 1998), but for its memory."""

from plybreed.games.chess.layout import (
    KNIGHT,
    MOVE_NUMBER,
    PAWN,
    arrival_of,
    end_of,
    kind_on,
    occupied,
    piece_of,
    pieces_of,
    start_of,
)
from plybreed.games.encodings import FACTOR, IF_OFF, IF_ON, NO_TERM, Encoding, term
from plybreed.games.rules import MOVER
from plybreed.native import (
    Grid,
    Ints,
    Nothing,
    WordGrid,
    Words,
    bind,
    inline_kernel,
    kernel,
    lowest_bit,
    without_lowest_bit,
)

SQUARE_BITS, ENEMY_BIT, NUMBER_BITS = 4, 8, 8
FROM_BOARD, TO_BOARD, PROMOTION, PROMOTION_BITS = 0, 64, 128, 2


@kernel
def _encode(
    _: Nothing, state: Words, recent: WordGrid, moves: Words, inputs: Ints, terms: Grid
) -> int:
    for index in range(len(moves)):
        _list_terms(moves[index], terms[index])
    squares, enemy = occupied(state), pieces_of(state, 1 - state[MOVER])
    count = _switch_on(inputs, 0, 64 * SQUARE_BITS, min(state[MOVE_NUMBER], 2**NUMBER_BITS - 1))
    while squares:
        square, squares = lowest_bit(squares), without_lowest_bit(squares)
        code = kind_on(state, square) - PAWN + 1 + ENEMY_BIT * (enemy >> square & 1)
        count = _switch_on(inputs, count, SQUARE_BITS * square, code)
    return count


@inline_kernel
def _switch_on(inputs: Ints, count: int, first: int, bits: int) -> int:
    while bits:
        inputs[count] = first + lowest_bit(bits)
        bits, count = without_lowest_bit(bits), count + 1
    return count


@inline_kernel
def _list_terms(move: int, terms: Ints) -> None:
    terms.fill(NO_TERM)
    terms[0] = term(FROM_BOARD + start_of(move), FACTOR)
    terms[1] = term(TO_BOARD + end_of(move), FACTOR)
    for place in range(PROMOTION_BITS if arrival_of(move) != piece_of(move) else 0):
        on = arrival_of(move) - KNIGHT >> place & 1
        terms[2 + place] = term(PROMOTION + place, IF_ON if on else IF_OFF)


ENCODING = Encoding(
    64 * SQUARE_BITS + NUMBER_BITS, PROMOTION + PROMOTION_BITS, lambda: bind(_encode, Nothing())
)
