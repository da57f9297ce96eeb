from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from model.commands import Scramble, Show
from model.errors import GestaltError
from model.gestalt.files import load_model
from model.motion.files import load_clip
from model.motion.joints import JOINTS, mirror_order
from model.motion.motion import Motion
from model.motion.recordings import Recordings
from model.observers.interface import BODY_SEEN
from model.run import Run, Trial
from model.settings.observer import ObserverSettings
from model.settings.source import ClipSettings
from model.settings.stimulus import StimulusSettings
from model.snapshot import Snapshot

ASKEW = {"rotation_x": 140, "rotation_y": -50, "rotation_z": 75, "translation_x": 60}


@pytest.fixture(scope="module")
def walk():
    return load_clip(ClipSettings(file="walk"))


def start(clip, observer=None, **stimulus):
    trial = Trial([clip], StimulusSettings(**stimulus), seed=3)
    return Run(load_model("actions"), [trial], ObserverSettings(**observer or {}))


def watch(run, steps):
    """The first trial's snapshots, stacked along time."""
    return Snapshot.stack([snapshot[0] for snapshot in run.steps(steps)])


def unnamed(positions):
    names = tuple(f"p{k}" for k in range(positions.shape[1]))
    return Motion("dots", names, positions, np.arange(len(positions)) / 120)


@pytest.mark.parametrize(
    "hardship",
    [
        {},
        {"size": 0.3, "inverted": True},
        {"distractors": 30},
        {"hidden": 4, "noise": 0.5},
        {"travel": True},
        {"reshuffle": True, "distractors": 5},
        {"lifetime": 0.1},
    ],
    ids=str,
)
def test_binds_turns_and_sizes_a_walker_with_nothing_given(walk, hardship):
    seen = list(start(walk, **ASKEW, **hardship).steps(60))[-1][0]
    assert seen.scores["search"].right == 15
    assert seen.scores["search"].od < 10
    assert seen.scores["search"].td < 5
    assert seen.percept.perspective.scale == pytest.approx(seen.truth.scale, rel=0.15)
    assert seen.percept.confidence > 0.9


@pytest.mark.parametrize("unit", [1e-4, 1e4])
def test_the_unit_of_length_changes_only_the_scale(walk, unit):
    usual, other = (
        watch(start(replace(walk, positions=walk.positions * factor)), 12).percept for factor in (1, unit)
    )
    assert (other.assignment == usual.assignment).all()
    assert other.perspective.scale * unit == pytest.approx(usual.perspective.scale, rel=1e-3)
    assert other.confidence == pytest.approx(usual.confidence, abs=1e-3)


def test_binds_at_thirty_frames_a_second(walk):
    slow = replace(walk, positions=walk.positions[::4], time=walk.time[::4])
    assert watch(start(slow, **ASKEW, distractors=10, travel=True), 25).scores["search"].right[-1] == 15


@pytest.mark.parametrize("change", ["slider", "shuffle", "clip"])
def test_follows_a_change_without_a_reset(walk, change):
    run = start(walk)
    watch(run, 20)
    if change == "slider":
        run.perturb(StimulusSettings(rotation_x=180, size=3))
    else:
        run.apply(
            Scramble() if change == "shuffle" else Show((load_clip(ClipSettings(file="jumping_jack")),))
        )
    scores = watch(run, 20).scores["search"][10:]
    assert (scores.right == 15).all()
    assert (scores.od < 15).all()


def test_sees_no_body_in_random_dots_or_a_scrambled_walker(walk):
    rng = np.random.default_rng(0)
    random = unnamed(rng.uniform(-1, 1, (20, 3)) * [30, 80, 30] + rng.normal(0, 0.3, (60, 20, 3)).cumsum(0))
    for run in (start(random), start(walk, spatial_scramble=1)):
        percept = watch(run, 60).percept
        assert percept.confidence.max() < 0.5
        assert percept.confidence[-1] < BODY_SEEN
        assert np.isnan(percept.body[-1]).all()


@pytest.mark.parametrize(
    "places",
    [np.zeros((15, 3)), np.arange(15.0)[:, None] * [1, 2, 3], np.full((15, 3), np.nan), np.eye(3)],
    ids=["one place", "a line", "nothing", "three dots"],
)
@pytest.mark.parametrize("flat", [False, True])
def test_degenerate_dots_show_no_body(places, flat):
    percept = watch(start(unnamed(np.tile(places, (6, 1, 1))), travel=True, flat=flat), 6).percept
    assert (percept.confidence < BODY_SEEN).all()
    assert np.isfinite(percept.binding).all()


def test_points_in_one_place_are_one_dot(walk):
    body = walk.select(JOINTS).positions[:10]
    run = start(unnamed(np.hstack([body, body[:, :3], body[:, :3], body[:, 3:4]])), travel=True)
    seen = watch(run, 10)[-1]
    np.testing.assert_array_equal(seen.dots.position[seen.percept.assignment], body[-1])
    assert seen.percept.confidence > 0.9


def test_later_frames_change_no_earlier_percept(walk):
    whole, cut = (watch(start(clip, travel=True, **ASKEW), 30).percept for clip in (walk, walk.cut(0, 30)))
    np.testing.assert_array_equal(whole.confidence, cut.confidence)
    np.testing.assert_array_equal(whole.perspective.rotation, cut.perspective.rotation)


@pytest.mark.parametrize("azimuth", [0, 50, 110])
def test_holds_both_readings_of_flat_dots(walk, azimuth):
    seen = watch(start(walk, flat=True, rotation_y=azimuth), 60)[-1]
    first, second = seen.percept.rivals[0], seen.percept.rivals[1]
    assert seen.scores["search"].right == 15
    assert first.weight == second.weight
    assert seen.percept.confidence <= 0.5
    assert (second.assignment == first.assignment[mirror_order(JOINTS)]).all()
    depths = []
    for reading in (first, second):
        cast = reading.perspective.to_seen(reading.posture)[np.argsort(reading.assignment)]
        np.testing.assert_allclose(cast[:, :2], seen.dots.position[:, :2], atol=1)
        depths.append(cast[:, 2])
    true = Rotation.from_euler("y", azimuth, degrees=True).apply(seen.truth.body)[seen.truth.source, 2]
    assert sorted(np.corrcoef([true, *depths])[0, 1:]) == pytest.approx([-1, 1], abs=0.1)


def test_takes_what_it_is_given(walk):
    bound = watch(start(walk, {"binding": "given"}, spatial_scramble=1), 3).scores["search"]
    assert (bound.right == 15).all()
    turned = watch(start(walk, {"perspective": "given"}, **ASKEW), 10).scores["search"][-1]
    assert (turned.right, turned.od) == (15, pytest.approx(0, abs=1e-4))


def test_refuses_a_model_without_a_body(walk):
    with pytest.raises(GestaltError, match="gradient observer"):
        Run(replace(load_model("actions"), body=None), [Trial([walk])], ObserverSettings())


def test_binds_people_whom_it_has_not_seen(data):
    for clip in Recordings(data).clips("test", "walk"):
        assert watch(start(clip, **ASKEW, distractors=8), 20).scores["search"].right[-1] == 15, clip.name
