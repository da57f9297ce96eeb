"""From a file's unit and up axis to centimetres with y up, and a guess at both where the file is silent."""

from dataclasses import replace

import numpy as np

from model.arrays import Array
from model.motion.joints import JOINTS
from model.motion.motion import Motion

UNITS_CM = {"mm": 0.1, "cm": 1.0, "dm": 10.0, "m": 100.0, "inch": 2.54}
DECIMAL_UNITS_CM = tuple(10.0**power for power in range(-6, 4))
RIG_UNITS_CM = (0.001, 0.01, 0.1, 1.0, 2.54, 2.54 / 0.45, 100.0)  # with inches, and CMU's own unit
BODY_RADIUS_CM = 40.0  # the median distance of an adult's joints or markers from their middle
BODY_POINTS = 10  # fewer are not taken for a body
CLEARLY = 1.6  # times longer along one axis than along any other

# Rotations, so that left stays left. The rows are the new x, y and z.
_TO_Y_UP = {
    "y": [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
    "-y": [[1, 0, 0], [0, -1, 0], [0, 0, -1]],
    "z": [[1, 0, 0], [0, 0, 1], [0, -1, 0]],
    "-z": [[1, 0, 0], [0, 0, -1], [0, 1, 0]],
    "x": [[0, -1, 0], [1, 0, 0], [0, 0, 1]],
    "-x": [[0, 1, 0], [-1, 0, 0], [0, 0, 1]],
}
UP_AXES = tuple(_TO_Y_UP)


def to_standard(positions: Array, unit_cm: float, up: str, left_handed: bool = False) -> Array:
    if up == "y" and not left_handed:
        return positions * unit_cm
    return positions @ (_matrix(up, left_handed, positions.shape[-1]).T * unit_cm)


def as_recorded(motion: Motion) -> Array:
    """The positions in the unit and axes of the file that they came from."""
    return motion.positions @ _matrix(motion.up, motion.left_handed, motion.dims) / motion.unit_cm


def unit_name(unit_cm: float, digits: int = 9) -> str:
    return next(
        (name for name, cm in UNITS_CM.items() if np.isclose(cm, unit_cm)), f"{unit_cm:.{digits}g} cm"
    )


def stated_unit(motion: Motion) -> tuple[str, Motion]:
    """A unit that C3D and TRC can state, and the motion as if recorded in it: its own, or else mm.

    Their axes are right-handed, so a mirror image is put right.
    """
    unit = next((name for name in ("cm", "m") if UNITS_CM[name] == motion.unit_cm), "mm")
    return unit, replace(motion, unit_cm=UNITS_CM[unit], left_handed=False)


def guess_unit(motion: Motion) -> float:
    """The unit that gives the body the most human size. `motion` is still in the file's own."""
    body = _body(motion)
    if not len(body):
        return motion.unit_cm
    radius = np.nanmedian(np.linalg.norm(body - np.nanmedian(body, axis=1, keepdims=True), axis=-1))
    if radius < 1e-12:
        return motion.unit_cm
    candidates = RIG_UNITS_CM if motion.bones or _joints(motion) else DECIMAL_UNITS_CM
    return min(candidates, key=lambda unit: abs(np.log(unit * radius / BODY_RADIUS_CM)))


def guess_up(motion: Motion) -> str:
    """The format's usual axis, unless the body stands clearly along another and hardly ever along that."""
    body = _body(motion)
    if not len(body):
        return motion.up
    if "head" in _joints(motion):
        along = np.nan_to_num(body[:, 0] - np.nanmean(body, axis=1))
    else:
        along = np.subtract(*np.nanpercentile(body, [90, 10], axis=1))  # (frames, 3) the body's extent
    typical = np.median(along, axis=0)
    _, second, axis = np.abs(typical).argsort()
    usual = np.percentile(along[:, "xyz".index(motion.up)], 95)
    if abs(typical[axis]) <= CLEARLY * max(abs(typical[second]), usual):
        return motion.up
    heights = body[..., "xyz".index(motion.up)]
    lengths = body[..., axis] * np.sign(typical[axis])
    if _rests_on_zero(heights) and not _rests_on_zero(lengths) and "xyz"[axis] != motion.up:
        return motion.up  # the person lies on the floor, or stray points do
    return ("-" if typical[axis] < 0 else "") + "xyz"[axis]


def _rests_on_zero(heights: Array) -> bool:
    """Whether the lowest of (frames, points) is mostly at 0, where laboratories have their floor."""
    lowest = np.nanmin(heights, axis=1)
    extent = np.nanmax(heights, axis=1) - lowest
    return bool(np.mean((lowest > -0.05 * extent) & (lowest < 0.25 * extent)) > 0.8)


def _matrix(up: str, left_handed: bool, dims: int) -> Array:
    mirror = np.diag([1, 1, -1 if left_handed else 1])
    return (mirror @ np.array(_TO_Y_UP[up], float))[:dims, :dims]


def _joints(motion: Motion) -> list[str]:
    """The standard joints that it has, head first, if they are enough for a body."""
    joints = [joint for joint in JOINTS if motion.column(joint) >= 0]
    return joints if len(joints) >= BODY_POINTS else []


def _body(motion: Motion) -> Array:
    """(frames, points, 3) some frames that show enough of the body, and only its joints if they are known."""
    frames = motion.positions[:: len(motion) // 32 + 1]
    if joints := _joints(motion):
        frames = frames[:, [motion.column(joint) for joint in joints]]
    return frames[np.isfinite(frames[..., 0]).sum(axis=1) >= BODY_POINTS]
