"""Fitting the end of a run into its minutes. Games are never cut short: fewer are begun."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from plybreed.arena.events.matches import MatchResult, summarise
from plybreed.arena.play.arena import Arena
from plybreed.arena.play.batches import Matchup
from plybreed.arena.play.results import Results
from plybreed.native import working_time
from plybreed.training.meetings import games_to_a_deal, whole_deals

ENDING_SHARE = 0.06  # of a run: the most that is set aside for a play-off, and again for a retest
GROWTH = 2  # a lot of games is at most so many times those that its pace was judged from


class Deadline(NamedTuple):
    time: float = math.inf
    """By `working_time`."""

    @classmethod
    def after(cls, seconds: float) -> "Deadline":
        return cls(working_time() + seconds)

    @property
    def seconds_left(self) -> float:
        return max(self.time - working_time(), 0)

    def part(self, share: float) -> "Deadline":
        """When that share of the time left is gone."""
        return self.after(share * self.seconds_left)

    def allows(self, arena: Arena, games: int) -> bool:
        """At the pace of the arena's latest games."""
        return games * arena.seconds_per_game < self.seconds_left


def fewest_games(arena: Arena) -> int:
    """A pair for each worker takes no longer than one."""
    return whole_deals(arena.game, 2 * arena.workers)


def play_until(deadline: Deadline, arena: Arena, matchup: Matchup) -> Results:
    """The first of its games, in whole deals, and all of them if there is time."""
    if deadline.time == math.inf:
        return arena.play([matchup])
    parts, played, started = list[Results](), 0, working_time()
    lot = fewest = fewest_games(arena)
    deal = games_to_a_deal(arena.game)
    while lot := min(lot, matchup.games - played):
        parts.append(arena.play([matchup.part(played, lot)]))
        played += lot
        # By all the games so far, since a few that end at once say nothing of the rest.
        affordable = played * deadline.seconds_left / max(working_time() - started, 1e-9)
        if affordable < fewest / 2:  # ending now is the nearer to it
            break
        lot = max(deal * int(min(GROWTH * played, affordable / 2) / deal), fewest)
    return Results.joined(parts)


def retest(
    deadline: Deadline, arena: Arena, matchups: Mapping[str, Matchup]
) -> dict[str, MatchResult]:
    """A champion's, by the opponent's name. The opponents share the time evenly."""
    matches: dict[str, MatchResult] = {}
    for name, matchup in matchups.items():
        arena.progress.begin(f"The retest against {name}", matchup.games)
        started, own = working_time(), deadline.part(1 / (len(matchups) - len(matches)))
        results = play_until(own, arena, matchup)
        matches[name] = summarise("the champion", name, results, working_time() - started)
    return matches
