"""The tracker, on bodies whose true identities only the test knows."""

from dataclasses import fields, replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from model.motion.files import load_clip
from model.motion.joints import JOINTS
from model.motion.resampling import at_rate
from model.settings.source import ClipSettings
from model.tracking.dots import Dots, Frame
from model.tracking.tracker import Tracker


def body(name="walk", rate=120):
    return at_rate(load_clip(ClipSettings(file=name)), rate).select(JOINTS).positions[: 2 * rate]


def track(positions, rate=120, seed=0):
    """Shows each frame in a new order. Returns the dots, and each true point's slot, by frame."""
    rng, tracker = np.random.default_rng(seed), Tracker()
    seen, slots = [], []
    for frame, points in enumerate(positions):
        order = rng.permutation(len(points))
        dots, slot_of_point = tracker.step([Frame(frame / rate, points[order])])
        seen.append(dots[0])
        slots.append(slot_of_point[0, order.argsort()])
    return seen, np.array(slots)


def keeps_identities(slots):
    return ((slots == slots[0]) | (slots < 0)).all()


def velocities(seen, slots):
    return np.array([dots.velocity[own] for dots, own in zip(seen, slots, strict=True)])


def test_a_frame_holds_nothing_but_a_time_and_points():
    assert [field.name for field in fields(Frame)] == ["time", "points"]


@pytest.mark.parametrize("rate", [15, 30, 60, 240])
@pytest.mark.parametrize("name", ["walk", "jumping_jack"])
def test_dots_keep_their_identity_in_any_order_at_any_rate(name, rate):
    assert keeps_identities(track(body(name, rate), rate)[1])


def test_the_order_of_the_points_changes_nothing():
    noisy = body()[:40] + np.random.default_rng(0).normal(0, 2, (40, 15, 3))
    first, second = (Dots.stack(track(noisy, seed=seed)[0][-10:]) for seed in (1, 2))
    np.testing.assert_array_equal(first.position, second.position)
    np.testing.assert_array_equal(first.velocity, second.velocity)


@pytest.mark.parametrize("unit", [0.01, 1, 10])
def test_without_noise_the_velocity_is_the_last_steps(unit):
    positions = unit * body()
    found, true = velocities(*track(positions))[1:], np.diff(positions, axis=0) * 120
    assert np.abs(found - true).mean() < 0.02 * np.abs(true).mean()


def test_noise_is_measured_and_smoothed_out_of_the_velocity():
    positions = body()
    noisy = positions + np.random.default_rng(0).normal(0, 0.5, positions.shape)
    seen, slots = track(noisy)
    true = np.diff(positions, axis=0) * 120
    assert keeps_identities(slots)
    assert seen[-1].spacing.noise == pytest.approx(0.5, rel=0.25)
    assert (velocities(seen, slots)[1:] - true)[20:].std() < 0.5 * (np.diff(noisy, axis=0) * 120 - true).std()


def test_a_bone_wobbles_less_than_the_distance_between_the_feet():
    seen, slots = track(body())
    knee, ankle, other = slots[-1, [JOINTS.index(n) for n in ("left_knee", "left_ankle", "right_ankle")]]
    assert seen[-1].spacing.wobble[ankle, other] > 100 * seen[-1].spacing.wobble[ankle, knee]


def test_dots_that_vanish_return_to_their_slots():
    positions = body()
    for joint in range(15):
        positions[20 + 6 * joint : 38 + 6 * joint, joint] = np.nan
    seen, slots = track(positions)
    assert keeps_identities(slots)
    assert not any(dots.new.any() for dots in seen[1:])


def test_two_dots_that_merge_part_as_they_came():
    still = np.tile([[0.0, 60], [40, -50], [-50, -40], [70, 30]], (60, 1, 1))
    across = np.linspace(-30, 30, 60)[:, None, None] * [[1, 0.2], [-1, 0.1]]
    merged = np.linalg.norm(across[:, 0] - across[:, 1], axis=-1) < 5
    across[merged, 0] = across[merged].mean(axis=1)
    across[merged, 1] = np.nan
    slots = track(np.concatenate([still, across], axis=1))[1]
    assert merged.sum() > 3
    assert (slots[-1] == slots[0]).all()


@pytest.mark.parametrize(("degrees", "cm", "size"), [(60, 0, 1), (180, 0, 1), (0, 100, 1), (120, 50, 3)])
def test_a_thrown_view_changes_no_identity_and_adds_no_speed(degrees, cm, size):
    positions = body()[:60]
    thrown = positions.copy()
    thrown[30:] = size * thrown[30:] @ Rotation.from_euler("x", degrees, degrees=True).as_matrix() + cm
    seen, slots = track(thrown)
    speeds = np.linalg.norm(velocities(seen, slots)[30:], axis=-1)
    assert keeps_identities(slots)
    assert speeds.max() < 1.2 * size * np.linalg.norm(np.diff(positions, axis=0), axis=-1).max() * 120


def test_after_forgetting_every_dot_is_new():
    tracker, positions = Tracker(), body()
    for frame in range(3):
        before, _ = tracker.step([Frame(frame / 120, positions[frame])])
    tracker.forget()
    after, _ = tracker.step([Frame(3 / 120, positions[3])])
    assert (before.new.sum(), after.new.sum()) == (0, 15)
    assert not after.velocity.any()


def test_a_trial_does_not_depend_on_its_batch():
    walk, jack = body()[:30], body("jumping_jack")[:30]
    alone, together = Tracker(), Tracker(2)
    for frame in range(30):
        own = Frame(frame / 120, walk[frame])
        first, _ = alone.step([own])
        second, _ = together.step([replace(own, points=jack[frame, :9]), own])
    np.testing.assert_allclose(second.velocity[1], first.velocity[0])
