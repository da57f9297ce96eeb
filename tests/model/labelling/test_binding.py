from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from model.labelling import cmu
from model.labelling.binding import Binder
from model.labelling.learning import Spans, learn
from model.labelling.marker_set import spans_between
from model.labelling.samples import Samples
from model.labelling.signs import Corners, Orders
from model.labelling.trajectories import follow_markers
from tests.model.labelling.dressed import dressed


def test_the_signs_values():
    box = np.array([[[0, 0, 0], [2, 0, 0], [0, 3, 0], [0, 0, 4.0]]])
    assert Corners(np.array([[0, 1, 2, 3], [0, 2, 1, 3]]), np.ones(2)).values(box).ravel().tolist() == [
        24,
        -24,
    ]
    assert Orders(np.array([[2, 0, 3]]), np.ones(1)).values(box).item() == 5 - 4


@pytest.mark.parametrize("kind", ["corners", "orders"])
def test_a_trial_is_the_value_with_that_dot_put_in(kind):
    signs = getattr(cmu.built_in(), kind)
    postures = dressed(stop=2).positions
    dots = np.random.default_rng(0).normal(0, 50, (2, 3, 3))
    trials = signs.trials(postures, dots)
    for member, marker in enumerate(signs.groups[7]):
        moved = postures.copy()
        moved[:, marker] = dots[:, 2]
        np.testing.assert_allclose(trials[7, member, :, 2], signs.values(moved)[7])


def test_a_beam_that_drops_nothing_finds_the_best_of_all_bindings():
    rng = np.random.default_rng(0)
    shape = rng.normal(0, 10, (5, 3))
    spread = np.full((5, 5), 0.2)
    spans = Spans(spans_between(shape), spread, spread)
    markers = learn(tuple("abcde"), (), spans, rng.normal(shape, 2, (50, 5, 3)), 1.0)
    dots = rng.normal(0, 10, (1, 4, 3))
    with_none = np.vstack([dots[0], np.full((5, 3), np.nan)])
    every = markers.score(with_none[list(permutations(range(9), 5))])
    found = Binder(markers, 0, 1000).bind(dots, dots)
    assert found.scores[0] == pytest.approx(every.max(), abs=1e-3)
    assert markers.score(with_none[found.dots[:1]]) == pytest.approx(every.max(), abs=1e-3)


def test_the_fitted_person_tells_a_marker_from_a_dot_three_cm_beside_it():
    walker, markers = dressed(), cmu.built_in()
    beside = walker.select(["LFHD"]).positions + 3 / np.sqrt(3)
    raw = replace(walker, points=(*walker.points, "beside"), positions=np.hstack([walker.positions, beside]))
    tracks = follow_markers(raw)
    true, false = tracks.owner[0, [walker.column("LFHD"), -1]]
    names = np.full(len(tracks), -1)
    names[tracks.owner[0, :-1]] = range(len(markers))
    leads = []
    for each in (markers, markers.fitted(walker.positions)):
        scores = Samples.of(tracks, 1).scores(each, names).tracks[:, walker.column("LFHD")]
        leads.append(scores[true] - scores[false])
    assert leads[1] > max(2 * leads[0], 5)
