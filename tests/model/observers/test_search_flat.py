"""Flat dots, with the proposer and without."""

from dataclasses import replace

import numpy as np
import pytest

from model.gestalt.files import load_model
from model.metrics import Scores
from model.motion.files import load_clip
from model.motion.joints import JOINTS
from model.motion.motion import Motion
from model.motion.resampling import at_rate
from model.observers.interface import BODY_SEEN
from model.run import Run, Trial
from model.settings.observer import ObserverSettings
from model.settings.source import ClipSettings
from model.settings.stimulus import StimulusSettings


@pytest.fixture(scope="module")
def model():
    return load_model("actions")


def motion(name="walk", rate=30, lacking=("chest", "pelvis")):
    clip = at_rate(load_clip(ClipSettings(file=name)).select(JOINTS), rate)
    clip.positions[:, [JOINTS.index(joint) for joint in lacking]] = np.nan
    return clip


def start(model, clip, **stimulus):
    settings = StimulusSettings(**{"flat": True, "rotation_y": 60, "noise": 0.2} | stimulus)
    return Run(model, [Trial([clip], settings, seed=1)], ObserverSettings())


def watch(run, steps):
    return Scores.stack([snapshot[0].scores["search"] for snapshot in run.steps(steps)])


@pytest.mark.parametrize(
    ("clip", "stimulus"),
    [
        ({}, {"distractors": 30}),
        ({"name": "jumping_jack"}, {"distractors": 30, "rotation_y": 20}),
        ({}, {"rotation_z": 115, "rotation_x": 20}),
        ({}, {"travel": True, "size": 0.25}),
        ({}, {"lifetime": 0.3}),
        ({"rate": 15}, {}),
        ({"lacking": ("head", "chest", "left_hip", "right_hip")}, {}),
    ],
    ids=str,
)
def test_binds_a_flat_body_by_its_motion(model, clip, stimulus):
    scores = watch(start(model, motion(**clip), **stimulus), 45)[30:]
    assert scores.right.mean() > 14.5
    assert np.median(scores.od) < 20


@pytest.mark.parametrize("lacking", [(), ("chest", "pelvis")], ids=str)
@pytest.mark.parametrize("roll", [0, 115])
def test_a_model_without_a_proposer_binds_and_turns_a_plain_walker(model, lacking, roll):
    last = watch(start(replace(model, proposer=None), motion(lacking=lacking), rotation_z=roll), 40)[-1]
    assert last.right == 15
    assert last.od < 20


@pytest.mark.parametrize(
    "change", [{"inverted": True, "rotation_y": -120}, {"size": 3}, {"flat": False}], ids=str
)
def test_follows_a_thrown_slider_there_and_back(model, change):
    run = start(model, motion())
    usual = run.stimuli[0].settings
    for settings in (usual, usual.changed(change), usual):
        run.perturb(settings)
        assert watch(run, 15).right[-1] == 15


@pytest.mark.parametrize("distractors", [0, 30])
def test_a_scrambled_walker_is_no_body(model, distractors):
    run = start(model, motion(), spatial_scramble=1, distractors=distractors)
    assert max(snapshot.percept.confidence for snapshot in run.steps(45)) < BODY_SEEN


def test_tells_two_flat_walkers_apart(model):
    walk = at_rate(load_clip(ClipSettings(file="walk")).select(JOINTS), 30).positions[..., [2, 1]]
    dots = np.hstack([walk[:40] - walk[:40, 2:3], (walk[10:50] - walk[10:50, 2:3]) * [-1, 1] + [50, 0]])
    clip = Motion("two", tuple(f"p{k}" for k in range(30)), dots, np.arange(40) / 30)
    run = Run(model, [Trial([clip], StimulusSettings(travel=True))], ObserverSettings(bodies=3))
    *_, last = run.steps()
    names = np.array([*run.stimuli[0].slot_names(), ""])
    held = [set(names[body.assignment[0]]) for body in last.percept.bodies]
    assert set(clip.points[:15]) in held
    assert set(clip.points[15:]) in held
    assert held[2] == {""}


def test_sees_a_body_in_the_keypoints_of_a_video(model, data):
    folder = data / "formats" / "openpose_body25b"
    clip = load_clip(ClipSettings(file=str(folder), rate=60))
    run = Run(model, [Trial([clip], StimulusSettings(travel=True))], ObserverSettings())
    confidence = [snapshot.percept.confidence for snapshot in run.steps()]
    assert np.median(confidence) > BODY_SEEN
