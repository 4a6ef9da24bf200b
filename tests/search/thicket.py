"""A small game with no pattern, for any sides: a hash of the moves so far settles what follows.

It has dice, extra turns, early ends and points on the way. Each position text is another game.
"""

from plybreed.kit import CHANCE, option

PLAYERS = option("players", 3)
OPPOSED = option("opposed", False)
TEAMS = (0, 1, 0, 1) if PLAYERS == 4 else tuple(range(PLAYERS))
EXTRA = 2 + PLAYERS
NODE, PLY, POINTS = range(3)
FEATURES = {"noise": 0.01}
MAX_MOVES, LAST_PLY, OPENING_PLIES = 3, 6, 0


def noise(node, salt, below):
    return (node * 48271 + salt * 69621) % 1_000_003 * 16807 % 2_147_483_647 % below


def legal_moves(state):
    for move in range(2 + noise(state.extra[NODE], 1, 2)):  # noqa: UP028 - Numba has no yield from
        yield move


def chances(state):
    for move in range(1 + noise(state.extra[NODE], 2, 3)):
        yield move, 1 + noise(state.extra[NODE], 10 + move, 7)


def play(state, move):
    node = state.extra[NODE] = noise(state.extra[NODE], 20 + move, 1_000_000)
    state.extra[PLY] += 1
    for side in range(PLAYERS):
        state.extra[POINTS + side] += noise(node, 30 + side, 1000) - 400
    if OPPOSED:
        state.extra[POINTS + PLAYERS - 1] = -state.extra[POINTS]
    return CHANCE if noise(node, 3, 4) == 0 else noise(node, 5, 997) % PLAYERS


def is_over(state):
    early = state.extra[PLY] >= 3 and noise(state.extra[NODE], 4, 7) == 0
    return early or state.extra[PLY] >= LAST_PLY


def scores(state):
    return state.extra[POINTS:]


def features(state, side):
    return (noise(state.extra[NODE], 6 + side, 300),)
