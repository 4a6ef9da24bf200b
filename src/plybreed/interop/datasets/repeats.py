"""Telling a new game from one that a data set has already."""

import sqlite3

from plybreed.interop.datasets.rows import Row, ScoredGame

TAILS_KEPT = 20  # of a game. Openings seldom differ in length by more


class Seen:
    """Hashes of the games so far, in a temporary database so that memory does not grow."""

    def __init__(self) -> None:
        self.repeats = 0
        self._table = sqlite3.connect("")
        self._table.execute("CREATE TABLE seen (hash INTEGER PRIMARY KEY)")

    def add(self, game: ScoredGame, rows: list[Row]) -> bool:
        """Whether it is new. It is not if it has the moves of another, or only the last rows.

        Those come of an opening that transposes, or that follows the other's play for a while.
        """
        start, *rest = game.positions[-1].past()
        whole = hash((str(start), *(it.last_move for it in rest), repr(game.returns)))
        tails = [hash(repr(game.returns))]
        for row in reversed(rows):
            tails.append(hash((tails[-1], row["texts"], row["moves"])))
        hashes = [whole, *tails[:0:-1][:TAILS_KEPT]]
        if self._table.execute("SELECT 1 FROM seen WHERE hash IN (?, ?)", hashes[:2]).fetchone():
            self.repeats += 1
            return False
        self._table.executemany("INSERT OR IGNORE INTO seen VALUES (?)", zip(hashes))
        return True

    def close(self) -> None:
        self._table.close()
