"""A position as sets of squares, one for each side's kinds of piece. Any brain can read these."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from plybreed.games.board import Square
from plybreed.games.features import Evaluation, Feature, Shares, for_the_mover, leads
from plybreed.native import (
    Floats,
    WordGrid,
    Words,
    bind,
    kernel,
    lowest_bit,
    unsigned,
    without_lowest_bit,
)

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")

ListPieces = Callable[[Words, WordGrid], None]
"""(state, sets): fill row `side * kinds + kind` with the set of those pieces, in `words` words."""


class Pieces(NamedTuple):
    kinds: Sequence[str]
    squares: Mapping[int, Square]
    """By their bits in a set. Brains number them in this order, from 0."""
    turned: Callable[[Square], Square] | None
    """What a square of the second side's is to the first, if the sides are known to be alike."""
    lister: Callable[[], ListPieces]
    phase_weights: Sequence[int] = ()
    """By kind, where they differ: what each piece adds to the game phase."""
    king: str = ""
    """A kind of which each side has one, if left and right are alike and the sets are one word."""
    teams: tuple[int, ...] = (0, 1)
    """The game's."""
    neutral: Sequence[str] = ()
    """The kinds that are nobody's. The sets have them as the first side's."""

    @property
    def sides(self) -> int:
        return len(self.teams)

    @property
    def words(self) -> int:
        return max(self.squares) // 64 + 1

    def new_sets(self) -> WordGrid:
        return np.zeros((self.sides * len(self.kinds), self.words), np.int64)

    def perspectives(self) -> WordGrid:
        """By side and bit: the number of that square as the side sees it."""
        numbers = {square: number for number, square in enumerate(self.squares.values())}
        seen = np.zeros((self.sides, 64 * self.words), np.int64)
        for bit, square in self.squares.items():
            seen[:, bit] = numbers[square]
            if self.turned:
                seen[1, bit] = numbers[self.turned(square)]
        return seen

    def sets_of(self, states: WordGrid) -> np.ndarray[Any, np.dtype[np.int64]]:
        """For each state, its sets."""
        sets = np.repeat([self.new_sets()], len(states), axis=0)
        list_each = bind(_list_each, _Lister(self.lister(), sets.shape[1]))
        list_each(np.ascontiguousarray(states), sets.reshape(-1, self.words))
        return sets

    def counts(self, states: WordGrid) -> WordGrid:
        """For each state, how many pieces each row of the sets has."""
        return np.bitwise_count(self.sets_of(states).view(np.uint64)).sum(axis=2, dtype=np.int64)


class _Lister(NamedTuple):
    list_pieces: ListPieces
    rows: int


@kernel
def _list_each(lister: _Lister, states: WordGrid, sets: WordGrid) -> None:
    for index in range(len(states)):
        lister.list_pieces(states[index], sets[index * lister.rows : (index + 1) * lister.rows])


def square_evaluation(pieces: Pieces, name_of: Callable[[Square], str]) -> Evaluation:
    """A weight for each kind of piece, and another for each kind on each square."""
    features = {
        it: Feature(int(it not in pieces.neutral), "wherever they stand") for it in pieces.kinds
    }
    owners = [""] if pieces.turned else [f"{it}_side_" for it in ORDINALS[: pieces.sides]]
    for name in (owner + kind for owner in owners for kind in pieces.kinds):
        features |= {
            f"{name}_{name_of(at)}": Feature(0, name, at) for at in pieces.squares.values()
        }

    def record(shares: Shares) -> _Counter:
        stride = 0 if pieces.turned else len(pieces.kinds)
        parts = pieces.lister(), pieces.new_sets(), pieces.perspectives()
        return _Counter(*parts, len(pieces.squares), stride, shares)

    return Evaluation(
        features,
        lambda: for_the_mover(bind(_count_squares, record(leads(pieces.teams)))),
        lambda: bind(_count_squares, record(np.eye(pieces.sides))),
    )


class _Counter(NamedTuple):
    list_pieces: ListPieces
    sets: WordGrid
    numbers: WordGrid
    squares: int
    side_stride: int
    """How many tables further on the next side's are: none if the sides share them."""
    shares: Shares
    """By viewer and side, what one of that side's pieces counts for."""


@kernel
def _count_squares(counter: _Counter, state: Words, viewer: int, counts: Floats) -> None:
    counts.fill(0)
    counter.list_pieces(state, counter.sets)
    kinds = len(counter.sets) // len(counter.shares)
    for row in range(len(counter.sets)):
        side, kind = divmod(row, kinds)
        sign = counter.shares[viewer, side]
        table = kinds + (side * counter.side_stride + kind) * counter.squares
        for word in range(len(counter.sets[row])):
            squares = counter.sets[row, word]
            while squares:
                counts[kind] += sign
                square = counter.numbers[side, 64 * word + lowest_bit(squares)]
                counts[unsigned(table + square)] += sign
                squares = without_lowest_bit(squares)
