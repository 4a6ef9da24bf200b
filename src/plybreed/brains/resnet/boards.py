"""How the network takes a game's board and scores its moves, with no help from its author.

The board becomes planes, with the mover's pieces first. Numbers off it become scalars. A move
is known by what it does: its logit is the sum of an output at each cell that it changes, and of
one for the move's number. Moves that all this leaves alike are ranked by the positions that they
lead to, and each rank but the lowest has an output too.
"""

from typing import Any, NamedTuple, Self

import numpy as np
from pydantic import Field

from plybreed.brains.resnet.inputs import (
    CAPTURED,
    FILLED,
    FURTHER,
    NO_CELL,
    NUMBER,
    RANK,
    REPLACED,
    VACATED,
    Encoder,
    Inputs,
    Ramps,
)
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
    bind_all,
    copy_words,
    inline_kernel,
    kernel,
    lowest_bit,
    unsigned,
    without_lowest_bit,
)
from plybreed.support.errors import InputError

FEWEST_NUMBERS, MOST_NUMBERS = 127, 1021  # primes, so that fields packed into a move seldom collide
CELL_BITS = 10  # enough for any board's cells
COUNT_BITS = 16  # each is a plane, and so costs more than a bit of a number off the board


class BoardInputs(Inputs):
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
        view = second_side_view(game) if game.players == 2 else None
        states = random_states(game)
        counts = states[:, game.cell_words].T.flatten()
        extras = (lossless_ramps(states[:, word], word) for word in _off_board_words(game))
        numbers = action_count(game) if game.has_own_numbers else 0
        return cls(
            **_board_of(game),
            **cls.stakes_of(game),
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
        new = self.of(game)
        gained = new.model_dump(include={"numbers_by_side", "marks"}) | {
            "count_ramps": _with_bits(self.count_ramps, new.count_ramps),
            "extra_ramps": _with_bits(self.extra_ramps, new.extra_ramps),
            "ranks": max(self.ranks, new.ranks),
        }
        if self.novelty:  # which knows its inputs by their places
            return self
        return self.model_copy(update=gained)

    @property
    def copies(self) -> int:
        """Of each ramp. Unless the sides are alike, a number may mean something else to each."""
        return 1 if self.second_side_view and not self.numbers_by_side else self.players

    @property
    def copies_of_inputs(self) -> tuple[int, int]:
        return self.copies if self.count_ramps else 1, self.copies

    @property
    def planes(self) -> int:
        return self.players * self.kinds + self.copies * len(self.count_ramps) + self.marks

    @property
    def scalars(self) -> int:
        return self.players + self.copies * len(self.extra_ramps)

    @property
    def number_outputs(self) -> int:
        """Each side's numbers, and then the ranks."""
        return self.players * self.numbers + self.ranks

    def views(self) -> WordGrid:
        """By side and cell of the board: where that side sees it."""
        views = np.tile(np.arange(self.cells), (self.players, 1))
        if self.second_side_view:
            views[1] = np.argsort(self.second_side_view)
        return views

    def new_encoder(self, game: Game) -> Encoder:
        encoder = new_board_encoder(self, game)
        return Encoder(encoder.rules, *bind_all(encoder, _encode_unturned, _encode_unturned_moves))

    def check_game(self, game: Game) -> None:
        super().check_game(game)
        views = [[], list(range(self.cells))] if self.players == 2 else [[]]
        fits = (
            self.model_dump(include={"width", "height", "kinds"}) == _board_of(game)
            and sorted(self.second_side_view) in views
            and bool(self.count_ramps) == game.holds_counts
            and self.marks in (0, len(game.marks))
            and all(ramp[WORD] in _off_board_words(game) for ramp in self.extra_ramps)
        )
        if not fits:
            raise InputError(
                f"Its network is for a board of {self.width}x{self.height}, and for pieces and "
                f"extra numbers that are not all as {game} has them."
            )


def _board_of(game: Game) -> dict[str, Any]:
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


class BoardEncoder(NamedTuple):
    rules: Rules
    """They tell positions apart by any counters that the network reads, too."""
    list_pieces: ListPieces
    sets: WordGrid
    cells_by_bit: Words
    """These three are empty if a state has a word for each cell."""
    first_cell: int
    """If it has, the first of those words."""
    unturned: Words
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


def new_board_encoder(inputs: BoardInputs, game: Game) -> BoardEncoder:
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
    return BoardEncoder(
        game.rules._replace(identity_words=read),
        *pieces,
        game.cell_words.start,
        np.arange(inputs.cells),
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
def _encode_unturned(
    encoder: BoardEncoder, state: Words, side: int, planes: SingleGrid, scalars: Singles
) -> None:
    encode_position(encoder, state, side, encoder.unturned, planes, scalars)


@kernel
def _encode_unturned_moves(encoder: BoardEncoder, moves: Words, terms: Grid) -> None:
    encode_moves(encoder, moves, encoder.unturned, terms)


@kernel
def encode_position(
    encoder: BoardEncoder,
    state: Words,
    side: int,
    turn: Words,
    planes: SingleGrid,
    scalars: Singles,
) -> None:
    """`turn` says where a symmetry puts each cell."""
    copy_words(encoder.states[0], state)
    _read_cells(encoder, state, encoder.before)
    cells, sides, view = encoder.before, len(encoder.views), encoder.views[side]
    copy, counts, extras = side % encoder.copies, encoder.count_ramps, encoder.extra_ramps
    planes.fill(0)
    for cell in range(len(cells)):
        seen = view[unsigned(turn[cell])]
        for ramp in range(len(counts)):
            planes[seen, copy * len(counts) + ramp] = ramp_height(counts[ramp], cells[cell])
        if not len(counts) and 0 < cells[cell] <= planes.shape[1]:
            kind, owner = divmod(cells[cell] - 1, sides)
            planes[seen, kind * sides + (owner - side) % sides] = 1
    for mark in range(len(encoder.marks)):
        squares, plane = state[encoder.marks[mark]], planes.shape[1] - len(encoder.marks) + mark
        while squares:
            planes[view[turn[encoder.cells_by_bit[lowest_bit(squares)]]], plane] = 1
            squares = without_lowest_bit(squares)
    scalars.fill(0)
    scalars[side] = 1
    for ramp in range(len(extras)):
        height = ramp_height(extras[ramp], state[extras[ramp, WORD]])
        scalars[sides + copy * len(extras) + ramp] = height


@kernel
def encode_moves(encoder: BoardEncoder, moves: Words, turn: Words, terms: Grid) -> None:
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
def _play(encoder: BoardEncoder, move: int) -> None:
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
def _rank_alike_moves(encoder: BoardEncoder, moves: Words, turn: Words, terms: Grid) -> None:
    """A move's rank is how many of those with its terms lead to a lower state."""
    signatures, successors = encoder.signatures, encoder.successors
    lowest = len(encoder.views) * encoder.numbers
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
def _note_successor(encoder: BoardEncoder, move: int, turn: Words, successor: Words) -> None:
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
def _kind_of_change(encoder: BoardEncoder, before: int, after: int) -> int:
    if len(encoder.count_ramps):
        return VACATED if after < before else FILLED if before == 0 else REPLACED
    if after == 0:
        is_own = (before - 1) % len(encoder.views) == encoder.states[0, MOVER]
        return VACATED if is_own else CAPTURED
    return FILLED if before == 0 else REPLACED


@inline_kernel
def _read_cells(encoder: BoardEncoder, state: Words, cells: Words) -> None:
    sides = len(encoder.views)
    kinds = len(encoder.sets) // sides
    if not kinds:
        return
    cells.fill(0)
    encoder.list_pieces(state, encoder.sets)
    for piece in range(sides * kinds):
        for word in range(encoder.sets.shape[1]):
            squares = encoder.sets[piece % sides * kinds + piece // sides, word]
            while squares:
                cells[encoder.cells_by_bit[64 * word + lowest_bit(squares)]] = piece + 1
                squares = without_lowest_bit(squares)


@kernel
def _no_pieces(_: Nothing, state: Words, sets: WordGrid) -> None:
    pass
