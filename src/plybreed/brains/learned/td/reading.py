"""A position as a row of whole numbers, which hold only what one side, the *viewer*, may see.

The row has whose turn it is, any pieces, the game's other words, and its *measures*. Those are its
named features, or the array of a game in plain Python, each scaled and rounded.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from plybreed.brains.learned.ramps import has_pieces
from plybreed.games.features import CountOwnFeatures
from plybreed.games.game import Game
from plybreed.games.observations import Observer
from plybreed.games.rules import CHANCE, MOVER
from plybreed.games.user.state import UNSEEN
from plybreed.native import (
    Floats,
    Nothing,
    Singles,
    Words,
    bind,
    copy_words,
    inline_kernel,
    kernel,
    unsigned,
)

TURN, BOARD = 0, 1  # where a row has whose turn it is, and where its cells start
LARGEST_MEASURE = 1e15


class Layout(NamedTuple):
    """What a row holds, in order."""

    pieces: list[int]
    """The words of cells that hold pieces. With several sides they come again, turned so that the
    viewer's pieces are the first side's."""
    words: list[int]
    """The rest, with any cells of counts first. With hidden information, a flag for each follows,
    which says that it is unseen."""
    features: int
    featured_sides: int
    """How many sides' features it has, from the viewer on."""
    array: int
    piece_copies: int
    word_copies: int

    @classmethod
    def of(cls, game: Game, measured: bool) -> "Layout":
        cells, words = list(game.cell_words), []
        if cells:
            others = [it for it in range(1, game.rules.identity_words) if it not in game.cell_words]
            words = cells * game.holds_counts + others
        names, plain = (game.evaluations.get(it) for it in ("classic", "material"))
        is_named = bool(cells and names and plain and names.features.keys() - plain.features.keys())
        return cls(
            cells if cells and has_pieces(game) else [],
            words,
            len(names.features) if names and is_named and measured else 0,
            1 if game.hides_information else game.players,
            0 if cells or not measured else game.array_size,
            min(game.players, 2),
            1 + game.hides_information,
        )

    @property
    def choices(self) -> int:
        """How many numbers, from the first, name a thing and are no quantity."""
        return BOARD + self.piece_copies * len(self.pieces)

    @property
    def measures(self) -> int:
        return self.features * self.featured_sides + self.array

    @property
    def width(self) -> int:
        return self.choices + self.word_copies * len(self.words) + self.measures


def piece_codes(game: Game) -> int:
    """How many things a cell may hold: nothing, each piece, and last one that is unseen."""
    return 1 + game.players * len(game.pieces.kinds) + game.hides_information


class Reader(NamedTuple):
    sides: int
    hides_words: bool
    observer: Observer
    observation: Words
    pieces: Words
    turned: Words
    """By viewer and piece, end to end."""
    words: Words
    count_features: CountOwnFeatures
    features: int
    read_array: Callable[[Words, int, Singles], None]
    array: Singles
    measures: Floats
    scales: Singles


def new_reader(game: Game, layout: Layout, scales: Singles) -> Reader:
    own_counter = game.evaluations["classic"].own_counter if layout.features else None
    return Reader(
        game.players,
        game.hides_information and bool(game.cell_words),
        game.observer,
        np.zeros(game.state_size, np.int64),
        np.array(layout.pieces, np.int64),
        _turned_pieces(game) if layout.pieces else np.zeros(0, np.int64),
        np.array(layout.words, np.int64),
        own_counter() if own_counter else bind(_count_none, Nothing()),
        layout.features,
        game.new_array_reader() if layout.array else bind(_read_none, Nothing()),
        np.zeros(layout.array, np.float32),
        np.zeros(layout.measures),
        scales,
    )


def _turned_pieces(game: Game) -> Words:
    turned = np.tile(np.arange(piece_codes(game), dtype=np.int64), (game.players, 1))
    pieces = np.arange(game.players * len(game.pieces.kinds)).reshape(-1, game.players)
    for viewer in range(game.players):
        turned[viewer, 1 : 1 + pieces.size] = 1 + np.roll(pieces, viewer, axis=1).ravel()
    return turned.ravel()


@kernel
def _count_none(_: Nothing, state: Words, side: int, counts: Floats) -> None:
    pass


@kernel
def _read_none(_: Nothing, state: Words, side: int, array: Singles) -> None:
    pass


@kernel
def read(reader: Reader, state: Words, viewer: int, row: Words) -> None:
    """With hidden information, `state` is a determinization for the viewer."""
    ahead = state[MOVER] - viewer
    row[TURN] = reader.sides if state[MOVER] == CHANCE else ahead + reader.sides * (ahead < 0)
    seen = state
    if reader.hides_words:
        seen = reader.observation
        copy_words(seen, state)
        reader.observer.observe(seen, viewer)
    at = _read_pieces(reader, seen, viewer, row) if len(reader.pieces) else BOARD
    for index in range(len(reader.words)):
        row[unsigned(at + index)] = seen[unsigned(reader.words[index])]
    for index in range(at, at + len(reader.words) * reader.hides_words):
        row[index + len(reader.words)] = row[index] == UNSEEN
        row[index] *= row[index] != UNSEEN
    if len(reader.measures):
        _read_measures(reader, state, viewer, row[len(row) - len(reader.measures) :])


@inline_kernel
def _read_pieces(reader: Reader, seen: Words, viewer: int, row: Words) -> int:
    """Returns where they end."""
    cells, codes = len(reader.pieces), len(reader.turned) // reader.sides
    for cell in range(cells):
        piece = seen[unsigned(reader.pieces[cell])]
        row[BOARD + cell] = piece if 0 <= piece < codes else codes - 1
    if reader.sides == 1:
        return BOARD + cells
    for cell in range(BOARD, BOARD + cells):
        row[cell + cells] = reader.turned[unsigned(viewer * codes + row[cell])]
    return BOARD + 2 * cells


@inline_kernel
def _read_measures(reader: Reader, state: Words, viewer: int, numbers: Words) -> None:
    measures, side = reader.measures, viewer
    if len(reader.array):
        reader.read_array(state, viewer, reader.array)
        copy_words(measures, reader.array)
    else:
        for first in range(0, len(measures), reader.features):
            reader.count_features(state, side, measures[first : first + reader.features])
            side = side + 1 if side + 1 < reader.sides else 0
    for index in range(len(measures)):
        scaled = measures[index] * reader.scales[index]
        numbers[index] = np.floor(scaled + 0.5) if abs(scaled) < LARGEST_MEASURE else 0
