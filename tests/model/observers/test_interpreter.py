"""Action inference and imagination, on a small world of two actions and on the built-in models."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from model.gestalt.codes import tensor
from model.gestalt.files import load_model, save_model
from model.gestalt.training import train
from model.motion.canonical import canonical
from model.motion.files import load_clip
from model.motion.joints import JOINTS
from model.motion.motion import Motion
from model.observers.interpreter import Codes, Interpreter
from model.run import Run, Trial
from model.settings.behaviour import BehaviourSettings
from model.settings.observer import ObserverSettings
from model.settings.source import ClipSettings
from model.settings.stimulus import StimulusSettings
from model.settings.training import TrainingSettings

OPEN, CLOSED = BehaviourSettings(), BehaviourSettings(closed_loop=True)
ACTIONS = ("clockwise", "anticlockwise")
NONE = len(ACTIONS)
RADIUS = 15


def circling(action, seconds=2.0, rate=120, hertz=1.0):
    """Three points on circles. Both actions have the same postures, so only their order tells them apart."""
    time = np.arange(round(seconds * rate)) / rate
    angle = 2 * np.pi * hertz * time[:, None] * (-1 if action == "clockwise" else 1) + [0, 2, 4]
    positions = RADIUS * np.stack([np.cos(angle), np.sin(angle)], -1) + [[-40, 0], [0, 40], [40, 0]]
    return Motion(action, ("a", "b", "c"), positions, time, action=action)


def small_settings(changes):
    sizes = {"behaviour.hidden": 32, "behaviour.latent": 8, "behaviour.cells": 32, "behaviour.steps": 300}
    return TrainingSettings().changed({"steps": 20, **sizes, **changes})


def small_model(changes):
    return train([circling(action) for action in ACTIONS], small_settings(changes))


@pytest.fixture(scope="module")
def model():
    return small_model({})


def show(interpreter, bodies, settings=OPEN, rate=120):
    """The last reading of one trial, and every body drawn."""
    results = [interpreter.read_posture(body[None], np.array([1 / rate]), settings) for body in bodies]
    return results[-1][0][0], np.array([body[0] for _, body in results])


def nobody(model, frames):
    return np.full((frames, len(model.points), model.dims), np.nan)


def turns_a_second(bodies, rate=120):
    """Of the first point, anticlockwise."""
    x, y = (bodies[:, 0] - bodies[:, 0].mean(axis=0)).T
    return np.diff(np.unwrap(np.arctan2(y, x))).mean() * rate / (2 * np.pi)


def amplitude(bodies):
    return np.sqrt(bodies.var(axis=0).sum(axis=-1).mean())


@pytest.mark.parametrize("rate", [24, 30, 50, 120, 240])
@pytest.mark.parametrize("action", ACTIONS)
def test_names_the_action_within_a_second_at_any_frame_rate(model, action, rate):
    bodies = circling(action, 1, rate).positions
    reading, drawn = show(Interpreter(model, 1), bodies, rate=rate)
    assert model.actions[reading.action] == action
    assert 0.8 < reading.belief[reading.action] <= reading.belief.sum() <= 1
    assert not reading.imagining
    assert np.array_equal(drawn, bodies)


def test_a_frozen_body_does_nothing_and_leaves_nothing_to_imagine(model):
    interpreter = Interpreter(model, 1)
    assert show(interpreter, circling("clockwise").positions[[0] * 120])[0].action == NONE
    reading, drawn = show(interpreter, nobody(model, 10))
    assert not reading.imagining
    assert np.isnan(drawn).all()


def test_belief_follows_a_change_of_action(model):
    interpreter = Interpreter(model, 1)
    for action in (*ACTIONS, *ACTIONS):
        assert model.actions[show(interpreter, circling(action).positions)[0].action] == action


def test_forgetting_drops_the_evidence_and_the_jump_is_no_motion(model):
    interpreter, bodies = Interpreter(model, 1), circling("clockwise").positions
    show(interpreter, bodies[:150])
    interpreter.forget(0)
    reading, _ = show(interpreter, bodies[[80] * 20])
    at_rest = model.codes(tensor(bodies[80]), torch.zeros(3, 2))
    assert reading.action == NONE
    assert np.allclose(reading.seen["magnitude"], at_rest["magnitude"], atol=1e-3)


def test_belief_outlasts_a_dropped_frame(model):
    bodies = circling("clockwise", 1).positions.copy()
    bodies[-3] = np.nan
    assert show(Interpreter(model, 1), bodies)[0].action == 0


@pytest.mark.parametrize("hertz", [0.8, 1.2])
def test_without_a_body_it_goes_on_smoothly_at_the_tempo_seen(model, hertz):
    interpreter = Interpreter(model, 1)
    _, seen = show(interpreter, circling("clockwise", hertz=hertz).positions)
    reading, imagined = show(interpreter, nobody(model, round(360 / hertz)))
    assert (reading.imagined, reading.action) == (0, NONE)
    assert turns_a_second(imagined) == pytest.approx(-hertz, abs=0.1)
    assert amplitude(imagined) == pytest.approx(RADIUS, rel=0.2)
    strides = np.linalg.norm(np.diff(np.concatenate([seen[-2:], imagined]), axis=0), axis=-1) / (
        2 * np.pi * RADIUS * hertz / 120
    )
    assert 0.3 < strides.min() < strides.max() < 2


def test_imagines_on_request_while_it_goes_on_believing_what_it_sees(model):
    bodies = circling("clockwise", 3).positions
    reading, drawn = show(Interpreter(model, 1), bodies, BehaviourSettings(imagine="anticlockwise"))
    assert turns_a_second(drawn[120:]) == pytest.approx(1, abs=0.15)
    assert (reading.imagined, reading.action) == (1, 0)
    assert reading.belief[0] > 0.8


def test_an_action_of_another_model_is_not_imagined(model):
    reading, _ = show(
        Interpreter(model, 1), circling("clockwise").positions, BehaviourSettings(imagine="walk")
    )
    assert not reading.imagining


def test_the_closed_loop_ignores_the_dots_and_gives_the_imagined_target(model):
    def targets_while_shown(action):
        interpreter, results = Interpreter(model, 1), []
        for settings, clip in ((OPEN, circling("clockwise", 1)), (CLOSED, circling(action, 1))):
            codes = model.codes.of(clip)
            for frame in range(len(clip)):
                seen = {name: code[[frame]].numpy() for name, code in codes.items()}
                answer = Codes(seen, *model.expect(seen))
                results.append(
                    interpreter.read_codes(answer, np.ones(1, bool), np.array([1 / 120]), settings)[0]
                )
        assert results[-1].imagined == 0
        return np.array([model.codes.position(each.expected["posture"])[0] for each in results[120:]])

    targets = targets_while_shown("anticlockwise")
    assert np.array_equal(targets, targets_while_shown("clockwise"))
    assert turns_a_second(targets) == pytest.approx(-1, abs=0.2)


def test_trials_of_a_batch_do_not_affect_each_other(model):
    bodies = np.stack([circling(action).positions for action in ACTIONS], axis=1)
    bodies[:13, 0] = bodies[150:, 1] = np.nan
    batch = Interpreter(model, 2)
    results = [batch.read_posture(body, np.full(2, 1 / 120), OPEN) for body in bodies]
    for trial in range(2):
        reading, drawn = show(Interpreter(model, 1), bodies[:, trial])
        assert np.allclose(results[-1][0].belief[trial], reading.belief, atol=1e-4)
        assert np.allclose([body[trial] for _, body in results], drawn, atol=1e-2, equal_nan=True)


def test_a_reading_never_changes_later(model):
    interpreter, bodies = Interpreter(model, 1), circling("clockwise").positions
    reading, _ = show(interpreter, bodies[:40])
    parts = [reading.belief, reading.latent["whole"], reading.seen["posture"]]
    copies = [part.copy() for part in parts]
    show(interpreter, np.concatenate([bodies[40:], nobody(model, 20)]))
    assert all(map(np.array_equal, parts, copies))


def test_a_model_without_behaviour_still_reads_the_body(model):
    plain = replace(model, actions=(), behaviour=None)
    reading, _ = show(Interpreter(plain, 1), circling("clockwise").positions[:20], CLOSED)
    assert (reading.action, reading.imagining, reading.belief.size) == (0, False, 0)
    assert set(reading.errors) == {"posture", "direction", "magnitude"}


@pytest.mark.parametrize("ablation", [["population"], ["direction", "magnitude"]])
def test_ablated_models_name_the_action(ablation):
    ablated = small_model({f"codes.{name}": False for name in ablation})
    assert show(Interpreter(ablated, 1), circling("anticlockwise").positions)[0].action == 1


def test_actions_that_differ_only_in_their_side_are_told_apart():
    walk = canonical(load_clip(ClipSettings())).select(JOINTS)
    waves = []
    for side in ("left", "right"):
        positions = np.repeat(walk.positions.mean(axis=0, keepdims=True), len(walk), axis=0)
        positions[:, JOINTS.index(f"{side}_wrist"), 1] += 40 + 25 * np.sin(8 * walk.time)
        waves.append(replace(walk, positions=positions, action=side))
    model = train(waves, small_settings({"search": False}))
    assert [show(Interpreter(model, 1), wave.positions[:120])[0].action for wave in waves] == [0, 1]


def test_a_saved_model_imagines_the_same(model, tmp_path):
    save_model(model, tmp_path / "model.safetensors")
    wish = BehaviourSettings(imagine="clockwise")
    first, second = (
        show(Interpreter(one, 1), nobody(model, 50), wish)[1]
        for one in (model, load_model(tmp_path / "model.safetensors"))
    )
    assert np.allclose(first, second, atol=1e-4)


def test_the_built_in_model_keeps_every_action_alive_for_a_minute():
    model = load_model("actions")
    for action in model.actions:
        _, bodies = show(Interpreter(model, 1), nobody(model, 60), BehaviourSettings(imagine=action), rate=1)
        assert amplitude(bodies[-30:]) > 2.5, action


@pytest.mark.parametrize("action", ["walk", "jumping_jack"])
def test_the_search_observer_names_a_built_in_motion_and_imagines_it_when_the_dots_go(action):
    model, clip = load_model("actions"), load_clip(ClipSettings(file=action))
    run = Run(model, [Trial([clip], StimulusSettings(rotation_y=70))], ObserverSettings())
    *_, last = run.steps(120)
    assert model.actions[last.percept.reading.action[0]] == action
    run.perturb(StimulusSettings(shown=False))
    bodies = np.array([snapshot.percept.body[0] for snapshot in run.steps(300)])
    assert amplitude(bodies[-150:]) > 0.7 * amplitude(canonical(clip).select(model.points).positions)


def test_the_model_of_walking_takes_no_jumping_jack_for_a_walk():
    model = load_model("walking")
    for action, expected in (("walk", 0), ("jumping_jack", len(model.actions))):
        bodies = canonical(load_clip(ClipSettings(file=action))).select(model.points).positions
        assert show(Interpreter(model, 1), bodies[:150])[0].action == expected


@pytest.mark.parametrize(
    "name", ["cmu_12_01_walk.bvh", "bandai_dataset-1_walk_normal_001.bvh", "07_01.data3d.txt"]
)
def test_walks_of_other_rigs_are_named(data, name):
    rate = 120 if name.endswith(".txt") else 0  # the text file states none
    clip = load_clip(ClipSettings(file=str(data / "formats" / name), rate=rate))
    model = load_model("actions")
    *_, last = Run(model, [Trial([clip])], ObserverSettings()).steps(min(len(clip), round(2 * clip.rate)))
    assert last.percept.reading.action[0] == model.actions.index("walk")
