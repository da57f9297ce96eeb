"""One file as a Motion: its reader's capture, with times, joints, centimetres and y up."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from model.errors import FileError
from model.motion import axes
from model.motion.formats.amc import read_amc
from model.motion.formats.any_table import read_any_table
from model.motion.formats.bare import read_npy
from model.motion.formats.bvh import read_bvh
from model.motion.formats.c3d import read_c3d
from model.motion.formats.capture import Capture
from model.motion.formats.exporters import openpose
from model.motion.formats.text import Text, quoted
from model.motion.formats.trc import read_trc
from model.motion.limits import MAX_VALUE, check_file
from model.motion.motion import DEFAULT_RATE, Motion
from model.motion.rigs import recognise
from model.motion.timing import frame_times
from model.motion.video.kinds import is_video
from model.motion.video.reader import read_video
from model.progress import Progress
from model.settings.source import ClipSettings


def read_motion(path: Path, settings: ClipSettings, progress: Progress) -> Motion:
    capture = _capture(path, settings, progress).without_placeholders()
    if np.isnan(capture.positions[..., 0]).all():
        raise FileError(path, "no point has a finite position in any frame")
    if (faults := np.argwhere(np.abs(capture.positions) >= MAX_VALUE)).size:
        frame, point, _ = faults[0]
        cause = f"{quoted(capture.points[point])} is not finite, or absurdly far, in frame {frame}"
        raise FileError(path, cause)
    motion = Motion(
        path.resolve().name if path.is_dir() else path.stem,
        capture.points,
        capture.positions,
        frame_times(path, capture, settings),
        capture.bones,
        nominal_rate=settings.rate or capture.rate or settings.fallback_rate or DEFAULT_RATE,
        skeleton=capture.skeleton,
        computed=capture.computed,
        rate_by_convention=capture.rate_by_convention and not settings.rate,
        video=capture.video,
    )
    motion = replace(motion, joints=_joints(path, motion, settings))
    return _standardised(path, motion, capture, settings)


def _capture(path: Path, settings: ClipSettings, progress: Progress) -> Capture:
    if path.is_dir():
        return openpose.read_openpose(path, settings, progress)
    check_file(path)
    if is_video(path):
        return read_video(path, settings, progress)
    match path.suffix.lower():
        case ".amc":
            return read_amc(path, Path(settings.skeleton) if settings.skeleton else None, progress)
        case ".asf":
            raise FileError(path, "this is a skeleton without motion; open the AMC file that goes with it")
        case ".xlsx" | ".xls" | ".ods" | ".numbers" | ".h5" | ".mat":
            raise FileError(path, "this is another program's own format; save it as CSV")
        case ".bvh":
            return read_bvh(path, progress)
        case ".c3d":
            return read_c3d(path)
        case ".trc":
            return read_trc(Text(path, progress))
        case ".npy":
            return read_npy(path, settings)
        case openpose.SUFFIX:
            return openpose.read_openpose(path, settings, progress)
    return read_any_table(Text(path, progress), settings)


def _joints(path: Path, motion: Motion, settings: ClipSettings) -> dict[str, str]:
    chosen = {joint: point for joint, point in settings.joints.items() if point}
    for joint, point in chosen.items():
        if point not in motion.points:
            raise FileError(path, f"there is no point {quoted(point)} to be the joint {quoted(joint)}")
    joints = chosen or recognise(motion)
    # Points that already have the standard names need no map.
    return {} if all(joint == point for joint, point in joints.items()) else joints


def _standardised(path: Path, motion: Motion, capture: Capture, settings: ClipSettings) -> Motion:
    """By the user's word, else the file's, else the look of the body, else the format's custom."""
    unit_cm = axes.UNITS_CM.get(settings.unit, capture.unit_cm)
    up = capture.up if settings.up == "auto" else settings.up
    left_handed = capture.left_handed if settings.handedness == "auto" else settings.handedness == "left"
    usual = replace(motion, unit_cm=capture.usual_unit_cm, up=capture.usual_up)
    assumed = set()
    if capture.by_the_body and motion.dims == 3:
        unit_cm = unit_cm or axes.guess_unit(usual)
        up = up or axes.guess_up(usual)
    else:
        assumed = {name for name, value in (("unit", unit_cm), ("up", up)) if value is None}
    unit_cm = unit_cm or usual.unit_cm
    up = up or usual.up
    if motion.dims == 2 and "z" in up:
        raise FileError(path, "the points are 2D, so z cannot be the axis that points up")
    return replace(
        motion,
        positions=axes.to_standard(motion.positions, unit_cm, up, bool(left_handed)),
        unit_cm=unit_cm,
        up=up,
        left_handed=bool(left_handed),
        assumed=frozenset(assumed),
    )
