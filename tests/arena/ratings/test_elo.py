import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plybreed.arena.ratings.elo import elo_from_score, rate, verdict


def margin(rating):
    return (rating.elo_high - rating.elo_low) / 2


def test_pairs_give_what_fastchess_prints():
    rating = rate([34, 54, 63, 64, 75])
    assert (round(rating.elo, 2), round(margin(rating), 2)) == (55.58, 27.65)


def test_single_games_give_what_cutechess_prints():
    rating = rate([759, 1863, 880])
    assert (round(rating.elo, 1), round(margin(rating), 1)) == (12.0, 7.9)


def test_a_lopsided_score_has_a_finite_interval():
    rating = rate([726, 1, 1])
    assert round(rating.elo, 1) == -1074.1
    assert -1500 < rating.elo_low < rating.elo < rating.elo_high < -700


def test_sweeps_have_one_bound():
    won, lost = rate([0, 0, 0, 0, 100]), rate([100, 0, 0, 0, 0])
    assert (won.elo, won.elo_high, lost.elo, lost.elo_low) == (None,) * 4
    assert won.elo_low == pytest.approx(-lost.elo_high)
    # The exact bound: the score at which 100 straight wins have a chance of 2.5%.
    assert won.elo_low == pytest.approx(elo_from_score(0.025 ** (1 / 100)), abs=10)


def test_all_draws_still_leave_doubt():
    rating = rate([0, 0, 50, 0, 0])
    assert rating.elo == 0
    assert 10 < rating.elo_high < 40
    assert verdict("a", "b", rating) == "These games do not show whether a or b is stronger."


def test_verdicts_name_the_stronger():
    assert (
        verdict("a", "b", rate([34, 54, 63, 64, 75])) == "a is stronger than b, by at least 28 Elo."
    )
    assert (
        verdict("a", "b", rate([75, 64, 63, 54, 34])) == "b is stronger than a, by at least 28 Elo."
    )


@given(st.lists(st.integers(0, 3) | st.integers(0, 10**6), min_size=5, max_size=5).filter(any))
def test_figures_are_ordered_and_never_nan(counts):
    rating = rate(counts)
    figures = [each for each in (rating.elo_low, rating.elo, rating.elo_high) if each is not None]
    assert figures == sorted(figures)
    assert figures
    assert all(map(math.isfinite, figures))
    assert 0 <= rating.superiority <= 1


@pytest.mark.parametrize("pairs", [10, 30, 100, 1000])
@pytest.mark.parametrize(
    "chances",
    [
        (0.12, 0.19, 0.22, 0.22, 0.25),
        (0.25, 0, 0.5, 0, 0.25),
        (0.01, 0.1, 0.75, 0.12, 0.02),
        (0.002, 0.008, 0.05, 0.14, 0.8),
        (0, 0, 0.02, 0, 0.98),
    ],
    ids=["even", "no draws", "drawish", "lopsided", "near a sweep"],
)
def test_intervals_cover_the_truth(chances, pairs):
    truth = elo_from_score(np.dot(chances, [0, 0.25, 0.5, 0.75, 1]))
    ratings = map(rate, np.random.default_rng(pairs).multinomial(pairs, chances, 3000).tolist())
    covered = np.mean(
        [
            (low is None or low <= truth) and (high is None or truth <= high)
            for _, low, high, _ in ratings
        ]
    )
    informative = pairs * (1 - max(chances)) >= 40
    assert 0.925 <= covered <= (0.965 if informative else 1)
