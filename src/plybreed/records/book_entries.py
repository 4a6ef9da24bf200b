"""A book's weighted moves, as kernels look them up and draw among them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from plybreed.native import MAX_SEED, Words, inline_kernel, mix, shared

Weigh = Callable[[Words, Words, Words], None]
"""(state, moves, weights): fill in each legal move's weight, which is 0 outside the book."""


class Entries(NamedTuple):
    keys: Words
    """Of positions, in order."""
    moves: Words
    weights: Words


def sorted_entries(rows: ArrayLike) -> Entries:
    """Each row is a key, a move and a weight."""
    table = np.array(rows, np.int64).reshape(-1, 3)
    return Entries._make(table[np.argsort(table[:, 0], kind="stable")].T.copy())


@inline_kernel
def weight_of(entries: Entries, key: int, move: int) -> int:
    keys, low, high, weight = entries.keys, 0, len(entries.keys), 0
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if keys[middle] < key else (low, middle)
    while low < len(keys) and keys[low] == key:
        weight, low = entries.weights[low] if entries.moves[low] == move else weight, low + 1
    return weight


@shared
def pick(weights: Words, seed: int) -> int:
    """The index of a move, drawn by its weight. Some weight is above 0."""
    total, index = 0, 0
    for weight in weights:
        total += int(weight)
    left = min(int(mix(seed, 0) / MAX_SEED * total), total - 1)
    while left >= weights[index]:
        left, index = left - int(weights[index]), index + 1
    return index
