"""Take one, two or three of six counters, and win with the last. Taking two first always wins."""

from plybreed.kit import ONGOING

WIDTH = HEIGHT = 1
EXTRA = 1
COUNTERS = 6


def legal_moves(state):
    for taken in range(1, min(3, COUNTERS - state.extra[0]) + 1):  # noqa: UP028 - it compiles
        yield taken


def play(state, move):
    state.extra[0] += move
    return 1 - state.side


def winner(state):
    return 1 - state.side if state.extra[0] == COUNTERS else ONGOING


def move_name(move):
    return f"take{move}"
