"""Any game's board as a grid with a rim, on which lines and neighbours need no test of bounds.

A *spot* is a place in that grid, and an *owners* array holds the side that has a piece on each.
Kernels keep a position as a *row*: its state, and then a word for each cell if the state has none.
Such a word is 0 or a piece's number, which counts the sides in turn for each kind, from 1.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from plybreed.games.board import Square
from plybreed.games.caching import kept_for_each_game
from plybreed.games.pieces import ListPieces
from plybreed.native import (
    Shorts,
    WordGrid,
    Words,
    copy_words,
    inline_kernel,
    kernel,
    lowest_bit,
    unsigned,
    without_lowest_bit,
)

if TYPE_CHECKING:
    from plybreed.games.game import Game

    Spots = np.ndarray[tuple[int], np.dtype[Any]]  # a kernel that loops over words gets plain ints
else:
    Spots = Words

EMPTY, OFF = -1, -2  # in place of an owner
NOWHERE = 0  # a spot on the rim, where every table has 0

# Tables of `Terrain.places`
COLUMN, ROW, CENTRALITY, EDGE, CORNER, EDGE_DISTANCE, CORNER_DISTANCE = range(7)
PROGRESS, HOME, NEAREST_CORNER, BORDERS = range(7, 11)
# In BORDERS, a bit for each edge. The side's own way across comes first, and then the other way.
NEAR, FAR, WAY_BITS = 1, 2, 2
# Sets of `Terrain.patterns`
AROUND, AHEAD, DIAGONALLY_AHEAD, BESIDE, BEHIND, DIAGONALLY_BEHIND = range(6)
PATTERNS = (
    ((0, 1),),
    ((-1, 1), (1, 1)),
    ((-1, 0), (1, 0)),
    ((0, -1),),
    ((-1, -1), (1, -1)),
)  # from AHEAD on, for a side that faces up

SQUARE_RING = (1, 0), (0, 1), (-1, 0), (0, -1)
HEX_RING = (1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)
SQUARE_AXES = (1, 0), (0, 1), (1, 1), (1, -1)
HOME_SHARE = 0.2  # how far off centre a side's pieces must start, as a share of the board


class Terrain(NamedTuple):
    sides: int
    kinds: int
    state_size: int
    first_cell: int
    """In a row."""
    holds_counts: bool
    spots: Spots
    """By cell."""
    owner_of: Shorts
    """By a piece's number, with OFF for a neutral one. Where cells hold counts it is empty."""
    bare: Shorts
    """The owners of an empty board."""
    ring: Spots
    """The steps to the spots that share a side with one, in order round it."""
    axes: Spots
    """A step along each direction that a line may take."""
    places: WordGrid
    """By table and side together, and then by spot."""
    patterns: WordGrid
    """By set and side together: steps, and then zeros."""
    turned_cells: WordGrid
    """By side, and the column and row that it sees: the cell, or -1."""
    width: int
    height: int
    list_pieces: ListPieces
    sets: WordGrid
    """Empty if a state has the cells itself."""
    cell_of_bit: Words


def has_board(game: Game) -> bool:
    """A card game may lay its cards out as pieces, but nothing lies next to anything there."""
    return len(game.pieces.squares) > 1 and not game.position().board().labels


def has_pieces(game: Game) -> bool:
    return has_board(game) and not game.holds_counts


def new_row(terrain: Terrain, *counts: int) -> np.ndarray:
    size = terrain.state_size + len(terrain.spots) * bool(len(terrain.sets))
    return np.zeros((*counts, size), np.int64)


def new_terrain(game: Game) -> Terrain:
    """For one thread."""
    shared = _terrain(game)
    return shared._replace(list_pieces=game.pieces.lister(), sets=shared.sets.copy())


@kept_for_each_game
def _terrain(game: Game) -> Terrain:
    pieces, board = game.pieces, game.position().board()
    bits = dict(pieces.squares) if has_board(game) else {}
    squares = np.array([*bits.values()], np.int64).reshape(-1, 2)
    width, height = (squares.max(axis=0, initial=0) + 1).tolist()
    is_listed = bool(bits) and not game.cell_words
    ring = HEX_RING if board.hexagonal else SQUARE_RING
    axes = HEX_RING[:3] if board.hexagonal else SQUARE_AXES
    stride = np.array([height + 2, 1])
    spots = (squares + 1) @ stride
    bare = np.full((width + 2) * (height + 2), OFF, np.int16)
    bare[spots] = EMPTY
    cell_of_bit = np.zeros(64 * pieces.words, np.int64)
    cell_of_bit[[*bits]] = range(len(bits))

    places = np.zeros((BORDERS + 1, game.players, len(bare)), np.int64)
    patterns = np.zeros((len(PATTERNS) + 1, game.players, 2 * len(SQUARE_AXES) + 1), np.int64)
    turned_cells = np.full((game.players, width, height), -1, np.int64)
    for side in range(game.players):
        own = [at for at, piece in board.pieces.items() if piece.side == side and bits]
        forward = _forward(own, width, height)
        faces_back = forward < (0, 0) or (game.holds_counts and (side, game.players) == (1, 2))
        seen = (width - 1, height - 1) - squares if faces_back else squares
        turned_cells[side, seen[:, 0], seen[:, 1]] = range(len(squares))
        tables = _places(squares, (width, height), forward, side, board.hexagonal)
        for table, values in (tables | {COLUMN: seen[:, 0], ROW: seen[:, 1]}).items():
            places[table, side, spots] = values
        for number, steps in enumerate(_patterns(axes, forward)):
            patterns[number, side, : len(steps)] = np.array(steps) @ stride
    sides = range(game.players)
    owners = [OFF if kind in pieces.neutral else side for kind in pieces.kinds for side in sides]
    return Terrain(
        game.players,
        len(pieces.kinds),
        game.state_size,
        game.state_size if is_listed else game.cell_words.start,
        game.holds_counts,
        spots,
        np.array([] if game.holds_counts else [EMPTY, *owners], np.int16),
        bare,
        np.array(ring) @ stride,
        np.array(axes) @ stride,
        places.reshape(-1, len(bare)),
        patterns.reshape(-1, patterns.shape[-1]),
        turned_cells.reshape(game.players, -1),
        width,
        height,
        pieces.lister(),
        pieces.new_sets()[: None if is_listed else 0],
        cell_of_bit,
    )


def _forward(own: list[Square], width: int, height: int) -> Square:
    """Away from where a side's pieces start, or (0, 0) if it has no such home."""
    if not own:
        return 0, 0
    sizes = np.array([width, height])
    offset = ((sizes - 1) / 2 - np.mean(own, axis=0)) / sizes
    x, y = (np.sign(offset) * (abs(offset) >= HOME_SHARE)).astype(int).tolist()
    return x, y


def _places(
    squares: WordGrid, size: Square, forward: Square, side: int, hexagonal: bool
) -> dict[int, np.ndarray]:
    last = np.array(size) - 1
    inward = np.minimum(squares, last - squares)
    twice_off = 2 * squares - last
    twice_away = abs(twice_off).sum(axis=1)
    if hexagonal:
        twice_away = (twice_away + abs(twice_off.sum(axis=1))) // 2
    progress = sum(
        (squares if step > 0 else last - squares)[:, axis] * abs(step)
        for axis, step in enumerate(forward)
    )
    corner = np.where(2 * squares > last, last, 0)
    borders = NEAR * (squares == 0) + FAR * (squares == last)
    own_way = int(forward[1] != 0 if any(forward) else side % 2 == 0)
    return {
        CENTRALITY: (twice_away.max(initial=0) - twice_away) // 2,
        EDGE: inward.min(axis=1) == 0,
        CORNER: inward.max(axis=1) == 0,
        EDGE_DISTANCE: inward.min(axis=1),
        CORNER_DISTANCE: inward.max(axis=1),
        PROGRESS: np.array(progress),
        HOME: np.equal(progress, 0) * any(forward),
        NEAREST_CORNER: (corner + 1) @ (size[1] + 2, 1),
        BORDERS: borders[:, own_way] | borders[:, 1 - own_way] << WAY_BITS,
    }


def _patterns(axes: tuple[Square, ...], forward: Square) -> list[list[Square]]:
    """A side without a home faces up."""
    ahead = (0, forward[1]) if forward[1] else forward if forward[0] else (0, 1)
    around = [(sign * x, sign * y) for x, y in axes for sign in (1, -1)]
    turned = (
        [(right * ahead[1] + up * ahead[0], up * ahead[1] - right * ahead[0]) for right, up in it]
        for it in PATTERNS
    )
    return [around, *([step for step in it if step in around] for it in turned)]


@inline_kernel
def place(terrain: Terrain, table: int, side: int, spot: int) -> int:
    return terrain.places[unsigned(table * terrain.sides + side), unsigned(spot)]


@inline_kernel
def owner(terrain: Terrain, piece: int) -> int:
    """A cell of a user's game may hold any number at all."""
    return terrain.owner_of[unsigned(piece)] if 0 <= piece < len(terrain.owner_of) else EMPTY


@kernel
def fill_cells(terrain: Terrain, row: Words) -> None:
    """Bring a row's cells up to date with its state."""
    if not len(terrain.sets):
        return
    terrain.list_pieces(row[: terrain.state_size], terrain.sets)
    cells = row[terrain.first_cell :]
    cells.fill(0)
    for index in range(len(terrain.sets)):
        side, kind = divmod(index, terrain.kinds)
        for word in range(len(terrain.sets[index])):
            bits = terrain.sets[index, word]
            while bits:
                cell = terrain.cell_of_bit[64 * word + lowest_bit(bits)]
                cells[cell] = 1 + kind * terrain.sides + side
                bits = without_lowest_bit(bits)


@kernel
def fill_owners(terrain: Terrain, row: Words, owners: Shorts) -> None:
    copy_words(owners, terrain.bare)
    for cell in range(len(terrain.spots)):
        piece = row[unsigned(terrain.first_cell + cell)]
        owners[unsigned(terrain.spots[cell])] = owner(terrain, piece)
