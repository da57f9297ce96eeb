"""The canonical frame: the pelvis at the origin, y up, and the body facing +z."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from model.arrays import Array
from model.geometry import euler_matrix
from model.motion.joints import mirror_order
from model.motion.motion import Motion
from model.motion.resampling import bridged

HEADING_SECONDS = 1.0  # about one stride, so that the hips' swing stays part of the posture


def canonical(motion: Motion) -> Motion:
    """The motion on the spot. A 2D motion is left as it is."""
    origin, heading = placement(motion)
    return replace(motion, positions=(motion.positions - origin[:, None]) @ heading)


def placement(motion: Motion) -> tuple[Array, Array]:
    """Origin (frames, dims) and heading (frames, dims, dims): recorded = heading · canonical + origin."""
    frames, dims = len(motion), motion.dims
    if dims == 2:
        return np.zeros((frames, 2)), np.tile(np.eye(2), (frames, 1, 1))
    origin = _origin(motion)
    facing = _smoothed(_facing(motion, origin), round(HEADING_SECONDS * motion.rate))
    return origin, euler_matrix(np.angle(facing)[:, None] * [0, 1, 0])


def mirrored(bodies: Array, points: Sequence[str]) -> Array:
    """(..., points, dims) canonical bodies, with left and right exchanged."""
    return bodies[..., mirror_order(points), :] * np.array([-1, 1, 1][: bodies.shape[-1]], bodies.dtype)


def drift(motion: Motion) -> Array:
    """(frames, dims) the slowly moving middle of the dots, for a motion whose points mean nothing."""
    width = round(HEADING_SECONDS * motion.rate)
    total = _smoothed(np.nansum(motion.positions, axis=1), width)
    return total / np.maximum(_smoothed(motion.visible.sum(axis=1, keepdims=True), width), 1)


def _origin(motion: Motion) -> Array:
    """The pelvis; else the middle of the hips; else the middle of the points that are seen most."""
    for names in (["pelvis"], ["root"], ["left_hip", "right_hip"]):
        columns = [motion.column(name) for name in names]
        if min(columns) >= 0 and motion.visible[:, columns].any(axis=0).all():
            break
    else:
        seen = motion.visible.mean(axis=0)
        columns = list(np.flatnonzero(seen >= np.median(seen)))
    return bridged(motion.positions[:, columns]).mean(axis=1)


def _facing(motion: Motion, origin: Array) -> Array:
    """(frames,) the forward direction on the floor, as z + ix."""
    centred = np.nan_to_num(motion.positions - origin[:, None])
    floor = centred[..., 2] + 1j * centred[..., 0]
    for left, right in (("left_hip", "right_hip"), ("lhipjoint", "rhipjoint")):
        if min(columns := [motion.column(left), motion.column(right)]) >= 0:
            return (floor[:, columns[0]] - floor[:, columns[1]]) * -1j
    # Without hips, forward is wherever the fullest frame faces, and the others are turned to match it.
    reference = floor[np.count_nonzero(floor, axis=1).argmax()]
    for _ in range(3):
        facing = floor @ reference.conj()
        reference = (floor * np.exp(-1j * np.angle(facing))[:, None]).mean(axis=0)
    return facing


def _smoothed(values: Array, width: int) -> Array:
    """A running sum over `width` frames, which keeps its full width at both ends."""
    width = min(max(width, 1), len(values))
    total = np.cumulative_sum(values, axis=0, include_initial=True)
    start = np.clip(np.arange(len(values)) - width // 2, 0, len(values) - width)
    return total[start + width] - total[start]
