"""Reading a position's dense inputs, which play and fitting share."""

from typing import NamedTuple

import numpy as np

from plybreed.brains.learned.shape import (
    BIAS,
    COUNTS,
    MIRRORED,
    Shape,
    Wiring,
    feature_set,
    lay_out,
)
from plybreed.games.features import CountFeatures
from plybreed.games.game import Game
from plybreed.games.pieces import ListPieces
from plybreed.games.position import Position
from plybreed.games.rules import MOVER
from plybreed.native import (
    Floats,
    Ints,
    Nothing,
    WordGrid,
    Words,
    bind,
    inline_kernel,
    kernel,
    popcount,
    unsigned,
)

EARLY, LATE = range(2)  # each weight's two values: with a full board, and with an empty one


class Reader(NamedTuple):
    wiring: Wiring
    list_pieces: ListPieces
    count_features: CountFeatures
    sets: WordGrid
    words: Words
    """The same, end to end."""
    dense: Floats


def new_reader(shape: Shape, game: Game) -> Reader:
    layout = lay_out(game, shape)
    counter = feature_set(shape, game).counter() if shape.features else bind(_count_none, Nothing())
    sets, dense = game.pieces.new_sets(), np.zeros(len(layout.dense))
    return Reader(layout.wiring, game.pieces.lister(), counter, sets, sets.ravel(), dense)


@kernel
def _count_none(_: Nothing, state: Words, counts: Floats) -> None:
    pass


@inline_kernel
def read(reader: Reader, state: Words) -> float:
    """Fill the sets and dense inputs. Returns the phase: how full the board is, from 0 to 1."""
    reader.list_pieces(state, reader.sets)
    kinds, heft = len(reader.sets) // 2, 0
    for kind in range(kinds):
        first = second = 0
        for word in range(len(reader.sets[0])):
            first += popcount(reader.sets[kind, word])
            second += popcount(reader.sets[kinds + kind, word])
        reader.dense[COUNTS + kind] = second - first if state[MOVER] else first - second
        heft += (first + second) * reader.wiring.hefts[kind]
    reader.dense[BIAS] = 1
    reader.count_features(state, reader.dense[COUNTS + kinds :])
    return min(heft / reader.wiring.full_heft, 1.0)


@inline_kernel
def add_digits(entries: Ints, digits: Ints, sign: int) -> None:
    """Most are 0, but adding them all side by side is quicker than finding the rest."""
    for group in range(len(entries)):
        entries[group] += np.int32(sign) * digits[group]


@inline_kernel
def outlook_of(reader: Reader, side: int) -> int:
    """The side, and MIRRORED more if the network turns the board over for it."""
    kings = reader.sets[unsigned(side * (len(reader.sets) // 2) + reader.wiring.king), 0]
    return side + MIRRORED * (kings & reader.wiring.right_half != 0)


def dense_inputs(shape: Shape, position: Position) -> tuple[Floats, float]:
    """And the phase."""
    reader, phase = new_reader(shape, position.game), np.zeros(1)
    bind(_read_into, reader)(position.state(), phase)
    return reader.dense, float(phase[0])


@kernel
def _read_into(reader: Reader, state: Words, phase: Floats) -> None:
    phase[0] = read(reader, state)
