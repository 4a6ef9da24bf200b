"""How a run sets two players against each other, in any game, and reads the result."""

import math
from collections.abc import Mapping
from statistics import NormalDist
from typing import Any

import numpy as np

from plybreed.arena.events.matches import MatchResult
from plybreed.arena.events.returns import Rotations
from plybreed.arena.play.batches import Matchup
from plybreed.arena.play.results import Results
from plybreed.arena.play.rotations import Seating, rotation_length
from plybreed.arena.ratings.elo import score_from_elo
from plybreed.arena.ratings.means import RISK, Estimate, with_interval
from plybreed.games.game import Game
from plybreed.players.strategy import Strategy

ALONE = "alone"  # in place of an opponent's name
SLIGHT = 0.1  # what a lead that has no interval adds to the likelihood of superiority


def has_rivals(game: Game) -> bool:
    return rotation_length(game.teams) > 1


def games_to_a_deal(game: Game) -> int:
    return max(rotation_length(game.teams), 2)


def whole_deals(game: Game, games: int) -> int:
    """So many games or a few more. Two sides may play an odd game, as in any match."""
    return games + -games % games_to_a_deal(game) if rotation_length(game.teams) != 2 else games


def meeting(game: Game, a: Strategy, b: Strategy, games: int, *run: Any) -> Matchup:
    """A takes each team in turn against B. Where there is only one, each plays every deal alone."""
    seated = Seating.BY_TEAM if has_rivals(game) else Seating.ONE_AT_A_TIME
    return Matchup(a, b, whole_deals(game, games), *run)._replace(seated=seated)


def edge(results: Results) -> float:
    """From 0 to 1, where a half is level: the share of the deals on which A got more than B."""
    if results.table.has_elo and not results.table.has_scores:
        return results.score
    ours, theirs = Rotations(results).returns.T
    return float(np.sign(ours - theirs).mean() + 1) / 2


def superiority(result: MatchResult) -> float:
    """The likelihood that A's mean return is the higher."""
    if result.superiority is not None and not result.has_scores:
        return result.superiority
    lead, low, high = result.lead or 0.0, result.lead_low, result.lead_high
    if low is None or high is None or not low < lead < high:
        return 0.5 + math.copysign(SLIGHT, lead) * bool(lead)
    error = (lead - low if lead > 0 else high - lead) / NormalDist().inv_cdf(1 - RISK / 2)
    return NormalDist().cdf(lead / error)


def figures(results: Results, opponent: str) -> dict[str, float]:
    """A's, as metrics. The first is what it plays for."""
    found = {}
    if results.table.has_scores:
        found[f"return_{opponent}"] = float(np.nanmean(results.returns_by_player[:, 0]))
    if results.table.has_rivals or not results.table.has_scores:
        found[f"score_{opponent}"] = results.score
    return {key: round(it, 4) for key, it in found.items()}


def write_return(value: float) -> str:
    return f"{value:z,.{0 if abs(value) >= 100 else 2}f}"


def retest_figure(result: Mapping[str, Any]) -> float:
    """What the champion plays for. `result` is a match's, as a run stores it."""
    return result["returns"][0]["mean"] if result.get("has_scores") else result["score"]


def describe_retests(result: Mapping[str, Any]) -> str:
    """A sentence on a run's `result`, as it is stored. It credits training only with its own."""
    each = [
        f"{_describe_retest(opponent, it)}, in {it['games']:,} games"
        for opponent, it in result.get("retest", {}).items()
    ]
    who = "Its champion"
    if result.get("trained_won") is False:
        who = "That player, which this run did not train,"
    return f"{who} scores {'; '.join(each)}." if each else ""


def _describe_retest(opponent: str, result: Mapping[str, Any]) -> str:
    if result.get("has_scores"):
        ours, theirs = (Estimate(it["mean"], it["low"], it["high"]) for it in result["returns"])
        return f"a mean return of {with_interval(ours)}, to {with_interval(theirs)} for {opponent}"
    if result.get("has_elo", True):
        ends = score_from_elo(result.get("elo_low"), 0), score_from_elo(result.get("elo_high"), 1)
        return f"{with_interval(Estimate(result['score'], *ends), True)} against {opponent}"
    ours, theirs = result["returns"]
    won = with_interval(Estimate(*(ours[f"win_share{it}"] for it in ("", "_low", "_high"))), True)
    return f"{won} of the wins, to {theirs['win_share']:.1%} for {opponent}"
