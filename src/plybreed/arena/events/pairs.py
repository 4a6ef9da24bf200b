"""Many short matches in one call, for an optimiser that wants only their scores."""

from collections.abc import Sequence

import numpy as np

from plybreed.arena.events.event import MAX_GAMES, Event
from plybreed.arena.events.matches import planned_games
from plybreed.arena.events.runner import Fixture, Runner
from plybreed.arena.play.rotations import rotation_length
from plybreed.native import Floats
from plybreed.players.player import Player
from plybreed.support.errors import InputError, check_range


def play_pairings(event: Event, pairs: Sequence[tuple[Player, Player]], games: int) -> Floats:
    """The first player's share of the wins in each, with the openings of a match of that seed."""
    if (length := rotation_length(event.game.teams)) == 1:
        raise InputError(
            f"{event.game} has no opponent to score against. A match gives its returns."
        )
    games = planned_games(games, False, length)
    check_range("The number of games in all", games * len(pairs), 0, MAX_GAMES)
    if not pairs:
        return np.zeros(0)
    players = [player for pair in pairs for player in pair]
    event.check_players(players)
    of_each_kind = {(type(it.strategy), type(it.brain)): it for it in players}
    with event.arena(event.conditions(-(-games // length)), players) as arena:
        arena.warm_up(*(player.strategy for player in of_each_kind.values()))
        results = Runner(event, arena).results([Fixture(pair, range(games)) for pair in pairs])
    return results.win_shares_by_player[:, 0].reshape(-1, games).mean(axis=1)
