"""Many short matches in one call, for an optimiser that wants only their scores."""

from collections.abc import Iterator, Sequence

import numpy as np

from plybreed.arena.events.event import MAX_GAMES, Event, Forfeits
from plybreed.arena.play.arena import Arena
from plybreed.arena.play.batches import Matchup
from plybreed.native import Floats, derive_seed
from plybreed.players.player import Player
from plybreed.support.errors import check_range


def play_pairings(event: Event, pairs: Sequence[tuple[Player, Player]], games: int) -> Floats:
    """The first player's score in each. All have the openings of a match with the event's seed."""
    check_range("The number of games", games, 1, MAX_GAMES)
    check_range("The number of games in all", games * len(pairs), 0, MAX_GAMES)
    players = [player for pair in pairs for player in pair]
    event.check_players(players)
    seed = derive_seed(event.seed, "match")
    matchups = [event.matchup(a.strategy, b.strategy, games, seed) for a, b in pairs]
    points, of_each_kind = list[int](), {(type(it.strategy), type(it.brain)): it for it in players}
    with event.arena(event.conditions((games + 1) // 2), players) as arena:
        arena.warm_up(*(player.strategy for player in of_each_kind.values()))
        for batch in stream_points(arena, matchups, pairs, Forfeits()):
            points += batch
            if event.progress:
                event.progress(len(batch))
    return np.reshape(points, (-1, games)).mean(axis=1) / 2


def stream_points(
    arena: Arena,
    matchups: Sequence[Matchup],
    pairs: Sequence[tuple[Player, Player]],
    forfeits: Forfeits,
) -> Iterator[list[int]]:
    """The first players' points, a batch at a time. Each pair has a matchup of equal length."""
    done = 0
    for results, reports in arena.stream(matchups):
        for row in np.flatnonzero(results.forfeits).tolist():
            a, b = pairs[(done + row) // matchups[0].games]
            number = matchups[0].first_game + done + row + 1
            forfeits.add(number, (a.name, b.name), results.forfeits[row], reports[row].reason)
        done += len(results)
        yield results.points.tolist()
