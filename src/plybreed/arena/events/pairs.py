"""Many short matches in one call, for an optimiser that wants only their scores."""

from collections.abc import Sequence

from plybreed.arena.events.event import MAX_GAMES, Event
from plybreed.arena.events.runner import Fixture, Runner
from plybreed.native import Floats
from plybreed.players.player import Player
from plybreed.support.errors import check_range


def play_pairings(event: Event, pairs: Sequence[tuple[Player, Player]], games: int) -> Floats:
    """The first player's score in each. All have the openings of a match with the event's seed."""
    check_range("The number of games", games, 1, MAX_GAMES)
    check_range("The number of games in all", games * len(pairs), 0, MAX_GAMES)
    players = [player for pair in pairs for player in pair]
    event.check_players(players)
    of_each_kind = {(type(it.strategy), type(it.brain)): it for it in players}
    with event.arena(event.conditions((games + 1) // 2), players) as arena:
        arena.warm_up(*(player.strategy for player in of_each_kind.values()))
        points = Runner(event, arena).points([Fixture(a, b, range(games)) for a, b in pairs])
    return points.reshape(-1, games).mean(axis=1) / 2
