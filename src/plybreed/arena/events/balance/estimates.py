"""What a game's designer is told, worked out from results. Intervals are 95% ones."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np

from plybreed.arena.events.event import plays_by_lot
from plybreed.arena.events.matches import count_pairs, summarise_table
from plybreed.arena.events.returns import Earnings, extremes_of
from plybreed.arena.play.results import PLAIN_DUEL, Results
from plybreed.arena.ratings.elo import Z, effective_size, wilson_interval
from plybreed.arena.ratings.means import RISK, Estimate, estimate_mean
from plybreed.games.dice import is_dealt
from plybreed.native import Floats, Words
from plybreed.players.player import Player

FEWEST_FOR_A_MEAN = 20  # independent games, below which the normal interval is too narrow

Interval = tuple[float, float]


@dataclass(frozen=True)
class Skill:
    """A player against a weaker one, which has the other sides. Without rivals each plays alone."""

    opponent: str
    games: int
    score: float | None
    low: float | None
    high: float | None
    """Its share of the wins, if it has rivals."""
    lead: float
    lead_low: float | None
    lead_high: float | None
    """Its mean return less the weaker one's."""

    @property
    def won(self) -> Estimate | None:
        return None if self.score is None else Estimate(self.score, self.low, self.high)

    @property
    def lead_estimate(self) -> Estimate:
        return Estimate(self.lead, self.lead_low, self.lead_high)


@dataclass(frozen=True)
class SeatFigures(Earnings):
    side: str


@dataclass(frozen=True)
class Strength:
    """One player's games against itself."""

    player: str
    games: int
    independent_games: int
    first_wins: float | None
    second_wins: float | None
    draws: float | None
    """Games that no one team won. These need rivals."""
    first_score: float | None
    """The first side's share of the wins."""
    mean_plies: float
    mean_moves: float
    """Without the rolls of dice."""
    branching: float
    """The mean number of legal moves at a player's turn."""
    intervals: Mapping[str, Interval | None]
    """Of each figure above, by its name. A mean of too few games has none."""
    seats: list[SeatFigures]
    skill: Skill | None = None

    def estimate(self, name: str) -> Estimate:
        return Estimate(getattr(self, name), *(self.intervals[name] or ()))


@dataclass(frozen=True)
class FirstMove:
    """The intervals of all first moves hold together."""

    move: str
    games: int
    score: float
    """For the side that makes it: its share of the wins, or in a scored game its mean return."""
    low: float | None
    high: float | None


@dataclass(frozen=True)
class FirstMoveGroups:
    """Moves that half the games picked, and by how much the better ones lead in the other half."""

    better: list[str]
    worse: list[str]
    lead: float
    low: float
    high: float


def strength_of(player: Player, results: Results) -> Strength:
    """A has the first side in each game."""
    size, moves = _independent(player, results), results.plies - results.rolls
    wins_alone = results.win_shares == 1
    sides = player.game.side_names
    seats = [_seat(name, side, results, size) for side, name in enumerate(sides)]
    shares: dict[str, float | None] = dict.fromkeys(("first_wins", "second_wins", "draws"))
    if results.table.has_rivals:
        counted = wins_alone[:, 0], wins_alone[:, 1], ~wins_alone.any(axis=1)
        shares = {name: float(it.mean()) for name, it in zip(shares, counted, strict=True)}
    first = seats[0].won
    estimates: dict[str, tuple[Any, Interval | None]] = {
        **{
            name: (it, None if it is None else wilson_interval(it, size))
            for name, it in shares.items()
        },
        "first_score": (first.mean, first.interval) if first else (None, None),
        "mean_plies": _ratio(results.plies, np.ones_like(moves), size),
        "mean_moves": _ratio(moves, np.ones_like(moves), size),
        "branching": _ratio(results.candidates.sum(axis=1), moves, size),
    }
    return Strength(
        player.name,
        len(results),
        size,
        **{name: figure for name, (figure, _) in estimates.items()},
        intervals={name: interval for name, (_, interval) in estimates.items()},
        seats=seats,
    )


def skill_of(player: Player, weaker: Player, results: Results) -> Skill:
    are_fresh, names = plays_by_lot(player) or plays_by_lot(weaker), (player.name, weaker.name)
    if results.table == PLAIN_DUEL:
        pairs, distinct = count_pairs(results)
        size = effective_size(pairs, results.score, sum(pairs) if are_fresh else distinct)
        share = Estimate(results.score, *wilson_interval(results.score, size))
        return Skill(weaker.name, len(results), *share, *share.scaled(4, -2))
    match = summarise_table(names, results, 0, are_fresh or is_dealt(player.game))
    won = match.returns[0].won if results.table.has_rivals else None
    score, low, high = won or (None, None, None)
    lead = Estimate(match.lead or 0.0, match.lead_low, match.lead_high)
    return Skill(weaker.name, len(results), score, low, high, *lead)


def rank_first_moves(player: Player, side: int, games: Mapping[str, Results]) -> list[FirstMove]:
    """Best first. Bonferroni's correction allows for the luck of being the best of many."""
    risk, moves = RISK / len(games), []
    for move, results in games.items():
        estimate = _mean_return if results.table.has_scores else _win_share
        moves.append(
            FirstMove(
                move, len(results), *estimate(side, results, _independent(player, results), risk)
            )
        )
    return sorted(moves, key=lambda move: -move.score)


def group_first_moves(
    player: Player, side: int, games: Mapping[str, Results]
) -> FirstMoveGroups | None:
    """The best and the worst quarter, which far fewer games tell apart than they do single moves.

    Each move's nth game has the same seeds, so all the nth games make one sample.
    """
    picking = {move: results[::2] for move, results in games.items()}
    ranked = [it.move for it in rank_first_moves(player, side, picking)]
    size = max(len(ranked) // 4, 1)
    better, worse = ranked[:size], ranked[::-1][:size]
    fresh = [games[move][1::2] for move in (*better, *worse)]
    points = np.array(
        [(it.returns if it.table.has_scores else it.win_shares)[:, side] for it in fresh]
    )
    leads = points[:size].sum(axis=0) - points[size:].sum(axis=0)
    independent = min(_independent(player, results) for results in fresh)
    lead, interval = _ratio(leads, np.full_like(leads, size), independent)
    return FirstMoveGroups(better, worse, lead, *interval) if interval else None


def _independent(player: Player, results: Results) -> int:
    is_fresh = plays_by_lot(player) or (results.table != PLAIN_DUEL and is_dealt(player.game))
    return len(results) if is_fresh else len(np.unique(results.fingerprints))


def _seat(name: str, side: int, results: Results, independent: int) -> SeatFigures:
    if results.table.has_scores and not results.table.has_rivals:
        return SeatFigures(*_mean_return(side, results, independent), None, None, None, name)
    won = _win_share(side, results, independent)
    if results.table == PLAIN_DUEL:
        return SeatFigures(*won.scaled(2, -1), *won, name)
    return SeatFigures(*_mean_return(side, results, independent), *won, name)


def _mean_return(side: int, results: Results, independent: int, risk: float = RISK) -> Estimate:
    extremes = extremes_of(results)
    mean = estimate_mean(results.returns[:, side], independent, extremes, risk)
    return mean if results.table.has_scores else mean.within(*extremes)


def _win_share(side: int, results: Results, independent: int, risk: float = RISK) -> Estimate:
    shares = results.win_shares[:, side]
    if not results.table.has_elo:
        return estimate_mean(shares, independent, (0, 1), risk).within(0, 1)
    score, counts = (
        float(shares.mean()),
        np.bincount((2 * shares).astype(int), minlength=3).tolist(),
    )
    size, z = effective_size(counts, score, independent), NormalDist().inv_cdf(1 - risk / 2)
    return Estimate(score, *wilson_interval(score, size, z))


def _ratio(
    totals: Words | Floats, counts: Words | Floats, independent: int
) -> tuple[float, Interval | None]:
    """Of two sums over the games, with its interval by the delta method."""
    ratio = float(totals.sum() / max(counts.sum(), 1))
    if independent < FEWEST_FOR_A_MEAN or not counts.any():
        return ratio, None
    spread = float(np.std(totals - ratio * counts, ddof=1) / counts.mean())
    margin = Z * spread / math.sqrt(independent)
    return ratio, (ratio - margin, ratio + margin)
