"""People before a camera, among other dots. Points of the picture plane are complex numbers."""

from dataclasses import dataclass

import numpy as np

from model.arrays import Array, Batch
from model.geometry import euler_matrix
from model.motion.joints import BONES, JOINTS, mirror_order
from model.stimulus.glimpses.chance import Chance
from model.stimulus.glimpses.mishaps import as_tracked
from model.stimulus.glimpses.movements import Movements, Recorded

AT = {joint: index for index, joint in enumerate(JOINTS)}
HIPS = [AT["left_hip"], AT["right_hip"]]
# The bones beyond whose ends keypoints and markers add further dots: the face, hands, feet and neck.
TIPS = np.array(
    [
        (AT[parent], AT[child])
        for parent, child in BONES
        if child.endswith(("head", "wrist", "ankle", "chest"))
    ]
    + [(AT["chest"], AT["head"])] * 2
)


@dataclass(frozen=True)
class Displays(Batch):
    paths: Array  # (dots, lags, 2) now first; NaN where a dot is not seen
    joint: Array  # (dots,) -1 for none
    person: Array  # (dots,) where it is a joint
    depth: Array  # (dots,) now, before that person's hips


def make_displays(recorded: Recorded, people: Movements, dots: int, rng: np.random.Generator) -> Displays:
    """Takes (displays, people) movements. The joints come first, and the other dots are clutter."""
    displays, count = people.clip.shape
    chance = Chance(rng, displays)
    views, roll = _views(chance, count)
    joints, depth = _filmed(
        people.bodies, views, chance
    )  # (displays, people, joints, lags), and without lags
    shown = _shown(chance, count)
    spare = dots - shown[0].size

    scrambled = chance.happens(0.12 / count, count, 1)
    joints = np.where(scrambled[..., None], _scrambled(joints, chance), joints)
    clutter = _mask(recorded, people[:, 0], joints, views[:, 0], spare, chance)
    cluttered = chance.between(0, 1, spare) < chance.between(0.4, 1.4, 1) * chance.happens(spare / 5, 1)
    attached = chance.happens(min(0.25, 3 * count / max(spare, 1)), 1)
    clutter = np.where(attached[..., None], _attached(joints, spare, chance), clutter)
    cluttered &= ~attached | (np.arange(spare) < 12 * count)

    paths = np.hstack([joints.reshape(displays, shown[0].size, -1), clutter])  # (displays, dots, lags)
    paths = (paths + _panning(recorded.lags, chance)) * roll[:, None, None]
    paths[~np.hstack([shown.reshape(displays, -1), cluttered])] = np.nan
    paths = as_tracked(paths.astype(np.complex64), recorded.lags, chance)

    def of_dots(values: Array, otherwise: int) -> Array:
        values = np.broadcast_to(values, shown.shape).reshape(displays, -1)
        return np.pad(values, ((0, 0), (0, spare)), constant_values=otherwise)

    return Displays(
        paths[..., None].view(np.float32),
        of_dots(np.where(scrambled, -1, np.arange(len(JOINTS))), -1),
        of_dots(np.arange(count)[:, None], -1),
        of_dots(depth, 0),
    )


def _views(chance: Chance, people: int) -> tuple[Array, Array]:
    """Each person's rotation, and the picture's roll. Most displays are upright, and many in profile."""
    profile = np.pi * (chance.below(2, people) - 0.5) + chance.normal(0.35, people)
    heading = np.where(chance.happens(0.3, people), profile, chance.between(-np.pi, np.pi, people))
    askew = chance.happens(0.12)
    elevation = 0.08 + chance.normal(np.where(chance.happens(0.2), 0.35, 0.12))
    elevation = np.where(askew, np.arcsin(chance.between(-1, 1)), elevation)
    roll = chance.normal(np.where(chance.happens(0.1), 0.4, 0.04)) + np.pi * chance.happens(0.04)
    roll = np.where(askew | chance.happens(0.04), chance.between(-np.pi, np.pi), roll)
    angles = np.stack(np.broadcast_arrays(elevation[:, None], heading, 0), axis=-1)
    return euler_matrix(angles).astype(np.float32), np.exp(1j * roll)


def _filmed(bodies: Array, views: Array, chance: Chance) -> tuple[Array, Array]:
    """Takes (displays, people, lags, joints, 3). The people stand in a row, or walk through it."""
    people = bodies.shape[1]
    misplaced = chance.normal(2, people, 1, len(JOINTS), 3) * chance.happens(0.2, 1, 1, 1, 1)  # as on skin
    size = np.exp(chance.normal(0.08, people, 1, 1, 1))
    seen = size * (bodies + misplaced) @ views[:, :, None].mT
    depth = seen[:, :, 0, :, 2] - seen[:, :, 0, HIPS, 2].mean(axis=2, keepdims=True)

    across = (chance.between(0.4, 1.6, people) * chance.log_between(45, 150, 1)).cumsum(axis=1)
    place = [across - across.mean(axis=1, keepdims=True), chance.normal(8, people), chance.normal(50, people)]
    seen += np.stack(place, axis=2)[:, :, None, None]
    nearness = chance.happens(0.35, 1, 1, 1) / chance.log_between(
        250, 1000, 1, 1, 1
    )  # of the camera, in 1/cm
    axis = chance.scatter(50, 1, 1, 1)
    zoom = 1 / np.maximum(1 - nearness * seen[..., 2], 0.4)
    picture = axis + zoom * (seen[..., 0] + 1j * seen[..., 1] - axis)
    return picture.swapaxes(2, 3), depth


def _shown(chance: Chance, people: int) -> Array:
    """(displays, people, joints). The usual 13 dots lack chest and pelvis; older displays have one hip."""
    shown = np.ones((chance.displays, len(JOINTS)), bool)
    trunk, one_hip, one_side = chance.happens(0.3), chance.happens(0.12), chance.happens(0.06)
    shown[:, AT["chest"]] = trunk ^ chance.happens(0.08)
    shown[:, AT["pelvis"]] = trunk | one_hip
    shown[:, HIPS] = ~one_hip[:, None]
    shown[:, AT["head"]] = chance.happens(0.9)
    shown[:, AT["left_hip"]] &= ~one_side
    shown[:, AT["left_shoulder"]] &= ~(one_side & chance.happens(0.6))
    shown = np.where(chance.happens(0.5, 1), shown, shown[:, mirror_order(JOINTS)])
    return shown[:, None] & ~chance.happens(0.18 * chance.happens(0.12, 1, 1), people, len(JOINTS))


def _scrambled(joints: Array, chance: Chance) -> Array:
    """Each joint's path at a random place within its body's box."""
    centres = _centres(joints)  # (displays, people, joints, 1)
    corners = centres.view(np.float32)
    low, high = corners.min(axis=2, keepdims=True), corners.max(axis=2, keepdims=True)
    places = low + (high - low) * chance.between(0, 1, *corners.shape[1:])
    return joints - centres + places.view(np.complex64)


def _mask(
    recorded: Recorded, first: Movements, joints: Array, view: Array, dots: int, chance: Chance
) -> Array:
    """(displays, dots, lags) copies of joints' paths, in step or not; or dots that swing or stand still."""
    each = np.arange(chance.displays)[:, None]
    copied = chance.below(len(JOINTS), dots)
    in_step = joints[each, chance.below(joints.shape[1], dots), copied]

    seen = recorded.at_other_times(first, copied, chance) @ view[:, None].mT
    reversed_ = chance.happens(chance.between(0, 0.6, 1, 1), dots, 1)
    delayed = np.where(reversed_, -seen[..., 0], seen[..., 0]) + 1j * seen[..., 1]
    delayed += joints[:, 0, None, AT["pelvis"]].real * chance.happens(0.7, 1, 1)  # along with the body
    paths = np.where(chance.happens(chance.between(-0.3, 1, 1, 1), dots, 1), in_step, delayed)

    phase = chance.between(3, 10, dots, 1) * recorded.lags.astype(np.float32)
    swinging = chance.scatter(1, dots, 1) * np.sin(phase) + chance.scatter(1, dots, 1) * np.cos(phase)
    swinging *= chance.between(-4, 16, 1, 1).clip(0)
    paths = np.where(chance.happens(0.1, 1, 1), swinging, paths)

    centres = _centres(joints).reshape(chance.displays, -1, 1)
    middle = centres.mean(axis=1, keepdims=True)
    width = centres.real.std(axis=1, keepdims=True) + chance.between(25, 110, 1, 1)
    height = chance.between(85, 130, 1, 1)
    across = width * (chance.between(-1, 1, dots, 1) + chance.between(-0.5, 0.5, 1, 1))
    up = height * (chance.between(-1, 1, dots, 1) + chance.between(-0.25, 0.15, 1, 1))
    return paths - _centres(paths) + middle + across + 1j * up


def _attached(joints: Array, dots: int, chance: Chance) -> Array:
    """(displays, dots, lags) points that move with the end of a bone."""
    each, person = np.arange(chance.displays)[:, None], chance.below(joints.shape[1], dots)
    parent, child = np.moveaxis(TIPS[chance.below(len(TIPS), dots)], 2, 0)
    end = joints[each, person, child]
    return end + (end - joints[each, person, parent]) * (0.15 + chance.scatter(0.2, dots, 1))


def _panning(lags: Array, chance: Chance) -> Array:
    """(displays, 1, lags) the motion of the whole picture."""
    return chance.happens(0.12, 1, 1) * (chance.scatter(15, 1, 1) * lags + chance.scatter(8, 1, 1) * lags**2)


def _centres(paths: Array) -> Array:
    seen = np.isfinite(paths)
    total = np.where(seen, paths, 0).sum(axis=-1, keepdims=True)
    return (total / seen.sum(axis=-1, keepdims=True).clip(1)).astype(np.complex64)
