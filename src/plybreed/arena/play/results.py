"""Results of games. The loop packs each game into a row of words, and others read it by name."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntFlag
from typing import NamedTuple

import numpy as np

from plybreed.native import WordGrid, Words

POINTS, PLIES, FINGERPRINT, FORFEIT, AGREED = range(5)
WORK = AGREED + 1  # by seat
CANDIDATES = WORK + 2  # by seat
ROLLS = CANDIDATES + 2  # by the side that moved last
LAST_STATE = ROLLS + 2  # if it is kept. The move list follows, if that is
MOVE, SCORE, TEACHER_MOVE, PLY_FIELDS = range(4)  # for each ply of the move list


class Forfeit(IntFlag):
    """Who broke a rule or ran out of time."""

    A = 1
    B = 2
    BOTH = 3
    """A rating counts that as a draw, and a tournament's table as a loss for each."""


FORFEIT_BY_SEAT = Forfeit.A, Forfeit.B


class GameResult(NamedTuple):
    """One game's. `Results` says what the fields mean."""

    points: int
    plies: int
    last_state: Words
    moves: Words
    scores: Words
    """By ply: the mover's search score, or NO_SCORE."""
    teacher_moves: Words
    """By ply: the index of the move that the mover's teacher chose, or NO_SCORE."""


@dataclass(frozen=True)
class Results:
    """Games between A and B, in order. Each property has an entry for each game."""

    rows: WordGrid
    state_size: int = 0
    """0 unless last states are kept."""

    @classmethod
    def blank(cls, games: int, state_size: int = 0, plies_kept: int = 0) -> "Results":
        width = LAST_STATE + state_size + PLY_FIELDS * plies_kept
        return cls(np.zeros((games, width), np.int64), state_size)

    @classmethod
    def joined(cls, parts: Iterable["Results"]) -> "Results":
        parts = list(parts)
        return cls(np.concatenate([part.rows for part in parts]), parts[0].state_size)

    @property
    def points(self) -> Words:
        """For A: 2 for a win, 1 for a draw and 0 for a loss."""
        return self.rows[:, POINTS]

    @property
    def plies(self) -> Words:
        """With any rolls of dice."""
        return self.rows[:, PLIES]

    @property
    def rolls(self) -> Words:
        return self.rows[:, ROLLS] + self.rows[:, ROLLS + 1]

    @property
    def fingerprints(self) -> Words:
        """A hash of the moves, and of the seeds of any dice."""
        return self.rows[:, FINGERPRINT]

    @property
    def forfeits(self) -> Words:
        """A `Forfeit`, or 0."""
        return self.rows[:, FORFEIT]

    @property
    def work(self) -> WordGrid:
        """By seat: the work that it reported, in its own unit."""
        return self.rows[:, WORK:CANDIDATES]

    @property
    def candidates(self) -> WordGrid:
        """By seat: how many moves it was offered in all."""
        return self.rows[:, CANDIDATES:ROLLS]

    @property
    def last_states(self) -> WordGrid:
        return self.rows[:, LAST_STATE : LAST_STATE + self.state_size]

    @property
    def score(self) -> float:
        """A's share of all the points."""
        return float(self.points.mean()) / 2

    def forfeits_by_seat(self) -> list[int]:
        return [int(np.count_nonzero(self.forfeits & seat)) for seat in FORFEIT_BY_SEAT]

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, games: slice) -> "Results":
        return Results(self.rows[games], self.state_size)

    def __iter__(self) -> Iterator[GameResult]:
        for row, last_state in zip(self.rows, self.last_states, strict=True):
            plies = row[LAST_STATE + self.state_size :].reshape(-1, PLY_FIELDS)[: row[PLIES]]
            yield GameResult(int(row[POINTS]), int(row[PLIES]), last_state, *plies.T.copy())
