from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.transform import Rotation

from model.gestalt.files import load_model
from model.metrics import lock_step, score
from model.motion.canonical import canonical
from model.motion.files import load_clip, save_motion
from model.motion.joints import JOINTS
from model.motion.motion import Motion
from model.observers.interface import Percept, Perspective
from model.run import Run, Trial
from model.settings.observer import ObserverSettings
from model.settings.run import RunSettings
from model.settings.source import ClipSettings
from model.settings.stimulus import StimulusSettings
from model.stimulus.source import Source
from model.tracking.dots import Frame
from model.tracking.tracker import Tracker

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
    body = replace(snapshot.percept.bodies[0], binding=binding, assignment=assignment, perspective=view)
    scores = score(Percept((body,)), truth, snapshot.dots.flat, range(15))[0]
    assert (scores.fbe, scores.od, scores.td, scores.right) == pytest.approx((1.5, 30, 5, 14))


def test_the_lock_is_the_step_from_which_all_stays_right():
    right = np.array([[1, 1, 1, 1], [1, 0, 1, 1], [1, 1, 1, 0]], bool).T
    assert lock_step(right).tolist() == [0, 2, np.inf]


class Camera(Source):
    """Gives frames and knows no truth."""

    def __init__(self, positions):
        self.positions = positions

    def step(self):
        self.frame += 1
        return Frame(self.frame / 120, self.positions[self.frame])


def test_a_source_needs_no_truth():
    positions = load_clip(ClipSettings()).select(JOINTS).positions
    *_, last = Run(load_model("actions"), [Camera(positions)], ObserverSettings()).steps(10)
    assert not last.truth.known and np.isnan(last.score.fbe)
    np.testing.assert_array_equal(last.dots.position[0, last.percept.assignment[0]], positions[10])


def test_nothing_but_positions_and_time_reaches_the_tracker(monkeypatch):
    given = []
    step = Tracker.step
    monkeypatch.setattr(Tracker, "step", lambda self, frames: given.extend(frames) or step(self, frames))
    changes = {"observer.kind": "all", "stimulus.distractors": 3, "stimulus.noise": 0.3}
    named = Run.open(RunSettings().changed(changes))
    *_, first = named.steps(20)
    assert {name for frame in given for name in vars(frame)} == {"time", "points"}

    # Replayed as bare numbers, the frames give the same percepts: so those drew on nothing else.
    bare = Camera(np.array([frame.points[::-1] for frame in [given[0], *given]]))
    *_, second = Run(named.model, [bare], named.settings.observer).steps(20)
    for kind, percept in first.percepts.items():
        np.testing.assert_allclose(second.percepts[kind].binding, percept.binding, atol=1e-3)


@pytest.mark.parametrize("kind", ["neural", "gradient", "search"])
def test_a_table_gives_the_same_with_its_columns_in_a_new_order_in_every_frame(gestalt, tmp_path, kind):
    walk = canonical(load_clip(ClipSettings(stop=60))).select(JOINTS)
    order = np.random.default_rng(0).random((60, 15)).argsort()
    names = tuple(f"p{column}" for column in range(15))
    found = []
    for name, columns in (("plain", np.sort(order)), ("shuffled", order)):
        positions = np.take_along_axis(walk.positions, columns[..., None], axis=1)
        save_motion(tmp_path / f"{name}.csv", Motion(name, names, positions, walk.time))
        gestalt("perceive", tmp_path / f"{name}.csv", "--observer", kind, "--out", tmp_path / "out")
        found.append(pd.read_csv(tmp_path / "out" / f"{name}.csv"))
    plain, shuffled = found
    pd.testing.assert_frame_equal(plain.drop(columns=list(JOINTS)), shuffled.drop(columns=list(JOINTS)))
    last = plain[list(JOINTS)].iloc[-1].dropna()
    chosen = [names.index(dot) for dot in shuffled[last.index].iloc[-1]]
    assert len(last) > 5 and [names[point] for point in order[-1, chosen]] == list(last)
