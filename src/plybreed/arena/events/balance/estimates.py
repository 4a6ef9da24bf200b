"""What a game's designer is told, worked out from results. Intervals are 95% ones."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from plybreed.arena.events.event import plays_by_lot
from plybreed.arena.events.matches import count_pairs
from plybreed.arena.play.results import Results
from plybreed.arena.ratings.elo import Z, effective_size, wilson_interval
from plybreed.native import Words
from plybreed.players.player import Player

FEWEST_FOR_A_MEAN = 20  # independent games, below which the normal interval is too narrow

Interval = tuple[float, float]


@dataclass(frozen=True)
class Skill:
    """A player's score against a weaker one, from both sides."""

    opponent: str
    games: int
    score: float
    low: float
    high: float


@dataclass(frozen=True)
class Strength:
    """One player's games against itself."""

    player: str
    games: int
    independent_games: int
    first_wins: float
    second_wins: float
    draws: float
    first_score: float
    mean_plies: float
    mean_moves: float
    """Without the rolls of dice."""
    branching: float
    """The mean number of legal moves at a player's turn."""
    intervals: Mapping[str, Interval | None]
    """Of each figure above, by its name. A mean of too few games has none."""
    skill: Skill | None = None


@dataclass(frozen=True)
class FirstMove:
    """Its score for the side that makes it. The intervals of all first moves hold together."""

    move: str
    games: int
    score: float
    low: float
    high: float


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
    lost, drawn, won = (np.bincount(results.points, minlength=3) / len(results)).tolist()
    shares = {"first_wins": won, "second_wins": lost, "draws": drawn}
    estimates: dict[str, tuple[float, Interval | None]] = {
        **{name: (share, wilson_interval(share, size)) for name, share in shares.items()},
        "first_score": _score(results.points, size, Z),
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
        skill=None,
    )


def skill_of(player: Player, weaker: Player, results: Results) -> Skill:
    pairs, distinct = count_pairs(results)
    independent = sum(pairs) if plays_by_lot(player) or plays_by_lot(weaker) else distinct
    interval = wilson_interval(results.score, effective_size(pairs, results.score, independent))
    return Skill(weaker.name, len(results), results.score, *interval)


def rank_first_moves(player: Player, side: int, games: Mapping[str, Results]) -> list[FirstMove]:
    """Best first. Bonferroni's correction allows for the luck of being the best of many."""
    z, moves = NormalDist().inv_cdf(1 - 0.025 / len(games)), []
    for move, results in games.items():
        score, interval = _score(_points_of(side, results), _independent(player, results), z)
        moves.append(FirstMove(move, len(results), score, *interval))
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
    points = np.array([_points_of(side, results) for results in fresh])
    leads = points[:size].sum(axis=0) - points[size:].sum(axis=0)
    independent = min(_independent(player, results) for results in fresh)
    lead, interval = _ratio(leads, np.full_like(leads, 2 * size), independent)
    return FirstMoveGroups(better, worse, lead, *interval) if interval else None


def _points_of(side: int, results: Results) -> Words:
    return 2 - results.points if side else results.points


def _independent(player: Player, results: Results) -> int:
    return len(results) if plays_by_lot(player) else len(np.unique(results.fingerprints))


def _score(points: Words, independent: int, z: float) -> tuple[float, Interval]:
    score, counts = float(points.mean()) / 2, np.bincount(points, minlength=3).tolist()
    return score, wilson_interval(score, effective_size(counts, score, independent), z)


def _ratio(totals: Words, counts: Words, independent: int) -> tuple[float, Interval | None]:
    """Of two sums over the games, with its interval by the delta method."""
    ratio = float(totals.sum() / max(counts.sum(), 1))
    if independent < FEWEST_FOR_A_MEAN or not counts.any():
        return ratio, None
    spread = float(np.std(totals - ratio * counts, ddof=1) / counts.mean())
    margin = Z * spread / math.sqrt(independent)
    return ratio, (ratio - margin, ratio + margin)
