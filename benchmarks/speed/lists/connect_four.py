"""Connect Four, with a list of moves and a list of the cells in each line."""

from plybreed.kit import DRAW, EMPTY, ONGOING

WIDTH, HEIGHT = 7, 6
EXTRA = 2  # the last disc's column and row


def legal_moves(state):
    return [x for x in range(WIDTH) if state.board[x, HEIGHT - 1] == EMPTY]


def play(state, move):
    free = [y for y in range(HEIGHT) if state.board[move, y] == EMPTY]
    state.board[move, free[0]] = state.side + 1
    state.extra[0], state.extra[1] = move, free[0]
    return 1 - state.side


def run(state, x, y, dx, dy, disc):
    cells = []
    while 0 <= x < WIDTH and 0 <= y < HEIGHT and state.board[x, y] == disc:
        cells.append((x, y))
        x, y = x + dx, y + dy
    return cells


def winner(state):
    x, y, disc = state.extra[0], state.extra[1], 2 - state.side
    for dx, dy in [(1, 0), (0, 1), (1, 1), (1, -1)]:
        if len(run(state, x, y, dx, dy, disc) + run(state, x, y, -dx, -dy, disc)) > 4:
            return 1 - state.side
    return ONGOING if legal_moves(state) else DRAW
