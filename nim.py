from plybreed.kit import ONGOING
WIDTH, HEIGHT = 5, 1
def legal_moves(state):
    for x in range(WIDTH):
        if state.board[x, 0] == 0:
            yield x
def play(state, move):
    state.board[move, 0] = state.side + 1
    return 1 - state.side
def winner(state):
    return state.board[2, 0] - 1 if state.board[2, 0] else ONGOING
PIECES = 'XO##'
