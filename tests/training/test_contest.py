"""A contest plays its meetings in the order that suits the workers, and nothing can tell."""

from random import Random
from unittest.mock import patch

import numpy as np

import plybreed
from plybreed.arena.play.arena import open_arena
from plybreed.arena.play.batches import Worker
from plybreed.search.limits import Limits
from plybreed.training.evolution.contest import Contest, GameSettings
from plybreed.training.evolution.scoring import ByResult


def test_opponents_of_two_kinds_are_seated_once_and_keep_their_own_results():
    game, settings = plybreed.load_game("gomoku,size=10"), GameSettings(Limits(), 2, 0, ByResult())
    script, random = (plybreed.load_player(it, game).brain for it in ("reference", "random"))
    with (
        open_arena(game, 1) as arena,
        patch.object(Worker, "_new_table", autospec=True, side_effect=Worker._new_table) as seated,
    ):
        contest = Contest(arena, [script] * 3, Random(1), settings)
        for _ in range(2):
            played = contest.play_against([0, 1, 2], [script, random], games=2)
        assert seated.call_count == 2
        singly = [arena.play([it]).rows for it in played.matchups]
    assert np.array_equal(played.results.rows, np.concatenate(singly))
