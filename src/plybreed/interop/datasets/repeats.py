"""Telling a new game from one that a data set has already."""

import sqlite3
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from plybreed.games.rules import KEY_MULTIPLIER
from plybreed.interop.datasets.rows import NewGames, Rows

TAILS_KEPT = 20  # of a game. Openings seldom differ in length by more
MOST_IN_MEMORY = 250_000


class Seen:
    """Hashes of the games so far. The older ones are in a temporary database, to spare memory."""

    def __init__(self) -> None:
        self.games = self.repeats = 0
        self._recent, self._has_older = set[int](), False
        self._older = sqlite3.connect("")
        self._older.execute("CREATE TABLE seen (hash INTEGER PRIMARY KEY)")

    def add(self, rows: Rows) -> NewGames | None:
        """A game is not new if it has the moves of another, or only the last rows.

        Those come of an opening that transposes, or that follows the other's play for a while.
        """
        are_new = list(map(self._add, _hashes_of(rows)))
        if not any(are_new):
            return None
        chunks = list(rows.chunks(are_new, self.games))
        self.games += sum(are_new)
        return NewGames(sum(are_new), chunks)

    def close(self) -> None:
        self._older.close()

    def _add(self, hashes: list[int]) -> bool:
        if not hashes:
            return False
        own, query = hashes[:2], "SELECT 1 FROM seen WHERE hash IN (?, ?)"
        is_older = self._has_older and self._older.execute(query, own).fetchone()
        if is_older or not self._recent.isdisjoint(own):
            self.repeats += 1
            return False
        self._recent.update(hashes)
        if len(self._recent) > MOST_IN_MEMORY:
            older = zip(sorted(self._recent))
            self._older.executemany("INSERT OR IGNORE INTO seen VALUES (?)", older)
            self._recent, self._has_older = set(), True
        return True


def _hashes_of(rows: Rows) -> Iterator[list[int]]:
    """For each game that has rows: of all its moves, and then of its rows from each one on."""
    hashes = np.fromiter(map(hash, zip(rows.texts, rows.names, strict=True)), np.int64)
    lengths = np.diff(rows.bounds)
    rows_left = np.repeat(rows.bounds[1:], lengths) - np.arange(len(hashes))
    powers = np.full(lengths.max() + 1, KEY_MULTIPLIER).cumprod()
    sums = np.append(0, np.cumsum(hashes * powers[rows_left]))
    ends = [hash(repr(it.returns)) for it in rows.games]
    tails = np.repeat(sums[rows.bounds[1:]] + ends, lengths) - sums[:-1]
    for game, (first, end) in zip(rows.games, pairwise(rows.bounds.tolist()), strict=True):
        course = game.course
        whole = hash((course.start.tobytes(), course.moves.tobytes(), repr(game.returns)))
        yield [whole, *tails[first:end][:TAILS_KEPT].tolist()] if first < end else []
