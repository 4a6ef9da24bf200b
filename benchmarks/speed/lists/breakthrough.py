"""Breakthrough, with NumPy's operations on the whole board."""

import numpy as np

from plybreed.kit import EMPTY, ONGOING

WIDTH = HEIGHT = 8


def start(state):
    state.board[:, :2] = 1
    state.board[:, 6:] = 2


def legal_moves(state):
    moves, own, ahead = [], state.side + 1, -1 if state.side else 1
    for x, y in np.argwhere(state.board == own):
        for to_x in [x - 1, x, x + 1]:
            if 0 <= to_x < 8:
                target = state.board[to_x, y + ahead]
                if target == EMPTY or (to_x != x and target != own):
                    moves.append(64 * x + 8 * y + to_x)
    return moves


def play(state, move):
    x, y, to_x = move // 64, move // 8 % 8, move % 8
    state.board[x, y] = EMPTY
    state.board[to_x, y - 1 if state.side else y + 1] = state.side + 1
    return 1 - state.side


def winner(state):
    if (state.board[:, 7] == 1).any() or not (state.board == 2).any():
        return 0
    if (state.board[:, 0] == 2).any() or not (state.board == 1).any():
        return 1
    return ONGOING
