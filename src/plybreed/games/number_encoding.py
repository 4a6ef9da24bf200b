"""Numbers as a network's inputs, when nothing says what they mean or how large they get.

A number becomes a row of *ramps*, each of which rises from 0 to 1 over one stretch of its range.
That is a piecewise linear encoding: near numbers look alike, and each can still be told apart.
A number that spans too much to be a quantity is taken for a set of bits.
"""

import numpy as np

from plybreed.games.game import Game
from plybreed.games.random_play import random_states
from plybreed.native import WordGrid, Words, shared, shift_right

WORD, LOW, SPAN = range(3)  # of a ramp. With a span of 0 it is the bit LOW
STRETCHES = 16
BEYOND = (0.15, 0.35, 0.6, 1, 2, 4)  # further edges, in spans of the values seen
WIDEST_QUANTITY = 4096
MAX_RAMPS = 1024


def extra_ramps(game: Game) -> WordGrid:
    """For all the numbers that the game keeps off its board."""
    if not game.extra_words:
        return np.zeros((0, 3), np.int64)
    states = random_states(game)
    ramps = [fit_ramps(states[:, word], word) for word in game.extra_words]
    share = MAX_RAMPS // len(ramps)
    return np.concatenate([each[:: -(-len(each) // share)] for each in ramps])


def fit_ramps(values: Words, word: int = 0) -> WordGrid:
    """Their stretches are short where `values` are many. Skilled play may go beyond them all."""
    low, high = int(values.min()), int(values.max())
    if high - low > WIDEST_QUANTITY:
        varying = int(np.bitwise_or.reduce(values ^ values[0]))
        return np.array([(word, bit, 0) for bit in range(64) if varying >> bit & 1], np.int64)
    shares = np.linspace(0, 1, STRETCHES + 1)
    even = np.round(shares * max(high - low, 1)).astype(np.int64)
    edges = np.union1d(even, np.quantile(values - low, shares, method="nearest"))
    if high - low > 1:
        beyond = np.ceil(np.array(BEYOND) * (high - low)).astype(np.int64)
        edges = np.union1d(edges, [*edges[-1] + beyond, *-beyond[: len(beyond) * (low < 0)]])
    return np.column_stack([np.full(len(edges) - 1, word), low + edges[:-1], np.diff(edges)])


@shared
def ramp_height(ramp: Words, number: int) -> float:
    if ramp[SPAN] == 0:
        return float(shift_right(number, ramp[LOW] & 63) & 1)
    return min(max((float(number) - ramp[LOW]) / ramp[SPAN], 0.0), 1.0)
