"""The scorer's algebra against scipy's distributions."""

import numpy as np
import pytest
from scipy.stats import multivariate_t

from model.gestalt.files import load_model
from model.observers.search.cloud import Cloud
from model.observers.search.scoring import TAILS, Hypotheses, Scorer
from model.tracking.dots import Frame
from model.tracking.tracker import Tracker


@pytest.mark.parametrize("hidden", [[], [5], [4, 5, 14]])
def test_a_posture_scores_as_students_t_over_its_visible_joints(hidden):
    body = load_model("actions").body
    posture = body.means[0].reshape(-1, 3) + np.random.default_rng(0).normal(0, 2, (15, 3))
    dots, (assignment,) = Tracker().step([Frame(0, posture)])
    assignment[hidden] = -1
    scorer = Scorer(body, Cloud.of(dots, 0))
    placed = scorer.place(Hypotheses(assignment[None], posture[None], np.zeros((1, 15))))

    component, visible = placed.component[0], np.repeat(assignment >= 0, 3)
    covariance = body.mixture.covariances[component][visible][:, visible]
    density = multivariate_t(body.means[component][visible], covariance, df=TAILS).logpdf(
        posture.ravel()[visible]
    )
    expected = placed.support[0] + np.log(body.shares[component]) + density
    assert scorer.score(placed).score[0] == pytest.approx(expected, abs=0.05)
