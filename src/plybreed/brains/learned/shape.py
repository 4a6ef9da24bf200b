"""What a learned evaluation looks at, and where each of its weights lies.

An *n-tuple* is some squares whose contents, read as digits, index a table of weights. Each block
and line that fits on the board is one, and a piece-square table is an n-tuple for each square.
The board is seen from the mover's *perspective*, so the two sides share their weights wherever the
game says that they are alike.
"""

from collections.abc import Container, Iterable, Iterator
from itertools import product
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from plybreed.brains.learned.lines import DIRECTIONS
from plybreed.brains.learned.ramps import MAX_RAMPS, Ramps, calibrate, locate, number_words
from plybreed.games.board import Board, Square
from plybreed.games.caching import kept_for_each_game
from plybreed.games.features import Evaluation
from plybreed.games.game import Game
from plybreed.games.pieces import Pieces
from plybreed.native import Grid, Words, shift_left
from plybreed.native.lanes import LANES
from plybreed.support.errors import InputError, known_name
from plybreed.support.settings import Settings

MAX_NTUPLE_SQUARES, MAX_NTUPLES, MAX_ENTRIES, MAX_HIDDEN = 12, 4000, 4_000_000, 256
HEX_DIRECTIONS = ((1, 0), (0, 1), (1, -1))
FULL_BOARD = 64  # pieces: where a game that fills its board is taken to reach its last phase
MIRRORED = 2  # added to a side, in an orientation
BIAS, COUNTS = 0, 1  # of the dense inputs; the named features follow the counts of each kind

Length = Annotated[int, Field(ge=1, le=MAX_NTUPLE_SQUARES)]
Block = Annotated[list[Length], Field(min_length=2, max_length=3)]
Ramp = Annotated[
    list[Annotated[int, Field(ge=-(2**63), lt=2**63)]], Field(min_length=3, max_length=3)
]


class Shape(Settings):
    """The parts of the evaluation, which are added to a value for each kind of piece."""

    features: str = ""
    """A set of the game's named features to weigh: `classic`, or its longer list, `details`."""
    piece_square_tables: bool = True
    """Whether each kind of piece has a weight on each square."""
    ntuple_blocks: list[Block] = Field(default=[], max_length=8)
    """Rectangular n-tuples that cover the board, each as `[width, height]` or `[width, height,
    stride]`. N-tuples see only the first kind of piece."""
    ntuple_lines: list[Length] = Field(default=[], max_length=8)
    """Lengths of straight n-tuples, which run from every square in each direction."""
    weight_sharing: bool = False
    """Whether n-tuples of one form share a table wherever they lie, so that it suits any board."""
    nnue_units: int = Field(default=0, ge=0, le=MAX_HIDDEN, multiple_of=LANES)
    """Hidden units of an NNUE for each side's perspective, a multiple of 16. 0 leaves it out."""
    mlp_units: int | None = Field(default=None, ge=0, le=MAX_HIDDEN, multiple_of=LANES)
    """Hidden units of a layer over the features and the counts of pieces, a multiple of 16. It
    learns what they are worth together."""
    numbers: bool | None = None
    """Whether a game's `extra` numbers, and the counts in its cells, are inputs. Each then has a
    piecewise linear worth for each side, and feeds any NNUE."""
    move_order: bool | None = None
    """Whether it also learns which moves to search first. Gomoku can."""
    line_network: bool | None = None
    """Whether it has a network over the lines through each empty square, which adds to the value
    and gives a move order of its own. Gomoku can, and it suits any size of board."""

    def __hash__(self) -> int:
        return hash(self.model_dump_json())

    @property
    def learns_from_moves(self) -> bool:
        """Whether it is fitted to the move that was chosen in each position, beside its value."""
        return bool(self.line_network)

    def calibration(self) -> list[Ramp]:
        return []


class CalibratedShape(Shape):
    """A shape as a brain holds it."""

    ramps: list[Ramp] | None = Field(default=None, max_length=MAX_RAMPS)
    """How it reads the game's numbers, as `ramps.calibrate` gave them."""

    def calibration(self) -> list[Ramp]:
        return self.ramps or []


def calibrated(shape: Shape, game: Game, ramps: list[Ramp] | None = None) -> CalibratedShape:
    """With `ramps`, or else with new ones. It says nothing of a network or numbers it lacks."""
    seen: dict[str, object] = {
        "mlp_units": shape.mlp_units or None,
        "line_network": shape.line_network or None,
    }
    if shape.numbers and number_words(game):
        seen |= {"numbers": True, "ramps": ramps or calibrate(game)}
    return CalibratedShape.model_validate(shape.model_dump(exclude={"numbers"}) | seen)


class NTuple(NamedTuple):
    table: tuple[object, ...]
    """Equal for n-tuples that share one."""
    squares: tuple[Square, ...]
    kinds: int


class Indexing(NamedTuple):
    """For the kernels. A *piece* is a bit of the sets, laid end to end."""

    phase_weights: Words
    """By kind: how much it adds to the game phase."""
    full_phase: int
    bases: Grid
    """By perspective and n-tuple: its table's entry for empty squares, which stays 0."""
    digits: Grid
    """By piece, and each perspective's n-tuples in turn: what it adds to the n-tuple's entry."""
    touches: Grid
    """Those of blocks and lines that are not 0, each as its place in that row and its value."""
    first_touches: Words
    """By twice the piece, plus the perspective: where its touches start."""
    nnue_rows: Grid
    """By orientation and piece: its row of the NNUE's first layer. Row 0 is the biases."""
    king: int
    right_half: int
    """A side whose king stands in this set sees the board mirrored."""


class Layout(NamedTuple):
    dense: list[str]
    """The names of the inputs that are numbers."""
    ntuples: list[NTuple]
    entries: int
    input_rows: int
    indexing: Indexing
    ramps: Ramps
    square_entries: tuple[Grid, Grid]
    """By piece and perspective: its square's entry in the piece-square tables while that is empty,
    and while it stands there. They are the same if it has none."""


@kept_for_each_game
def lay_out(game: Game, shape: Shape) -> Layout:
    """Raises InputError for a shape that misfits the game, or is too large."""
    pieces, ntuples = game.pieces, list(_ntuples(shape, game))
    if shape.move_order and not game.move_patterns:
        raise InputError(f"{game} has no move order to learn. Set shape.move_order=false.")
    if shape.line_network and not game.facts.has_policy:
        raise InputError(f"A line network is for gomoku, not {game}. Set shape.line_network=false.")
    if len(ntuples) > MAX_NTUPLES:
        raise InputError(
            f"A shape has up to {MAX_NTUPLES:,} squares, blocks and lines on the board, not "
            f"{len(ntuples):,}. Use fewer shape.ntuple_blocks or shape.ntuple_lines."
        )
    (starts, entries), copies = tables_of(ntuples), _perspectives_of(pieces)
    if copies * entries > MAX_ENTRIES:
        raise InputError(
            f"The tables hold up to {MAX_ENTRIES:,} entries, not {copies * entries:,}. "
            "Use smaller shape.ntuple_blocks, or shape.weight_sharing=true."
        )
    firsts = np.array([starts[it.table] for it in ntuples], np.int32)
    bases = np.array([firsts, firsts + (copies - 1) * entries])
    digits, rows = _digits(ntuples, game), _nnue_rows(game)
    squares = sum(it.table[0] == "square" for it in ntuples)  # which come first
    touches = _touches(np.where(np.tile(np.arange(len(ntuples)) < squares, 2), 0, digits))
    indexing = Indexing(*_phase_weights(game), bases, digits, *touches, rows, *_mirroring(pieces))
    input_rows = 1 + copies * 2 * len(pieces.kinds) * len(pieces.squares)
    dense = ["bias", *pieces.kinds, *(feature_set(shape, game).features if shape.features else ())]
    ramps = locate(shape.calibration(), game)
    more = 2 * len(ramps.rows)
    sizes = copies * entries + more, input_rows + more
    return Layout(dense, ntuples, *sizes, indexing, ramps, _square_entries(indexing, squares))


def has_too_many_entries(game: Game, shape: Shape) -> bool:
    _, entries = tables_of(_ntuples(shape, game))
    return _perspectives_of(game.pieces) * entries > MAX_ENTRIES


def feature_set(shape: Shape, game: Game) -> Evaluation:
    sets = {**game.evaluations, **game.further_features}
    return sets[known_name(shape.features, sets, "set of features")]


def tables_of(ntuples: Iterable[NTuple]) -> tuple[dict[tuple[object, ...], int], int]:
    """Each table's first entry, and the number of entries in all, for one perspective."""
    starts, entries = {}, 0
    for ntuple in ntuples:
        if ntuple.table not in starts:
            starts[ntuple.table] = entries
            entries += (1 + 2 * ntuple.kinds) ** len(ntuple.squares)
    return starts, entries


def _perspectives_of(pieces: Pieces) -> int:
    """How many have weights of their own."""
    return 1 if pieces.turned else 2


def _ntuples(shape: Shape, game: Game) -> Iterator[NTuple]:
    squares, board = dict.fromkeys(game.pieces.squares.values()), game.position().board()
    if shape.piece_square_tables:
        yield from (NTuple(("square", at), (at,), len(game.pieces.kinds)) for at in squares)
    blocks = dict.fromkeys(_cut_to(board, *block) for block in shape.ntuple_blocks)
    shared = shape.weight_sharing
    for width, height, step in blocks:
        lefts, bottoms = range(board.width - width + 1), range(board.height - height + 1)
        for corner in product(lefts[::step], bottoms[::step]):
            yield _block(corner, product(range(width), range(height)), squares, shared)
    directions = HEX_DIRECTIONS if board.hexagonal else DIRECTIONS
    for length, (x, y), (dx, dy) in product(dict.fromkeys(shape.ntuple_lines), squares, directions):
        line = tuple((x + step * dx, y + step * dy) for step in range(length))
        if all(at in squares for at in line):
            yield NTuple(("line", length if shared else line), line, 1)


def _cut_to(board: Board, width: int, height: int, step: int = 1) -> tuple[int, int, int]:
    return min(width, board.width), min(height, board.height), step


def _block(
    corner: Square, offsets: Iterable[Square], squares: Container[Square], shared: bool
) -> NTuple:
    places = {(dx, dy): (corner[0] + dx, corner[1] + dy) for dx, dy in offsets}
    used = {offset: at for offset, at in places.items() if at in squares}
    if len(used) > MAX_NTUPLE_SQUARES:
        raise InputError(f"A block has up to {MAX_NTUPLE_SQUARES} squares, not {len(used)}.")
    return NTuple(("block", tuple(used), None if shared else corner), tuple(used.values()), 1)


def _pieces(game: Game) -> Iterator[tuple[int, int, int, int | None]]:
    """For each perspective and piece in turn: the former, whether the piece is the enemy's, its
    kind, and the number of its square from there, or None for a bit that is no square."""
    pieces, kinds = game.pieces, range(len(game.pieces.kinds))
    for perspective, numbers in enumerate(pieces.perspectives().tolist()):
        for side, kind, bit in product((0, 1), kinds, range(len(numbers))):
            square = numbers[bit] if bit in pieces.squares else None
            yield perspective, side ^ perspective, kind, square


def _digits(ntuples: list[NTuple], game: Game) -> Grid:
    numbers = {square: number for number, square in enumerate(game.pieces.squares.values())}
    place_values = np.zeros((len(numbers), len(ntuples)), np.int32)
    for index, ntuple in enumerate(ntuples):
        for place, square in enumerate(ntuple.squares):
            place_values[numbers[square], index] = (1 + 2 * ntuple.kinds) ** place
    kinds, size = np.array([ntuple.kinds for ntuple in ntuples]), 64 * game.pieces.new_sets().size
    digits = np.zeros((size, 2, len(ntuples)), np.int32)
    for index, (perspective, enemy, kind, number) in enumerate(_pieces(game)):
        if number is not None:
            digit = (1 + 2 * kind + enemy) * (kind < kinds)
            digits[index % size, perspective] = digit * place_values[number]
    return digits.reshape(size, 2 * len(ntuples))


def _touches(digits: Grid) -> tuple[Grid, Words]:
    counts = np.count_nonzero(digits.reshape(2 * len(digits), digits.shape[1] // 2), axis=1)
    touches = np.column_stack([np.nonzero(digits)[1], digits[digits != 0]])
    return touches.astype(np.int32), np.append(0, np.cumsum(counts))


def _square_entries(indexing: Indexing, squares: int) -> tuple[Grid, Grid]:
    digits = indexing.digits.reshape(len(indexing.digits), *indexing.bases.shape)[:, :, :squares]
    empty = (indexing.bases[:, :squares] * (digits > 0)).sum(axis=2, dtype=np.int32)
    return empty, empty + digits.sum(axis=2, dtype=np.int32)


def _nnue_rows(game: Game) -> Grid:
    pieces, squares = game.pieces, list(game.pieces.squares.values())
    width, own_weights = max(x for x, _ in squares) + 1, not pieces.turned
    images = [squares.index((width - 1 - x, y)) for x, y in squares] if pieces.king else []
    rows = [
        1
        + ((2 * perspective * own_weights + enemy) * len(pieces.kinds) + kind) * len(squares)
        + numbers[square or 0]
        for numbers in (range(len(squares)), images)
        if numbers
        for perspective, enemy, kind, square in _pieces(game)
    ]
    return np.array(rows, np.int32).reshape(-1, 64 * pieces.new_sets().size)


def _phase_weights(game: Game) -> tuple[Words, int]:
    """And their total on a full board."""
    pieces = game.pieces
    weights = np.array(pieces.phase_weights or [1] * len(pieces.kinds), np.int64)
    at_start = int((pieces.counts(game.position().state()[None]).reshape(2, -1) @ weights).sum())
    return weights, at_start if 4 * at_start > len(pieces.squares) else FULL_BOARD


def _mirroring(pieces: Pieces) -> tuple[int, int]:
    """As `Indexing` has them."""
    if not pieces.king:
        return 0, 0
    last = max(x for x, _ in pieces.squares.values())
    half = sum(shift_left(1, bit) for bit, (x, _) in pieces.squares.items() if 2 * x > last)
    return pieces.kinds.index(pieces.king), half
