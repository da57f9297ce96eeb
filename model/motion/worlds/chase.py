"""One agent chases another (thesis 4.7.2). The dynamics' values are ours; the thesis gives none."""

import numpy as np

from model.motion.motion import DEFAULT_RATE, Motion

POINTS = ("leader", "chaser")
ARENA = 10.0  # its side, in the units of the dynamics
UNIT_CM = 20.0
TOP_SPEEDS = np.array([1.5, 1.8])
KEPT_DISTANCES = np.array([0.0, 1.5])  # from its goal, at which each agent has half its top speed
SPEED_SECONDS = 0.4
ARRIVED = 0.8  # this near to its waypoint, the leader picks the next
WARM_UP = 360  # frames left out, in which the chase gets going


def chase(seed: int = 0, seconds: float = 30.0) -> Motion:
    """The leader visits random waypoints, and the chaser aims at the leader. Places are x + iy."""
    rng, step = np.random.default_rng(seed), 1 / DEFAULT_RATE

    def somewhere() -> complex:
        return complex(*rng.uniform(-ARENA / 2, ARENA / 2, 2))

    waypoint = somewhere()
    place = somewhere() + np.array([0, 1.5 * np.exp(1j * rng.uniform(-np.pi, np.pi))])
    heading, turning, speed = np.zeros((3, 2))
    path = []
    for _ in range(WARM_UP + round(seconds * DEFAULT_RATE)):
        if abs(waypoint - place[0]) < ARRIVED:
            waypoint = somewhere()
        to_goal = np.array([waypoint, place[0]]) - place
        distance, astray = np.abs(to_goal), np.angle(np.exp(1j * heading) / to_goal)
        turning += step * (-3.25 * turning - 7.5 * astray * (np.exp(-0.4 * distance) + 0.4))
        speed += step / SPEED_SECONDS * (TOP_SPEEDS / (1 + np.exp(-3 * (distance - KEPT_DISTANCES))) - speed)
        heading += step * turning
        place = place + step * speed * np.exp(1j * heading)
        path.append(place)
    places = UNIT_CM * np.array(path[WARM_UP:])
    return Motion(
        "chase", POINTS, np.stack([places.real, places.imag], axis=-1), np.arange(len(places)) * step
    )
