"""Three sides claim the cells of a 3x3 board. A cell scores its number, 1 to 9, for its owner."""

from plybreed.kit import EMPTY, square_name

PLAYERS = 3
WIDTH = HEIGHT = 3
EXTRA = PLAYERS
OPENING_PLIES = 0


def legal_moves(state):
    for cell in range(9):
        if state.board[cell // 3, cell % 3] == EMPTY:
            yield cell


def play(state, move):
    state.board[move // 3, move % 3] = state.side + 1
    state.extra[state.side] += move + 1
    return (state.side + 1) % PLAYERS


def is_over(state):
    return state.extra[0] + state.extra[1] + state.extra[2] == 45


def scores(state):
    return state.extra


def move_name(move):
    return square_name(move // 3, move % 3)
