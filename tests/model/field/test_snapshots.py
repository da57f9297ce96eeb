"""Snapshot neurons, and the field as it follows dots."""

from dataclasses import replace

import numpy as np
import pytest

from model.experiments.field.field_selectivity import to_dots
from model.experiments.patterns.protocol import shown
from model.field.follower import FieldFollower
from model.field.lattice import Lattice
from model.field.rivalry import AWAY, NEITHER, TOWARD
from model.field.snapshots import SnapshotNeurons
from model.geometry import euler_matrix
from model.motion.cycle import cycle_of
from model.motion.files import load_clip
from model.motion.joints import JOINTS
from model.motion.recordings import Recordings
from model.settings.field import FieldSettings
from model.settings.run import RunSettings
from model.settings.source import ClipSettings


@pytest.fixture(scope="module")
def walk():
    return load_clip(ClipSettings())


@pytest.fixture(scope="module")
def neurons(walk):
    return SnapshotNeurons(cycle_of(walk), FieldSettings(), Lattice())


@pytest.fixture(scope="module")
def dots(walk):
    """A quarter through the learned cycle, from 45°."""
    poses = cycle_of(walk).positions
    return poses[len(poses) // 4] @ euler_matrix(np.radians([0, 45, 0])).T


def follow(clip, frames, **changes):
    settings = RunSettings(field=FieldSettings(**changes))
    follower = FieldFollower([clip], JOINTS, settings)
    return [follower.step(dots, None, settings) for dots, _ in frames]


def test_a_posture_drives_its_own_neuron_and_its_mirror_twin(neurons, dots):
    rates = neurons.rates(dots)
    assert np.unravel_index(rates[:6].argmax(), rates[:6].shape) == (3, 10)
    assert rates[9, 30] == pytest.approx(rates[3, 10], rel=0.01)  # 135°, with the legs exchanged
    assert rates[3, 20] < 0.05 < 0.5 < rates[3, 10]


def test_order_depth_place_size_and_empty_slots_change_nothing(neurons, dots):
    other = np.random.default_rng(0).permutation(
        np.vstack([3 * dots * [1, 1, 0] + 40, np.full((2, 3), np.nan)])
    )
    assert neurons.rates(other) == pytest.approx(neurons.rates(dots), abs=1e-3)


def test_what_is_no_upright_body_drives_them_little(neurons, dots):
    scattered = np.random.default_rng(0).uniform(-1, 1, (15, 3)) * [40, 80, 0]
    assert neurons.rates(-dots).max() < 0.6 * neurons.rates(dots).max()
    assert neurons.rates(scattered).max() == 0
    assert neurons.rates(np.full((15, 3), np.nan)).max() == 0


def test_real_walkers_dots_drive_the_field_in_forward_order_only(data):
    recordings = Recordings(data)
    z = [
        to_dots(recordings.trial("35_07"), clip, [45], 0)["z"][0, 0]
        for clip in recordings.clips("test", "walk")
    ]
    forward, *others = np.mean(z, axis=0)
    assert forward >= 5 * max(others) and forward > 0.05


@pytest.mark.parametrize(("bias", "reading"), [(0.5, TOWARD), (-0.5, AWAY)])
def test_the_winner_follows_the_shading(walk, bias, reading):
    assert follow(walk, shown(walk, rotation_y=45), bias=bias)[-1].winner == reading


def test_no_reading_wins_once_the_dots_are_gone(walk):
    states = follow(walk, shown(walk, rotation_y=45)[:100] + shown(walk, shown=False)[:200], bias=1)
    assert (states[99].winner, states[-1].winner) == (TOWARD, NEITHER)


@pytest.mark.parametrize(("drive", "tolerance"), [("idealised", 1e-6), ("dots", 0.15)])
def test_the_frame_rate_does_not_change_the_activity(walk, drive, tolerance):
    frames = shown(walk, rotation_y=45)[:360]
    slow = [(replace(dots, seconds=4 * dots.seconds), slots) for dots, slots in frames[3::4]]
    at_120, at_30 = (follow(walk, each, drive=drive, bias=1)[-1].history[10:, 0] for each in (frames, slow))
    assert len(at_120) == len(at_30)
    assert abs(at_120 - at_30).mean() <= tolerance * at_120.mean()


def test_a_state_does_not_change_as_the_field_goes_on(walk):
    frames = shown(walk)[:90]
    alone, among_later = follow(walk, frames[:60])[-1], follow(walk, frames)[59]
    for name in ("u", "s", "history"):
        assert (getattr(alone, name) == getattr(among_later, name)).all()


@pytest.mark.parametrize(
    "spoil",
    [
        lambda positions: positions[:1],
        lambda positions: positions[..., :2],
        lambda positions: 0 * positions,
        lambda positions: np.concatenate([np.nan * positions, np.nan * positions, positions]),
        lambda positions: np.where(
            np.random.default_rng(0).random((*positions.shape[:2], 1)) < 0.3, np.nan, positions
        ),
    ],
    ids=["one frame", "flat", "one place", "late start", "gaps"],
)
def test_any_recording_can_be_learned(walk, spoil):
    positions = spoil(walk.positions)
    odd = replace(walk, positions=positions, time=np.arange(len(positions)) / 120)
    assert np.isfinite(follow(odd, shown(walk)[:20])[-1].u).all()
