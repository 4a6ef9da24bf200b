"""A match: two players, paired openings, and a rating."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from plybreed.arena.events.event import MAX_GAMES, Event
from plybreed.arena.events.runner import Fixture, Runner
from plybreed.arena.play.batches import Played
from plybreed.arena.play.results import Results
from plybreed.arena.ratings.elo import rate, verdict
from plybreed.arena.ratings.sprt import SprtResult, check_hypotheses, sprt
from plybreed.players.player import Player
from plybreed.support.errors import check_range

DEFAULT_GAMES, DEFAULT_SPRT_GAMES = 1000, 50_000
STALE_PAIRS = 500  # an SPRT gives up after so many in a row that repeat earlier ones


@dataclass(frozen=True)
class MatchResult:
    """From the first player's point of view. `elo_low` to `elo_high` is the 95% interval.

    A figure that the games do not bound is None. docs/explanations/statistics.md explains each.
    """

    games: int
    wins: int
    draws: int
    losses: int
    score: float
    elo: float | None
    elo_low: float | None
    elo_high: float | None
    superiority: float
    pairs: list[int]
    """How many pairs of games gave 0, 1/2, 1, 3/2 and 2 points."""
    distinct_pairs: int
    forfeits: int
    verdict: str
    seconds: float
    forfeits_by: list[int] = field(default_factory=list)
    """By the first player, and by the second."""
    forfeit_reasons: list[str] = field(default_factory=list)
    sprt: SprtResult | None = None


def planned_games(games: int | None, sequential: bool) -> int:
    if games is None:
        return DEFAULT_SPRT_GAMES if sequential else DEFAULT_GAMES
    return check_range("The number of games", games, 1, MAX_GAMES)


def play_match(
    event: Event, a: Player, b: Player, games: int | None, hypotheses: Sequence[float] | None
) -> MatchResult:
    event.check_players((a, b))
    games = planned_games(games, hypotheses is not None)
    test = None if hypotheses is None else _SequentialTest(*check_hypotheses(hypotheses))
    names, parts = distinct_names(a.name, b.name), list[Results]()
    fixture = Fixture(replace(a, name=names[0]), replace(b, name=names[1]), range(games))

    def so_far() -> MatchResult:
        result = summarise(*names, Results.joined(parts), runner.seconds)
        decision = test.result if test else None
        return replace(result, forfeit_reasons=runner.forfeit_reasons, sprt=decision)

    with event.arena(event.conditions((games + 1) // 2), (a, b)) as arena:
        arena.warm_up(a.strategy, b.strategy)
        runner, until = Runner(event, arena), test.until_decided if test else iter
        with runner.if_cut_short(so_far):
            runner.play([fixture], lambda played: parts.append(played.results), until)
        return so_far()


def distinct_names(a: str, b: str) -> tuple[str, str]:
    return (f"{a} (A)", f"{b} (B)") if a == b else (a, b)


def summarise(a: str, b: str, results: Results, seconds: float) -> MatchResult:
    losses, draws, wins = np.bincount(results.points, minlength=3).tolist()
    score = (wins + draws / 2) / len(results)
    pairs, distinct = count_pairs(results)
    rating = rate(pairs, score, distinct)
    return MatchResult(
        games=len(results),
        wins=wins,
        draws=draws,
        losses=losses,
        score=score,
        **rating._asdict(),
        pairs=pairs,
        distinct_pairs=distinct,
        forfeits=int(np.count_nonzero(results.forfeits)),
        forfeits_by=results.forfeits_by_player(),
        verdict=verdict(a, b, rating),
        seconds=seconds,
    )


def count_pairs(results: Results) -> tuple[list[int], int]:
    """How many pairs took each score, and how many repeat no other. An odd game is in none."""
    first, second = results[:-1:2], results[1::2]
    pairs = np.bincount(first.points + second.points, minlength=5).tolist()
    return pairs, len(np.unique(first.fingerprints ^ (second.fingerprints >> 1)))


class _SequentialTest:
    """It hears the games in their order, so the number of workers cannot change where it stops."""

    def __init__(self, elo0: float, elo1: float) -> None:
        self.pairs, self.seen, self.stale = [0] * 5, set[tuple[int, int]](), 0
        self.result = sprt(self.pairs, elo0, elo1)
        self._first: tuple[int, int] | None = None

    def until_decided(self, batches: Iterator[Played]) -> Iterator[Played]:
        for played in batches:
            results = played.results
            for row, game in enumerate(
                zip(results.points.tolist(), results.fingerprints.tolist(), strict=True)
            ):
                if self._hear(*game):
                    yield played.first(row + 1)
                    return
            yield played

    def _hear(self, points: int, fingerprint: int) -> bool:
        first, self._first = self._first, None if self._first else (points, fingerprint)
        if first is None:
            return False
        moves = first[1], fingerprint
        self.stale = self.stale + 1 if moves in self.seen else 0
        self.seen.add(moves)
        self.pairs[first[0] + points] += 1
        independent = [count * len(self.seen) / sum(self.pairs) for count in self.pairs]
        self.result = sprt(independent, self.result.elo0, self.result.elo1)
        return self.result.accepted is not None or self.stale >= STALE_PAIRS
