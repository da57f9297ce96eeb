"""Opens a recording of any format, or a built-in motion."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from model.assets import ASSETS
from model.errors import FileError
from model.motion import axes
from model.motion.anatomy import is_image_down, is_mirror_image
from model.motion.formats.c3d_writer import write_c3d
from model.motion.formats.skeleton_files import named_skeleton
from model.motion.formats.table import write_table
from model.motion.formats.trc import write_trc
from model.motion.limits import MAX_DOTS, check_file
from model.motion.motion import Motion
from model.motion.people import in_step, together, with_person
from model.motion.questions import Question
from model.motion.reading import read_motion
from model.motion.skin import with_derived_joints
from model.motion.video.kinds import VIDEO_SUFFIXES, is_video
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
    ".json",
    *VIDEO_SUFFIXES,
    *picture.SUFFIXES,
)
SAVED_SUFFIXES = (".c3d", ".trc", ".csv")
BUILT_IN = ("walk", "jumping_jack")  # each shows the action of its name
FAR_OFF = 3  # times too large or too small for a person


def load_clip(clip: ClipSettings, progress: Progress = silent) -> Motion:
    """The frames to be shown."""
    motion = _without_calibration_pose(load_frames(clip, progress))
    if _is_crowded(motion):
        motion = motion.select([point for point in motion.points if point not in motion.computed])
    if _is_crowded(motion):
        raise FileError(clip.file, f"over the limit of {MAX_DOTS} points visible at once")
    _check_axes(with_derived_joints(motion), clip)
    for file in clip.people:
        motion = with_person(motion, _load_person(file, clip, progress), Path(file))
    return motion


def load_training_clip(clip: ClipSettings, progress: Progress = silent) -> Motion:
    """The frames to be learned. An observer finds size and upright by itself, but a model learns them."""
    motion = load_clip(clip, progress)
    doubts, likely = [], {}
    if "unit" in motion.assumed and not 1 / FAR_OFF < (unit_cm := axes.guess_unit(motion)) < FAR_OFF:
        doubts.append(f"in cm, the body is about {max(unit_cm, 1 / unit_cm):.0f} times too {_size(unit_cm)}")
        likely["unit"] = "mm" if unit_cm < 1 else "m"
    if "up" in motion.assumed and motion.dims == 3 and (up := axes.guess_up(motion)) != motion.up:
        doubts.append(f"the body stands along {up}, and not along y")
        likely["up"] = up
    if doubts:
        options = " ".join(f"--{name} {value}" for name, value in likely.items())
        advice = f"give {options}, or whatever is true of the file"
        raise Question(Path(clip.file), ", and ".join(doubts), advice, likely)
    return motion


def load_frames(clip: ClipSettings, progress: Progress = silent) -> Motion:
    """The clip's frames just as they are in its file, built-in motion or other world."""
    if clip.file in WORLDS:
        motion = _in_range(WORLDS[clip.file](), clip.file, clip)
    elif clip.file in BUILT_IN:
        motion = replace(_load_all(ASSETS / "motions" / f"{clip.file}.amc", clip, progress), action=clip.file)
    else:
        motion = _load_all(Path(clip.file), clip, progress)
    return replace(motion, action=clip.action or motion.action)


def load_motion(
    path: Path | str, settings: ClipSettings | None = None, progress: Progress = silent
) -> Motion:
    """Every frame of a file. The settings say how it is read; their file, range and action do not count."""
    whole = (settings or ClipSettings()).changed({"file": str(path), "start": 0, "stop": 0})
    return _load_all(Path(path), whole, progress)


def is_still_picture(path: Path) -> bool:
    return path.suffix.lower() in picture.SUFFIXES and not is_video(path)


def save_motion(path: Path, motion: Motion) -> None:
    """As C3D, TRC or a points table, by the suffix, and in the axes and unit that it was recorded in."""
    check_saveable(path, motion)
    match path.suffix.lower():
        case ".csv":
            write_table(path, motion, recorded=True)
        case ".c3d":
            write_c3d(path, motion)
        case ".trc":
            write_trc(path, motion)


def check_saveable(path: Path, motion: Motion) -> None:
    suffix = path.suffix.lower()
    if suffix not in SAVED_SUFFIXES:
        raise FileError(path, f"the name must end in one of {', '.join(SAVED_SUFFIXES)}")
    if motion.dims == 2 and suffix != ".csv":
        raise FileError(path, "2D points can only be written as .csv")
    if suffix == ".c3d" and np.abs(motion.time * motion.rate - np.arange(len(motion))).max() > 1:
        raise FileError(path, "the frames are unevenly spaced, which C3D cannot state; write .trc or .csv")


def _check_axes(motion: Motion, clip: ClipSettings) -> None:
    """Turning the body over unasked would tell the observer what only the names reveal."""
    if "up" in motion.assumed and is_image_down(motion):
        doubt = "by the names of its keypoints, the body is upside down, as y points down in an image"
        advice = "give --up -y to put that right, or --up y to show it as it is"
        raise Question(Path(clip.file), doubt, advice, {"up": "-y"})
    if clip.handedness == "auto" and is_mirror_image(motion):
        doubt = "by the names of its joints, the body is a mirror image, as left-handed axes make it"
        advice = "give --handedness left to put that right, or --handedness right to show it as it is"
        raise Question(Path(clip.file), doubt, advice, {"handedness": "left"})


def _load_all(path: Path, clip: ClipSettings, progress: Progress) -> Motion:
    """The clip's range of this file, and of the files beside it."""
    whole = _load_one(path, clip, progress)
    motion = _in_range(whole, clip.file, clip)
    for other in map(Path, clip.beside):
        changes = {"joints": {}, "fallback_rate": whole.rate}
        if other.suffix.lower() == ".amc" and other.is_file() and named_skeleton(other):
            changes["skeleton"] = ""  # the one that was named is the first person's
        beside = _in_range(in_step(_load_one(other, clip.changed(changes), progress), whole), other, clip)
        if len(beside) != len(motion):
            stop = clip.start + min(len(beside), len(motion))
            doubt = f"it lasts {len(beside)} frames, but {motion.name} lasts {len(motion)}"
            raise Question(other, doubt, f"if they begin together, give --stop {stop}", {"stop": stop})
        motion = together(motion, beside, other)
    return motion


def _load_person(file: str, clip: ClipSettings, progress: Progress) -> Motion:
    """One who is added. Of the clip's settings, only the rate for files without one applies."""
    try:
        return load_clip(ClipSettings(file=file, fallback_rate=clip.fallback_rate), progress)
    except Question as question:
        if question.line is None and (rate := question.likely.get("rate")):
            raise Question(
                question.path, question.doubt, "give --fallback-rate", {"fallback_rate": rate}
            ) from None
        advice = "an added person's file must settle that, so write it anew with `gestalt convert`"
        raise FileError(question.path, f"{question.doubt}; {advice}", question.line) from None


def _load_one(path: Path, settings: ClipSettings, progress: Progress) -> Motion:
    try:
        if not is_still_picture(path):
            return read_motion(path, settings, progress)
        check_file(path)
        return picture.read_picture(path)
    except OSError as error:
        raise FileError(error.filename or path, f"cannot be read: {error.strerror or error}") from None


def _in_range(motion: Motion, path: Path | str, clip: ClipSettings) -> Motion:
    if clip.start >= min(clip.stop or len(motion), len(motion)):
        wanted = f"{clip.start} to {clip.stop or 'the end'}"
        raise FileError(path, f"there are no frames from {wanted}; the recording has {len(motion)}")
    return motion.cut(clip.start, clip.stop or None)


def _is_crowded(motion: Motion) -> bool:
    return not motion.joints and motion.visible.sum(axis=1).max() > MAX_DOTS


def _size(unit_cm: float) -> str:
    return "large" if unit_cm < 1 else "small"


def _without_calibration_pose(motion: Motion) -> Motion:
    """Exporters put a T-pose first. The next frame takes its place, so that none is renumbered."""
    if not motion.bones or len(motion) < 4:
        return motion
    first, *later = np.linalg.norm(np.diff(motion.positions[:8], axis=0), axis=-1).mean(axis=-1)
    if first < max(5.0, 5 * max(later)):  # cm; no body moves so, and then stops
        return motion
    return replace(motion, positions=np.concatenate([motion.positions[1:2], motion.positions[1:]]))
