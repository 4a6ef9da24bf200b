"""Three sides take one or two of seven counters in turn, and the one that takes the last wins."""

from plybreed.kit import ONGOING, option

PLAYERS = option("players", 3)
COUNTERS = option("counters", 7)
EXTRA = 1
OPENING_PLIES = 0


def legal_moves(state):
    yield 1
    if state.extra[0] + 2 <= COUNTERS:
        yield 2


def play(state, move):
    state.extra[0] += move
    return (state.side + 1) % PLAYERS


def winner(state):
    return (state.side - 1) % PLAYERS if state.extra[0] == COUNTERS else ONGOING
