"""A learned evaluation in play, in whole numbers.

It keeps its sums, and the pieces that they stand for. To evaluate is to bring them up to date with
the few pieces that differ, so the game needs no hook and any order will do.
"""

from typing import NamedTuple

import numpy as np

from plybreed.brains.brain import MAX_VALUE, UNIT, Evaluator
from plybreed.brains.learned.network import Network, change_inputs, network_values, new_network
from plybreed.brains.learned.reading import EARLY, LATE, Reader, add_digits, new_reader, read
from plybreed.brains.learned.shape import Shape
from plybreed.games.game import Game
from plybreed.games.rules import MOVER
from plybreed.native import (
    Ints,
    ShortGrid,
    SingleGrid,
    Words,
    bind_all,
    bit,
    inline_kernel,
    kernel,
    lowest_bit,
    unsigned,
    without_lowest_bit,
)


class Weights(NamedTuple):
    dense: SingleGrid
    """By input and phase, in the evaluation's own unit."""
    tables: ShortGrid
    """By entry and phase, in thousandths of it."""
    inputs: ShortGrid
    """By row and hidden unit, in parts of FULL_SIGNAL."""
    outputs: ShortGrid
    """By phase and hidden unit, the mover's first, in thousandths."""


class _Sums(NamedTuple):
    reader: Reader
    weights: Weights
    seen: Words
    """The reader's words, as the sums have them."""
    entries: Ints
    """For each view's groups in turn."""
    network: Network


def new_evaluator(shape: Shape, weights: Weights, game: Game) -> Evaluator:
    reader = new_reader(shape, game)
    sums = _Sums(
        reader,
        weights,
        seen=np.zeros_like(reader.words),
        entries=reader.wiring.bases.flatten(),
        network=new_network(weights.inputs, weights.outputs),
    )
    return Evaluator(*bind_all(sums, _begin, _focus, _evaluate))


@kernel
def _begin(sums: _Sums, parameters: Ints) -> None:
    """The sums are exact, so nothing of an earlier game shows in them."""


@kernel
def _focus(sums: _Sums, state: Words) -> None:
    pass


@kernel
def _evaluate(sums: _Sums, state: Words) -> int:
    phase = read(sums.reader, state)
    _follow(sums)
    early, late = _table_values(sums, state[MOVER])
    for index in range(len(sums.reader.dense)):
        early += UNIT * sums.reader.dense[index] * sums.weights.dense[index, EARLY]
        late += UNIT * sums.reader.dense[index] * sums.weights.dense[index, LATE]
    if sums.network.sums.size:
        values = network_values(sums.network, sums.reader, state[MOVER])
        early, late = early + values[EARLY], late + values[LATE]
    return round(min(max(late + phase * (early - late), -MAX_VALUE), MAX_VALUE))


@inline_kernel
def _follow(sums: _Sums) -> None:
    """The words that differ are found first, without a branch to mispredict."""
    words, seen = sums.reader.words, sums.seen
    for first in range(0, len(seen), 64):
        differing = 0
        for index in range(min(len(seen) - first, 64)):
            at = unsigned(first + index)
            differing |= bit(index) * (words[at] != seen[at])
        while differing:
            word, differing = first + lowest_bit(differing), without_lowest_bit(differing)
            _change_word(sums, word, words[unsigned(word)])


@inline_kernel
def _change_word(sums: _Sums, word: int, pieces: int) -> None:
    changed, sums.seen[unsigned(word)] = pieces ^ sums.seen[unsigned(word)], pieces
    while changed:
        place, changed = lowest_bit(changed), without_lowest_bit(changed)
        piece, sign = unsigned(64 * word + place), 2 * (pieces >> place & 1) - 1
        add_digits(sums.entries, sums.reader.wiring.digits[piece], sign)
        if sums.network.sums.size:
            change_inputs(sums.network, sums.reader, piece, sign)


@inline_kernel
def _table_values(sums: _Sums, view: int) -> tuple[float, float]:
    """By phase."""
    tables, groups = sums.weights.tables, len(sums.entries) // 2
    entries, early, late = sums.entries[view * groups :], 0, 0
    for group in range(groups):
        early += tables[unsigned(entries[group]), EARLY]
        late += tables[unsigned(entries[group]), LATE]
    return float(early), float(late)
