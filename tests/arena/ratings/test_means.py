import numpy as np
import pytest
from scipy import stats

from plybreed.arena.ratings.means import difference, estimate_mean, student_quantile


@pytest.mark.parametrize("degrees", [1, 2, 3, 4, 9, 30, 31, 500])
@pytest.mark.parametrize("chance", [0.975, 0.999])
def test_student_s_quantiles_are_scipy_s(chance, degrees):
    assert student_quantile(chance, degrees) == pytest.approx(stats.t.ppf(chance, degrees), 1e-3)


def test_symmetric_samples_get_student_s_interval():
    samples = np.array([1.0, 2, 4, 6, 7])
    expected = stats.t.interval(0.95, 4, samples.mean(), stats.sem(samples))
    assert estimate_mean(samples, 5, (0, 9)).interval == pytest.approx(expected)


@pytest.mark.parametrize("size", [10, 40, 250])
def test_skewed_means_and_their_differences_are_covered(size):
    random = np.random.default_rng(1)
    means = [estimate_mean(random.exponential(size=size), size, (0, 9)) for _ in range(1200)]
    assert 0.92 < np.mean([it.misses(1) <= 0 for it in means]) < 0.98
    leads = map(difference, means[::2], means[1::2])
    assert 0.93 < np.mean([it.misses(0) <= 0 for it in leads]) < 0.995


def test_samples_that_are_all_alike_claim_no_certainty():
    assert estimate_mean(np.ones(30), 30, (0, 1)).interval == pytest.approx(
        stats.binomtest(30, 30).proportion_ci()
    )
    assert estimate_mean(np.ones(30), 30, (1, 1)).interval is None
    assert estimate_mean(np.arange(30.0), 1, (0, 30)).interval is None
