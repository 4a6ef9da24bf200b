"""Othello, with a list of the discs that each move would flip."""

import numpy as np

from plybreed.kit import DRAW, EMPTY, ONGOING

WIDTH = HEIGHT = 8
DIRECTIONS = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
PASS = 64


def start(state):
    state.board[3, 4] = state.board[4, 3] = 1
    state.board[3, 3] = state.board[4, 4] = 2


def flips(state, side, x, y):
    found = []
    for dx, dy in DIRECTIONS:
        line, u, v = [], x + dx, y + dy
        while 0 <= u < 8 and 0 <= v < 8 and state.board[u, v] == 2 - side:
            line.append((u, v))
            u, v = u + dx, v + dy
        if 0 <= u < 8 and 0 <= v < 8 and state.board[u, v] == side + 1:
            found.extend(line)
    return found


def placements(state, side):
    empty = [(x, y) for x in range(8) for y in range(8) if state.board[x, y] == EMPTY]
    return [8 * x + y for x, y in empty if flips(state, side, x, y)]


def legal_moves(state):
    return placements(state, state.side) or [PASS]


def play(state, move):
    if move != PASS:
        for x, y in flips(state, state.side, move // 8, move % 8):
            state.board[x, y] = state.side + 1
        state.board[move // 8, move % 8] = state.side + 1
    return 1 - state.side


def winner(state):
    if placements(state, 0) or placements(state, 1):
        return ONGOING
    lead = np.sum(state.board == 1) - np.sum(state.board == 2)
    return DRAW if lead == 0 else 0 if lead > 0 else 1
