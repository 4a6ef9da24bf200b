"""What has been proved of each position. Entries are in pairs, and the dearer is the first."""

import math

import numpy as np

from plybreed.native import Nothing, WordGrid, Words, copy_words, inline_kernel, kernel

FIRST_KEY, SECOND_KEY, COST, LOWER, UPPER = range(5)  # the last two hold the bits of floats
ENTRY_WORDS = UPPER + 1
ENTRY_BYTES = 8 * ENTRY_WORDS
MOST_KEPT, LEAST_COST_KEPT, SAMPLED = 250_000, 200, 1 << 20


def new_table(entries: int) -> WordGrid:
    return np.zeros((2 * min(max(entries // 2, 1), 1 << 30), ENTRY_WORDS), np.int64)


@inline_kernel
def look_up(table: WordGrid, key: Words, target: float) -> float:
    """A lower bound that reaches the target, an upper bound that is below it, or NaN."""
    first = _pair_for(table, key)
    for row in range(first, first + 2):
        if _holds(table[row], key):
            bounds = table[row].view(np.float64)
            if bounds[LOWER] >= target:
                return float(bounds[LOWER])
            return float(bounds[UPPER]) if bounds[UPPER] < target else math.nan
    return math.nan


@inline_kernel
def store(table: WordGrid, key: Words, bound: float, is_lower: bool, cost: int) -> None:
    first = _pair_for(table, key)
    entry = table[first]
    if not _holds(entry, key):
        entry = table[first + 1]
    bounds = entry.view(np.float64)
    if not _holds(entry, key):
        copy_words(entry, key[:COST])
        entry[COST], bounds[LOWER], bounds[UPPER] = 0, -math.inf, math.inf
    entry[COST] += max(cost, 1)
    bounds[LOWER if is_lower else UPPER] = bound
    if table[first + 1, COST] > table[first, COST]:
        for word in range(ENTRY_WORDS):
            table[first, word], table[first + 1, word] = table[first + 1, word], table[first, word]


@inline_kernel
def _pair_for(table: WordGrid, key: Words) -> int:
    return int(2 * ((key[FIRST_KEY] & 0x7FFFFFFF) * (len(table) // 2) >> 31))


@inline_kernel
def _holds(entry: Words, key: Words) -> bool:
    return bool(entry[FIRST_KEY] == key[0] and entry[SECOND_KEY] == key[1] and entry[COST])


def dearest_entries(table: WordGrid) -> WordGrid:
    """About as many as a player keeps. They lie at random, so a sample shows the rest."""
    costs = np.sort(table[:SAMPLED, COST])
    least = costs[-min(MOST_KEPT * len(costs) // len(table), len(costs))]
    return table[table[:, COST] > max(least, LEAST_COST_KEPT)]


@kernel
def enter_all(table: WordGrid, entries: WordGrid) -> None:
    for row in range(len(entries)):
        entry = entries[row]
        if entry[COST] > 0:
            bounds = entry.view(np.float64)
            store(table, entry, bounds[LOWER], True, entry[COST] - 1)
            store(table, entry, bounds[UPPER], False, 1)


@kernel
def move_entries(_: Nothing, old: WordGrid, new: WordGrid) -> None:
    enter_all(new, old)
