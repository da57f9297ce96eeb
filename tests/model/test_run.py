from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from model.gestalt.files import load_model
from model.metrics import lock_step, score
from model.motion.files import load_clip
from model.observers.interface import Perspective
from model.run import Run, Trial
from model.settings.observer import ObserverSettings
from model.settings.run import RunSettings
from model.settings.source import ClipSettings
from model.settings.stimulus import StimulusSettings

BOTH = {"observer.kind": "both", "stimulus.noise": 0.3, "stimulus.distractors": 2}


def errors(run, trial=0):
    return [[scores.fbe[trial] for scores in snapshot.scores.values()] for snapshot in run.steps(8)]


def test_a_reset_replays_the_same_numbers_and_another_seed_does_not():
    run = Run.open(RunSettings().changed(BOTH))
    first = errors(run)
    run.reset()
    assert errors(run) == first
    assert errors(Run.open(RunSettings().changed({**BOTH, "seed": 1}))) != first


def test_a_trial_does_not_depend_on_its_batch():
    walk, model, both = load_clip(ClipSettings()), load_model("actions"), ObserverSettings(kind="both")
    trials = [Trial([walk], StimulusSettings(distractors=count), seed=count) for count in (6, 1)]
    np.testing.assert_allclose(
        errors(Run(model, trials, both), 1), errors(Run(model, trials[1:], both)), rtol=1e-3
    )


def test_an_observer_keeps_its_state_when_another_joins():
    run = Run.open(RunSettings())
    sure = list(run.steps(10))[-1].percept.confidence
    run.tune(ObserverSettings(kind="both"))
    snapshot = run.step()
    assert list(snapshot.percepts) == ["search", "gradient"]
    assert snapshot.percept.confidence >= sure - 0.01


def test_scores_match_values_worked_by_hand():
    snapshot = Run.open(RunSettings()).step()
    truth = snapshot.truth
    binding = 1.0 * (truth.assignment[..., None] == np.arange(15))
    binding[0, 0] = 0  # a joint without a dot: 1
    binding[0, 1, truth.assignment[0, [1, 2]]] = 0.7, 0.4  # and one with 0.3 missing, 0.4 astray: 0.5
    view = Perspective(
        Rotation.from_euler("y", 30, degrees=True).as_matrix()[None], np.ones(1), np.array([[3, 0, 4]])
    )
    assignment = np.where(np.arange(15) == 0, -1, truth.assignment)
    percept = replace(snapshot.percept, binding=binding, assignment=assignment, perspective=view)
    scores = score(percept, truth, snapshot.dots.flat, range(15))[0]
    assert (scores.fbe, scores.od, scores.td, scores.right) == pytest.approx((1.5, 30, 5, 14))


def test_the_lock_is_the_step_from_which_all_stays_right():
    right = np.array([[1, 1, 1, 1], [1, 0, 1, 1], [1, 1, 1, 0]], bool).T
    assert lock_step(right).tolist() == [0, 2, np.inf]
