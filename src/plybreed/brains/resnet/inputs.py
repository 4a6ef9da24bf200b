"""How the network takes a game's positions and scores its moves, with no help from its author.

The board becomes planes, as the mover sees it. Numbers that are not on it become scalars. A move
is known by what it does: its logit is the sum of an output at each cell that it changes, and of
one for the move's number.
"""

from typing import Annotated, NamedTuple, Self

import numpy as np
from pydantic import Field

from plybreed.errors import InputError
from plybreed.games.game import Game
from plybreed.games.number_encoding import MAX_RAMPS, WORD, extra_ramps, fit_ramps, ramp_height
from plybreed.games.pieces import ListPieces
from plybreed.games.random_play import random_states
from plybreed.games.rules import MOVER, Rules
from plybreed.games.symmetry_finding import second_side_view, symmetries_of
from plybreed.native import (
    Grid,
    Nothing,
    SingleGrid,
    Singles,
    WordGrid,
    Words,
    bind,
    copy_words,
    inline_kernel,
    kernel,
    lowest_bit,
    unsigned,
    without_lowest_bit,
)
from plybreed.settings import Settings

# A move's terms. Each of the first five is the first cell that changes in that way.
VACATED, FILLED, REPLACED, CAPTURED, FURTHER, NUMBER, TERMS = range(7)
NO_CELL = -1
NUMBERS = 127  # for each side. It is prime, so that fields packed into a move seldom collide

Word = Annotated[int, Field(ge=-(2**63), lt=2**63)]
Ramps = Annotated[
    list[Annotated[list[Word], Field(min_length=3, max_length=3)]], Field(max_length=MAX_RAMPS)
]


class Inputs(Settings):
    """What was found out about the game before training. A player keeps it."""

    width: int
    """The board's."""
    height: int
    """The board's."""
    kinds: int
    """Of piece. There are none where cells hold counts."""
    second_side_view: list[int]
    """For each cell that the second side sees, the one on the board. Empty if the sides differ."""
    symmetric: bool
    """Whether it learned from turned boards, on which a move's number would be wrong."""
    count_ramps: Ramps
    """How it reads a cell that holds a count."""
    extra_ramps: Ramps
    """How it reads the numbers that are off the board."""

    @classmethod
    def of(cls, game: Game) -> Self:
        view = second_side_view(game)
        counts = random_states(game)[:, game.cell_words].flatten()
        return cls(
            **_board_of(game),
            second_side_view=[] if view is None else view.tolist(),
            symmetric=len(symmetries_of(game)) > 1,
            count_ramps=fit_ramps(counts).tolist() if game.holds_counts else [],
            extra_ramps=extra_ramps(game).tolist(),
        )

    @property
    def cells(self) -> int:
        return self.width * self.height

    @property
    def copies(self) -> int:
        """Of each ramp. Unless the sides are alike, a number may mean the opposite to each."""
        return 1 if self.second_side_view else 2

    @property
    def planes(self) -> int:
        return 2 * self.kinds + self.copies * len(self.count_ramps)

    @property
    def scalars(self) -> int:
        """The first two say who is to move."""
        return 2 + self.copies * len(self.extra_ramps)

    def views(self) -> WordGrid:
        """By side and cell of the board: where that side sees it."""
        cells = np.arange(self.cells)
        return np.array([cells, np.argsort(self.second_side_view or cells)])

    def check_game(self, game: Game) -> None:
        fits = (
            self.model_dump(include={"width", "height", "kinds"}) == _board_of(game)
            and sorted(self.second_side_view) in ([], list(range(self.cells)))
            and bool(self.count_ramps) == game.holds_counts
            and all(ramp[WORD] in game.extra_words for ramp in self.extra_ramps)
        )
        if not fits:
            raise InputError(
                f"Its network is for a board of {self.width}x{self.height}, and for pieces and "
                f"extra numbers that are not all as {game} has them."
            )


def _board_of(game: Game) -> dict[str, int]:
    width, height = game.position().board()[:2]
    kinds = 0 if game.holds_counts else len(game.pieces.kinds)
    return {"width": width, "height": height, "kinds": kinds}


class Encoder(NamedTuple):
    rules: Rules
    list_pieces: ListPieces
    sets: WordGrid
    cells_by_bit: Words
    """These three are empty if a state has a word for each cell."""
    symmetric: bool
    copies: int
    count_ramps: WordGrid
    extra_ramps: WordGrid
    states: WordGrid
    """Before a move and after it."""
    before: Words
    after: Words
    """Their cells, as the kit has them. They are views into `states` if that is possible."""


def new_encoder(inputs: Inputs, game: Game) -> Encoder:
    states = np.zeros((2, game.state_size), np.int64)
    pieces: tuple[ListPieces, WordGrid, Words]
    if game.cell_words:
        cells = states[:, game.cell_words.start : game.cell_words.stop]
        pieces = bind(_no_pieces, Nothing()), np.zeros((0, 0), np.int64), np.zeros(0, np.int64)
    else:
        cells = np.zeros((2, inputs.cells), np.int64)
        cells_by_bit = np.zeros(64 * game.pieces.words, np.int64)
        for bit, (x, y) in game.pieces.squares.items():
            cells_by_bit[bit] = x * inputs.height + y
        pieces = game.pieces.lister(), game.pieces.new_sets(), cells_by_bit
    return Encoder(
        game.rules,
        *pieces,
        inputs.symmetric,
        inputs.copies,
        np.array(inputs.count_ramps, np.int64).reshape(-1, 3),
        np.array(inputs.extra_ramps, np.int64).reshape(-1, 3),
        states,
        *cells,
    )


@kernel
def encode_position(
    encoder: Encoder, state: Words, view: Words, planes: SingleGrid, scalars: Singles
) -> None:
    """`planes` is by cell, as `view` places it."""
    copy_words(encoder.states[0], state)
    _read_cells(encoder, state, encoder.before)
    cells, side = encoder.before, state[MOVER]
    copy, counts, extras = side % encoder.copies, encoder.count_ramps, encoder.extra_ramps
    planes.fill(0)
    for cell in range(len(cells)):
        for ramp in range(len(counts)):
            planes[view[cell], copy * len(counts) + ramp] = ramp_height(counts[ramp], cells[cell])
        if not len(counts) and 0 < cells[cell] <= planes.shape[1]:
            planes[view[cell], cells[cell] - 1 ^ side] = 1
    scalars.fill(0)
    scalars[side] = 1
    for ramp in range(len(extras)):
        height = ramp_height(extras[ramp], state[extras[ramp, WORD]])
        scalars[2 + copy * len(extras) + ramp] = height


@kernel
def encode_moves(encoder: Encoder, moves: Words, view: Words, terms: Grid) -> None:
    """Fill a row of `terms` for each move, in the position that was encoded last."""
    state, before, after = encoder.states[0], encoder.before, encoder.after
    for index in range(len(moves)):
        copy_words(encoder.states[1], state)
        encoder.rules.play(encoder.states[1], moves[index])
        _read_cells(encoder, encoder.states[1], after)
        own, number, side = terms[index], moves[index], state[MOVER]
        own.fill(NO_CELL)
        first, last = _changed_span(before, after)
        for cell in range(first, last + 1):
            if before[unsigned(cell)] != after[unsigned(cell)]:
                term = _kind_of_change(encoder, before[cell], after[cell], side)
                own[term if own[term] == NO_CELL else FURTHER] = view[cell]
        if encoder.symmetric and first <= last:
            number = NUMBERS - 1 - _new_contents(before[first : last + 1], after[first:])
        own[NUMBER] = side * NUMBERS + number % NUMBERS


@inline_kernel
def _changed_span(before: Words, after: Words) -> tuple[int, int]:
    """This loop has no branch, and so takes many cells at a time."""
    first, last = len(before), -1
    for cell in range(len(before)):
        changed = before[unsigned(cell)] != after[unsigned(cell)]
        first = min(first, cell if changed else len(before))
        last = max(last, cell if changed else -1)
    return first, last


@inline_kernel
def _new_contents(before: Words, after: Words) -> int:
    """The most that a changed cell now holds, which is the same on a turned board."""
    most = 0
    for cell in range(len(before)):
        most = max(most, after[cell] if after[cell] != before[cell] else 0)
    return most


@inline_kernel
def _kind_of_change(encoder: Encoder, before: int, after: int, side: int) -> int:
    if len(encoder.count_ramps):
        return VACATED if after < before else FILLED if before == 0 else REPLACED
    if after == 0:
        return VACATED if (before - 1) % 2 == side else CAPTURED
    return FILLED if before == 0 else REPLACED


@inline_kernel
def _read_cells(encoder: Encoder, state: Words, cells: Words) -> None:
    kinds = len(encoder.sets) // 2
    if not kinds:
        return
    cells.fill(0)
    encoder.list_pieces(state, encoder.sets)
    for piece in range(2 * kinds):
        for word in range(encoder.sets.shape[1]):
            squares = encoder.sets[piece % 2 * kinds + piece // 2, word]
            while squares:
                cells[encoder.cells_by_bit[64 * word + lowest_bit(squares)]] = piece + 1
                squares = without_lowest_bit(squares)


@kernel
def _no_pieces(_: Nothing, state: Words, sets: WordGrid) -> None:
    pass
