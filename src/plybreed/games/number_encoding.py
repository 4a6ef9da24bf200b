"""Numbers as a network's inputs, when nothing says what they mean or how large they get.

A number becomes a row of *ramps*, each of which rises from 0 to 1 over one stretch of its range.
That is a piecewise linear encoding: near numbers look alike, and each can still be told apart.
A number that spans too much to be a quantity, or changes a bit at a time, is taken for a set.
"""

import numpy as np

from plybreed.native import WordGrid, Words, shared, shift_right

WORD, LOW, SPAN = range(3)
"""Of a ramp. With a span of 0 or less it is the bit LOW, divided by 1 - span."""
STRETCHES = 16
BEYOND = (0.15, 0.35, 0.6, 1, 2, 4)  # further edges, in spans of the values seen
WIDEST_QUANTITY = 4096
WORD_BITS = 64
FAINT = -3  # the span of a quantity's bits, which are mostly noise beside its ramps


def lossless_ramps(values: Words, word: int = 0, bits: int = WORD_BITS) -> WordGrid:
    """A quantity's ramps, and then, faintly, its lowest bits.

    It may yet be a small set, or go far beyond `values`, and ramps alone would blur either.
    """
    ramps = fit_ramps(values, word)
    return np.vstack([ramps, _bit_ramps(word, bits, FAINT)]) if ramps[0, SPAN] else ramps


def fit_ramps(values: Words, word: int = 0) -> WordGrid:
    """Their stretches are short where `values` are many. Skilled play may go beyond them all.

    `values` are in the order of play.
    """
    low, high = int(values.min()), int(values.max())
    if high - low > WIDEST_QUANTITY or (high - low > STRETCHES and _changes_by_bits(values)):
        return _bit_ramps(word, WORD_BITS, 0)
    shares = np.linspace(0, 1, STRETCHES + 1)
    even = np.round(shares * max(high - low, 1)).astype(np.int64)
    edges = np.union1d(even, np.quantile(values - low, shares, method="nearest"))
    if high - low > 1:
        beyond = np.ceil(np.array(BEYOND) * (high - low)).astype(np.int64)
        edges = np.union1d(edges, [*edges[-1] + beyond, *-beyond[: len(beyond) * (low < 0)]])
    return np.column_stack([np.full(len(edges) - 1, word), low + edges[:-1], np.diff(edges)])


def _changes_by_bits(values: Words) -> bool:
    """A counter flips a single bit in only half of its steps, and then the lowest."""
    flips = values[1:] ^ values[:-1]
    single = np.bitwise_count(flips[flips != 0].view(np.uint64)) == 1
    return bool(single.mean() > 2 / 3 and (single & (flips[flips != 0] >= 4)).mean() > 1 / 3)


def _bit_ramps(word: int, bits: int, span: int) -> WordGrid:
    return np.array([(word, bit, span) for bit in range(bits)], np.int64)


@shared
def ramp_height(ramp: Words, number: int) -> float:
    if ramp[SPAN] <= 0:
        return 1 / (1.0 - ramp[SPAN]) if shift_right(number, ramp[LOW] & 63) & 1 else 0.0
    return min(max((float(number) - ramp[LOW]) / ramp[SPAN], 0.0), 1.0)
