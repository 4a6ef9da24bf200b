"""Many short matches in one call, for an optimiser that wants only their scores."""

from collections.abc import Sequence

import numpy as np

from plybreed.arena.batches import Encounter
from plybreed.arena.events import MAX_GAMES, Event, Forfeits
from plybreed.errors import check_range
from plybreed.native import Floats, derive_seed
from plybreed.players.player import Player


def play_pairings(event: Event, pairs: Sequence[tuple[Player, Player]], games: int) -> Floats:
    """The first player's score in each. All have the openings of a match with the event's seed."""
    check_range("The number of games", games, 1, MAX_GAMES)
    check_range("The number of games in all", games * len(pairs), 0, MAX_GAMES)
    players = [player for pair in pairs for player in pair]
    event.check_players(players)
    seed, plies = derive_seed(event.seed, "match"), event.opening_plies
    encounters = [Encounter(a.strategy, b.strategy, games, seed, plies) for a, b in pairs]
    points, forfeits, done = np.zeros(games * len(pairs)), Forfeits(), 0
    with event.arena(event.conditions((games + 1) // 2), players) as arena:
        arena.warm_up(
            *{(type(it.strategy), type(it.brain)): it.strategy for it in players}.values()
        )
        for results, reports in arena.stream(encounters):
            points[done : done + len(results)] = results.points
            for row, report in reports.items():
                if results.forfeits[row]:
                    a, b = pairs[(done + row) // games]
                    forfeits.add(
                        done + row + 1, (a.name, b.name), results.forfeits[row], report.reason
                    )
            done += len(results)
            if event.progress:
                event.progress(len(results))
    return points.reshape(-1, games).mean(axis=1) / 2
