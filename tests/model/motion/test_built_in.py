import numpy as np
import pytest
from numpy.testing import assert_allclose

from model.motion.built_in.__main__ import rebuild
from model.motion.canonical import canonical
from model.motion.files import BUILT_IN, load_clip, load_motion
from model.motion.recordings import Recordings
from model.settings.source import ClipSettings


@pytest.mark.parametrize("name", BUILT_IN)
def test_they_loop_on_the_spot_without_a_jump(name):
    positions = canonical(load_clip(ClipSettings(file=name))).positions
    seam = np.concatenate([positions[-3:], positions[:3]])
    assert np.abs(np.diff(seam, 2, axis=0)).max() < 0.6  # cm


def test_the_walker_travels_as_people_do_and_its_standing_foot_stays():
    walk = load_clip(ClipSettings(file="walk"))
    assert 110 < walk.select(["pelvis"]).velocities()[1:, 0, 2].mean() < 150
    assert np.percentile(np.linalg.norm(walk.select(["lfoot"]).velocities()[1:, 0], axis=1), 30) < 15


def test_the_jack_opens_and_closes_and_leaves_the_floor():
    jack = load_clip(ClipSettings(file="jumping_jack"))
    head, wrist, left, right = jack.select(
        ["head", "left_wrist", "left_ankle", "right_ankle"]
    ).positions.swapaxes(0, 1)
    stance, lowest = left[:, 0] - right[:, 0], jack.positions[..., 1].min(axis=1)
    assert stance.min() < 25 < 60 < stance.max()
    assert wrist[stance.argmax(), 1] > head[stance.argmax(), 1]
    assert 0 < lowest.min() < 3 < 6 < lowest.max()


def test_the_generator_makes_the_shipped_files(data, tmp_path):
    rebuild(Recordings(data), tmp_path)
    for name in BUILT_IN:
        shipped = load_clip(ClipSettings(file=name))
        assert_allclose(load_motion(tmp_path / f"{name}.amc").positions, shipped.positions, atol=0.05)
