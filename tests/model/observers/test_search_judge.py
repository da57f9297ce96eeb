"""The judge's algebra against scipy's distributions."""

import numpy as np
import pytest
from scipy.stats import multivariate_t

from model.gestalt.files import load_model
from model.observers.search.judge import TAILS, Guesses, Judge
from model.observers.search.tracks import Tracks


@pytest.mark.parametrize("hidden", [[], [5], [4, 5, 14]])
def test_a_posture_scores_as_students_t_over_its_visible_joints(hidden):
    body = load_model("actions").body
    posture = body.means[0].reshape(-1, 3) + np.random.default_rng(0).normal(0, 2, (15, 3))
    tracks = Tracks()
    tracks.update(posture, 1 / 120)
    assignment = np.arange(15)
    assignment[hidden] = -1
    judge = Judge(body, tracks, flat=False)
    placed = judge.place(Guesses(assignment[None], posture[None], np.zeros((1, 15))))

    component, visible = placed.component[0], np.repeat(assignment >= 0, 3)
    covariance = body.mixture.covariances[component][visible][:, visible]
    density = multivariate_t(body.means[component][visible], covariance, df=TAILS).logpdf(
        posture.ravel()[visible]
    )
    expected = placed.support[0] + np.log(body.shares[component]) + density
    assert judge.decide(placed).score[0] == pytest.approx(expected, abs=0.05)


def test_tracks_measure_noise_and_find_rigid_pairs():
    rng, tracks = np.random.default_rng(0), Tracks()
    places = rng.uniform(-50, 50, (12, 3))
    for frame in range(120):
        moved = places.copy()
        moved[0] *= 1 + 0.3 * np.sin(frame / 20)
        tracks.update(moved + rng.normal(0, 0.4, places.shape), 1 / 120)
    assert tracks.noise == pytest.approx(0.4, rel=0.2)
    assert np.median(tracks.wobble[0]) > 20 * tracks.wobble[1:, 1:].max()


def test_tracks_follow_dots_through_a_shuffle():
    rng, tracks = np.random.default_rng(0), Tracks()
    places, order = rng.uniform(-50, 50, (12, 3)), rng.permutation(12)
    tracks.update(places, 1 / 120)
    successor, new = tracks.update(places[order] + 0.5, 1 / 120)
    assert successor.tolist() == [*np.argsort(order), -1]
    assert not new.any()
