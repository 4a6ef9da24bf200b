"""A learned evaluation in play, with quantised weights.

It keeps its sums, and the pieces that they stand for. To evaluate is to bring them up to date with
the few pieces and numbers that differ, so the game needs no hook and any order will do.
"""

from typing import NamedTuple

import numpy as np

from plybreed.brains.learned import mlp, nnue, number_sums
from plybreed.brains.learned.features import ENDGAME, OPENING, Features, extract, new_features
from plybreed.brains.learned.line_network import NO_ROWS
from plybreed.brains.learned.shape import Shape, lay_out
from plybreed.brains.seats import MAX_VALUE, UNIT, Evaluator
from plybreed.games.game import Game
from plybreed.games.rules import MOVER
from plybreed.native import (
    Floats,
    Ints,
    ShortGrid,
    SingleGrid,
    WordGrid,
    Words,
    bind_all,
    bit,
    inline_kernel,
    kernel,
    lowest_bit,
    summing_kernel,
    unsigned,
    without_lowest_bit,
)


class Weights(NamedTuple):
    dense: SingleGrid
    """By input and phase, in the evaluation's own unit."""
    tables: ShortGrid
    """By entry and phase, in thousandths of it."""
    inputs: ShortGrid
    """By row and hidden unit, in parts of QUANTISED_ONE."""
    outputs: ShortGrid
    """By phase and hidden unit, the mover's first, in thousandths."""
    mlp_inputs: SingleGrid = mlp.NO_WEIGHTS
    mlp_outputs: SingleGrid = mlp.NO_WEIGHTS
    """As `Mlp` has them. The second are in the evaluation's own unit."""
    lines: ShortGrid = NO_ROWS
    """The line network's rows, in parts of ROW_ONE. The next three are as its `Head` has them."""
    line_hidden: SingleGrid = mlp.NO_WEIGHTS
    line_value: SingleGrid = mlp.NO_WEIGHTS
    line_query: SingleGrid = mlp.NO_WEIGHTS


class _Sums(NamedTuple):
    features: Features
    weights: Weights
    opening_weights: Floats
    endgame_weights: Floats
    """The dense weights again, in the form in which they are summed fastest."""
    square_values: WordGrid
    """By piece, and each perspective's phases in turn: what it adds by the piece-square tables."""
    seen: Words
    """The features' words, as the sums have them."""
    entries: Ints
    """For each perspective's n-tuples in turn."""
    table_values: WordGrid
    """By perspective and phase: the sum of those entries' weights, and of the pieces'."""
    network: nnue.Nnue
    mlp: mlp.Mlp
    numbers: number_sums.NumberSums


def new_evaluator(shape: Shape, weights: Weights, game: Game) -> Evaluator:
    features = new_features(shape, game)
    network = nnue.new_nnue(weights.inputs, weights.outputs)
    empty, taken = lay_out(game, shape).square_entries
    square_values = np.zeros((len(empty), 4), np.int64)
    if shape.piece_square_tables:
        square_values += weights.tables[taken].reshape(-1, 4)
        square_values -= weights.tables[empty].reshape(-1, 4)
    sums = _Sums(
        features,
        weights,
        opening_weights=weights.dense[:, OPENING].astype(float),
        endgame_weights=weights.dense[:, ENDGAME].astype(float),
        square_values=square_values,
        seen=np.zeros_like(features.words),
        entries=features.indexing.bases.flatten(),
        table_values=weights.tables[features.indexing.bases].sum(axis=1, dtype=np.int64),
        network=network,
        mlp=mlp.new_mlp(weights.mlp_inputs, weights.mlp_outputs),
        numbers=number_sums.new_number_sums(
            features.ramps, weights.tables, weights.inputs, network.accumulators
        ),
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
    phase = extract(sums.features, state)
    _update(sums)
    tables = sums.table_values[unsigned(state[MOVER])]
    opening, endgame = float(tables[OPENING]), float(tables[ENDGAME])
    if len(sums.numbers.seen):
        number_sums.update(sums.numbers, state)
        values = number_sums.worths(sums.numbers, state[MOVER])
        opening, endgame = opening + values[OPENING], endgame + values[ENDGAME]
    values = _weighted_sums(sums.features.dense, sums.opening_weights, sums.endgame_weights)
    opening, endgame = opening + UNIT * values[OPENING], endgame + UNIT * values[ENDGAME]
    if len(sums.mlp.activations):
        values = mlp.outputs(sums.mlp, sums.features.dense)
        opening, endgame = opening + UNIT * values[OPENING], endgame + UNIT * values[ENDGAME]
    if sums.network.accumulators.size:
        values = nnue.outputs(sums.network, sums.features, state[MOVER])
        opening, endgame = opening + values[OPENING], endgame + values[ENDGAME]
    return round(min(max(endgame + phase * (opening - endgame), -MAX_VALUE), MAX_VALUE))


@summing_kernel
def _weighted_sums(dense: Floats, first: Floats, second: Floats) -> tuple[float, float]:
    opening = endgame = 0.0
    for index in range(len(dense)):
        opening += dense[index] * first[index]
        endgame += dense[index] * second[index]
    return opening, endgame


@inline_kernel
def _update(sums: _Sums) -> None:
    """The words that differ are found first, without a branch to mispredict."""
    words, seen = sums.features.words, sums.seen
    for first in range(0, len(seen), 64):
        differing = 0
        for index in range(min(len(seen) - first, 64)):
            at = unsigned(first + index)
            differing |= bit(index) * (words[at] != seen[at])
        while differing:
            word, differing = first + lowest_bit(differing), without_lowest_bit(differing)
            _update_word(sums, word, words[unsigned(word)])


@inline_kernel
def _update_word(sums: _Sums, word: int, pieces: int) -> None:
    changed, sums.seen[unsigned(word)] = pieces ^ sums.seen[unsigned(word)], pieces
    while changed:
        place, changed = lowest_bit(changed), without_lowest_bit(changed)
        piece, sign = unsigned(64 * word + place), 2 * (pieces >> place & 1) - 1
        for side in range(2):
            for phase in range(2):
                sums.table_values[side, phase] += sign * sums.square_values[piece, 2 * side + phase]
            if len(sums.features.indexing.touches):
                _update_tables(sums, side, 64 * word + place, sign)
        if sums.network.accumulators.size:
            nnue.update(sums.network, sums.features, piece, sign)


@inline_kernel
def _update_tables(sums: _Sums, side: int, piece: int, sign: int) -> None:
    """A square that changes hands may hold two pieces for a moment, and point past the tables."""
    indexing, tables, opening, endgame = sums.features.indexing, sums.weights.tables, 0, 0
    first = unsigned(2 * piece + side)
    for touch in range(indexing.first_touches[first], indexing.first_touches[first + unsigned(1)]):
        ntuple = unsigned(indexing.touches[unsigned(touch), 0])
        before = sums.entries[ntuple]
        after = sums.entries[ntuple] = before + sign * indexing.touches[unsigned(touch), 1]
        old, new = unsigned(min(before, len(tables) - 1)), unsigned(min(after, len(tables) - 1))
        opening += int(tables[new, OPENING]) - int(tables[old, OPENING])
        endgame += int(tables[new, ENDGAME]) - int(tables[old, ENDGAME])
    sums.table_values[side, OPENING] += opening
    sums.table_values[side, ENDGAME] += endgame
