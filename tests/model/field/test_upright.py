"""Standing the dots upright."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from model.field.upright import upright_turn
from model.observers.interface import Perspective

VIEWS = [*Rotation.random(20, rng=0).as_matrix(), np.eye(3), np.diag([-1.0, -1, 1])]  # seen to canonical


def test_the_turn_is_the_least_that_stands_the_body_up():
    for view in VIEWS:
        turn = upright_turn(view, flat=False)
        assert turn @ view[1] == pytest.approx([0, 1, 0], abs=1e-6)
        assert Rotation.from_matrix(turn).magnitude() == pytest.approx(np.arccos(view[1, 1]), abs=1e-6)


def test_flat_dots_are_turned_within_the_picture_and_alike_for_both_readings():
    for view in VIEWS:
        turn = upright_turn(view, flat=True)
        x, y, _ = turn @ view[1]
        assert turn[2] == pytest.approx([0, 0, 1]) and abs(x) < 1e-6 < y
        twin = Perspective(view, np.array(1), np.zeros(3)).mirrored().rotation
        assert upright_turn(twin, flat=True) == pytest.approx(turn)
