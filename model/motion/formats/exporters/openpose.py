"""OpenPose's output: a folder with a JSON file for each frame of a video."""

import json
import re
from collections import defaultdict
from pathlib import Path

import numpy as np

from model.arrays import Array
from model.errors import FileError
from model.motion.formats.capture import LEAST_CONFIDENCE, Capture
from model.motion.formats.text import Text
from model.motion.limits import MAX_DOTS, MAX_VALUE, check_size
from model.progress import Progress
from model.settings.source import ClipSettings

SUFFIX = ".json"
_NUMBERED = re.compile(r"(?P<video>.*?)(?P<frame>\d{1,15})(_keypoints)?\.json", re.IGNORECASE)


def read_openpose(path: Path, settings: ClipSettings, progress: Progress) -> Capture:
    """From the folder, or from any one of a video's files. They do not say which keypoint is which."""
    files = frame_files(path)
    check_size(path, len(files), 1)
    frames = []
    for done, file in enumerate(files.values()):
        progress(done / len(files), f"Reading {path.name}")
        frames.append(_people(file, settings.least_confidence or LEAST_CONFIDENCE))
    counts = {len(person) for people in frames for person in people}
    if len(counts) != 1:
        raise FileError(
            path, "the frames differ in their number of keypoints" if counts else "nobody is seen"
        )

    (keypoints,) = counts
    tracks = _follow(frames)
    people = 1 + max(track for frame in tracks for track in frame)
    check_size(path, len(frames), people * keypoints)
    positions = np.full((len(frames), people, keypoints, 2), np.nan)
    for frame, (seen, track) in enumerate(zip(frames, tracks, strict=True)):
        if seen:
            positions[frame, track] = seen
    prefixes = [f"person{person + 1}:" for person in range(people)] if people > 1 else [""]
    points = tuple(f"{prefix}keypoint{number}" for prefix in prefixes for number in range(keypoints))
    return Capture(points, positions.reshape(len(frames), -1, 2), numbers=np.array(list(files)), up="-y")


def video_of(path: Path) -> Path:
    """What the files of one video have in common."""
    match = _NUMBERED.fullmatch(path.name)
    return path.with_name(match["video"] + SUFFIX) if match else path


def frame_files(path: Path) -> dict[int, Path]:
    """By frame number, in order."""
    if not path.is_dir() and not _NUMBERED.fullmatch(path.name):
        return {0: path}
    videos: dict[Path, dict[int, Path]] = defaultdict(dict)
    for file in (path if path.is_dir() else path.parent).iterdir():
        if (match := _NUMBERED.fullmatch(file.name)) and not file.name.startswith("."):
            videos[video_of(file)][int(match["frame"])] = file
    if not path.is_dir():
        return dict(sorted(videos.get(video_of(path), {0: path}).items()))
    if not videos:
        raise FileError(path, "this is a folder without OpenPose's numbered JSON files; name a file in it")
    if len(videos) > 1:
        raise FileError(path, f"it holds the frames of {len(videos)} videos; name any file of one of them")
    return dict(sorted(videos.popitem()[1].items()))


def _people(file: Path, least_confidence: float) -> list[Array]:
    """(keypoints, 2) for each person of whom something is seen."""
    try:
        listed = json.loads(Text(file).content)["people"]
        poses = [person.get("pose_keypoints_2d", person.get("pose_keypoints")) for person in listed if person]
        people = [np.array(pose, float).reshape(len(pose) // 3, 3) for pose in poses]
    except json.JSONDecodeError as error:
        raise FileError(file, f"this is no valid JSON: {error.msg}", error.lineno) from None
    except (KeyError, TypeError, ValueError, AttributeError, RecursionError, OverflowError):
        raise FileError(file, "this is no OpenPose frame: it lacks people with pose_keypoints_2d") from None
    if len(people) > MAX_DOTS:
        raise FileError(file, f"over the limit of {MAX_DOTS} people in a frame")
    for person in people:
        if (np.abs(person) >= MAX_VALUE).any():
            raise FileError(file, "a keypoint is not finite, or absurdly far")
        person[np.isnan(person).any(axis=1) | (person[:, 2] < least_confidence)] = np.nan
    return [person[:, :2] for person in people if not np.isnan(person).all()]


def _follow(frames: list[list[Array]]) -> list[list[int]]:
    """For each frame, the track of each person. OpenPose lists people in no steady order."""
    from scipy.optimize import linear_sum_assignment

    latest: list[Array] = []  # each track's keypoints, as last seen
    tracks: list[list[int]] = []
    for people in frames:
        costs = np.array([[_cost(person, known) for known in latest] for person in people])
        chosen = {}
        if costs.size:
            pairs = zip(*linear_sum_assignment(np.minimum(costs, 2)), strict=True)
            # A track may pass to another person only after a gap.
            chosen = {int(k): int(t) for k, t in pairs if costs[k, t] < 1 or t not in tracks[-1]}
        for index, person in enumerate(people):
            if index not in chosen:
                chosen[index] = len(latest)
                latest.append(person)
            latest[chosen[index]] = person
        tracks.append([chosen[index] for index in range(len(people))])
    return tracks


def _cost(person: Array, known: Array) -> float:
    """How far the shared keypoints have moved, in halves of the body's size."""
    moved = np.linalg.norm(person - known, axis=1)
    moved = moved[np.isfinite(moved)]
    size = max(np.fmax.reduce(np.fmax.reduce(body) - np.fmin.reduce(body)) for body in (person, known))
    return float(moved.mean() / max(size / 2, 1e-9)) if moved.size else np.inf
