"""Opens a recording of any format, or a built-in motion."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from model.arrays import Array
from model.assets import ASSETS
from model.errors import FileError
from model.motion import axes
from model.motion.formats.amc import read_amc
from model.motion.formats.bvh import read_bvh
from model.motion.formats.c3d import read_c3d, write_c3d
from model.motion.formats.capture import Capture, distinct
from model.motion.formats.plain import read_npy, read_plain
from model.motion.formats.table import find_header, read_table, write_table
from model.motion.formats.text import Text, quoted
from model.motion.formats.trc import read_trc, write_trc
from model.motion.limits import MAX_DOTS, MAX_VALUE, check_file, check_size
from model.motion.motion import Motion
from model.motion.rigs import recognise
from model.motion.worlds import picture
from model.motion.worlds.catalogue import WORLDS
from model.progress import Progress, silent
from model.settings.source import ClipSettings

SUFFIXES = (
    ".amc",
    ".bvh",
    ".c3d",
    ".trc",
    ".csv",
    ".tsv",
    ".txt",
    ".dat",
    ".data3d",
    ".npy",
    *picture.SUFFIXES,
)
SAVED_SUFFIXES = (".c3d", ".trc", ".csv")
BUILT_IN = ("walk", "jumping_jack")  # each shows the action of its name


def load_clip(clip: ClipSettings, progress: Progress = silent) -> Motion:
    """The frames to be shown or learned."""
    motion = _without_calibration_pose(load_frames(clip, progress))
    if not motion.joints and motion.visible.sum(axis=1).max() > MAX_DOTS:
        raise FileError(clip.file, f"over the limit of {MAX_DOTS} points visible at once")
    return motion


def load_frames(clip: ClipSettings, progress: Progress = silent) -> Motion:
    """The clip's frames just as they are in its file, built-in motion or other world."""
    if clip.file in BUILT_IN:
        motion = replace(load_motion(ASSETS / "motions" / f"{clip.file}.amc", clip), action=clip.file)
    else:
        motion = WORLDS[clip.file]() if clip.file in WORLDS else load_motion(clip.file, clip, progress)
    if clip.start >= min(clip.stop or len(motion), len(motion)):
        wanted = f"{clip.start} to {clip.stop or 'the end'}"
        raise FileError(clip.file, f"there are no frames from {wanted}; the recording has {len(motion)}")
    return replace(motion.cut(clip.start, clip.stop or None), action=clip.action or motion.action)


def load_motion(
    path: Path | str, settings: ClipSettings | None = None, progress: Progress = silent
) -> Motion:
    """Every frame of a file. The settings say how it is read; their file, range and action do not count."""
    path, settings = Path(path), settings or ClipSettings()
    motion = _load_one(path, settings, progress)
    for other in map(Path, settings.beside):
        motion = _together(motion, _load_one(other, settings, progress), other)
    return motion


def save_motion(path: Path, motion: Motion) -> None:
    """As C3D, TRC or a points table, by the suffix, and in the axes and unit that it was recorded in."""
    check_saveable(path, motion)
    if path.suffix.lower() == ".csv":
        write_table(path, replace(motion, positions=axes.as_recorded(motion)))
    else:
        (write_c3d if path.suffix.lower() == ".c3d" else write_trc)(path, motion)


def check_saveable(path: Path, motion: Motion) -> None:
    if path.suffix.lower() not in SAVED_SUFFIXES:
        raise FileError(path, f"the name must end in one of {', '.join(SAVED_SUFFIXES)}")
    if motion.dims == 2 and path.suffix.lower() != ".csv":
        raise FileError(path, "2D points can only be written as .csv")


def _load_one(path: Path, settings: ClipSettings, progress: Progress) -> Motion:
    try:
        check_file(path)
        if path.suffix.lower() in picture.SUFFIXES:
            return picture.read_picture(path)
        capture = _read(path, settings, progress)
    except OSError as error:
        raise FileError(error.filename or path, f"cannot be read: {error.strerror or error}") from None
    if np.isnan(capture.positions[..., 0]).all():
        raise FileError(path, "no point has a finite position in any frame")
    if (faults := np.argwhere(np.abs(capture.positions) >= MAX_VALUE)).size:
        frame, point, _ = faults[0]
        raise FileError(
            path, f"{quoted(capture.points[point])} is not finite, or absurdly far, in frame {frame}"
        )
    time, joints = _time(path, capture, settings.rate), _joints(path, capture, settings)
    motion = Motion(path.stem, capture.points, capture.positions, time, capture.bones, joints)
    by_convention = capture.rate_by_convention and not settings.rate
    motion = replace(motion, skeleton=capture.skeleton, rate_by_convention=by_convention)
    motion = _standardised(path, replace(motion, unit_cm=capture.unit_cm, up=capture.up), capture, settings)
    # Points that already have the standard names need no map.
    return replace(motion, joints={}) if all(joint == point for joint, point in joints.items()) else motion


def _read(path: Path, settings: ClipSettings, progress: Progress) -> Capture:
    match path.suffix.lower():
        case ".amc":
            return read_amc(path, Path(settings.skeleton) if settings.skeleton else None, progress)
        case ".asf":
            raise FileError(path, "this is a skeleton without motion; open the AMC file that goes with it")
        case ".xlsx" | ".xls" | ".ods" | ".numbers":
            raise FileError(path, "this is a spreadsheet's own format; save it as CSV")
        case ".bvh":
            return read_bvh(path, progress)
        case ".c3d":
            return read_c3d(path)
        case ".trc":
            return read_trc(Text(path, progress))
        case ".npy":
            return read_npy(path, settings.dims)
    text = Text(path, progress)
    header = find_header(text)
    return read_table(text, *header) if header else read_plain(text, settings.dims)


def _time(path: Path, capture: Capture, rate: float) -> Array:
    if rate or capture.time is None:
        return np.arange(len(capture.positions)) / (rate or capture.rate)
    if (faults := np.flatnonzero(~(np.diff(capture.time, prepend=-np.inf) > 1e-9))).size:
        cause = "has no time" if np.isnan(capture.time[faults[0]]) else "is no later than the one before it"
        raise FileError(path, f"the frame {cause}; correct it, or give the rate", capture.lines[faults[0]])
    return capture.time - capture.time[0]


def _joints(path: Path, capture: Capture, settings: ClipSettings) -> dict[str, str]:
    chosen = {joint: point for joint, point in settings.joints.items() if point}
    for joint, point in chosen.items():
        if point not in capture.points:
            raise FileError(path, f"there is no point {quoted(point)} to be the joint {quoted(joint)}")
    return chosen or recognise(capture.points)


def _standardised(path: Path, motion: Motion, capture: Capture, settings: ClipSettings) -> Motion:
    """In centimetres with y up: by the user's word, else the file's, else the look of the body."""
    unit_cm, up, flat = motion.unit_cm, motion.up, motion.dims == 2
    if settings.unit != "auto":
        unit_cm = axes.UNITS_CM[settings.unit]
    elif not (capture.unit_is_sure or flat):
        unit_cm = axes.guess_unit(motion)
    if settings.up != "auto":
        up = settings.up
    elif not (capture.up_is_sure or flat):
        up = axes.guess_up(motion)
    if flat and "z" in up:
        raise FileError(path, "the points are 2D, so z cannot be the axis that points up")
    return replace(motion, positions=axes.to_standard(motion.positions, unit_cm, up), unit_cm=unit_cm, up=up)


def _together(motion: Motion, other: Motion, path: Path) -> Motion:
    """The points of both, as when each agent has a file of its own."""
    if (len(other), other.dims) != (len(motion), motion.dims):
        shapes = [f"{len(each)} frames in {each.dims}D" for each in (other, motion)]
        raise FileError(path, f"it has {shapes[0]}, but {motion.name} has {shapes[1]}")
    points = distinct(motion.points + other.points)
    check_size(path, len(motion), len(points))
    return replace(motion, points=points, positions=np.hstack([motion.positions, other.positions]))


def _without_calibration_pose(motion: Motion) -> Motion:
    """Exporters put a T-pose first. The next frame takes its place, so that none is renumbered."""
    if not motion.bones or len(motion) < 4:
        return motion
    first, *later = np.linalg.norm(np.diff(motion.positions[:8], axis=0), axis=-1).mean(axis=-1)
    if first < max(5.0, 5 * max(later)):  # cm; no body moves so, and then stops
        return motion
    return replace(motion, positions=np.concatenate([motion.positions[1:2], motion.positions[1:]]))
