"""Two pairs race to 8. A side adds 1 to its pair's count, or tosses a coin for 3 or nothing."""

from plybreed.kit import CHANCE, ONGOING

PLAYERS, TEAMS = 4, (0, 1, 0, 1)
EXTRA = 3
TURN = 2  # in extra, after the two counts
STEP, TOSS, HEADS, TAILS = range(4)
OPENING_PLIES = 0


def legal_moves(state):
    return STEP, TOSS


def chances(state):
    return (HEADS, 1), (TAILS, 1)


def play(state, move):
    if move == TOSS:
        return CHANCE
    state.extra[state.extra[TURN] % 2] += (1, 0, 3, 0)[move]
    state.extra[TURN] = (state.extra[TURN] + 1) % PLAYERS
    return state.extra[TURN]


def winner(state):
    return 0 if state.extra[0] >= 8 else 1 if state.extra[1] >= 8 else ONGOING


def scores(state):
    return state.extra[0], state.extra[1], state.extra[0], state.extra[1]


def move_name(move):
    return ("step", "toss", "heads", "tails")[move]
