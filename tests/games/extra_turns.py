"""Take one to three of 13 counters. Taking two earns another turn, and the most counters win."""

from plybreed.kit import ONGOING

WIDTH, HEIGHT = 13, 1
EXTRA = 1  # how many have been taken


def legal_moves(state):
    return [count for count in range(1, 4) if state.extra[0] + count <= WIDTH]


def play(state, move):
    state.board[state.extra[0] : state.extra[0] + move, 0] = state.side + 1
    state.extra[0] += move
    return state.side if move == 2 else 1 - state.side


def winner(state):
    if state.extra[0] < WIDTH:
        return ONGOING
    return 0 if (state.board == 1).sum() > WIDTH // 2 else 1
