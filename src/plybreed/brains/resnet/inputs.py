"""How the network takes a game's positions and scores its moves, with no help from its author.

The board becomes planes, as the mover sees it. Numbers that are not on it become scalars. A move
is known by what it does: its logit is the sum of an output at each cell that it changes, and of
one for the move's number. Moves that all this leaves alike are ranked by the positions that they
lead to, and each rank but the lowest has an output too.
"""

from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from pydantic import Field

from plybreed.games.actions import action_count
from plybreed.games.game import Game
from plybreed.games.number_encoding import SPAN, WORD, lossless_ramps, ramp_height
from plybreed.games.pieces import ListPieces
from plybreed.games.random_play import random_states
from plybreed.games.rules import MOVER, Rules
from plybreed.games.symmetry_finding import second_side_view, symmetries_of
from plybreed.native import (
    Grid,
    Ints,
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
from plybreed.support.errors import InputError
from plybreed.support.settings import Settings

# A move's terms. Each of the first five is the first cell that changes in that way.
VACATED, FILLED, REPLACED, CAPTURED, FURTHER, NUMBER, RANK, TERMS = range(8)
NO_CELL = -1
FEWEST_NUMBERS, MOST_NUMBERS = 127, 1021  # primes, so that fields packed into a move seldom collide
CELL_BITS = 10  # enough for any board's cells
COUNT_BITS = 16  # each is a plane, and so costs more than a bit of a number off the board
MAX_RAMPS = 8192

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
    numbers_by_side: bool = False
    """Whether each side reads those in its own way, though the board is the same to both."""
    marks: int = 0
    """Planes for sets of squares that are no pieces, such as the rooks that may castle."""
    numbers: int = Field(default=FEWEST_NUMBERS, ge=FEWEST_NUMBERS, le=MOST_NUMBERS)
    """Each side's outputs for a move's number, which is taken modulo this."""
    ranks: int = Field(default=0, ge=0)
    """Outputs for moves that are otherwise alike."""

    @classmethod
    def of(cls, game: Game) -> Self:
        view, states = second_side_view(game), random_states(game)
        counts = states[:, game.cell_words].T.flatten()
        extras = (lossless_ramps(states[:, word], word) for word in _off_board_words(game))
        numbers = action_count(game) if game.has_own_numbers else 0
        return cls(
            **_board_of(game),
            second_side_view=[] if view is None else view.tolist(),
            symmetric=len(symmetries_of(game)) > 1,
            count_ramps=lossless_ramps(counts, 0, COUNT_BITS).tolist() if game.holds_counts else [],
            extra_ramps=[ramp for ramps in extras for ramp in ramps.tolist()],
            numbers_by_side=bool(game.other_words),
            marks=len(game.marks),
            numbers=min(max(numbers, FEWEST_NUMBERS), MOST_NUMBERS),
            ranks=game.max_moves - 1,
        )

    def widened(self, game: Game) -> Self:
        """These, and after them whatever a new network for the game would see besides."""
        new = self.of(game)
        gained = new.model_dump(include={"numbers_by_side", "marks"}) | {
            "count_ramps": _with_bits(self.count_ramps, new.count_ramps),
            "extra_ramps": _with_bits(self.extra_ramps, new.extra_ramps),
            "ranks": max(self.ranks, new.ranks),
        }
        return self.model_copy(update=gained)

    def stored(self) -> dict[str, Any]:
        """A player's id hashes these, so it is the same under any release."""
        return self.model_dump(exclude_defaults=True)

    @property
    def cells(self) -> int:
        return self.width * self.height

    @property
    def copies(self) -> int:
        """Of each ramp. Unless the sides are alike, a number may mean the opposite to each."""
        return 1 if self.second_side_view and not self.numbers_by_side else 2

    @property
    def planes(self) -> int:
        return 2 * self.kinds + self.copies * len(self.count_ramps) + self.marks

    @property
    def scalars(self) -> int:
        """The first two say who is to move."""
        return 2 + self.copies * len(self.extra_ramps)

    @property
    def number_outputs(self) -> int:
        """The first side's numbers, the second's, and then the ranks."""
        return 2 * self.numbers + self.ranks

    def views(self) -> WordGrid:
        """By side and cell of the board: where that side sees it."""
        cells = np.arange(self.cells)
        return np.array([cells, np.argsort(self.second_side_view or cells)])

    def check_game(self, game: Game) -> None:
        fits = (
            self.model_dump(include={"width", "height", "kinds"}) == _board_of(game)
            and sorted(self.second_side_view) in ([], list(range(self.cells)))
            and bool(self.count_ramps) == game.holds_counts
            and self.marks in (0, len(game.marks))
            and all(ramp[WORD] in _off_board_words(game) for ramp in self.extra_ramps)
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


def _with_bits(old: Ramps, new: Ramps) -> Ramps:
    """A number that `old` reads gains only the bits that it lacks. Any other gains all."""
    known, words = set(map(tuple, old)), {ramp[WORD] for ramp in old}
    wanted = (ramp for ramp in new if ramp[WORD] not in words or ramp[SPAN] <= 0)
    return old + [ramp for ramp in wanted if tuple(ramp) not in known]


def _off_board_words(game: Game) -> tuple[int, ...]:
    return *game.extra_words, *game.other_words


class Encoder(NamedTuple):
    rules: Rules
    """They tell positions apart by any counters that the network reads, too."""
    list_pieces: ListPieces
    sets: WordGrid
    cells_by_bit: Words
    """These three are empty if a state has a word for each cell."""
    first_cell: int
    """If it has, the first of those words."""
    views: WordGrid
    symmetric: bool
    copies: int
    numbers: int
    ranks: int
    marks: Words
    count_ramps: WordGrid
    extra_ramps: WordGrid
    states: WordGrid
    """Before a move and after it."""
    before: Words
    after: Words
    """Their cells, as the kit has them. They are views into `states` if that is possible."""
    signatures: Words
    """By move: its terms in one word."""
    successors: WordGrid
    """By move: the state after it, turned. Only those that must be ranked are filled in."""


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
    read = max([game.rules.identity_words, *(ramp[WORD] + 1 for ramp in inputs.extra_ramps)])
    return Encoder(
        game.rules._replace(identity_words=read),
        *pieces,
        game.cell_words.start,
        inputs.views(),
        inputs.symmetric,
        inputs.copies,
        inputs.numbers,
        inputs.ranks,
        np.array([*game.marks.values()][: inputs.marks], np.int64),
        np.array(inputs.count_ramps, np.int64).reshape(-1, 3),
        np.array(inputs.extra_ramps, np.int64).reshape(-1, 3),
        states,
        cells[0],
        cells[1],
        np.zeros(game.max_moves, np.int64),
        np.zeros((game.max_moves, game.state_size), np.int64),
    )


@kernel
def encode_position(
    encoder: Encoder, state: Words, turn: Words, planes: SingleGrid, scalars: Singles
) -> None:
    """`turn` says where a symmetry puts each cell. `planes` is by cell, as the mover sees that."""
    copy_words(encoder.states[0], state)
    _read_cells(encoder, state, encoder.before)
    cells, side, view = encoder.before, state[MOVER], encoder.views[state[MOVER]]
    copy, counts, extras = side % encoder.copies, encoder.count_ramps, encoder.extra_ramps
    planes.fill(0)
    for cell in range(len(cells)):
        seen = view[unsigned(turn[cell])]
        for ramp in range(len(counts)):
            planes[seen, copy * len(counts) + ramp] = ramp_height(counts[ramp], cells[cell])
        if not len(counts) and 0 < cells[cell] <= planes.shape[1]:
            planes[seen, cells[cell] - 1 ^ side] = 1
    for mark in range(len(encoder.marks)):
        squares, plane = state[encoder.marks[mark]], planes.shape[1] - len(encoder.marks) + mark
        while squares:
            planes[view[turn[encoder.cells_by_bit[lowest_bit(squares)]]], plane] = 1
            squares = without_lowest_bit(squares)
    scalars.fill(0)
    scalars[side] = 1
    for ramp in range(len(extras)):
        height = ramp_height(extras[ramp], state[extras[ramp, WORD]])
        scalars[2 + copy * len(extras) + ramp] = height


@kernel
def encode_moves(encoder: Encoder, moves: Words, turn: Words, terms: Grid) -> None:
    """Fill a row of `terms` for each move, in the position that was encoded last."""
    before, after, side = encoder.before, encoder.after, encoder.states[0, MOVER]
    for index in range(len(moves)):
        _play(encoder, moves[index])
        own, number = terms[index], moves[index]
        own.fill(NO_CELL)
        first, last = _changed_span(before, after)
        for cell in range(first, last + 1):
            if before[unsigned(cell)] != after[unsigned(cell)]:
                _add_change(own, _kind_of_change(encoder, before[cell], after[cell]), turn[cell])
        if encoder.symmetric and first <= last:
            number = -1 - _new_contents(before[first : last + 1], after[first:])
        own[NUMBER] = signature = side * encoder.numbers + number % encoder.numbers
        for term in range(NUMBER):
            signature = (signature << CELL_BITS) + int(own[term])
            if own[term] != NO_CELL:
                own[term] = encoder.views[side, own[term]]
        encoder.signatures[index] = signature
    if encoder.ranks:
        _rank_alike_moves(encoder, moves, turn, terms)


@inline_kernel
def _play(encoder: Encoder, move: int) -> None:
    copy_words(encoder.states[1], encoder.states[0])
    encoder.rules.play(encoder.states[1], move)
    _read_cells(encoder, encoder.states[1], encoder.after)


@inline_kernel
def _add_change(terms: Ints, kind: int, cell: int) -> None:
    """Each kind keeps its first cell, and FURTHER the last of the rest, in any order of calls."""
    if terms[kind] == NO_CELL:
        terms[kind] = cell
    else:
        terms[FURTHER] = max(terms[FURTHER], terms[kind], cell)
        terms[kind] = min(terms[kind], cell)


@kernel
def _rank_alike_moves(encoder: Encoder, moves: Words, turn: Words, terms: Grid) -> None:
    """A move's rank is how many of those with its terms lead to a lower state."""
    signatures, successors, lowest = encoder.signatures, encoder.successors, 2 * encoder.numbers
    for index in range(1, len(moves)):
        alike = 0
        for earlier in range(index):  # which has no branch, and so takes many moves at a time
            alike += signatures[unsigned(earlier)] == signatures[unsigned(index)]
        if not alike:
            continue
        _note_successor(encoder, moves[index], turn, successors[index])
        for earlier in range(index):
            if signatures[earlier] != signatures[index]:
                continue
            if alike == 1:
                _note_successor(encoder, moves[earlier], turn, successors[earlier])
            order = _compare(successors[earlier], successors[index])
            if order:
                own = terms[earlier if order > 0 else index]
                own[RANK] = min(max(own[RANK] + 1, lowest), lowest + encoder.ranks - 1)


@kernel
def _note_successor(encoder: Encoder, move: int, turn: Words, successor: Words) -> None:
    _play(encoder, move)
    copy_words(successor, encoder.states[1])
    for cell in range(len(turn) if encoder.first_cell else 0):
        successor[encoder.first_cell + turn[cell]] = encoder.after[cell]


@inline_kernel
def _compare(first: Words, second: Words) -> int:
    for word in range(len(first)):
        if first[word] != second[word]:
            return 1 if first[word] > second[word] else -1
    return 0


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
def _kind_of_change(encoder: Encoder, before: int, after: int) -> int:
    if len(encoder.count_ramps):
        return VACATED if after < before else FILLED if before == 0 else REPLACED
    if after == 0:
        return VACATED if (before - 1) % 2 == encoder.states[0, MOVER] else CAPTURED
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
