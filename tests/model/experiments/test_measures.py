"""What the experiments compute and draw, against values worked out by hand."""

import numpy as np
import pandas as pd
import pytest

from model.experiments import outcomes, plots
from model.experiments.observers.curves import contrast
from model.experiments.observers.trials import new_people, random_view
from model.experiments.record import first_held, first_step, record
from model.experiments.results import alike, duration, every, tidy
from model.geometry import degrees_between, euler_matrix
from model.motion.files import load_clip
from model.motion.recordings import Recordings
from model.run import Trial
from model.settings.observer import ObserverSettings
from model.settings.source import ClipSettings
from model.settings.stimulus import StimulusSettings


def test_tidy_labels_every_value():
    table = tidy({"Row": "ab", "Column": (10, 20, 30)}, {"Value": [[1, 2, 3], [4, 5, 6]]})
    assert table.set_index(["Row", "Column"])["Value"]["b", 10] == 4


def test_a_duration_counts_the_trials_that_never_got_there():
    steps = first_step(np.array([[0, 1, 0, 1], [0, 0, 0, 1], [0, 0, 0, 0]], bool))
    assert duration(steps) == "2 ± 1 steps (never in 1 of 3)"
    assert duration(steps[2:]) == "never"


def test_one_trial_that_misses_fails_a_claim_about_each():
    assert every([[True, True], [True, False]], "bound") == ("bound in 3 of 4 trials", False)
    assert every([True, True], of="networks") == ("2 of 2 networks", True)


def test_a_papers_number_is_met_only_by_a_like_one():
    assert alike([300, 700], 400)
    assert not alike(18, 400) and not alike(900, 400) and not alike(-0.5, 0.5)


def test_a_swing_through_the_criterion_is_not_a_hold():
    met = np.zeros((2, 40), bool)
    met[:, 3:8] = met[0, 20:32] = met[1, 35:] = True
    assert list(first_held(met)) == [20, np.inf]


def test_new_people_leave_out_the_dancer_of_the_training_and_nobody_else(data):
    recordings = Recordings(data)
    left_out = {clip.name for clip in recordings.clips("test")} - {
        clip.name for clip in new_people(recordings)
    }
    assert left_out == {"55_02"}


def test_a_curve_is_the_mean_in_a_band_of_one_deviation():
    data = pd.DataFrame({"Time (s)": [0, 0, 0, 0, 1], "Size (cm)": [1, 1, 5, 5, 9]})
    _, (axes,) = plots.panels()
    plots.curves(axes, data, "Time (s)", "Size (cm)")
    assert list(axes.lines[0].get_ydata()) == [3, 9]
    assert {y for x, y in axes.collections[0].get_paths()[0].vertices if x == 0} == {1, 5}
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("Time (s)", "Size (cm)")


def test_a_lock_needs_joints_and_rotation_to_stay_right():
    right = np.array([[0, 1, 0.9, 1], [1, 1, 1, 1], [1, 1, 1, 0.5]])
    od = np.array([[0, 0, 0, 0], [90, 5, 5, 5], [0, 0, 0, 0]])
    runs = dict.fromkeys(("right", "visible_right", "fbe", "td", "confidence"), right)
    found = outcomes.outcomes(runs | {"od": od, "seconds": np.full((3, 4), 0.1)})
    assert found[outcomes.LOCK] == pytest.approx([0.4, 0.2, np.nan], nan_ok=True)
    assert list(found[outcomes.RIGHT]) == [100, 100, 50]


def test_a_contrast_must_stand_out_from_the_noise():
    lower = pd.Series([50.0, 60, 70, 80])
    assert contrast(lower.add([9, 10, 11, 10]), lower)[1]
    assert not contrast(lower.add([20, -15, 10, -5]), lower)[1]


def test_random_views_are_uniform_over_all_orientations():
    rng = np.random.default_rng(0)
    angles = [
        [view[f"rotation_{axis}"] for axis in "xyz"] for view in (random_view(rng) for _ in range(2000))
    ]
    rotations = euler_matrix(np.radians(angles))
    assert degrees_between(rotations, np.eye(3)).mean() == pytest.approx(90 + 360 / np.pi**2, abs=2.5)
    assert (rotations**2).mean(axis=0) == pytest.approx(np.full((3, 3), 1 / 3), abs=0.03)


def test_the_recorded_binding_has_the_shuffle_undone():
    walk = [load_clip(ClipSettings())]
    trials = [Trial(walk, StimulusSettings(distractors=count), seed=count) for count in (0, 2)]
    runs = record("walking", trials, ObserverSettings(kind="gradient", binding="given"), 3)
    assert runs["fbe"].shape == (2, 3)
    assert (runs["binding"] == np.eye(15, 17)).all()
