"""A table of the probability of each move, by what the mover knows.

Every view has a row. Where a side has the same view in several information sets, that row is their
mean, which serves a position whose past is unknown. Each of those sets then has a row of its own.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from plybreed.brains.brain import Explanation, MoveBrain
from plybreed.brains.layers import draw
from plybreed.brains.mixed import explaining
from plybreed.brains.seats import Seat
from plybreed.brains.uniform import ignore_parameters
from plybreed.games.game import Game
from plybreed.games.information import Recall, new_recall, view_key
from plybreed.games.position import Position
from plybreed.native import (
    Floats,
    Ints,
    Nothing,
    Singles,
    Words,
    bind,
    inline_kernel,
    kernel,
    mix,
)
from plybreed.support.errors import InputError, check_keys, check_range

MOST_SETS, MOST_MOVES = 1_200_000, 4_000_000  # a player file holds two rows for each of so many
TENSORS = {"keys": np.int64, "firsts": np.int32, "probabilities": np.float32}
NO_ROW = -1
LOT = 0x10C  # an address under the seed, which has served to guess at what is hidden


@dataclass(frozen=True, eq=False)
class MixedBrain(MoveBrain):
    kind, searcher, mixes = "cfr", "none", True

    keys: Words
    """Of the rows, in order."""
    firsts: Ints
    """Where each row begins, and where the last ends."""
    probabilities: Singles
    information_sets: int

    @classmethod
    def from_weights(cls, keys: Words, views: Words, widths: Ints, weights: Floats) -> Self:
        """From each set's key, view and count of moves, and all their moves' weights."""
        _, rows, sharing = np.unique(views, return_inverse=True, return_counts=True)
        own = np.flatnonzero(sharing[rows] > 1)
        sources = np.concatenate([np.arange(len(keys)), own])
        row_keys, targets = np.unique(np.concatenate([views, keys[own]]), return_inverse=True)
        row_widths = np.zeros(len(row_keys), np.int64)
        row_widths[targets] = widths[sources]
        firsts = np.concatenate([[0], np.cumsum(row_widths)])
        taken = _spans((np.cumsum(widths) - widths)[sources], widths[sources])
        sums = np.bincount(_spans(firsts[targets], widths[sources]), weights[taken])
        totals = np.repeat(np.add.reduceat(sums, firsts[:-1]), row_widths)
        even = 1 / np.repeat(row_widths, row_widths)
        shares = np.divide(sums, totals, out=even, where=totals > 0)
        return cls(row_keys, firsts.astype(np.int32), shares.astype(np.float32), len(keys))

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any], game: Game) -> Self:
        check_keys(fields, (*TENSORS, "information_sets"), "key")
        for name, kind in TENSORS.items():
            tensor = fields[name]
            if not (isinstance(tensor, np.ndarray) and tensor.dtype == kind and tensor.ndim == 1):
                raise InputError(
                    f"{name} must be a row of {kind.__name__}, in a .safetensors file."
                )
        keys, firsts, shares = (np.require(fields[it], requirements=["C", "W"]) for it in TENSORS)
        ends = [0, len(shares)]
        if len(firsts) != len(keys) + 1 or firsts[[0, -1]].tolist() != ends:
            raise InputError("firsts must say where each key's probabilities begin and end.")
        if (firsts[1:] <= firsts[:-1]).any() or (keys[1:] <= keys[:-1]).any():
            raise InputError("keys and firsts must each be in rising order.")
        if not ((shares >= 0).all() and np.allclose(np.add.reduceat(shares, firsts[:-1]), 1, 1e-3)):
            raise InputError("Each key's probabilities must be from 0, and add up to 1.")
        count = check_range("information_sets", fields["information_sets"], 0, len(keys))
        return cls(keys, firsts, shares, count)

    def fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in (*TENSORS, "information_sets")}

    @property
    def recalls(self) -> bool:
        return len(self.keys) > self.information_sets

    def size(self) -> int:
        return len(self.probabilities)

    def seating(self) -> Hashable:
        return self

    def seat(self, game: Game, capacity: int) -> Seat:
        scores, recall = np.zeros(game.max_moves), np.zeros(int(self.recalls), np.int64)
        table = self.keys, self.firsts, self.probabilities
        choose = bind(_choose, _Chooser(*table, new_recall(game), recall, scores))
        begin = bind(ignore_parameters, Nothing())
        return Seat(begin, choose, scores, np.zeros(1, np.int64), recall=recall)

    def odds(self, position: Position) -> dict[str, float]:
        return dict(zip(position.legal_moves(), self.policy(position.game)(position), strict=True))

    def explain(self, game: Game) -> Explanation:
        return explaining.explain(self, game, self.information_sets)

    def brief(self, game: Game) -> list[str]:
        return [explaining.summary(self.information_sets)]


def _spans(starts: Any, lengths: Any) -> Words:
    """The indexes of all those runs, end to end."""
    return np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())


class _Chooser(NamedTuple):
    keys: Words
    firsts: Ints
    probabilities: Singles
    recall: Recall
    information_key: Words
    policy: Floats


@kernel
def _choose(chooser: _Chooser, state: Words, history: Words, moves: Words, seed: int) -> int:
    """Where it has no row, all moves are alike."""
    row, policy, total = NO_ROW, chooser.policy[: len(moves)], 0.0
    if len(chooser.information_key):
        row = _row_of(chooser, chooser.information_key[0], len(moves))
    if row == NO_ROW:
        row = _row_of(chooser, view_key(chooser.recall, state), len(moves))
    for index in range(len(moves)):
        policy[index] = 1 if row == NO_ROW else chooser.probabilities[chooser.firsts[row] + index]
        total += policy[index]
    for index in range(len(moves)):
        policy[index] /= total
    return draw(policy, mix(seed, LOT))


@inline_kernel
def _row_of(chooser: _Chooser, key: int, moves: int) -> int:
    low, high = 0, len(chooser.keys)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if chooser.keys[middle] < key else (low, middle)
    is_found = low < len(chooser.keys) and chooser.keys[low] == key
    return low if is_found and chooser.firsts[low + 1] - chooser.firsts[low] == moves else NO_ROW
