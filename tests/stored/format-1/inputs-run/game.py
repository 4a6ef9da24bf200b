"""Whoever takes the middle cell wins."""

from plybreed.kit import EMPTY, ONGOING

WIDTH, HEIGHT, OPENING_PLIES = 5, 1, 1


def legal_moves(state):
    for x in range(WIDTH):
        if state.board[x, 0] == EMPTY:
            yield x


def play(state, move):
    state.board[move, 0] = state.side + 1
    return 1 - state.side


def winner(state):
    return ONGOING if state.board[2, 0] == EMPTY else state.board[2, 0] - 1
