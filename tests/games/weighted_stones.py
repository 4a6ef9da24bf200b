"""Generated games. A side places a stone, and then a loaded die places one and picks the mover.

On the full board, the side whose stones are worth more wins. In each variant the worths and the
odds are the same under some turns of the board, and maybe the same for both sides.
"""

import numpy as np

from plybreed.kit import CHANCE, DRAW, EMPTY, ONGOING

WIDTH, HEIGHT, EXTRA, VARIANTS = 3, 3, 1, 24
ROTATIONS = [np.rot90(np.arange(9).reshape(3, 3), quarters) for quarters in range(4)]
TURNS = [turn.ravel() for grid in ROTATIONS for turn in (grid, grid.T)]


def generate(random):
    """The worths and the odds, by side and cell. One of them may lack what the other has."""
    tables = random.integers(1, 60, (2, 2, 9))
    for turn in random.choice(TURNS[1:], 2):
        for table in tables[: random.choice([1, 2, 2, 2])]:
            while not np.array_equal(table, table[:, turn]):
                table[:] = np.maximum(table, table[:, turn])
    view = TURNS[random.choice([0, 1, 4])]
    for table in tables:
        if random.random() < 0.75:
            table[1] = table[0][view]
    return random.permutation(tables)


TABLES = np.array([generate(np.random.default_rng(seed)) for seed in range(VARIANTS)])


def legal_moves(state):
    for cell in range(9):
        if state.board[cell // 3, cell % 3] == EMPTY:
            yield cell


def chances(state):
    for move in range(18):
        if state.board[move % 9 // 3, move % 3] == EMPTY:
            yield move, TABLES[state.extra[0], 1, move // 9, move % 9]


def play(state, move):
    side = move // 9 if state.side == CHANCE else state.side
    state.board[move % 9 // 3, move % 3] = side + 1
    return side if state.side == CHANCE else CHANCE


def winner(state):
    lead = 0
    for cell in range(9):
        side = state.board[cell // 3, cell % 3] - 1
        if side < 0:
            return ONGOING
        lead += (1 - 2 * side) * TABLES[state.extra[0], 0, side, cell]
    return DRAW if lead == 0 else int(lead < 0)
