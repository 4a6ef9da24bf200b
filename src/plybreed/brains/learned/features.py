"""Extracting a position's features, which play and fitting share."""

from typing import NamedTuple

import numpy as np

from plybreed.brains.learned.ramps import Ramps, list_raised
from plybreed.brains.learned.shape import (
    BIAS,
    COUNTS,
    MIRRORED,
    Indexing,
    Shape,
    feature_set,
    lay_out,
)
from plybreed.brains.tensors import Tensor
from plybreed.games.features import CountFeatures
from plybreed.games.game import Game
from plybreed.games.pieces import ListPieces
from plybreed.games.rules import MOVER
from plybreed.native import (
    Floats,
    Ints,
    Nothing,
    Singles,
    WordGrid,
    Words,
    bind,
    inline_kernel,
    kernel,
    lowest_bit,
    popcount,
    unsigned,
    without_lowest_bit,
)

OPENING, ENDGAME = range(2)  # a tapered weight's values: with a full board, and with an empty one


class Features(NamedTuple):
    indexing: Indexing
    ramps: Ramps
    list_pieces: ListPieces
    count_features: CountFeatures
    sets: WordGrid
    words: Words
    """The same, end to end."""
    pieces: Ints
    """The numbers of their bits."""
    dense: Floats
    raised: Ints
    """Room for the ramps that are above 0, and in the next for their heights."""
    heights: Singles


class Active(NamedTuple):
    """A position's sparse inputs."""

    pieces: Ints
    ramps: Ints
    heights: Singles


def new_features(shape: Shape, game: Game, counting: bool = True) -> Features:
    """Without `counting`, the named features stay 0."""
    layout, lister, sets = lay_out(game, shape), game.pieces.lister(), game.pieces.new_sets()
    counting = counting and bool(shape.features)
    counter = feature_set(shape, game).counter() if counting else bind(_count_none, Nothing())
    pieces, dense = np.zeros(64 * sets.size, np.int32), np.zeros(len(layout.dense))
    by_ramp = (np.zeros(len(layout.ramps.rows), kind) for kind in (np.int32, np.float32))
    parts = layout.indexing, layout.ramps, lister, counter, sets, sets.ravel(), pieces, dense
    return Features._make((*parts, *by_ramp))


@kernel
def _count_none(_: Nothing, state: Words, counts: Floats) -> None:
    pass


@inline_kernel
def extract(features: Features, state: Words) -> float:
    """Fill the sets and dense inputs. Returns the phase: how full the board is, from 0 to 1."""
    features.list_pieces(state, features.sets)
    kinds, phase = len(features.sets) // 2, 0
    for kind in range(kinds):
        first = second = 0
        for word in range(len(features.sets[0])):
            first += popcount(features.sets[kind, word])
            second += popcount(features.sets[kinds + kind, word])
        features.dense[COUNTS + kind] = second - first if state[MOVER] else first - second
        phase += (first + second) * features.indexing.phase_weights[kind]
    features.dense[BIAS] = 1
    features.count_features(state, features.dense[COUNTS + kinds :])
    return min(phase / features.indexing.full_phase, 1.0)


@inline_kernel
def list_active(features: Features) -> int:
    """Fill `pieces` for the position that was last extracted, and return their number."""
    count = 0
    for word in range(len(features.words)):
        bits = features.words[word]
        while bits:
            features.pieces[unsigned(count)] = 64 * word + lowest_bit(bits)
            bits, count = without_lowest_bit(bits), count + 1
    return count


@inline_kernel
def active_inputs(features: Features, state: Words) -> Active:
    """Of the state that was last extracted."""
    pieces = features.pieces[: list_active(features)]
    count = list_raised(features.ramps, state, features.raised, features.heights)
    return Active(pieces, features.raised[:count], features.heights[:count])


@inline_kernel
def add_digits(entries: Ints, digits: Ints, sign: int) -> None:
    """Most are 0, but adding them all side by side is quicker than finding the rest."""
    for ntuple in range(len(entries)):
        entries[ntuple] += np.int32(sign) * digits[ntuple]


@inline_kernel
def orientation_of(features: Features, side: int) -> int:
    """The side, and MIRRORED more if the NNUE mirrors the board for it."""
    kings = features.sets[unsigned(side * (len(features.sets) // 2) + features.indexing.king), 0]
    return side + MIRRORED * (kings & features.indexing.right_half != 0)


def dense_inputs(shape: Shape, game: Game, states: WordGrid) -> tuple[Tensor, Floats]:
    """Each state's, and its phase."""
    features, phases = new_features(shape, game), np.zeros(len(states))
    inputs = np.zeros((len(states), len(features.dense)))
    extract_into = bind(_extract_into, features)
    for index, state in enumerate(states):
        extract_into(state, phases[index:])
        inputs[index] = features.dense
    return inputs, phases


@kernel
def _extract_into(features: Features, state: Words, phase: Floats) -> None:
    phase[0] = extract(features, state)
