"""Two sides whose scores are not opposed. Each moves twice: it gains 2, or costs the other 3.

A side that plays for its score always gains, and ends with 4. One that plays for a lead spoils.
"""

EXTRA = 3
PLIES = 2  # in extra, after the two scores
GAIN, SPOIL = range(2)
OPENING_PLIES = 0


def legal_moves(state):
    return GAIN, SPOIL


def play(state, move):
    if move == GAIN:
        state.extra[state.side] += 2
    else:
        state.extra[1 - state.side] -= 3
    state.extra[PLIES] += 1
    return 1 - state.side


def is_over(state):
    return state.extra[PLIES] == 4


def scores(state):
    return state.extra[0], state.extra[1]


def move_name(move):
    return ("gain", "spoil")[move]
