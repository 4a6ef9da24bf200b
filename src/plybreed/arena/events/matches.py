"""A match: players that rotate over each deal, and what each one gets."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from string import ascii_uppercase

import numpy as np

from plybreed.arena.events.event import MAX_GAMES, Event, plays_by_lot
from plybreed.arena.events.returns import PlayerReturn, Rotations
from plybreed.arena.events.runner import Fixture, Runner
from plybreed.arena.events.verdicts import verdict_on
from plybreed.arena.play.batches import Played
from plybreed.arena.play.results import PLAIN_DUEL, Lineup, Results
from plybreed.arena.play.rotations import Rotation, Seating
from plybreed.arena.ratings.elo import rate, score_from_elo, verdict
from plybreed.arena.ratings.means import Estimate
from plybreed.arena.ratings.sprt import SprtResult, check_hypotheses, sprt
from plybreed.games.game import Game
from plybreed.players.player import Player
from plybreed.support.errors import InputError, check_range

DEFAULT_GAMES, DEFAULT_SPRT_GAMES = 1000, 50_000
STALE_PAIRS = 500  # an SPRT gives up after so many in a row that repeat earlier ones


@dataclass(frozen=True)
class MatchResult:
    """`returns` has each player's figures. The rest are from the first player's point of view.

    Intervals are 95% ones, and a figure that the games do not bound is None. So is all that needs
    two opposed players, unless the match `has_elo`. docs/explanations/statistics.md explains each.
    """

    games: int
    wins: int | None
    draws: int | None
    """Games in which it shared the lead."""
    losses: int | None
    score: float | None
    """Its share of the wins. These four are None in a scored game without rivals."""
    elo: float | None
    elo_low: float | None
    elo_high: float | None
    superiority: float | None
    pairs: list[int]
    """How many pairs of games gave 0, 1/2, 1, 3/2 and 2 points."""
    distinct_pairs: int
    forfeits: int
    verdict: str
    seconds: float
    forfeits_by: list[int] = field(default_factory=list)
    """By each player."""
    forfeit_reasons: list[str] = field(default_factory=list)
    sprt: SprtResult | None = None
    returns: list[PlayerReturn] = field(default_factory=list)
    lead: float | None = None
    """Between two players: its mean return less the other's, deal by deal."""
    lead_low: float | None = None
    lead_high: float | None = None
    rotations: int = 0
    independent_rotations: int = 0
    cut_short: int = 0
    """How many games ended at the limit on plies."""
    has_elo: bool = True
    has_scores: bool = False


def planned_games(games: int | None, sequential: bool, rotation: int = 2) -> int:
    """More than two games to a deal are played in whole rotations."""
    if games is None:
        games = DEFAULT_SPRT_GAMES if sequential else DEFAULT_GAMES
    games = check_range("The number of games", games, 1, MAX_GAMES)
    return games + -games % rotation if rotation > 2 else games


def match_lineup(game: Game, players: int, seating: Seating | None = None) -> Lineup:
    return Lineup.of(game, Rotation.of(game.teams, players, seating or Seating.of(game, players)))


def play_match(
    event: Event,
    players: Sequence[Player],
    games: int | None,
    hypotheses: Sequence[float] | None,
    seating: Seating | None = None,
) -> MatchResult:
    event.check_players(players)
    table = match_lineup(event.game, len(players), seating)
    games = planned_games(games, hypotheses is not None, table.rotation)
    games += 0 if table.has_rivals else -games % table.rotation  # so that nobody only sits out
    if hypotheses is not None and not table.has_elo:
        raise InputError(
            f"An SPRT is stated in Elo, which needs two opposed players, and this match of "
            f"{event.game} has no Elo. Play a set number of games, and read the returns' intervals."
        )
    test = None if hypotheses is None else _SequentialTest(*check_hypotheses(hypotheses))
    names, parts = distinct_names(*(it.name for it in players)), list[Results]()
    named = [replace(it, name=name) for it, name in zip(players, names, strict=True)]
    are_fresh = event.rotations_are_fresh(players)

    def so_far() -> MatchResult:
        result = summarise_table(names, Results.joined(parts), runner.seconds, are_fresh)
        decision = test.result if test else None
        return replace(result, forfeit_reasons=runner.forfeit_reasons, sprt=decision)

    with event.arena(event.conditions(-(-games // table.rotation)), players) as arena:
        arena.warm_up(*(player.strategy for player in players))
        runner = Runner(event, arena, play_varies=any(map(plays_by_lot, players)))
        fixture, until = Fixture(named, range(games), seating), test.until_decided if test else iter
        with runner.if_cut_short(so_far):
            runner.play([fixture], lambda played: parts.append(played.results), until)
        return so_far()


def distinct_names(*names: str) -> list[str]:
    uses = Counter(names)
    lettered = zip(names, ascii_uppercase, strict=False)
    return [name if uses[name] == 1 else f"{name} ({letter})" for name, letter in lettered]


def summarise(a: str, b: str, results: Results, seconds: float) -> MatchResult:
    """A's games against B, or alone."""
    return summarise_table([a, b][: results.table.players], results, seconds)


def summarise_table(
    names: Sequence[str], results: Results, seconds: float, are_fresh: bool = False
) -> MatchResult:
    table, rotations = results.table, Rotations(results, are_fresh)
    if not table.has_rivals and table.rotation > len(results):  # stopped before all had played
        names = names[:1]
    returns = [rotations.of_player(*each) for each in enumerate(names)]
    lead, lead_low, lead_high = rotations.lead(0, 1) if len(names) == 2 else (None, None, None)
    points = results.points[(results.players == 0).any(axis=1) | table.has_elo]
    losses, draws, wins = np.bincount(points, minlength=3).tolist()
    if not table.has_rivals:
        wins, draws, losses = (None,) * 3 if table.has_scores else (wins, 0, draws + losses)
    result = MatchResult(
        len(results),
        wins,
        draws,
        losses,
        score=returns[0].win_share,
        elo=None,
        elo_low=None,
        elo_high=None,
        superiority=None,
        pairs=[],
        distinct_pairs=0,
        forfeits=int(np.count_nonzero(results.forfeits)),
        forfeits_by=results.forfeits_by_player(),
        verdict=verdict_on(returns, rotations),
        seconds=seconds,
        returns=returns,
        lead=lead,
        lead_low=lead_low,
        lead_high=lead_high,
        rotations=len(rotations),
        independent_rotations=rotations.independent,
        cut_short=int(results.cut_short.sum()),
        has_elo=table.has_elo,
        has_scores=table.has_scores,
    )
    return _with_elo(result, results) if table.has_elo else result


def _with_elo(result: MatchResult, results: Results) -> MatchResult:
    """The shares of the wins, and the returns of a plain duel, then agree with the rating."""
    score, pairs = results.score, count_pairs(results)[0]
    distinct = result.independent_rotations if sum(pairs) else 0
    rating, (a, b) = rate(pairs, score, distinct), result.returns
    low, high = score_from_elo(rating.elo_low, 0), score_from_elo(rating.elo_high, 1)
    shares = Estimate(score, low, high), Estimate(1 - score, 1 - high, 1 - low)
    earned = [a.earned, b.earned]
    result = replace(result, **rating._asdict(), score=score, pairs=pairs, distinct_pairs=distinct)
    if not result.has_scores:
        result = replace(result, verdict=verdict(a.player, b.player, rating))
    if results.table == PLAIN_DUEL:
        earned = [it.scaled(2, -1) for it in shares]
        lead = shares[0].scaled(4, -2)
        result = replace(result, lead=lead.mean, lead_low=lead.low, lead_high=lead.high)
    returns = map(PlayerReturn.of, (a.player, b.player), earned, shares)
    return replace(result, returns=list(returns))


def count_pairs(results: Results) -> tuple[list[int], int]:
    """How many pairs took each score, and how many repeat no other. An odd game is in none."""
    first, second = results[:-1:2], results[1::2]
    pairs = np.bincount(first.points + second.points, minlength=5).tolist()
    return pairs, len(set((first.fingerprints ^ (second.fingerprints >> 1)).tolist()))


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
