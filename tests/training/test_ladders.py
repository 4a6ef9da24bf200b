"""Ladders from imagined games, between efforts whose true Elo is known."""

import numpy as np
import pytest

from plybreed.arena.ratings.curves import Curve, Trial
from plybreed.search.levels import GLANCE
from plybreed.training.ladders import ROUNDS, pairings, place_levels


def placed(true_elo, seed):
    random, trials = np.random.default_rng(seed), []
    for games, _ in ROUNDS:
        for lower, place in list(pairings(Curve.fitted(trials))):
            lead = true_elo(place) - (0 if lower is None else true_elo(lower))
            wins = random.binomial(games, 1 / (1 + 10 ** (-lead / 400)))
            trials.append(Trial(lower, place, games, wins / games))
    return place_levels(Curve.fitted(trials))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("true_elo", "steps", "reaches_the_top"),
    [
        (lambda effort: 1800 * effort, 9, True),
        (lambda effort: 300 + 1500 * effort**2, 9, True),
        (lambda effort: 700 + 3500 * effort, 9, False),
        (lambda effort: 150 + 550 * np.tanh(4 * effort), 4, True),
    ],
)
def test_each_step_is_worth_about_the_same(true_elo, steps, reaches_the_top, seed):
    places = placed(true_elo, seed)
    gains = np.diff(true_elo(places))
    assert all(80 < it < 300 for it in gains[:steps]) and gains[steps + 1 :].sum() < 80
    assert (places[-1] == 1) == reaches_the_top
    assert 80 < true_elo(places[0]) < true_elo(GLANCE) + 300


def test_where_luck_leaves_room_for_no_step_the_levels_still_differ():
    places = placed(lambda effort: 120 * effort, seed=0)
    assert places[1] < 0.8 and places[-1] == 1 and all(np.diff(places) > 0)


def test_the_curve_is_less_sure_where_no_games_were_played():
    curve = Curve.fitted([Trial(None, 0, 400, 0.64), Trial(0, 0.2, 400, 0.76)])
    assert curve.elo_at(np.array([0, 0.2])) == pytest.approx([100, 300], abs=10)
    assert curve.error(0, 0.2) == pytest.approx(20, abs=2) and curve.error(0.8, 1) > 200
