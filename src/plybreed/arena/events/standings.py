"""A tournament's results: each meeting's games, and the table that they make."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Any

import numpy as np

from plybreed.arena.events.logbook import LoggedGame
from plybreed.arena.events.matches import count_pairs
from plybreed.arena.events.returns import PlayerReturn, Rotations, pooled_return
from plybreed.arena.events.tables import Entrants
from plybreed.arena.play.results import PLAIN_DUEL, Forfeit, Lineup, Results
from plybreed.arena.ratings.elo import effective_size
from plybreed.arena.ratings.joint import PairScore, rate_jointly
from plybreed.arena.ratings.means import Estimate
from plybreed.native import Floats, Words

CrossTable = list[list[float | None]]


@dataclass(frozen=True)
class Standing:
    """Only a game between two opposed players has Elo, and a plain duel has no `mean`."""

    name: str
    games: int
    score: float | None
    """Its share of the wins. A scored game without rivals has no wins."""
    elo: float | None
    elo_low: float | None
    elo_high: float | None
    wins: int | None
    draws: int | None
    losses: int | None
    forfeits: int
    """Its own."""
    points: float | None
    """What the system ranks by: a point for each meeting, or in a knockout, the round reached."""
    forfeit_reason: str | None
    """That of its first."""
    mean: float | None = None
    low: float | None = None
    high: float | None = None
    """Its mean return, against the players that it met, with the 95% interval."""
    score_low: float | None = None
    score_high: float | None = None

    def as_return(self) -> PlayerReturn:
        won = None if self.score is None else Estimate(self.score, self.score_low, self.score_high)
        return PlayerReturn.of(self.name, Estimate(self.mean or 0, self.low, self.high), won)

    def with_return(self, own: PlayerReturn) -> "Standing":
        return replace(
            self,
            mean=own.mean,
            low=own.low,
            high=own.high,
            score_low=own.win_share_low,
            score_high=own.win_share_high,
        )


@dataclass(frozen=True)
class TournamentResult:
    standings: list[Standing]
    cross_table: CrossTable
    """In the order of the standings: the row's score against the column, if they met.

    Without Elo, that is the share of their deals on which it had the higher return.
    """
    games: int
    resumed_from: int
    forfeit_reasons: list[str]
    seconds: float


class Ledger:
    def __init__(self, table: Lineup, independent: bool = True, are_fresh: bool = False) -> None:
        """Meetings that share their openings and seeds are not `independent`."""
        self.table, self.independent, self.are_fresh = table, independent, are_fresh
        self._games: dict[Entrants, list[tuple[Any, ...]]] = defaultdict(list)
        self.double_forfeits = Counter[int]()

    @property
    def players(self) -> set[int]:
        return {player for entrants in self._games for player in entrants}

    def add(self, entry: LoggedGame) -> None:
        facts = entry.points, entry.forfeit, entry.fingerprint
        by_side = () if self.table == PLAIN_DUEL else (entry.players, entry.returns)
        self._games[entry.entrants].append((*facts, *by_side))
        if entry.forfeit == Forfeit.BOTH and self.table.has_elo:
            self.double_forfeits.update(entry.entrants)

    def results(self, entrants: Entrants, games: slice = slice(None)) -> Results:
        """Some of the games of that table."""
        facts = list(zip(*(rows := self._games[entrants][games]), strict=True))
        results = Results.blank(len(rows), table=self.table._replace(players=len(entrants)))
        columns = (
            results.points,
            results.forfeits,
            results.fingerprints,
            results.players,
            results.returns,
        )
        for column, values in zip(columns, facts, strict=False):
            column[:] = values
        return results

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
        results = {entrants: self.results(entrants) for entrants in self._games}
        sampled = {} if self.table == PLAIN_DUEL else results
        rotations = {entrants: Rotations(it, self.are_fresh) for entrants, it in sampled.items()}
        if self.table.has_elo:
            rows, crossed = self._rated(names, results, anchor)
        else:
            rows = [_tally(name, player, results) for player, name in enumerate(names)]
            crossed = _outscored(len(names), rotations)
        places = defaultdict[int, list[tuple[Rotations, int]]](list)
        for entrants, each in rotations.items():
            for index, player in enumerate(entrants):
                places[player].append((each, index))
        for player, name in enumerate(names):
            row = replace(
                rows[player],
                points=points[player] if points else None,
                forfeit_reason=reasons.get(name),
            )
            if places:
                row = row.with_return(own := pooled_return(name, places[player]))
                row = row if self.table.has_elo else replace(row, score=own.win_share)
            rows[player] = row
        order = sorted(range(len(names)), key=lambda at: _rank(rows[at]))
        return [rows[at] for at in order], [[crossed[a][b] for b in order] for a in order]

    def _rated(
        self,
        names: Sequence[str],
        by_pair: Mapping[Entrants, Results],
        anchor: tuple[int, float] | None,
    ) -> tuple[list[Standing], CrossTable]:
        size = len(names)
        tallies, forfeits = np.zeros((size, size, 3), int), np.zeros(size, int)
        meetings = []
        for (a, b), results in by_pair.items():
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
                    points=None,
                    forfeit_reason=None,
                )
            )
        return rows, [list(map(_score, row)) for row in tallies]

    def _of_those_that_played(
        self,
        names: Sequence[str],
        points: Sequence[float] | None,
        anchor: tuple[int, float] | None,
        reasons: Mapping[str, str],
    ) -> tuple[list[Standing], CrossTable]:
        places = {player: at for at, player in enumerate(sorted(self.players))}
        ledger = Ledger(self.table, self.independent, self.are_fresh)
        ledger._games.update(
            {tuple(places[it] for it in entrants): games for entrants, games in self._games.items()}
        )
        fixed = (places[anchor[0]], anchor[1]) if anchor and anchor[0] in places else None
        own_points = [points[it] for it in places] if points else None
        return ledger.standings([names[it] for it in places], own_points, fixed, reasons)


def _rank(row: Standing) -> tuple[float, float]:
    return -round(row.points or 0, 9), -((row.mean if row.elo is None else row.elo) or 0)


def _tally(name: str, player: int, by_table: Mapping[Entrants, Results]) -> Standing:
    """It has won a game if any of its sides has."""
    own, forfeits = list[Floats](), 0
    for entrants, results in by_table.items():
        if indexes := [index for index, it in enumerate(entrants) if it == player]:
            own.append((results.win_shares * np.isin(results.players, indexes)).max(axis=1))
            forfeits += int(np.count_nonzero(results.forfeits & sum(1 << it for it in indexes)))
    shares, table = np.concatenate(own), results.table
    wins, losses = int(np.sum(shares == 1)), int(np.sum(shares == 0))
    row = Standing(
        name, len(shares), None, None, None, None, None, None, None, forfeits, None, None
    )
    if table.has_scores and not table.has_rivals:
        return row
    return replace(row, wins=wins, draws=len(shares) - wins - losses, losses=losses)


def _outscored(size: int, by_table: Mapping[Entrants, Rotations]) -> CrossTable:
    """Players that play alone all have the same deals, and so can be compared too."""
    tables = {entrants: it.returns for entrants, it in by_table.items()}
    if all(len(entrants) == 1 for entrants in tables):
        deals = min(map(len, tables.values()))
        tables = {sum(tables, ()): np.hstack([it[:deals] for it in tables.values()])}
    tallies = np.zeros((size, size, 3), int)
    for entrants, returns in tables.items():
        for (first, a), (second, b) in permutations(enumerate(entrants), 2):
            outcomes = np.sign(returns[:, first] - returns[:, second]).astype(int) + 1
            tallies[a, b] += np.bincount(outcomes, minlength=3) * (a != b)
    return [list(map(_score, row)) for row in tallies]


def _meeting(a: int, b: int, results: Results) -> PairScore:
    score, (pairs, distinct) = results.score, count_pairs(results)
    return PairScore(a, b, len(results), score, effective_size(pairs, score, distinct))


def _score(tally: Words) -> float | None:
    """`tally` is the losses, draws and wins."""
    return float(np.average([0, 0.5, 1], weights=tally)) if tally.any() else None
