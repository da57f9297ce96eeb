import numpy as np
import pytest

from model.tracking.dots import Frame
from model.tracking.ordered import OrderedTracker


def test_points_keep_their_slots_across_a_cut_which_adds_no_velocity():
    points = np.random.default_rng(0).uniform(-60, 60, (8, 3))
    tracker = OrderedTracker()
    for frame in range(10):
        dots, _ = tracker.step([Frame(frame / 120, points + frame / 10)])
    assert dots.velocity == pytest.approx(12, rel=0.01)

    dots, slots = tracker.step([Frame(10 / 120, points[::-1])])
    assert slots.tolist() == [list(range(8))]
    assert (dots.position[0] == points[::-1]).all()
    assert not dots.new.any() and not dots.velocity.any()
