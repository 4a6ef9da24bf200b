"""Breakthrough, by Dan Troyka. A pawn steps forward, straight or diagonally, and captures only
diagonally. The first to reach the far row wins, and so does the last with any pawn."""

from plybreed.kit import EMPTY, ONGOING, square_name

WIDTH, HEIGHT = 8, 8


def start(state):
    state.board[:, :2] = 1
    state.board[:, -2:] = 2


def legal_moves(state):
    for x in range(WIDTH):
        for y in range(HEIGHT):
            if state.board[x, y] == state.side + 1:
                for to_x in range(max(x - 1, 0), min(x + 2, WIDTH)):
                    target = state.board[to_x, y + 1 - 2 * state.side]
                    if target == EMPTY or (to_x != x and target != state.side + 1):
                        yield (x * HEIGHT + y) * WIDTH + to_x


def play(state, move):
    x, y, to_x = move // WIDTH // HEIGHT, move // WIDTH % HEIGHT, move % WIDTH
    state.board[x, y] = EMPTY
    state.board[to_x, y + 1 - 2 * state.side] = state.side + 1
    return 1 - state.side


def winner(state):
    if (state.board[:, -1] == 1).any() or not (state.board == 2).any():
        return 0
    if (state.board[:, 0] == 2).any() or not (state.board == 1).any():
        return 1
    return ONGOING


def move_name(move):
    return square_name(move // WIDTH // HEIGHT, move // WIDTH % HEIGHT) + "abcdefgh"[move % WIDTH]
