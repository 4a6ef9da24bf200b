"""Fill a board of 7x7, and a secret coin settles who wins. No search of it ends soon."""

from plybreed.kit import EMPTY, HIDDEN, ONGOING, random_number

WIDTH, HEIGHT, EXTRA, HIDDEN_INFORMATION = 7, 7, 1, True


def start(state, seed):
    state.extra[0] = random_number(seed, 0, 2)


def hide(state, side):
    state.extra[0] = HIDDEN


def guess(state, side, seed):
    state.extra[0] = random_number(seed, 0, 2)


def legal_moves(state):
    for move in range(49):
        if state.board[move // 7, move % 7] == EMPTY:
            yield move


def play(state, move):
    state.board[move // 7, move % 7] = state.side + 1
    return 1 - state.side


def winner(state):
    for move in range(49):
        if state.board[move // 7, move % 7] == EMPTY:
            return ONGOING
    return state.extra[0]
