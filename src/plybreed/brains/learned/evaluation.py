"""A learned evaluation in play, in whole numbers.

Each view keeps its sums, and the pieces that they stand for. To evaluate is to bring the mover's
view up to date with the few pieces that differ, so the game needs no hook and any order will do.
"""

from typing import NamedTuple

import numpy as np

from plybreed.brains.brain import MAX_VALUE, UNIT, Evaluator
from plybreed.brains.learned.network import Network, network_values, new_network
from plybreed.brains.learned.reading import EARLY, LATE, Reader, first_piece, new_reader, read
from plybreed.brains.learned.shape import DIGIT, GROUP, Shape
from plybreed.games.game import Game
from plybreed.games.rules import MOVER
from plybreed.native import (
    Grid,
    Ints,
    ShortGrid,
    SingleGrid,
    WordGrid,
    Words,
    bind_all,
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
    seen: WordGrid
    """By view: its sets, end to end."""
    entries: Grid
    """By view and group."""
    totals: WordGrid
    """By view and phase: the sum of those entries' weights."""
    network: Network


def new_evaluator(shape: Shape, weights: Weights, game: Game) -> Evaluator:
    reader = new_reader(shape, game)
    sums = _Sums(
        reader,
        weights,
        seen=np.zeros((2, reader.sets.size), np.int64),
        entries=reader.wiring.bases.copy(),
        totals=weights.tables[reader.wiring.bases].sum(axis=1, dtype=np.int64),
        network=new_network(weights.inputs, weights.outputs, reader),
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
    phase, view = read(sums.reader, state), unsigned(state[MOVER])
    if sums.entries.size:
        _follow(sums, view, -1)  # pieces leave first, so that no square ever holds two
        _follow(sums, view, 1)
    early, late = float(sums.totals[view, EARLY]), float(sums.totals[view, LATE])
    for index in range(len(sums.reader.dense)):
        early += UNIT * sums.reader.dense[index] * sums.weights.dense[index, EARLY]
        late += UNIT * sums.reader.dense[index] * sums.weights.dense[index, LATE]
    if sums.network.sums.size:
        values = network_values(sums.network, sums.reader, state[MOVER])
        early, late = early + values[EARLY], late + values[LATE]
    return round(min(max(late + phase * (early - late), -MAX_VALUE), MAX_VALUE))


@inline_kernel
def _follow(sums: _Sums, view: int, sign: int) -> None:
    """Take away the pieces that have gone (`sign` is -1), or add those that have come."""
    sets, seen = sums.reader.sets, sums.seen[view]
    rows, words = sets.shape
    for row in range(rows):
        for word in range(words):
            at = unsigned(row * words + word)
            changed = sets[row, word] & ~seen[at] if sign > 0 else seen[at] & ~sets[row, word]
            seen[at] ^= changed
            while changed:
                piece = first_piece(sums.reader, view, row, word) + lowest_bit(changed)
                _change_piece(sums, view, unsigned(piece), sign)
                changed = without_lowest_bit(changed)


@inline_kernel
def _change_piece(sums: _Sums, view: int, piece: int, sign: int) -> None:
    wiring, tables, entries = sums.reader.wiring, sums.weights.tables, sums.entries[view]
    early = late = 0
    for link in range(wiring.first_links[piece], wiring.first_links[piece + 1]):
        group = unsigned(wiring.links[unsigned(link), GROUP])
        old = unsigned(entries[group])
        new = unsigned(old + sign * wiring.links[unsigned(link), DIGIT])
        entries[group] = new
        early += int(tables[new, EARLY]) - int(tables[old, EARLY])
        late += int(tables[new, LATE]) - int(tables[old, LATE])
    sums.totals[view, EARLY] += early
    sums.totals[view, LATE] += late
