from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from model.motion.canonical import canonical
from model.motion.files import load_clip
from model.motion.joints import JOINTS, mirror_order, sides
from model.settings.source import ClipSettings


@pytest.mark.parametrize("heading", [0, 100, -170])
def test_a_walker_faces_forward_with_its_left_at_plus_x(heading):
    walk = load_clip(ClipSettings(file="walk")).select(JOINTS)
    turned = walk.positions @ Rotation.from_euler("y", heading, degrees=True).as_matrix().T + 40
    body = dict(zip(JOINTS, canonical(replace(walk, positions=turned)).positions.swapaxes(0, 1), strict=True))
    np.testing.assert_allclose(body["pelvis"], 0, atol=1e-9)
    across = (body["left_hip"] - body["right_hip"]).mean(axis=0)
    np.testing.assert_allclose(across / np.linalg.norm(across), [1, 0, 0], atol=0.03)
    assert body["head"][:, 1].min() > 40


def test_twins_are_found_by_name():
    points = ["LKNE", "lowerneck", "RKNE", "left_hip", "right_hip", "root"]
    assert mirror_order(points) == [2, 1, 0, 4, 3, 5]
    assert sides(points) == ["left", "", "right", "left", "right", ""]
