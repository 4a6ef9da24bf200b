"""A crew plays the same games as batches do."""

import numpy as np
import pytest

import plybreed
from plybreed.arena.play import quick
from plybreed.arena.play.arena import open_arena
from plybreed.arena.play.batches import Matchup
from plybreed.arena.play.hosting import Conditions
from plybreed.arena.play.results import Results


@pytest.mark.parametrize(("workers", "room"), [(1, 4096), (2, 4096), (3, 7)])
def test_quick_games_among_slow_ones_keep_their_results_and_order(workers, room, monkeypatch):
    monkeypatch.setattr(quick, "MOST_GAMES", room)
    game = plybreed.load_game("gomoku,size=10")
    names = "reference", "random", "classic,depth=1"
    players = [plybreed.load_player(it, game).strategy for it in names]
    matchups = [
        Matchup(players[seed % 2], players[seed % 3], 1 + seed % 11, seed, 2, seed % 4, 30)
        for seed in range(40)
    ]
    with open_arena(game, workers, Conditions(last_states=True, plies_kept=30)) as arena:
        expected = Results.joined(it.results for it in arena.stream(matchups))
        for _ in range(2):
            assert np.array_equal(arena.play(iter(matchups)).rows, expected.rows)
        assert arena.games_played == 3 * len(expected)
