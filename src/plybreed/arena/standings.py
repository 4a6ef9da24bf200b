"""A tournament's results: each meeting's games, and the table that they make."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from plybreed.arena.joint_rating import Meeting, rate_jointly
from plybreed.arena.logbook import Entry
from plybreed.arena.loop import FINGERPRINT, FORFEIT, POINTS, RESULT_FIELDS
from plybreed.arena.matches import count_pairs
from plybreed.arena.pairings import Pair
from plybreed.arena.rating import effective_size
from plybreed.native import WordGrid, Words

CrossTable = list[list[float | None]]


@dataclass(frozen=True)
class Standing:
    name: str
    games: int
    score: float
    elo: float
    elo_low: float | None
    elo_high: float | None
    wins: int
    draws: int
    losses: int
    forfeits: int
    """Its own."""
    points: float | None
    """What the system ranks by: a point for each meeting, or in a knockout, the round reached."""


@dataclass(frozen=True)
class TournamentResult:
    standings: list[Standing]
    cross_table: CrossTable
    """In the order of the standings: the row's score against the column, if they met."""
    games: int
    resumed_from: int
    forfeit_reasons: list[str]
    seconds: float


class Ledger:
    def __init__(self) -> None:
        self._games: dict[Pair, list[tuple[int, int, int]]] = defaultdict(list)

    def add(self, entry: Entry) -> None:
        self._games[entry.a, entry.b].append((entry.points, entry.forfeit, entry.fingerprint))

    def standings(
        self, names: Sequence[str], points: Sequence[float] | None, anchor: tuple[int, float] | None
    ) -> tuple[list[Standing], CrossTable]:
        """Best first, by `points` and then by rating."""
        size = len(names)
        tallies, forfeits = np.zeros((size, size, 3), int), np.zeros(size, int)
        meetings = []
        for (a, b), games in self._games.items():
            results = np.zeros((len(games), RESULT_FIELDS), np.int64)
            results[:, [POINTS, FORFEIT, FINGERPRINT]] = games
            counts = np.bincount(results[:, POINTS], minlength=3)
            tallies[a, b] += counts
            tallies[b, a] += counts[::-1]
            forfeits[[a, b]] += np.bincount(results[:, FORFEIT], minlength=3)[1:]
            meetings.append(_meeting(a, b, results))
        ratings, rows = rate_jointly(size, meetings, anchor), []
        for player, (losses, draws, wins) in enumerate(tallies.sum(axis=1).tolist()):
            played = losses + draws + wins
            rows.append(
                Standing(
                    names[player],
                    played,
                    (wins + draws / 2) / played,
                    *ratings[player],
                    *(wins, draws, losses, int(forfeits[player])),
                    points[player] if points else None,
                )
            )
        order = sorted(range(size), key=lambda at: (-round(rows[at].points or 0, 9), -rows[at].elo))
        return [rows[at] for at in order], [[_score(tallies[a, b]) for b in order] for a in order]


def _meeting(a: int, b: int, results: WordGrid) -> Meeting:
    score, (pairs, distinct) = float(results[:, POINTS].mean()) / 2, count_pairs(results)
    return Meeting(a, b, len(results), score, effective_size(pairs, score, distinct))


def _score(tally: Words) -> float | None:
    """`tally` is the losses, draws and wins."""
    return float(np.average([0, 0.5, 1], weights=tally)) if tally.any() else None
