"""Whoever takes the last of nine counters wins. The board marks where each turn ended."""

from plybreed.kit import EMPTY, ONGOING

WIDTH, HEIGHT = 9, 1
EXTRA = 2  # the counters taken, and who took the last
OPENING_PLIES = 0


def legal_moves(state):
    return [count for count in (1, 2, 3) if state.extra[0] + count <= WIDTH]


def play(state, move):
    state.extra[0] += move
    state.extra[1] = state.side
    state.board[state.extra[0] - 1, 0] = 1 + state.side
    return 1 - state.side


def winner(state):
    return ONGOING if state.board[-1, 0] == EMPTY else state.extra[1]
