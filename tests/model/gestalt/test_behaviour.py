"""What the behaviour module is trained on, and that its training copes with awkward recordings."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from model.gestalt.behaviour.cycles import smooth_cycle, typical_cycle
from model.gestalt.behaviour.sequences import SAMPLE_RATE, trajectory
from model.gestalt.behaviour.training import fit_behaviour
from model.gestalt.codes import Codes
from model.motion.motion import Motion
from model.progress import silent
from model.settings.training import TrainingSettings


def swinging(seconds=4.0, rate=120, size=10.0):
    time = np.arange(round(seconds * rate)) / rate
    swing = size * np.sin(2 * np.pi * time / 1.2)
    positions = swing[:, None, None] * np.eye(3)[:2] + [[0, 0, 0], [0, 50, 0]]
    return Motion("swing", ("a", "b"), positions, time, action="swing")


def fit(clip, seed=0):
    settings = TrainingSettings().changed({"seed": seed, "behaviour.steps": 3, "behaviour.hidden": 8})
    return fit_behaviour([clip], Codes.fit([clip], settings.codes), ["swing"], settings, silent, {})


def test_a_trajectory_depends_on_neither_frame_rate_nor_short_gaps():
    gappy = swinging(rate=240)
    gappy.positions[100:110, 0] = np.nan
    assert np.allclose(trajectory(swinging(rate=50))[:200], trajectory(gappy)[:200], atol=0.1)


def test_the_cycle_is_a_whole_number_of_periods_and_leaves_out_standing():
    moving = trajectory(swinging(2.4))
    found = smooth_cycle(np.concatenate([moving[[0] * 200], moving, moving[[-1] * 200]]))
    periods = len(found) / SAMPLE_RATE / 1.2
    assert periods == pytest.approx(round(periods), abs=0.06)
    assert found[:, 0, 0].std() == pytest.approx(10 / np.sqrt(2), rel=0.1)
    assert np.abs(found[0] - found[-1]).max() < 1.2 * np.abs(np.diff(found, axis=0)).max()


def test_the_typical_cycle_is_no_extreme():
    cycles = [smooth_cycle(trajectory(swinging(size=size))) for size in (30, 10, 3)]
    assert typical_cycle(cycles) is cycles[1]


def test_the_seed_alone_decides_the_weights():
    first, again, other = (fit(swinging(), seed).tensors() for seed in (1, 1, 2))
    assert all(torch.equal(first[name], again[name]) for name in first)
    assert not torch.equal(first["output.weight"], other["output.weight"])


@pytest.mark.parametrize("fault", ["one frame", "no motion", "a point never seen"])
def test_awkward_clips_give_finite_weights(fault):
    clip = {
        "one frame": swinging().cut(0, 1),
        "no motion": swinging(size=0),
        "a point never seen": replace(swinging(), positions=swinging().positions * [[1], [np.nan]]),
    }[fault]
    assert all(values.isfinite().all() for values in fit(clip).tensors().values())
