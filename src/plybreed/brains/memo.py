"""Remembering a slow evaluator's answers. A search meets the same positions again and again: by
other paths, in its next iteration, and at its next move."""

from typing import NamedTuple

import numpy as np

from plybreed.brains.seats import Evaluator
from plybreed.games.rules import MOVER, Rules, position_key
from plybreed.native import Ints, Words, bind_all, inline_kernel, kernel, unsigned

ENTRIES = 1 << 14  # few enough to stay in the processor's cache
VALUE_BITS = 31  # an entry is the top of a key, and then a value above LOWEST
LOWEST = -(1 << (VALUE_BITS - 1))
VALUE_MASK = (1 << VALUE_BITS) - 1


class _Memo(NamedTuple):
    rules: Rules
    evaluator: Evaluator
    entries: Words
    searcher: Words
    """One word: the side whose search this is, on which a value may depend."""


def remembering(evaluator: Evaluator, rules: Rules) -> Evaluator:
    """It may read only the words by which `rules` tell positions apart."""
    memo = _Memo(rules, evaluator, np.zeros(ENTRIES, np.int64), np.zeros(1, np.int64))
    return Evaluator(*bind_all(memo, _begin, _focus, _evaluate))


@kernel
def _begin(memo: _Memo, parameters: Ints) -> None:
    memo.entries.fill(0)
    memo.evaluator.begin(parameters)


@kernel
def _focus(memo: _Memo, state: Words) -> None:
    memo.searcher[0] = state[MOVER]
    memo.evaluator.focus(state)


@kernel
def _evaluate(memo: _Memo, state: Words) -> int:
    key = position_key(memo.rules, state) ^ -memo.searcher[0]
    if not holds(memo.entries, key):
        keep(memo.entries, key, memo.evaluator.evaluate(state))
    return recall(memo.entries, key)


@inline_kernel
def slot_of(entries: Words, key: int) -> int:
    """The number of entries is a power of two."""
    return unsigned(key & len(entries) - 1)


@inline_kernel
def holds(entries: Words, key: int) -> bool:
    return (entries[slot_of(entries, key)] ^ key) & ~VALUE_MASK == 0


@inline_kernel
def keep(entries: Words, key: int, value: int) -> None:
    entries[slot_of(entries, key)] = key & ~VALUE_MASK | value - LOWEST


@inline_kernel
def recall(entries: Words, key: int) -> int:
    return (entries[slot_of(entries, key)] & VALUE_MASK) + LOWEST
