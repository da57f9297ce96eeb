from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.spatial.transform import Rotation

from model.commands import Scramble
from model.gestalt.codes import tensor
from model.gestalt.files import load_model
from model.motion.files import load_clip
from model.motion.recordings import Recordings
from model.observers.rule.descent import descend
from model.run import Run, Trial
from model.settings.observer import ObserverSettings
from model.settings.source import ClipSettings
from model.settings.stimulus import StimulusSettings
from model.settings.thesis import PRINTED_RULE
from model.snapshot import Snapshot

FIG_4_11 = StimulusSettings(
    rotation_x=25, rotation_y=35, rotation_z=45, translation_x=-11, translation_y=14, translation_z=-23
)


@pytest.fixture(scope="module")
def model():
    return replace(load_model("walking"), behaviour=None, actions=())


@pytest.fixture(scope="module")
def walk():
    return load_clip(ClipSettings(file="walk"))


def gradient(**values):
    return ObserverSettings.parse({"kind": "gradient", **values})


def watch(run, steps):
    """Scores as (steps, trials), and the last snapshot."""
    snapshots = list(run.steps(steps))
    scores = [snapshot.scores["gradient"] for snapshot in snapshots]
    return scores[0].stack(scores), snapshots[-1]


def test_biases_follow_eq_3_16_as_torch_sgd_does():
    value, change = np.zeros((2, 1, 2))
    reference = torch.zeros(1, 2, requires_grad=True)
    optimiser, goal = torch.optim.SGD([reference], lr=0.05, momentum=0.9), torch.tensor([1.0, -2])
    for _ in range(10):
        optimiser.zero_grad()
        (reference - goal).square().sum().backward()
        optimiser.step()
        value, change = descend(value, change, 2 * (value - goal.numpy()), 0.05, 0.9, np.ones(1))
    assert value == pytest.approx(reference.detach().numpy(), rel=1e-5)


def test_the_view_descends_the_difference_quotient_of_eq_3_17(model, walk):
    rule = {"rotation_momentum": 0, "translation_momentum": 0}
    run = Run(model, [Trial([walk], FIG_4_11)], gradient(binding="given", gradient=rule))
    *_, first, second = (snapshot[0] for snapshot in run.steps(30))
    position, velocity = (each[first.truth.assignment] for each in (first.dots.position, first.dots.velocity))

    def numbers(view):
        return np.append(Rotation.from_matrix(view.rotation).as_euler("XYZ"), view.translation)

    def loss(view):
        turn = Rotation.from_euler("XYZ", view[:3])
        moved = turn.apply(position) + view[3:], turn.apply(velocity)
        return sum(
            beta * ((model.codes.encode(name, *moved) - first.percept.reading.expected[name]) ** 2).sum()
            for name, beta in (("posture", 8), ("direction", 2), ("magnitude", 0.125))
        )

    before, after = numbers(first.percept.perspective), numbers(second.percept.perspective)
    slope = np.array([(loss(before + step) - loss(before - step)) / 2e-4 for step in 1e-4 * np.eye(6)])
    assert before - after == pytest.approx(np.repeat([1e-4, 0.025], 3) * slope, rel=0.01)


def test_the_first_step_is_the_derivative_of_eq_3_17(model, walk):
    run = Run(model, [Trial([walk.cut(5)])], gradient(perspective="given"))
    first, second = (snapshot[0] for snapshot in run.steps(2))
    codes = model.codes(tensor(first.dots.position), tensor(first.dots.velocity))
    weight, reading = 1 / (1 + np.exp(5)), first.percept.reading
    slope = sum(
        2 * beta * (weight * codes[name].numpy().sum(0) - reading.expected[name]) @ codes[name].numpy().T
        for name, beta in (("posture", 8), ("direction", 2), ("magnitude", 0.125))
    )
    expected = -5 - 0.1 * weight * (1 - weight) * slope
    assert second.percept.binding == pytest.approx(1 / (1 + np.exp(-expected)), rel=1e-4)


def test_it_binds_the_test_walkers_and_undoes_fig_4_11(model, data):
    walks = Recordings(data).clips("test", "walk")
    scores, _ = watch(Run(model, [Trial([clip]) for clip in walks], gradient(perspective="given")), 1000)
    assert ((scores.right[-1] == 15) & (scores.fbe[199] < 3) & (scores.fbe[-1] < 3)).sum() >= 5
    scores, _ = watch(Run(model, [Trial([clip], FIG_4_11) for clip in walks], gradient(binding="given")), 200)
    assert ((scores.od[-1] < 10) & (scores.td[-1] < 5)).sum() >= 5


def test_it_recovers_from_a_slider_and_a_shuffle_without_a_reset(model, walk):
    run = Run(model, [Trial([walk])] * 3, gradient())
    watch(run, 80)
    for stimulus, axis in zip(run.stimuli, "xyz", strict=False):
        stimulus.settings = StimulusSettings.parse({f"rotation_{axis}": 45})
    scores, _ = watch(run, 400)
    assert scores.od[0].min() > 35
    assert scores.od[-1].max() < 10
    run.apply(Scramble())
    scores, last = watch(run, 200)
    assert scores.right[0].max() == 0
    assert scores.right[-1].min() == 15
    assert last.percept.confidence.min() > 0.5


def test_it_fails_on_an_inverted_or_scrambled_walker_and_knows_it(model, walk):
    displays = [StimulusSettings(inverted=True), StimulusSettings(spatial_scramble=1)]
    snapshots = Snapshot.stack(
        list(Run(model, [Trial([walk], shown) for shown in displays], gradient()).steps(200))
    )
    assert snapshots.scores["gradient"].right[-1].max() < 12
    assert snapshots.percept.confidence.max() < 0.5


def test_the_frame_rate_hardly_changes_the_course(model, walk):
    def resampled(rate):
        time = np.arange(0, walk.time[-1], 1 / rate)
        positions = np.apply_along_axis(lambda track: np.interp(time, walk.time, track), 0, walk.positions)
        return replace(walk, time=time, positions=positions)

    rates = np.array([30, 50, 120, 240])
    run = Run(model, [Trial([resampled(rate)], FIG_4_11) for rate in rates], gradient(binding="given"))
    seconds = (watch(run, 120)[0].od < 20).argmax(axis=0) / rates
    assert seconds.min() > 0.05
    assert np.ptp(seconds) < 0.06


def test_a_trial_does_not_depend_on_its_batch(model, walk):
    own = Trial([walk], StimulusSettings(rotation_y=20, hidden=1, lifetime=0.2), seed=3)
    other = Trial([replace(walk, time=walk.time * 3)], StimulusSettings(distractors=5))
    alone, together = (
        watch(Run(model, trials, gradient()), 40)[1][-1].percept for trials in ([own], [other, own])
    )
    assert together.binding[:, : alone.binding.shape[1]] == pytest.approx(alone.binding, abs=1e-4)
    assert together.perspective.rotation == pytest.approx(alone.perspective.rotation, abs=1e-4)
    assert together.confidence == pytest.approx(alone.confidence, abs=1e-3)


def test_a_weight_of_zero_switches_a_submodality_off_at_once(model, walk):
    run = Run(model, [Trial([walk], FIG_4_11)], gradient(binding="given", gradient={"posture_weight": 0}))
    perspective = watch(run, 10)[1].percept.perspective
    assert not perspective.translation.any()  # motion says nothing of the place
    assert not np.allclose(perspective.rotation, np.eye(3))
    run.tune(gradient(binding="given"))
    assert watch(run, 2)[1].percept.perspective.translation.all()


@pytest.mark.parametrize("name", ["walking", "walking_raw"])
def test_no_display_or_setting_gives_nan(walk, name):
    extreme = {"binding_rate": 10, "rotation_rate": 1, "translation_rate": 100, "translation_momentum": 0.99}
    run = Run(
        load_model(name), [Trial([walk]), Trial([replace(walk, positions=walk.positions * 1e30)])], gradient()
    )
    for shown, observer in [
        ({"shown": False}, gradient()),
        ({"distractors": 30, "hidden": 12}, gradient(gradient=PRINTED_RULE)),
        ({"flat": True, "noise": 5}, gradient(binding="given", perspective="given")),
        ({"lifetime": 0.02, "reshuffle": True}, gradient(behaviour={"closed_loop": True})),
        ({"size": 4, "travel": True}, gradient(gradient=extreme)),
    ]:
        run.perturb(StimulusSettings.parse(shown))
        run.tune(observer)
        percept = watch(run, 12)[1].percept
        view = percept.perspective
        assert all(
            np.isfinite(x).all()
            for x in (percept.binding, percept.confidence, view.rotation, view.translation)
        )
