import numpy as np
import pytest
from scipy.stats import binomtest, norm

from model.tasks.catalogue import EXPOSURE, MASK
from model.tasks.psychometrics import d_prime, fit_curve, wilson


@pytest.mark.parametrize(("correct", "trials"), [(0, 8), (5, 8), (37, 40), (40, 40)])
def test_the_interval_is_wilsons(correct, trials):
    expected = binomtest(correct, trials).proportion_ci(method="wilson")
    assert wilson(np.array(correct), np.array(trials)) == pytest.approx(tuple(expected), abs=1e-9)


def test_d_prime_recovers_the_separation_whatever_the_criterion():
    criteria, count = np.array([0.2, 0.75, 1.4]), np.array(10**6)
    found = d_prime(count * norm.sf(criteria, 1.5), count, count * norm.sf(criteria), count)
    assert found == pytest.approx(1.5, abs=1e-3)
    assert np.isfinite(d_prime(*np.array([4, 4, 0, 4])))
    assert np.isnan(d_prime(*np.array([1, 1, 0, 0])))


@pytest.mark.parametrize(("scale", "threshold"), [(EXPOSURE, 0.3), (MASK, 30)])
def test_the_interval_covers_a_simulated_observers_threshold(scale, threshold):
    """The simulated curve is a cumulative normal, which is not the shape that is fitted."""
    levels, trials = np.array(scale.levels, float), np.full(5, 60)
    ratio = np.log((levels + scale.log_offset) / (threshold + scale.log_offset))
    chance = 0.5 + 0.5 * norm.cdf(ratio if scale.rising else -ratio, scale=0.6)
    rng = np.random.default_rng(0)
    found = np.array(
        [fit_curve(scale, levels, rng.binomial(trials, chance), trials).thresholds for _ in range(12)]
    )
    assert np.median(found[:, 0]) == pytest.approx(threshold, rel=0.15)
    assert ((found[:, 1] < threshold) & (threshold < found[:, 2])).sum() >= 10


@pytest.mark.parametrize(("correct", "words"), [(40, "above"), (20, "below")])
def test_no_threshold_is_invented_beyond_the_levels(correct, words):
    curve = fit_curve(MASK, np.array(MASK.levels), np.full(5, correct), np.full(5, 40))
    assert np.isnan(curve.thresholds[0])
    assert words in curve.summary
