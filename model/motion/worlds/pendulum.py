"""A double pendulum with the masses and lengths of thesis 4.7.1."""

import numpy as np

from model.arrays import Array
from model.motion.motion import DEFAULT_RATE, Motion

MASSES = np.array([1.25, 1.0])  # kg
LENGTHS = np.array([80.0, 60.0])  # cm
GRAVITY = 981.0  # cm/s²
POINTS = ("upper", "lower")
SEVEN_CYCLES = 15.0  # seconds


def pendulum(seed: int = 0, seconds: float = SEVEN_CYCLES) -> Motion:
    """Let go from a random height, with the pivot at the origin."""
    from scipy.integrate import odeint

    rng = np.random.default_rng(seed)
    start = np.radians([rng.uniform(50, 70), rng.uniform(-30, 90)]) * rng.choice([-1, 1])
    time = np.arange(round(seconds * DEFAULT_RATE)) / DEFAULT_RATE
    angles = odeint(_change, [*start, 0, 0], time)[:, :2]  # from hanging straight down
    rods = LENGTHS[:, None] * np.stack([np.sin(angles), -np.cos(angles)], axis=-1)
    return Motion("pendulum", POINTS, rods.cumsum(axis=1), time, bones=(POINTS,))


def _change(state: Array, time: float) -> Array:
    """Lagrange's equations for point masses on rigid rods."""
    angles, speeds = state[:2], state[2:]
    carried = np.array([[MASSES.sum(), MASSES[1]], [MASSES[1], MASSES[1]]])
    inertia, between = carried * np.outer(LENGTHS, LENGTHS), angles[:, None] - angles
    gravity = GRAVITY * carried.diagonal() * LENGTHS * np.sin(angles)
    torque = -(inertia * np.sin(between)) @ speeds**2 - gravity
    return np.concatenate([speeds, np.linalg.solve(inertia * np.cos(between), torque)])
