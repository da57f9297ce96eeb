"""The neural observer, and what each of its extensions is for."""

from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
import torch

from model.commands import Scramble
from model.errors import GestaltError
from model.gestalt.files import load_model
from model.motion.files import load_clip
from model.motion.motion import Motion
from model.motion.recordings import Recordings
from model.motion.resampling import at_rate
from model.observers.interface import BODY_SEEN
from model.run import Run, Trial
from model.settings.neural import THESIS
from model.settings.observer import ObserverSettings
from model.settings.source import ClipSettings
from model.settings.stimulus import StimulusSettings

ASKEW = {"rotation_x": 140, "rotation_y": -50, "rotation_z": 75, "translation_x": 60}


@pytest.fixture(scope="module")
def model():
    return load_model("actions")


@pytest.fixture(scope="module")
def walk():
    return load_clip(ClipSettings(file="walk"))


def start(model, clip, neural=None, seed=3, **stimulus):
    observer = ObserverSettings.parse({"kind": "neural", "neural": neural or {}})
    return Run(model, [Trial([clip], StimulusSettings(**stimulus), seed)], observer)


def watch(run, steps):
    return [snapshot[0] for snapshot in run.steps(steps)]


@pytest.mark.parametrize(
    "hardship",
    [{}, {"size": 0.3}, {"distractors": 8}, {"hidden": 3, "noise": 0.5}, {"travel": True}, {"lifetime": 0.4}],
    ids=str,
)
def test_binds_turns_and_sizes_a_walker_with_nothing_given(model, walk, hardship):
    seen = watch(start(model, walk, **ASKEW, **hardship), 100)[-1]
    assert (seen.score.right, seen.score.od < 10, seen.score.td < 5) == (15, True, True)
    assert seen.percept.perspective.scale == pytest.approx(seen.truth.scale, rel=0.15)
    assert seen.percept.confidence > 0.5


def test_the_binding_goes_from_a_blur_to_the_diagonal_step_by_step(model, walk):
    steps = watch(start(model, walk, rotation_y=30, rotation_z=-30), 40)
    errors = np.array([step.score.fbe for step in steps])
    assert steps[0].percept.binding.max() < 0.1
    assert errors[0] > 14 and errors[5] > 5 and errors[-1] < 0.5
    assert steps[0].percept.confidence < 0.01 and steps[-1].percept.confidence > 0.5


def test_with_every_extension_off_it_is_the_gradient_observer(walk):
    trial = Trial([walk], StimulusSettings(rotation_y=20, translation_x=10, distractors=2))
    run = Run(load_model("walking"), [trial], ObserverSettings(kind="neural+gradient", neural=THESIS))
    neural, gradient = watch(run, 60)[-1].percepts.values()
    assert gradient.binding.max() > 0.5
    assert neural.binding == pytest.approx(gradient.binding, abs=1e-4)
    assert neural.perspective.rotation == pytest.approx(gradient.perspective.rotation, abs=1e-4)


@pytest.mark.parametrize(
    ("extension", "display"),
    [
        ("competition", ASKEW),
        ("outlet", {"hidden": 2, "distractors": 3}),
        ("rival_views", {"inverted": True, "rotation_y": 180}),
        ("size", {"size": 0.3}),
        ("follow", {"translation_z": 100, "travel": True, "distractors": 6, "rotation_y": 120}),
        ("depth", {"flat": True, "rotation_y": 30}),
    ],
)
def test_each_extension_mends_a_display_that_fails_without_it(model, walk, extension, display):
    def solved(on):
        seen = watch(start(model, walk, {extension: on}, **display), 100)[-1]
        return seen.score.right == 15 and seen.score.od < 15 and seen.percept.confidence > 0.3

    assert solved(True) and not solved(False)


def test_an_extension_can_be_switched_while_it_runs(model, walk):
    run = start(model, walk, **ASKEW)
    watch(run, 30)
    for name in ("competition", "outlet", "rival_views", "balance", "size", "follow", "depth"):
        for on in (False, True):
            run.tune(run.settings.observer.changed({f"neural.{name}": on}))
            assert np.isfinite(watch(run, 5)[-1].percept.binding).all()
    assert watch(run, 40)[-1].score.right == 15


def test_with_random_weights_it_binds_nothing(model, walk):
    vaes = deepcopy(model.vaes)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        for vae in vaes.values():
            for values in vae.parameters():
                values.normal_(0, float(values.std()))
    last = watch(start(replace(model, vaes=vaes), walk, **ASKEW), 100)[-1]
    assert last.score.right < 5
    assert last.percept.confidence < BODY_SEEN


@pytest.mark.parametrize("throw", [{"rotation_y": 60}, {"rotation_x": 180}, {"translation_z": 100}], ids=str)
def test_a_thrown_slider_makes_the_prediction_error_jump_and_fall(model, walk, throw):
    run = start(model, walk)
    before = watch(run, 50)[-1].percept.reading.errors["posture"]
    run.perturb(StimulusSettings(**throw))
    first, *_, last = watch(run, 80)
    assert first.percept.reading.errors["posture"] > 10 * before
    assert last.percept.reading.errors["posture"] < 0.25 * first.percept.reading.errors["posture"]
    assert (last.score.right, last.score.od < 10, last.score.td < 5) == (15, True, True)


def test_after_a_scramble_it_binds_afresh(model, walk):
    run = start(model, walk, **ASKEW)
    watch(run, 40)
    run.apply(Scramble())
    first, *_, last = watch(run, 40)
    assert first.percept.binding.max() < 0.1 and last.score.right == 15


def test_it_sees_no_body_in_a_scrambled_walker(model, walk):
    steps = watch(start(model, walk, spatial_scramble=1), 100)
    assert max(step.percept.confidence for step in steps) < BODY_SEEN


def test_the_inversion_effect_grows_with_the_expectation_of_an_upright_body(model, walk):
    def share_right(upright, inverted):
        runs = [
            start(
                model,
                walk,
                {"upright": upright},
                seed,
                inverted=inverted,
                distractors=4,
                rotation_y=70 * seed,
            )
            for seed in range(3)
        ]
        return np.mean([[step.score.right / 15 for step in watch(run, 60)[20:]] for run in runs])

    inverted = [share_right(upright, True) for upright in (0, 0.25, 1)]
    assert inverted[0] > inverted[1] > inverted[2]
    assert share_right(1, False) > 0.8 > 0.4 > inverted[2]


@pytest.mark.parametrize("rate", [15, 240])
def test_the_frame_rate_hardly_matters(model, walk, rate):
    assert watch(start(model, at_rate(walk, rate), **ASKEW), round(0.6 * rate))[-1].score.right == 15


@pytest.mark.parametrize(
    "places",
    [np.zeros((15, 3)), np.arange(15.0)[:, None] * [1, 2, 3], np.full((15, 3), np.nan), 1e30 * np.eye(3)],
    ids=["one place", "a line", "nothing", "three far dots"],
)
def test_degenerate_dots_show_no_body(model, places):
    names = tuple(f"p{k}" for k in range(len(places)))
    clip = Motion("dots", names, np.tile(places, (45, 1, 1)), np.arange(45) / 120)
    percept = watch(start(model, clip, travel=True), 45)[-1].percept
    assert percept.confidence < BODY_SEEN and np.isfinite(percept.binding).all()


def test_it_refuses_a_model_without_population_codes(walk):
    with pytest.raises(GestaltError, match="gradient observer"):
        start(load_model("walking_raw"), walk)


def test_it_binds_people_whom_it_has_not_seen(model, data):
    clips = Recordings(data).clips("test")[::4]
    right = [watch(start(model, clip, **ASKEW, travel=True), 60)[-1].score.right == 15 for clip in clips]
    assert np.mean(right) >= 0.9
