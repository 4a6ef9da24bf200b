"""A tournament's results: each meeting's games, and the table that they make."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from plybreed.arena.events.logbook import LoggedGame
from plybreed.arena.events.matches import count_pairs
from plybreed.arena.events.pairings import Pair
from plybreed.arena.play.results import Forfeit, Results
from plybreed.arena.ratings.elo import effective_size
from plybreed.arena.ratings.joint import Meeting, rate_jointly
from plybreed.native import Words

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
    forfeit_reason: str | None
    """That of its first."""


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
    def __init__(self, independent: bool = True) -> None:
        """Meetings that share their openings and seeds are not `independent`."""
        self.independent = independent
        self._games: dict[Pair, list[tuple[int, int, int]]] = defaultdict(list)
        self.double_forfeits = Counter[int]()

    @property
    def players(self) -> set[int]:
        return {player for pair in self._games for player in pair}

    def add(self, entry: LoggedGame) -> None:
        self._games[entry.a, entry.b].append((entry.points, entry.forfeit, entry.fingerprint))
        if entry.forfeit == Forfeit.BOTH:
            self.double_forfeits.update([entry.a, entry.b])

    def standings(
        self,
        names: Sequence[str],
        points: Sequence[float] | None,
        anchor: tuple[int, float] | None,
        reasons: Mapping[str, str],
    ) -> tuple[list[Standing], CrossTable]:
        """Best first, by `points` and then by rating. One that has not played yet is left out."""
        if len(self.players) < len(names):
            return self._of_those_that_played(names, points, anchor, reasons)
        size = len(names)
        tallies, forfeits = np.zeros((size, size, 3), int), np.zeros(size, int)
        meetings = []
        for (a, b), games in self._games.items():
            results = Results.blank(len(games))
            results.points[:], results.forfeits[:], results.fingerprints[:] = np.transpose(games)
            played = results.forfeits != Forfeit.BOTH
            tallies[a, b] += np.bincount(results.points * played, minlength=3)
            tallies[b, a] += np.bincount((2 - results.points) * played, minlength=3)
            forfeits[[a, b]] += results.forfeits_by_player()
            meetings.append(_meeting(a, b, results))
        ratings, rows = rate_jointly(size, meetings, anchor, self.independent), []
        for player, (losses, draws, wins) in enumerate(tallies.sum(axis=1).tolist()):
            total = losses + draws + wins
            rows.append(
                Standing(
                    names[player],
                    total,
                    (wins + draws / 2) / total,
                    *ratings[player],
                    *(wins, draws, losses, int(forfeits[player])),
                    points[player] if points else None,
                    reasons.get(names[player]),
                )
            )
        order = sorted(range(size), key=lambda at: (-round(rows[at].points or 0, 9), -rows[at].elo))
        return [rows[at] for at in order], [[_score(tallies[a, b]) for b in order] for a in order]

    def _of_those_that_played(
        self,
        names: Sequence[str],
        points: Sequence[float] | None,
        anchor: tuple[int, float] | None,
        reasons: Mapping[str, str],
    ) -> tuple[list[Standing], CrossTable]:
        places = {player: at for at, player in enumerate(sorted(self.players))}
        ledger = Ledger(self.independent)
        ledger._games.update({(places[a], places[b]): it for (a, b), it in self._games.items()})
        fixed = (places[anchor[0]], anchor[1]) if anchor and anchor[0] in places else None
        own_points = [points[it] for it in places] if points else None
        return ledger.standings([names[it] for it in places], own_points, fixed, reasons)


def _meeting(a: int, b: int, results: Results) -> Meeting:
    score, (pairs, distinct) = results.score, count_pairs(results)
    return Meeting(a, b, len(results), score, effective_size(pairs, score, distinct))


def _score(tally: Words) -> float | None:
    """`tally` is the losses, draws and wins."""
    return float(np.average([0, 0.5, 1], weights=tally)) if tally.any() else None
