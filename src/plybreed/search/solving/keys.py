"""Telling positions apart, and telling whether one has ended.

A solver's key is two words: the xor of a random *salt* for each set bit of a state (Zobrist, 1970).
Any two states share one with a chance of 2**-128.
"""

from collections import Counter
from hashlib import shake_128
from typing import NamedTuple

import numpy as np

from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.rules import DRAW, ONGOING, REVERSIBLE, Rules, position_key
from plybreed.native import (
    WordGrid,
    Words,
    inline_kernel,
    lowest_bit,
    mix,
    unsigned,
    without_lowest_bit,
)

WORD_BITS, KEY_WORDS = 64, 2
LONG_GAME = 1 << 30  # plies


def salts_for(words: int) -> WordGrid:
    """By bit, for so many of a state's leading words. Stored players rely on them."""
    data = shake_128(b"plybreed").digest(words * WORD_BITS * KEY_WORDS * 8)
    return np.frombuffer(data, "<i8").astype(np.int64).reshape(-1, KEY_WORDS)


@inline_kernel
def rekey(salts: WordGrid, before: Words, after: Words, key: Words) -> None:
    """Change the key of one state into that of another."""
    for word in range(len(salts) // WORD_BITS):
        _toggle(salts, word, before[word] ^ after[word], key)


@inline_kernel
def fill_key(salts: WordGrid, state: Words, key: Words) -> None:
    key.fill(0)
    for word in range(len(salts) // WORD_BITS):
        _toggle(salts, word, state[word], key)


@inline_kernel
def add_past(state: Words, history: Words, key: Words) -> None:
    """Make the key depend on how often each earlier position has occurred."""
    first = second = 0
    for earlier in history[: state[REVERSIBLE]]:
        first, second = first + (mix(earlier, 0) >> 10), second + (mix(earlier, 1) >> 10)
    key[0] ^= first
    key[1] ^= second


@inline_kernel
def _toggle(salts: WordGrid, word: int, bits: int, key: Words) -> None:
    while bits:
        row = unsigned(word * WORD_BITS + lowest_bit(bits))
        for lane in range(len(key)):
            key[lane] ^= salts[row, lane]
        bits = without_lowest_bit(bits)


def counter_words(game: Game) -> range:
    return range(game.rules.identity_words, game.position_words)


def meets_move_limit(position: Position, plies: int = LONG_GAME) -> bool:
    """Whether a counter, such as that of the fifty-move rule, might end play within so many."""
    state = position.state()
    state[counter_words(position.game)] += plies
    return bool(position.game.rules.is_drawn(state))


class Endings(NamedTuple):
    """The rules, for a solver that takes no account of the way to a position.

    That is sound without dice or scores. A side that can win can do so without a repetition, so
    the only ones that matter are those that the moves before the solver's start have prepared.
    """

    rules: Rules
    spent: Words
    """The `position_key` of each position whose next occurrence is a draw."""


def endings_after(position: Position) -> Endings:
    rules = position.game.rules
    history = position.history()[: position.state()[REVERSIBLE] + 1 if rules.repeats else 0]
    spent = [key for key, times in Counter(history.tolist()).items() if times >= rules.repeats - 1]
    return Endings(rules, np.array(spent, np.int64))


@inline_kernel
def result_in(endings: Endings, state: Words, move_count: int) -> int:
    """As `judge`."""
    if move_count == 0:
        return endings.rules.result(state)
    if endings.rules.is_drawn(state):
        return DRAW
    if len(endings.spent):
        key = position_key(endings.rules, state)
        for spent in endings.spent:
            if spent == key:
                return DRAW
    return ONGOING
