"""The search on dots that jump along the limbs, and each observer's judgement that there is a body at all."""

import numpy as np
import pytest

from model.geometry import degrees_between
from model.gestalt.files import load_model
from model.motion.files import load_clip
from model.motion.resampling import at_rate
from model.run import Run, Trial
from model.settings.observer import ObserverSettings
from model.settings.source import ClipSettings
from model.settings.stimulus import StimulusSettings


@pytest.fixture(scope="module")
def model():
    return load_model("actions")


def watch(model, kind="search", file="walk", **stimulus):
    clip = at_rate(load_clip(ClipSettings(file=file)), 30)
    run = Run(model, [Trial([clip], StimulusSettings(**stimulus))], ObserverSettings(kind=kind))
    return [snapshot[0] for snapshot in run.steps(45)]


def last(*arguments, **stimulus):
    return watch(*arguments, **stimulus)[-1]


@pytest.mark.parametrize("play", ["forward", "backward"])
def test_form_alone_gives_the_facing_and_the_direction(model, play):
    percept = last(model, limb_dots=8, flat=True, rotation_y=-80, play=play).percept
    assert percept.confidence > 0.4
    assert (percept.direction.facing_words, percept.direction.moving_word) == (["left"], play)
    assert (percept.assignment == -1).all()


def test_in_3d_it_finds_a_tilted_body_of_another_action(model):
    snapshot = last(model, file="jumping_jack", limb_dots=8, rotation_y=30, rotation_z=120, size=2)
    view = snapshot.percept.perspective
    assert snapshot.percept.confidence > 0.9
    assert view.rotation[1] @ snapshot.truth.rotation[1] > 0.95
    assert view.scale == pytest.approx(0.5, rel=0.2)


@pytest.mark.parametrize("flat", [True, False])
def test_dots_on_scrambled_limbs_show_no_body(model, flat):
    assert last(model, limb_dots=8, flat=flat, spatial_scramble=1).percept.confidence < 0.1


@pytest.mark.parametrize("flat", [True, False])
def test_the_neural_observer_tells_a_walker_from_its_exchanged_paths(model, flat):
    def presence(**more):
        views = [watch(model, "neural", flat=flat, rotation_y=y, dots=13, **more) for y in (-100, 70, 90)]
        return np.mean([step.percept.presence for steps in views for step in steps[15:]])

    assert presence(exchange_paths=True, phase_scramble=1) < 0.3 < 0.7 < presence()


def test_the_neural_observer_finds_a_body_in_a_wide_field(model):
    snapshot = last(model, "neural", distractors=20, rotation_x=50, rotation_y=110)
    assert np.all(snapshot.score.correct)
    assert degrees_between(snapshot.percept.perspective.rotation, snapshot.truth.rotation) < 15
