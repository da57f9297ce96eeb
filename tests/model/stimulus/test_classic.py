"""The standard displays: sets of dots, the order of play, limb dots, exposure, perspective and masks."""

import numpy as np
import pytest
from scipy.stats import kstest

from model.motion.files import load_clip
from model.motion.joints import JOINTS, LIMB_BONES
from model.settings.source import ClipSettings
from model.settings.stimulus import StimulusSettings
from model.stimulus.stimulus import Stimulus

PROFILE = {"rotation_y": 90, "flat": True}


@pytest.fixture(scope="module")
def walk():
    return load_clip(ClipSettings(file="walk"))


def by_label(walk, frames, seed=0, **settings):
    """Each dot's (frames, dims) path, by what it shows."""
    stimulus = Stimulus([walk], JOINTS, 3, StimulusSettings(**settings), seed)
    points = np.array([stimulus.step().points for _ in range(frames)])
    source = stimulus.truth(np.arange(stimulus.points), stimulus.points).source
    return {
        stimulus.labels[label]: points[:, column]
        for column, label in sorted(enumerate(source), key=lambda x: x[1])
    }


def paths(walk, frames, start="", **settings):
    shown = by_label(walk, frames, **settings)
    return np.stack([path for name, path in shown.items() if name.startswith(start)], axis=1)


@pytest.mark.parametrize("dots", range(10, 16))
def test_as_many_joints_have_a_dot_as_are_asked_for(walk, dots):
    shown = by_label(walk, 1, dots=dots)
    assert len(shown) == dots
    assert ("head" in shown) == (dots not in (10, 12))
    assert np.isfinite(paths(walk, 1, dots=dots, hidden=2)[0, :, 0]).sum() == dots - 2


def test_backward_play_is_the_same_frames_in_reverse(walk):
    forward, backward = (paths(walk, len(walk), play=play, travel=True) for play in ("forward", "backward"))
    np.testing.assert_array_equal(backward, forward[::-1])


def test_shuffled_play_holds_true_postures_in_no_order(walk):
    forward, shuffled = (
        paths(walk, len(walk), play=play).reshape(len(walk), -1) for play in ("forward", "shuffled")
    )
    gaps = np.abs(shuffled[:, None] - forward).max(axis=2)
    assert gaps.min(axis=1).max() == 0
    steps = np.abs(np.diff(shuffled, axis=0)).max(axis=1)
    assert not steps[np.arange(len(steps)) % 6 < 5].any()
    assert np.median(steps[5::6]) > 15


def test_the_truth_follows_the_order_of_play(walk):
    stimulus = Stimulus([walk], JOINTS, 3, StimulusSettings(play="backward"), 0)
    points = stimulus.step().points
    truth = stimulus.truth(np.arange(15), 15)
    np.testing.assert_allclose(points[truth.assignment], truth.body)


@pytest.mark.parametrize(("seconds", "jumps"), [(0, 23), (0.05, 3)])
def test_each_limb_bone_has_one_dot_that_jumps_along_it(walk, seconds, jumps):
    joints, dots = by_label(walk, 24), paths(walk, 24, limb_dots=8, limb_seconds=seconds)
    assert dots.shape[1] == 8
    shares = []
    for upper, lower in LIMB_BONES:
        to_ends = [np.linalg.norm(dots - joints[end][:, None], axis=2) for end in (upper, lower)]
        length = np.linalg.norm(joints[upper] - joints[lower], axis=1, keepdims=True)
        on_it = sum(to_ends) - length < 1e-6
        assert (on_it.sum(axis=1) == 1).all()
        shares.append((to_ends[0] / length)[on_it])
    assert (np.abs(np.diff(shares)).max(axis=0) > 1e-6).sum() == jumps


def test_the_dots_go_dark_after_the_exposure(walk):
    stimulus = Stimulus([walk], JOINTS, 3, StimulusSettings(exposure=0.1, distractors=3), 0)
    lit = [np.isfinite(stimulus.step().points).any() for _ in range(len(walk) + 1)]
    assert np.flatnonzero(lit).tolist() == [*range(12), len(walk)]


def test_perspective_is_that_of_a_pinhole_at_the_distance_which_the_angle_gives(walk):
    solid = paths(walk, len(walk))
    seen = paths(walk, 1, flat=True, perspective_angle=40)[0]
    distance = np.ptp(solid[..., 1]) / 2 / np.tan(np.radians(20))
    np.testing.assert_allclose(seen, solid[0, :, :2] * distance / (distance - solid[0, :, 2:]))


def test_exchanged_paths_keep_the_places_and_leave_no_dot_its_own_motion(walk):
    plain, exchanged = (paths(walk, len(walk), exchange_paths=on) for on in (False, True))
    np.testing.assert_allclose(exchanged.mean(axis=0), plain.mean(axis=0), atol=1e-9)
    np.testing.assert_allclose(
        np.sort(exchanged.std(axis=0), axis=0), np.sort(plain.std(axis=0), axis=0), atol=1e-9
    )
    assert (np.abs(exchanged - plain).max(axis=(0, 2)) > 1).all()


def test_a_field_stands_still_while_a_crowd_follows_the_body(walk):
    def moved(spread):
        settings = {"distractors": 20, "distractor_spread": spread, "start": "distractor"}
        return np.abs(paths(walk, 1, translation_x=50, **settings) - paths(walk, 1, **settings)).max()

    assert (moved("field"), moved("body")) == pytest.approx((0, 50))


def test_the_seed_moves_the_walker_within_a_field_that_stays(walk):
    displays = [
        by_label(walk, 1, seed, distractors=200, distractor_kind="static", **PROFILE) for seed in range(20)
    ]
    pelvis = np.array([shown["pelvis"][0] for shown in displays])
    mask = np.array([[path[0] for name, path in shown.items() if name not in JOINTS] for shown in displays])
    assert (np.ptp(pelvis, axis=0) > 40).all()
    assert np.ptp(mask.min(axis=1), axis=0).max() < 10
    assert np.ptp(mask[0], axis=0).min() > 200


def test_a_dense_mask_is_no_denser_where_the_walker_is(walk):
    counts = []
    for seed in range(40):
        shown = by_label(walk, 1, seed, distractors=100, distractor_kind="static", **PROFILE)
        across = np.array([path[0, 0] for path in shown.values()])
        share = 80 / np.ptp(across)
        counts.append((np.abs(across - shown["pelvis"][0, 0]) < 40).sum() / (share * len(across)))
    assert np.mean(counts) == pytest.approx(1, abs=0.06)  # 1.27 without the thinning


def test_limb_dots_are_spread_evenly_along_a_bone(walk):
    joints, dots = by_label(walk, 300), paths(walk, 300, limb_dots=8)
    knee, ankle = joints["left_knee"][:, None], joints["left_ankle"][:, None]
    share = np.linalg.norm(dots - knee, axis=2) / np.linalg.norm(ankle - knee, axis=2)
    on_it = (
        np.abs(share + np.linalg.norm(dots - ankle, axis=2) / np.linalg.norm(ankle - knee, axis=2) - 1) < 1e-9
    )
    assert kstest(share[on_it], "uniform").pvalue > 0.01
