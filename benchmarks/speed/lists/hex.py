"""Hex, with a flood fill from a stack."""

import numpy as np

from plybreed.kit import EMPTY, ONGOING

WIDTH = HEIGHT = SIZE = 9
NEIGHBOURS = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1)]


def legal_moves(state):
    return [x * SIZE + y for x in range(SIZE) for y in range(SIZE) if state.board[x, y] == EMPTY]


def play(state, move):
    state.board[move // SIZE, move % SIZE] = state.side + 1
    return 1 - state.side


def winner(state):
    side = 1 - state.side
    seen = np.zeros((SIZE, SIZE), np.bool_)
    edge = [(0, it) if side else (it, 0) for it in range(SIZE)]
    stack = [(x, y) for x, y in edge if state.board[x, y] == side + 1]
    while stack:
        x, y = stack.pop()
        if (x if side else y) == SIZE - 1:
            return side
        for dx, dy in NEIGHBOURS:
            u, v = x + dx, y + dy
            if 0 <= u < SIZE and 0 <= v < SIZE and state.board[u, v] == side + 1 and not seen[u, v]:
                seen[u, v] = True
                stack.append((u, v))
    return ONGOING
