"""Several people in one motion: recorded together, or put beside one another."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from model.arrays import Array
from model.errors import FileError
from model.geometry import euler_matrix
from model.motion.canonical import placement
from model.motion.formats.capture import distinct
from model.motion.joints import JOINTS
from model.motion.limits import check_size
from model.motion.motion import Motion, Person
from model.motion.resampling import at_times
from model.motion.skin import with_derived_joints
from model.settings.observer import MOST_BODIES

APART_CM = 100.0  # between people who are added
SAME_RATE = 0.01  # rates that differ by a smaller share are rounded, and their frames are paired


def in_step(other: Motion, motion: Motion) -> Motion:
    """At the times of the motion, as far as it lasts, if it has another rate."""
    if abs(other.rate / motion.rate - 1) < SAME_RATE:
        return other
    end = other.time[-1] + 1 / other.rate  # its last frame lasts as long as any
    return at_times(other, motion.time[motion.time < end])


def together(motion: Motion, other: Motion, path: Path) -> Motion:
    """The points of both, as when each agent has a file of its own. They have the same frames."""
    if other.dims != motion.dims:
        raise FileError(path, f"its points are {other.dims}D, but those of {motion.name} are {motion.dims}D")
    if motion.people or with_derived_joints(motion).names_most_of(JOINTS):
        return _joined(motion, with_derived_joints(other), path, None)
    return replace(_joined(motion, other, path, None), people=())


def with_person(motion: Motion, other: Motion, path: Path) -> Motion:
    """Adds one who moves alongside, over and over. Every other one comes the opposite way."""
    if 2 in (motion.dims, other.dims):
        raise FileError(path, "only 3D recordings can be put beside one another")
    number = len(motion.people) + 1
    spot = (APART_CM * np.ceil(number / 2) * (1 if number % 2 else -1), np.pi * (number % 2))
    offset, turn = spot_placement(spot)
    looped = at_times(other, motion.time % (other.time[-1] + 1 / other.rate))
    other = with_derived_joints(replace(looped, time=motion.time))

    middle, heading = _whereabouts(with_derived_joints(apart(motion)[0]))
    own_middle, own_heading = _whereabouts(other)
    positions = (other.positions - own_middle) @ own_heading @ turn.T  # about its place, as on the spot
    positions = (positions + offset) @ heading.T + middle
    return _joined(motion, replace(other, positions=positions), path, spot)


def apart(motion: Motion) -> list[Motion]:
    """Each person's own motion, under the names that the points have in the whole."""
    taken = {point for person in motion.people for point in person.points}
    first = Person(motion.name, tuple(p for p in motion.points if p not in taken), motion.joints, None)
    return [
        replace(motion.select(person.points), name=person.name, joints=person.joints)
        for person in (first, *motion.people)
    ]


def spot_placement(spot: tuple[float, float]) -> tuple[Array, Array]:
    """The origin (3,) and the heading (3, 3) of an added person, while all are kept on the spot."""
    across, yaw = spot
    return np.array([across, 0, 0]), euler_matrix(np.array([0, yaw, 0]))


def _joined(motion: Motion, other: Motion, path: Path, spot: tuple[float, float] | None) -> Motion:
    if len(motion.people) + 1 >= MOST_BODIES and other.names_most_of(JOINTS):
        raise FileError(path, f"over the limit of {MOST_BODIES} people")
    points = distinct(motion.points + other.points)
    check_size(path, len(motion), len(points))
    own = points[len(motion.points) :]
    joints = {joint: own[other.column(joint)] for joint in JOINTS if other.column(joint) >= 0}
    person = Person(other.name, own, joints if other.names_most_of(JOINTS) else {}, spot)
    positions = np.hstack([motion.positions, other.positions])
    return replace(motion, points=points, positions=positions, people=(*motion.people, person))


def _whereabouts(motion: Motion) -> tuple[Array, Array]:
    """The middle of its path on the floor (3,), and its heading half-way (3, 3)."""
    origin, heading = placement(motion)
    middle = origin.mean(axis=0)
    middle[1] = np.nanpercentile(motion.positions[..., 1], 1)
    return middle, heading[len(motion) // 2]
