"""Facing and moving, on the built-in motions, whose directions are known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from model.gestalt.files import load_model
from model.motion.canonical import canonical, mirrored
from model.motion.files import load_clip
from model.motion.joints import JOINTS
from model.motion.resampling import at_rate
from model.observers.direction import Gait
from model.observers.interface import Direction
from model.run import Run, Trial
from model.settings.observer import ObserverSettings
from model.settings.source import ClipSettings
from model.settings.stimulus import StimulusSettings


def motion(name, rate=30, backward=False):
    clip = at_rate(load_clip(ClipSettings(file=name)).cut(0, 240), rate)
    return replace(clip, positions=clip.positions[::-1]) if backward else clip


def gait_of(postures, rate):
    gait = Gait(JOINTS)
    return np.array([gait.step(posture[None], np.array([1 / rate]))[0] for posture in postures])


def postures(*args, **options):
    return canonical(motion(*args, **options).select(JOINTS)).positions


@pytest.mark.parametrize("rate", [15, 120])
@pytest.mark.parametrize("way", [1, -1])
def test_a_walker_on_the_spot_goes_the_way_that_it_is_played(rate, way):
    moving = gait_of(postures("walk", rate, backward=way < 0), rate)
    assert (moving[rate // 2 :] == way).all()
    assert (moving != -way).all()


def test_a_jumping_jack_goes_nowhere_and_a_walker_that_freezes_stops():
    assert not gait_of(postures("jumping_jack"), 30).any()
    walk = postures("walk")
    assert gait_of([*walk, *[walk[-1]] * 30], 30)[[len(walk), -1]].tolist() == [1, 0]


def test_neither_mirror_images_nor_lost_frames_turn_a_walker_round():
    walk = postures("walk")
    walk[1::2] = mirrored(walk[1::2], JOINTS)
    walk[::10] = np.nan
    assert (gait_of(walk, 30)[20:] == 1).all()


@pytest.mark.parametrize(
    ("facing", "words"),
    [((-1, 0, 0.2), ["left"]), ((0.7, 0, -0.7), ["right", "away"]), ((0, 1, 0), ["up"]), ([np.nan] * 3, [])],
)
def test_words(facing, words):
    assert Direction(np.array(facing), np.array(0)).facing_words == words


@pytest.mark.parametrize("kind", ["search", "neural", "gradient"])
def test_every_observer_says_both(kind):
    told = {"binding": "given", "perspective": "given"} if kind == "gradient" else {}
    trials = [
        Trial([motion("walk")], StimulusSettings(rotation_y=90)),
        Trial([motion("walk", backward=True)], StimulusSettings(rotation_y=-135)),
        Trial([motion("walk")], StimulusSettings(shown=False)),
    ]
    *_, last = Run(load_model("actions"), trials, ObserverSettings(kind=kind, **told)).steps(45)
    said = [(direction.facing_words, direction.moving_word) for direction in last.percept.direction]
    assert said == [(["right"], "forward"), (["left", "away"], "backward"), ([], "")]


def test_the_tables_end_with_the_direction(gestalt, tmp_path):
    view = ("--rotation-y", -90, "--fps", 30, "--seconds", 1)
    assert gestalt("stimulus", "walk", *view, "--out", tmp_path / "a.csv").status == 0
    assert gestalt("perceive", tmp_path / "a.csv", "--out", tmp_path / "out").status == 0
    for table in ("a.truth.csv", "out/a.csv"):
        last = pd.read_csv(tmp_path / table).iloc[-1]
        assert list(last.index[12:]) == [*JOINTS, "facing", "moving"]
        assert (last["facing"], last["moving"]) == ("left", "forward")
