"""A contest plays its meetings in the order that suits the workers, and nothing can tell."""

from random import Random
from unittest.mock import patch

import numpy as np
import pytest

import plybreed
from plybreed.arena.play.arena import open_arena
from plybreed.arena.play.batches import Worker
from plybreed.search.limits import Limits
from plybreed.training.evolution.broods import Brood
from plybreed.training.evolution.contest import Contest, GameSettings
from plybreed.training.evolution.scoring import ByResult


def test_opponents_of_two_kinds_are_seated_once_and_keep_their_own_results():
    game, settings = plybreed.load_game("gomoku,size=10"), GameSettings(Limits(), 2, 0, ByResult())
    script, random = (plybreed.load_player(it, game).brain for it in ("reference", "random"))
    with (
        open_arena(game, 1) as arena,
        patch.object(Worker, "loop_for", autospec=True, side_effect=Worker.loop_for) as seated,
    ):
        contest = Contest(arena, [script] * 3, Random(1), settings)
        for _ in range(2):
            played = contest.play_against([0, 1, 2], [script, random], games=2)
        assert seated.call_count == 2
        singly = [arena.play([it]).rows for it in played.matchups]
    assert np.array_equal(played.results.rows, np.concatenate(singly))


def test_a_brood_is_bred_as_it_is_read_and_survives_ctrl_c():
    bred, interruptions = [], [KeyboardInterrupt]

    def children():
        random = Random(1)
        for number in range(5):
            bred.append(child := random.random())
            if number == 2 and interruptions:
                raise interruptions.pop()
            yield child

    brood, random = Brood(5, children), Random(1)
    assert brood[1] == bred[-1]
    assert len(bred) == 2
    with pytest.raises(KeyboardInterrupt):
        brood[3]
    assert list(brood) == [random.random() for _ in range(5)]
