"""The stability analyses, against closed forms, quadrature and simulation."""

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.special import iv

from model.experiments.field.field_stability import (
    COARSE,
    PLAIN,
    POSTER,
    SPOT_SCALE,
    mexican_hat,
    pulse,
    spot,
)
from model.field.field import STEP, NeuralField
from model.field.idealised import phase, seen_snapshots, seen_views
from model.field.lattice import Lattice
from model.field.level_set import MovingFrame
from model.field.stability import LATTICES, analysed_settings, locked_pulse, moving_frame, steady_input
from model.settings.field import FieldSettings


def w(x):
    return -0.4 + np.cos(x - 0.5)


def ring(speed):
    x = Lattice(1, 64).theta[None]
    frame = MovingFrame(w(x), 0.3 * np.cos(x) - 0.1, speed)
    return frame, frame.pulses((np.array([0, lag]), radius) for lag in (-1, 0, 1) for radius in (0.3, 1))


@pytest.mark.parametrize(
    ("speed", "widths"),
    [(0.4, [2.05]), (0.55, [2.04]), (0.7, [1.93]), (0.8, [1.79]), (-0.55, []), (0, []), (0.3, []), (1, [])],
)
def test_a_ring_locks_only_at_some_speeds(speed, widths):
    frame, edges = ring(speed)
    stable = [edge.size for edge in edges if frame.growths(edge)[0].real < 0]
    assert stable == pytest.approx(widths, abs=0.006)


def test_the_roots_solve_xie_and_gieses_equation():
    speed = 0.8
    frame, (edge, *_) = ring(speed)
    front, back = edge.points[:, 1]

    def g(y, growth=0):
        return quad(lambda r: np.exp(-(1 + growth) * r) * w(y + speed * r), 0, 60, complex_func=True)[0]

    def slope(y):
        drive = quad(lambda r: np.exp(-r) * -0.3 * np.sin(y + speed * r), 0, 60)[0]
        return abs(g(y - back) - g(y - front) + drive)

    def miss(growth):
        own = (g(0, growth) - slope(front)) * (g(0, growth) - slope(back))
        return abs(own - g(edge.size, growth) * g(-edge.size, growth))

    root = frame.growths(edge)[0]
    assert root.imag != 0
    assert miss(root) < 1e-6 < 1e-2 < miss(root + 0.2)


def test_a_round_spot_has_the_eigenvalues_of_the_closed_form():
    kernel = mexican_hat(Lattice(64, 64))
    frame = MovingFrame(kernel, np.full_like(kernel, -0.7317), 0)
    (edge,) = frame.pulses([(np.zeros(2), 1.4 / SPOT_SCALE)])
    assert edge.radii * SPOT_SCALE == pytest.approx(1.6, abs=0.002)

    modes = abs(np.arange(-4, 5))
    along_edge = np.exp(-(1.6**2)) * iv(modes, 1.6**2) - 0.3 * np.exp(-(0.8**2)) * iv(modes, 0.8**2)
    expected = np.sort(along_edge / along_edge[modes == 1][0] - 1)[::-1]
    assert frame.equivalent_growths(edge)[:9] == pytest.approx(expected, abs=0.003)
    assert frame.growths(edge)[:9] == pytest.approx(expected, abs=0.003)


def test_the_roots_of_a_moving_2d_pulse_make_k_singular():
    settings = PLAIN.changed({"cycle": 0.5})
    found, frame = locked_pulse(settings), moving_frame(settings, LATTICES["2D"])
    gains = np.linalg.eigvals(frame.coupling(found.edge, found.growths[0] * settings.tau))
    assert abs(gains - 1).min() < 0.01


def test_the_steady_input_is_what_the_field_settles_to():
    settings, lattice = FieldSettings(noise=0, fatigue_tau=0.5, input_fatigue=3), Lattice()
    field = NeuralField(settings, lattice)
    for step in range(1, round(3 * settings.cycle / STEP) + 1):
        field.step(
            seen_views(settings, lattice) * seen_snapshots(settings, lattice, phase(settings, step * STEP))
        )
    reached = field.s[0] - settings.spike_adaptation * field.v[0]
    assert reached == pytest.approx(steady_input(settings, lattice), abs=0.04)


@pytest.mark.parametrize(
    ("dimensions", "cycle", "stable"),
    [
        ("1D", 0.3, False),
        ("1D", 0.45, True),
        ("1D", 1.1, True),
        ("1D", 1.5, False),
        ("2D", 0.32, False),
        ("2D", 0.6, True),
    ],
)
def test_predicted_stability_agrees_with_simulation(dimensions, cycle, stable):
    found = pulse(PLAIN.changed({"dimensions": dimensions, "cycle": cycle}), COARSE[dimensions])
    assert (found["Re λ (1/s)"] < 0) == found["Stays"] == stable
    if stable:
        assert found["Simulated size"] == pytest.approx(found["Predicted size"], rel=0.1)
        assert found[POSTER] < 0


@pytest.mark.parametrize(("radius", "stable"), [(1.6, True), (3.2, False)])
def test_a_large_spot_stretches_as_predicted(radius, stable):
    found = spot(radius)
    assert (found["τλ"] < 0) == found["Stays"] == stable


def test_the_defaults_are_stable_at_the_favoured_view():
    found = locked_pulse(FieldSettings(bias=-0.1))
    assert found.stable
    assert np.degrees(found.edge.centre[0]) == pytest.approx(135, abs=1)


def test_too_little_inhibition_leaves_no_single_pulse():
    assert locked_pulse(FieldSettings(inhibition=0.2, excitation=3, strength=3)) is None


def test_noise_does_not_change_what_is_analysed_but_the_learned_cycle_does():
    assert analysed_settings(FieldSettings(noise=0.5), 1.2) == analysed_settings(FieldSettings(), 1.2)
    assert analysed_settings(FieldSettings(play="reversed"), 1.2).model_dump(include={"play", "cycle"}) == {
        "play": "forward",
        "cycle": 1.2,
    }
