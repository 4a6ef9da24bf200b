"""The lines through each square, as a line network numbers them.

A *line* is what lies within REACH of a square, on either hand along one axis. Its *code* adds a
digit for each stone to that of the bare line, which tells how near the edges are. Lines that mirror
each other have one *row* of weights, and those with no stone have row 0, which stays 0.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from plybreed.games.caching import kept_for_each_game
from plybreed.games.game import Game
from plybreed.native import Grid, Ints, ShortGrid, WordGrid

DIRECTIONS = ((1, 0), (0, 1), (1, 1), (1, -1))
AXES, REACH = len(DIRECTIONS), 4
EMPTY, OWN, ENEMY, EDGE = range(4)
FIRST_HALVES = (3 ** np.arange(REACH + 2) - 1) // 2  # by the squares before the edge
HALVES = int(FIRST_HALVES[-1])
ROWS = 1 + HALVES * (HALVES + 1) // 2 - (REACH + 1) * (REACH + 2) // 2
DIGIT_SHIFT = 16
PLACE_MASK = (1 << DIGIT_SHIFT) - 1


class Lines(NamedTuple):
    """A square is known by its bit, and a line's *place* is AXES times that, plus its axis."""

    bare: Ints
    """By place: its code on an empty board."""
    touches: Grid
    """By square: the places that see it, each with the first side's digit DIGIT_SHIFT higher. The
    second side's is twice that. Its own places, with no digit, stand in for any off the board."""
    rows: ShortGrid


@kept_for_each_game
def lines_of(game: Game) -> Lines:
    squares = np.array([game.pieces.squares[bit] for bit in range(len(game.pieces.squares))])
    bits, own = np.full(squares.max(axis=0) + 1 + REACH, -1), np.arange(len(squares))
    bits[*squares.T] = own
    steps = np.multiply.outer(np.outer((-1, 1), 1 + np.arange(REACH)), DIRECTIONS)
    # By square, hand, distance and axis. The margin of `bits` serves both ends.
    seen = bits[*np.moveaxis(squares[:, None, None, None] + steps, -1, 0)]
    bare = (HALVES, 1) @ FIRST_HALVES[(seen >= 0).sum(axis=2)]
    digits = np.outer((1, HALVES), 3 ** np.arange(REACH))[..., None] * (seen >= 0)
    places = AXES * np.where(seen >= 0, seen, own[:, None, None, None]) + np.arange(AXES)
    touches = (places | digits << DIGIT_SHIFT).reshape(len(squares), -1)
    return Lines(bare.ravel().astype(np.int32), touches.astype(np.int32), line_rows())


@cache
def row_contents() -> WordGrid:
    """For each row, one of its lines from end to end. The middle square is EMPTY."""
    behind, ahead = np.divmod(np.unique(line_rows()[:, 0], return_index=True)[1], HALVES)
    return np.column_stack([_halves()[behind, ::-1], np.full(ROWS, EMPTY), _halves()[ahead]])


def _halves() -> WordGrid:
    """The contents of each, from the middle outward."""
    room = np.repeat(np.arange(REACH + 1), np.diff(FIRST_HALVES))[:, None]
    digits = (np.arange(HALVES)[:, None] - FIRST_HALVES[room]) // 3 ** np.arange(REACH) % 3
    return np.where(np.arange(REACH) < room, digits, EDGE)


@cache
def line_rows() -> ShortGrid:
    """By code and perspective."""
    halves = _halves()
    has_stones = np.isin(halves, (OWN, ENEMY)).any(axis=1)
    counted = np.triu(np.logical_or.outer(has_stones, has_stones))
    rows = counted * counted.cumsum().reshape(counted.shape)
    rows = np.maximum(rows, rows.T)
    swapped = np.arange(HALVES) + np.array([0, 1, -1, 0])[halves] @ 3 ** np.arange(REACH)
    return np.column_stack([rows.ravel(), rows[np.ix_(swapped, swapped)].ravel()]).astype(np.int16)
