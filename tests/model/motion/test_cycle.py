import numpy as np
import pytest

from model.motion.cycle import cycle_of, find_cycle
from model.motion.motion import Motion


@pytest.mark.parametrize("rate", [30, 120])
def test_the_cycle_has_the_movements_period(rate):
    time = np.arange(4 * rate) / rate
    angle = 2 * np.pi * np.maximum(time - 1, 0) / 0.9  # it stands still at first
    positions = np.stack([np.sin(angle), 0.2 * np.sin(2 * angle)], axis=-1)[:, None]
    assert len(cycle_of(Motion("swing", ("dot",), positions, time))) / 120 == pytest.approx(0.9, abs=0.01)


def test_a_weight_on_amplitude_prefers_a_wide_swing_to_a_faint_one_that_closes_better():
    time = np.arange(240) / 60
    swing = np.sin(2 * np.pi * time)
    postures = np.concatenate([swing, 10 * swing + time])[:, None, None]
    assert np.ptp(find_cycle(postures, 60)) == pytest.approx(2, rel=0.05)
    assert np.ptp(find_cycle(postures, 60, amplitude_weight=3)) == pytest.approx(20, rel=0.1)


def test_a_drift_that_closing_would_remove_is_not_taken_for_a_wide_swing():
    time = np.arange(240) / 60
    postures = np.concatenate([np.sin(2 * np.pi * time), 10 * time])[:, None, None]
    assert np.ptp(find_cycle(postures, 60, amplitude_weight=3)) >= 1.9
