"""What a learned evaluation looks at, and where each of its weights lies.

A *group* is some squares whose contents, read as digits, index a table. A square alone is a group,
and so is each block and line that fits on the board. Everything is seen from the mover's *view*,
so the two sides share their weights wherever the game says that they are alike.
"""

from collections.abc import Container, Iterable, Iterator
from itertools import product
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from plybreed.errors import InputError, known_name
from plybreed.games.board import Board, Square
from plybreed.games.features import Evaluation
from plybreed.games.game import Game, kept_for_each_game
from plybreed.games.pieces import Pieces
from plybreed.native import Grid, Words, shift_left
from plybreed.native.lanes import LANES
from plybreed.settings import Settings

MAX_GROUP_SQUARES, MAX_GROUPS, MAX_ENTRIES, MAX_HIDDEN = 12, 4000, 4_000_000, 256
DIRECTIONS = ((1, 0), (0, 1), (1, 1), (1, -1))
FULL_BOARD = 64  # pieces: where a game that fills its board is taken to reach its last phase
MIRRORED = 2  # added to a side, in an outlook
BIAS, COUNTS = 0, 1  # of the dense inputs; the named features follow the counts of each kind

Length = Annotated[int, Field(ge=1, le=MAX_GROUP_SQUARES)]


class Shape(Settings):
    features: str = ""
    """The set of named features that it weighs, if any."""
    squares: bool = True
    blocks: list[Annotated[list[Length], Field(min_length=2, max_length=3)]] = Field(
        default=[], max_length=8
    )
    """Each a width, a height and, unless it is 1, the step from one block to the next. Blocks and
    lines see only the first kind of piece."""
    lines: list[Length] = Field(default=[], max_length=8)
    anywhere: bool = False
    """Whether like groups share one table wherever they lie, which suits any size of board."""
    hidden: int = Field(default=0, ge=0, le=MAX_HIDDEN, multiple_of=LANES)

    def __hash__(self) -> int:
        return hash(self.model_dump_json())


class Group(NamedTuple):
    table: tuple[object, ...]
    """Equal for groups that share one."""
    squares: tuple[Square, ...]
    kinds: int


class Wiring(NamedTuple):
    """For the kernels. A *piece* is a bit of the sets, laid end to end."""

    hefts: Words
    """By kind: how much it adds to the phase."""
    full_heft: int
    bases: Grid
    """By view and group: its table's first entry, which stands for empty squares and stays 0."""
    digits: Grid
    """By piece, and each view's groups in turn: what it adds to the group's entry."""
    inputs: Grid
    """By outlook and piece: its row of the network's first layer. Row 0 is the biases."""
    king: int
    right_half: int
    """A side whose king stands in this set has a mirrored outlook."""


class Layout(NamedTuple):
    dense: list[str]
    """The names of the inputs that are numbers."""
    groups: list[Group]
    entries: int
    input_rows: int
    wiring: Wiring


@kept_for_each_game
def lay_out(game: Game, shape: Shape) -> Layout:
    """Raises InputError for a shape that misfits the game, or is too large."""
    pieces, groups = game.pieces, list(_groups(shape, game))
    if len(groups) > MAX_GROUPS:
        raise InputError(
            f"A shape has up to {MAX_GROUPS:,} squares, blocks and lines on the board, not "
            f"{len(groups):,}. Use fewer shape.blocks or shape.lines."
        )
    (starts, entries), views = _tables_of(groups), _views_of(pieces)
    if views * entries > MAX_ENTRIES:
        raise InputError(
            f"The tables hold up to {MAX_ENTRIES:,} entries, not {views * entries:,}. "
            "Use smaller shape.blocks, or shape.anywhere=true."
        )
    bases = np.array(
        [[starts[it.table] + view % views * entries for it in groups] for view in (0, 1)], np.int32
    )
    hefts = np.array(pieces.hefts or [1] * len(pieces.kinds), np.int64)
    at_start = int(pieces.counts(game.position().state()[None]).reshape(2, -1).sum(axis=0) @ hefts)
    full_heft = at_start if 4 * at_start > len(pieces.squares) else FULL_BOARD
    wiring = Wiring(
        hefts, full_heft, bases, _digits(groups, game), _network_inputs(game), *_mirroring(pieces)
    )
    rows = 1 + views * 2 * len(pieces.kinds) * len(pieces.squares)
    dense = ["bias", *pieces.kinds, *named_features(shape, game)]
    return Layout(dense, groups, views * entries, rows, wiring)


def has_too_many_entries(game: Game, shape: Shape) -> bool:
    _, entries = _tables_of(_groups(shape, game))
    return _views_of(game.pieces) * entries > MAX_ENTRIES


def named_features(shape: Shape, game: Game) -> list[str]:
    return list(feature_set(shape, game).features) if shape.features else []


def feature_set(shape: Shape, game: Game) -> Evaluation:
    sets = {**game.evaluations, **game.further_features}
    return sets[known_name(shape.features, sets, "set of features")]


def _tables_of(groups: Iterable[Group]) -> tuple[dict[tuple[object, ...], int], int]:
    """Each table's first entry, and the number of entries in all, for one view."""
    starts, entries = {}, 0
    for group in groups:
        if group.table not in starts:
            starts[group.table] = entries
            entries += (1 + 2 * group.kinds) ** len(group.squares)
    return starts, entries


def _views_of(pieces: Pieces) -> int:
    """How many have weights of their own."""
    return 1 if pieces.turned else 2


def _groups(shape: Shape, game: Game) -> Iterator[Group]:
    squares, board = dict.fromkeys(game.pieces.squares.values()), game.position().board()
    if shape.squares:
        yield from (Group(("square", at), (at,), len(game.pieces.kinds)) for at in squares)
    for width, height, step in dict.fromkeys(_cut_to(board, *block) for block in shape.blocks):
        lefts, bottoms = range(board.width - width + 1), range(board.height - height + 1)
        for corner in product(lefts[::step], bottoms[::step]):
            yield _block(corner, product(range(width), range(height)), squares, shape.anywhere)
    for length, (x, y), (dx, dy) in product(dict.fromkeys(shape.lines), squares, DIRECTIONS):
        line = tuple((x + step * dx, y + step * dy) for step in range(length))
        if all(at in squares for at in line):
            yield Group(("line", length if shape.anywhere else line), line, 1)


def _cut_to(board: Board, width: int, height: int, step: int = 1) -> tuple[int, int, int]:
    return min(width, board.width), min(height, board.height), step


def _block(
    corner: Square, offsets: Iterable[Square], squares: Container[Square], anywhere: bool
) -> Group:
    places = {(dx, dy): (corner[0] + dx, corner[1] + dy) for dx, dy in offsets}
    used = {offset: at for offset, at in places.items() if at in squares}
    if len(used) > MAX_GROUP_SQUARES:
        raise InputError(f"A block has up to {MAX_GROUP_SQUARES} squares, not {len(used)}.")
    return Group(("block", tuple(used), None if anywhere else corner), tuple(used.values()), 1)


def _pieces(game: Game) -> Iterator[tuple[int, int, int, int | None]]:
    """For each view and piece in turn: the view, whether the piece is the enemy's, its kind, and
    the number of its square in that view, or None for a bit that is no square."""
    pieces, views = game.pieces, game.pieces.views()
    for view, side, kind, bit in product(
        (0, 1), (0, 1), range(len(pieces.kinds)), range(64 * pieces.words)
    ):
        yield view, side ^ view, kind, int(views[view, bit]) if bit in pieces.squares else None


def _digits(groups: list[Group], game: Game) -> Grid:
    numbers = {square: number for number, square in enumerate(game.pieces.squares.values())}
    worths = np.zeros((len(numbers), len(groups)), np.int32)
    for index, group in enumerate(groups):
        for place, square in enumerate(group.squares):
            worths[numbers[square], index] = (1 + 2 * group.kinds) ** place
    kinds, size = np.array([group.kinds for group in groups]), 64 * game.pieces.new_sets().size
    digits = np.zeros((size, 2, len(groups)), np.int32)
    for index, (view, enemy, kind, number) in enumerate(_pieces(game)):
        if number is not None:
            digits[index % size, view] = (1 + 2 * kind + enemy) * worths[number] * (kind < kinds)
    return digits.reshape(size, 2 * len(groups))


def _network_inputs(game: Game) -> Grid:
    pieces, squares = game.pieces, list(game.pieces.squares.values())
    width, own_weights = max(x for x, _ in squares) + 1, not pieces.turned
    images = [squares.index((width - 1 - x, y)) for x, y in squares] if pieces.king else []
    rows = [
        1
        + ((2 * view * own_weights + enemy) * len(pieces.kinds) + kind) * len(squares)
        + numbers[square or 0]
        for numbers in (range(len(squares)), images)
        if numbers
        for view, enemy, kind, square in _pieces(game)
    ]
    return np.array(rows, np.int32).reshape(-1, 64 * pieces.new_sets().size)


def _mirroring(pieces: Pieces) -> tuple[int, int]:
    """As `Wiring` has them."""
    if not pieces.king:
        return 0, 0
    last = max(x for x, _ in pieces.squares.values())
    half = sum(shift_left(1, bit) for bit, (x, _) in pieces.squares.items() if 2 * x > last)
    return pieces.kinds.index(pieces.king), half
