"""A puzzle for one: pack a bag that holds 10. The best is b and c, for 16. Greed gets 13."""

PLAYERS = 1
EXTRA = 3
PACKED, WEIGHT, WORTH = range(EXTRA)
ITEMS = [(7, 12), (5, 8), (5, 8), (3, 1), (4, 3)]  # each with its weight and its worth
OPENING_PLIES = 0


def fits(state, item):
    return not state.extra[PACKED] >> item & 1 and state.extra[WEIGHT] + ITEMS[item][0] <= 10


def legal_moves(state):
    for item in range(len(ITEMS)):
        if fits(state, item):
            yield item


def play(state, move):
    state.extra[PACKED] |= 1 << move
    state.extra[WEIGHT] += ITEMS[move][0]
    state.extra[WORTH] += ITEMS[move][1]
    return 0


def is_over(state):
    choices = 0
    for item in range(len(ITEMS)):
        choices += fits(state, item)
    return choices == 0


def scores(state):
    return (state.extra[WORTH],)


def move_name(move):
    return "abcde"[move]
