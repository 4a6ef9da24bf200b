"""A small dice game with no pattern: a hash of the moves so far settles all that happens next.

So it has chains of dice, unequal weights, sides that move again, draws, and games that end while
CHANCE is to move.
"""

from plybreed.kit import CHANCE, DRAW, ONGOING

WIDTH = HEIGHT = 1
EXTRA = 2
NODE, PLY = range(EXTRA)
FEATURES = {"noise": 0.01}
MAX_MOVES, LAST_PLY = 3, 7


def noise(node, salt, below):
    return (node * 48271 + salt * 69621) % 1_000_003 * 16807 % 2_147_483_647 % below


def legal_moves(state):
    for move in range(2 + noise(state.extra[NODE], 1, 2)):  # noqa: UP028 - Numba has no yield from
        yield move


def chances(state):
    for move in range(1 + noise(state.extra[NODE], 2, 3)):
        yield move, 1 + noise(state.extra[NODE], 10 + move, 7)


def play(state, move):
    state.extra[NODE] = noise(state.extra[NODE], 20 + move, 1_000_000)
    state.extra[PLY] += 1
    mover = noise(state.extra[NODE], 3, 5)
    return mover % 2 if mover < 3 else CHANCE


def winner(state):
    if state.extra[PLY] < 3 or (state.extra[PLY] < LAST_PLY and noise(state.extra[NODE], 4, 6)):
        return ONGOING
    result = noise(state.extra[NODE], 5, 7)
    return result % 2 if result < 6 else DRAW


def features(state, side):
    return (noise(state.extra[NODE], 6 + side, 300),)
