"""Three sides show a coin at once, twice over. One that differs from both others scores 1."""

from plybreed.kit import EVERYONE

PLAYERS = 3
EXTRA = 4
ROUNDS = 3  # in extra, after the scores
OPENING_PLIES = 0


def start(state):
    return EVERYONE


def legal_moves(state):
    return 0, 1


def play_all(state, moves):
    for side in range(PLAYERS):
        state.extra[side] += moves[side] != moves[side - 1] == moves[side - 2]
    state.extra[ROUNDS] += 1
    return EVERYONE


def is_over(state):
    return state.extra[ROUNDS] == 2


def scores(state):
    return state.extra[:PLAYERS]


def move_name(move):
    return ("heads", "tails")[move]
