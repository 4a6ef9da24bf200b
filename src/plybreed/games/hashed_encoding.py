"""An encoding for any game: each fact that the mover can see is hashed to an input.

A fact is a piece on a square, or the value of one of the game's numbers. A move is hashed to two
outputs, of which one is shared by all sides and one is the mover's own.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from plybreed.games.encodings import NO_TERM, PLAIN, Encode, Encoding, term
from plybreed.games.game import Game
from plybreed.games.observations import Observer
from plybreed.games.pieces import ListPieces
from plybreed.games.rules import MOVER
from plybreed.native import (
    Grid,
    Ints,
    Nothing,
    Singles,
    WordGrid,
    Words,
    bind,
    copy_words,
    inline_kernel,
    kernel,
    lowest_bit,
    mix,
    without_lowest_bit,
)

INPUTS, OUTPUTS = 1 << 12, 1 << 11
STEPS = 16  # to each unit of a number in a Python game's array
SIDE, PIECE, WORD, ENTRY, MOVE = range(5)  # the kinds of thing that are hashed


class _Hasher(NamedTuple):
    observer: Observer
    observation: Words
    list_pieces: ListPieces
    sets: WordGrid
    kinds: int
    words: Words
    """The places in a state of the game's numbers."""
    read_array: Callable[[Words, int, Singles], None]
    array: Singles
    listed: Words
    """One word: how many inputs are on so far."""


def hashed_encoding(game: Game) -> Encoding:
    def encoder() -> Encode:
        as_words = bool(game.cell_words) and (game.holds_counts or game.hides_information)
        counts = game.cell_words if as_words else ()
        hasher = _Hasher(
            game.observer,
            np.zeros(game.state_size, np.int64),
            bind(_list_nothing, Nothing()) if as_words else game.pieces.lister(),
            game.pieces.new_sets(),
            len(game.pieces.kinds),
            np.array([*counts, *game.extra_words, *game.marks.values()], np.int64),
            game.new_array_reader() if game.array_size else bind(_read_nothing, Nothing()),
            np.zeros(game.array_size, np.float32),
            np.zeros(1, np.int64),
        )
        return bind(_encode, hasher)

    return Encoding(INPUTS, OUTPUTS, encoder)


@kernel
def _encode(
    hasher: _Hasher, state: Words, recent: WordGrid, moves: Words, inputs: Ints, terms: Grid
) -> int:
    seen, mover, hasher.listed[0] = hasher.observation, state[MOVER], 0
    copy_words(seen, state)
    hasher.observer.observe(seen, mover)
    _add(hasher, inputs, SIDE, 0, mover)
    hasher.list_pieces(seen, hasher.sets)
    for row in range(len(hasher.sets)):
        from_mover = (row - mover * hasher.kinds) % len(hasher.sets)
        for word in range(len(hasher.sets[row])):
            squares = hasher.sets[row, word]
            while squares:
                _add(hasher, inputs, PIECE, from_mover, 64 * word + lowest_bit(squares))
                squares = without_lowest_bit(squares)
    for place in hasher.words:
        _add(hasher, inputs, WORD, int(place), seen[place])
    hasher.read_array(seen, mover, hasher.array)
    for index in range(len(hasher.array)):
        if hasher.array[index]:
            _add(hasher, inputs, ENTRY, index, round(STEPS * np.float64(hasher.array[index])))
    for index in range(len(moves)):
        for column, owner in enumerate((-1, mover)):
            terms[index, column] = term(mix(mix(MOVE, owner), moves[index]) % OUTPUTS, PLAIN)
        terms[index, 2] = NO_TERM
    return hasher.listed[0]


@inline_kernel
def _add(hasher: _Hasher, inputs: Ints, kind: int, place: int, value: int) -> None:
    if hasher.listed[0] < INPUTS:
        inputs[hasher.listed[0]] = mix(mix(kind, place), value) % INPUTS
        hasher.listed[0] += 1


@kernel
def _list_nothing(_: Nothing, state: Words, sets: WordGrid) -> None:
    pass


@kernel
def _read_nothing(_: Nothing, state: Words, side: int, array: Singles) -> None:
    pass
