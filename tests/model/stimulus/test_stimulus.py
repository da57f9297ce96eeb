import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from model.motion.files import load_clip
from model.motion.joints import JOINTS
from model.motion.motion import Motion
from model.observers.interface import Perspective
from model.settings.source import ClipSettings
from model.settings.stimulus import StimulusSettings
from model.stimulus.dots import Dots, Truth
from model.stimulus.stimulus import Stimulus

FIGURE_4_11 = {
    **{"translation_x": -11, "translation_y": 14, "translation_z": -23},
    **{"rotation_x": 25, "rotation_y": 35, "rotation_z": 45},
}


@pytest.fixture(scope="module")
def walk():
    return load_clip(ClipSettings(file="walk"))


def show(*clips, **settings):
    return Stimulus(clips, JOINTS, 3, StimulusSettings(**settings), seed=1)


def play(stimulus, frames):
    dots, truth = zip(*(stimulus.step() for _ in range(frames)), strict=True)
    return Dots.stack(dots), Truth.stack(truth)


def test_shifts_then_turns_as_the_thesis_does(walk):
    dots, truth = show(walk, **FIGURE_4_11).step()
    expected = Rotation.from_euler("XYZ", [25, 35, 45], degrees=True).apply(
        truth.body + np.array([-11, 14, -23])
    )
    np.testing.assert_allclose(dots.position[truth.assignment], expected, atol=1e-9)
    assert truth.assignment.tolist() != list(range(15))


@pytest.mark.parametrize("travel", [False, True])
def test_the_true_perspective_undoes_the_perturbation(walk, travel):
    dots, truth = (
        part[-1] for part in play(show(walk, **FIGURE_4_11, size=2, inverted=True, travel=travel), 50)
    )
    undone = Perspective(truth.rotation, truth.scale, truth.translation).to_canonical(dots.position)
    np.testing.assert_allclose(undone[truth.assignment], truth.body, atol=1e-9)


@pytest.mark.parametrize("extra", [{}, {"travel": True}, {"noise": 1}, {"spatial_scramble": 0.5}], ids=str)
def test_velocity_is_the_change_of_position_per_second(walk, extra):
    dots, _ = play(show(walk, **FIGURE_4_11, **extra), 20)
    np.testing.assert_allclose(dots.velocity[1:], np.diff(dots.position, axis=0) * walk.rate, atol=1e-6)


def test_neither_a_slider_nor_the_loop_adds_velocity(walk):
    stimulus = show(walk.cut(0, 40), travel=True)
    before, _ = play(stimulus, 40)
    stimulus.settings = StimulusSettings(rotation_y=180, translation_x=100, travel=True)
    after, _ = play(stimulus, 40)
    speeds = [np.linalg.norm(dots.velocity, axis=-1) for dots in (before, after)]
    np.testing.assert_allclose(*speeds, atol=1e-9)


def test_joints_keep_their_slots_while_distractors_come_and_go(walk):
    stimulus = show(walk, distractors=3)
    first = stimulus.step()[1].assignment
    for count in (12, 1, 5):
        stimulus.settings = StimulusSettings(distractors=count)
        dots, truth = stimulus.step()
        assert dots.visible.sum() == 15 + count
        assert (truth.assignment == first).all()
    assert stimulus.slots == 27


@pytest.mark.parametrize(("kind", "moves"), [("static", False), ("moving", True), ("scrambled", True)])
def test_kinds_of_distractor(walk, kind, moves):
    dots, truth = play(show(walk, distractors=6, distractor_kind=kind), 30)
    assert (dots.position[:, truth.source[0] >= 15].std(axis=0).max() > 1) == moves


def test_hidden_joints_and_a_display_that_is_off(walk):
    dots, truth = show(walk, hidden=4).step()
    assert (dots.visible.sum(), (truth.assignment < 0).sum()) == (11, 4)
    assert not show(walk, shown=False, distractors=3).step()[0].visible.any()


def test_a_slot_changes_its_dot_only_in_the_dark(walk):
    dots, truth = play(show(walk, lifetime=0.1), 96)
    lit = dots.visible[1:] & dots.visible[:-1]
    assert (truth.source[1:] == truth.source[:-1])[lit].all()
    assert (truth.source[-1] != truth.source[0]).any()
    assert dots.visible.mean() == pytest.approx(0.75, abs=0.02)


def test_phase_scrambling_only_delays_each_path(walk):
    plain, scrambled = (play(show(walk, phase_scramble=delay), len(walk))[0].position for delay in (0, 1))
    np.testing.assert_allclose(np.sort(scrambled, axis=0), np.sort(plain, axis=0), atol=1e-9)
    assert np.abs(scrambled - plain).max() > 10


def test_chained_clips_follow_one_another_and_loop(walk):
    jack = load_clip(ClipSettings(file="jumping_jack", action="jack", stop=3))
    _, truth = play(show(jack, load_clip(ClipSettings(file="walk", action="stroll", stop=2))), 6)
    assert truth.action.tolist() == ["jack"] * 3 + ["stroll"] * 2 + ["jack"]


def test_unnamed_points_are_all_shown_as_written():
    positions = np.random.default_rng(0).normal(size=(4, 5, 3))
    stimulus = show(Motion("dots", ("a", "b", "head", "d", "e"), positions, np.arange(4) / 30), travel=True)
    dots, truth = stimulus.step()
    assert not truth.known
    order = [("a", "b", "head", "d", "e").index(name) for name in stimulus.slot_names()]
    np.testing.assert_array_equal(dots.position, positions[0, order])
