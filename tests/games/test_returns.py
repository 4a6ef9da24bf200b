"""Returns and leaders, against plain sums."""

from statistics import mean

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import plybreed
from plybreed.games.returns import fill_win, leader
from plybreed.games.rules import DRAW

TEAMS = st.lists(st.integers(0, 3), min_size=1, max_size=8)


@given(TEAMS, st.data())
def test_the_leader_is_of_the_one_team_with_the_highest_mean(teams, data):
    scores = [data.draw(st.integers(-2, 2)) for _ in teams]
    means = {it: mean(s for s, t in zip(scores, teams, strict=True) if t == it) for it in teams}
    best = [team for team, it in means.items() if it == max(means.values())]
    expected = teams.index(best[0]) if len(best) == 1 < len(means) else DRAW
    assert leader(np.array(teams), np.array(scores, float)) == expected


def test_the_losers_share_what_the_winners_get():
    for teams, result, expected in [
        ((0, 1, 2), 2, [-0.5, -0.5, 1]),
        ((0, 1, 0, 1), 3, [-1, 1, -1, 1]),
        ((0, 1, 2), DRAW, [0, 0, 0]),
        ((0,), 0, [1]),
    ]:
        fill_win(np.array(teams), result, returns := np.full(len(teams), 9.0))
        assert returns.tolist() == expected


def test_an_outcome_has_each_sides_return():
    position = plybreed.load_game("chess").position()
    for move in ("f3", "e5", "g4", "Qh4#"):
        position = position.play(move)
    assert position.outcome.returns == (-1, 1)
