"""Domineering. One side lays upright dominoes and the other flat ones, until one has no room."""

from plybreed.kit import EMPTY, ONGOING, option, square_name

WIDTH = HEIGHT = option("size", 4)
PIECES = "VH"


def fits(state, x, y):
    dx, dy = state.side, 1 - state.side
    if x + dx >= WIDTH or y + dy >= HEIGHT:
        return False
    return state.board[x, y] == EMPTY and state.board[x + dx, y + dy] == EMPTY


def legal_moves(state):
    for x in range(WIDTH):
        for y in range(HEIGHT):
            if fits(state, x, y):
                yield x * HEIGHT + y


def play(state, move):
    x, y = divmod(move, HEIGHT)
    state.board[x, y] = state.board[x + state.side, y + 1 - state.side] = state.side + 1
    return 1 - state.side


def winner(state):
    for x in range(WIDTH):
        for y in range(HEIGHT):
            if fits(state, x, y):
                return ONGOING
    return 1 - state.side


def move_name(move):
    return square_name(*divmod(move, HEIGHT))
