from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from model.motion.files import load_clip
from model.motion.joints import JOINTS
from model.motion.motion import Motion
from model.observers.interface import Perspective
from model.settings.source import ClipSettings
from model.settings.stimulus import StimulusSettings
from model.stimulus.stimulus import Stimulus
from model.stimulus.stream import next_dots
from model.tracking.tracker import Tracker

FIGURE_4_11 = {
    **{"translation_x": -11, "translation_y": 14, "translation_z": -23},
    **{"rotation_x": 25, "rotation_y": 35, "rotation_z": 45},
}


@pytest.fixture(scope="module")
def walk():
    return load_clip(ClipSettings(file="walk"))


class Display:
    """A stimulus as the observers get it, through the tracker."""

    def __init__(self, *clips, **settings):
        self.stimulus = Stimulus(clips, JOINTS, 3, StimulusSettings(**settings), seed=1)
        self.tracker = Tracker()

    def step(self):
        dots, truth = next_dots([self.stimulus], self.tracker, len(JOINTS))
        return replace(dots, spacing=None)[0], truth[0]

    def play(self, frames):
        dots, truth = zip(*(self.step() for _ in range(frames)), strict=True)
        return dots[0].stack(dots), truth[0].stack(truth)

    def points(self, frames):
        return np.array([self.stimulus.step().points for _ in range(frames)])


def test_shifts_then_turns_as_the_thesis_does(walk):
    dots, truth = Display(walk, **FIGURE_4_11).step()
    expected = Rotation.from_euler("XYZ", [25, 35, 45], degrees=True).apply(
        truth.body + np.array([-11, 14, -23])
    )
    np.testing.assert_allclose(dots.position[truth.assignment], expected, atol=1e-9)
    assert truth.assignment.tolist() != list(range(15))


@pytest.mark.parametrize("travel", [False, True])
def test_the_true_perspective_undoes_the_perturbation(walk, travel):
    dots, truth = (
        part[-1] for part in Display(walk, **FIGURE_4_11, size=2, inverted=True, travel=travel).play(50)
    )
    undone = Perspective(truth.rotation, truth.scale, truth.translation).to_canonical(dots.position)
    np.testing.assert_allclose(undone[truth.assignment], truth.body, atol=1e-9)


def test_joints_keep_their_slots_while_distractors_come_and_go(walk):
    display = Display(walk, distractors=3)
    first = display.step()[1].assignment
    for count in (12, 1, 5):
        display.stimulus.settings = StimulusSettings(distractors=count)
        dots, truth = display.step()
        assert dots.visible.sum() == 15 + count
        assert (truth.assignment == first).all()


@pytest.mark.parametrize(("kind", "moves"), [("static", False), ("moving", True), ("scrambled", True)])
def test_kinds_of_distractor(walk, kind, moves):
    dots, truth = Display(walk, distractors=6, distractor_kind=kind).play(30)
    assert (dots.position[:, truth.source[0] >= 15].std(axis=0).max() > 1) == moves


def test_hidden_joints_and_a_display_that_is_off(walk):
    dots, truth = Display(walk, hidden=4).step()
    assert (dots.visible.sum(), (truth.assignment < 0).sum()) == (11, 4)
    assert not Display(walk, shown=False, distractors=3).step()[0].visible.any()


def test_a_column_changes_its_dot_only_in_the_dark(walk):
    points, lasting = (Display(walk, lifetime=lifetime).points(96) for lifetime in (0.1, 0))
    steps = np.linalg.norm(np.diff(points, axis=0), axis=-1)
    assert np.nanmax(steps) < 5 < np.nanmax(np.abs(points - lasting))
    assert np.isfinite(points).mean() == pytest.approx(0.75, abs=0.02)


def test_phase_scrambling_only_delays_each_path(walk):
    plain, scrambled = (Display(walk, phase_scramble=delay).points(len(walk)) for delay in (0, 1))
    np.testing.assert_allclose(np.sort(scrambled, axis=0), np.sort(plain, axis=0), atol=1e-9)
    assert np.abs(scrambled - plain).max() > 10


def test_chained_clips_follow_one_another_and_loop(walk):
    jack = load_clip(ClipSettings(file="jumping_jack", action="jack", stop=3))
    _, truth = Display(jack, load_clip(ClipSettings(file="walk", action="stroll", stop=2))).play(6)
    assert truth.action.tolist() == ["jack"] * 3 + ["stroll"] * 2 + ["jack"]


def test_unnamed_points_are_all_shown_as_written():
    positions = np.random.default_rng(0).normal(size=(4, 5, 3))
    display = Display(Motion("dots", ("a", "b", "head", "d", "e"), positions, np.arange(4) / 30), travel=True)
    dots, truth = display.step()
    assert not truth.known
    order = [("a", "b", "head", "d", "e").index(name) for name in display.stimulus.slot_names()]
    np.testing.assert_array_equal(dots.position, positions[0, order])
