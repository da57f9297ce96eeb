"""The perturbed dots alone, as a stimulus for people: a table, its truth, and a point-light video."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from model.arrays import Array
from model.errors import FileError
from model.export import video
from model.export.percepts import COLUMNS, DIRECTION, body_cells, direction_cells
from model.export.steps import steps_in, with_progress
from model.geometry import in_dims
from model.gestalt.model import GestaltModel
from model.motion.motion import Motion
from model.motion.resampling import at_rate
from model.observers.direction import Gait
from model.observers.interface import Direction, Perspective
from model.output import all_or_none, write_csv
from model.progress import Progress, part, silent
from model.settings.export import DisplaySettings
from model.settings.run import RunSettings
from model.stimulus.source import Truth
from model.stimulus.stimulus import Stimulus

SUFFIXES = (*video.SUFFIXES, ".csv")
USUAL_RATES = {".mp4": 60, ".gif": 50}
GREYS = np.linspace(0, 255, 18).repeat(3).reshape(-1, 3)
FIELD_SHARE = 1.5  # the usual field, in lengths of the unperturbed motion
MARGIN = 1.1  # around dots that need more


class Screen(NamedTuple):
    """The dots are seen from +z, without perspective, and the centre is in the middle of the picture."""

    centre_x: float
    centre_y: float
    pixels_per_cm: float


def display_files(path: Path) -> list[Path]:
    """The video if one is asked for, then the dots and the truth."""
    if path.suffix.lower() not in SUFFIXES:
        raise FileError(path, f"the name must end in one of {', '.join(SUFFIXES)}")
    dots = [path.with_suffix(".dots.csv")] if path.suffix.lower() in video.SUFFIXES else []
    return [path, *dots, path.with_suffix(".truth.csv")]


def write_display(
    path: Path,
    model: GestaltModel,
    clips: Sequence[Motion],
    settings: RunSettings,
    display: DisplaySettings,
    progress: Progress = silent,
) -> None:
    """A table at the recording's own rate holds exactly the dots that a run of these settings shows."""
    files = display_files(path)
    *videos, dots_path, truth_path = files
    rate = display.fps or USUAL_RATES.get(path.suffix.lower(), 0)
    shown = [at_rate(clip, rate) for clip in clips] if rate else clips
    stimulus = Stimulus(shown, model.points, model.dims, settings.stimulus, settings.seed)
    frames = _FrameSequence(stimulus, display.seconds, rate)
    screen: dict[str, float] = {}
    with all_or_none(files) as drafts:
        if videos:
            video.check_video(path, display.size, rate)
            fitted = _fit_screen(frames, display, part(progress, 0, 0.05))
            with video.video_file(drafts[path], display.size, rate, GREYS) as add:
                for _, points, _ in frames.play(part(progress, 0.05, 0.9)):
                    add(_picture(points, fitted, display))
            progress = part(progress, 0.9, 1)
            screen = fitted._asdict()
        _write_dots(drafts[dots_path], frames, progress)
        truth_rows = _truth_rows(frames, list(screen.values()))
        write_csv(drafts[truth_path], [*COLUMNS, *model.points, *screen, *DIRECTION], truth_rows)


class _FrameSequence:
    """The same frames each time that they are played, so that none has to be kept."""

    def __init__(self, stimulus: Stimulus, seconds: float, rate: float) -> None:
        self.stimulus = stimulus
        self.rate = rate
        if seconds and rate:
            self.count = max(1, round(seconds * rate))
        else:
            self.count = steps_in(stimulus, seconds)
        self.names = [f"dot{slot + 1}" for slot in range(stimulus.points)]

    def play(self, progress: Progress = silent) -> Iterator[tuple[float, Array, Truth]]:
        self.stimulus.reset()
        for frame in with_progress(range(self.count), self.count, progress, "Drawing the dots"):
            shown = self.stimulus.step()
            visible = np.isfinite(shown.points[:, 0])
            columns = np.where(visible, np.arange(len(visible)), -1)
            truth = self.stimulus.truth(columns, len(columns))
            time = frame / self.rate if self.rate else shown.time
            yield round(time, 9), in_dims(shown.points, self.stimulus.dims), truth


def _write_dots(path: Path, frames: _FrameSequence, progress: Progress) -> None:
    stimulus = frames.stimulus
    flat = stimulus.settings.flat or all(clip.dims == 2 for clip in stimulus.clips)
    axes = "xy" if flat or stimulus.dims == 2 else "xyz"
    header = ["time", *(f"{name}_{axis}" for name in frames.names for axis in axes)]

    def rows() -> Iterator[list[float]]:
        for time, points, _ in frames.play(progress):
            coordinates = points[:, : len(axes)].round(6)  # (dots, axes)
            yield [time, *coordinates.ravel().tolist()]

    write_csv(path, header, rows())


def _truth_rows(frames: _FrameSequence, screen: list[float]) -> Iterator[list[Any]]:
    """The percept table of an observer who knows everything that the recording says."""
    gait = Gait(frames.stimulus.joints)
    before = 0.0
    for frame, (time, _, truth) in enumerate(frames.play()):
        rotation = truth.rotation if truth.known else truth.rotation * np.nan
        perspective = Perspective(rotation, truth.scale, truth.translation)
        cells = body_cells(perspective, truth.assignment, frames.names)
        direction = None
        if frames.stimulus.dims == 3 and np.isfinite(rotation).all():
            direction = Direction(rotation[2], gait.step(truth.body[None], np.array([time - before]))[0])
        before = time
        yield [frame, time, str(truth.action), int(truth.known), *cells, *screen, *direction_cells(direction)]


def _bounds(frames: _FrameSequence, progress: Progress) -> tuple[Array, Array]:
    """The least and the greatest x and y that any dot reaches."""
    low = np.full(2, np.nan)
    high = np.full(2, np.nan)
    for _, points, _ in frames.play(progress):
        low = np.fmin.reduce([low, *points[:, :2]])
        high = np.fmax.reduce([high, *points[:, :2]])
    return np.nan_to_num(low), np.nan_to_num(high)


def _fit_screen(frames: _FrameSequence, display: DisplaySettings, progress: Progress) -> Screen:
    stimulus = frames.stimulus
    low, high = _bounds(frames, progress)
    # The centre and the usual field ignore the perturbation, or they would undo a shift or a size.
    box = stimulus.playlist.box  # (2, dims) around the unperturbed motion
    if stimulus.settings.travel:
        centre = (low + high) / 2
    elif stimulus.dims == 2:
        centre = box.mean(axis=0)[:2]
    else:
        centre = np.zeros(2)
    usual_field = FIELD_SHARE * np.ptp(box, axis=0).max()
    reach = np.maximum(high - centre, centre - low)
    reach = reach * [display.height / display.width, 1]  # as the height that each axis needs
    needed_field = 2 * MARGIN * reach.max()
    field = display.field or max(usual_field, needed_field) or 1
    x, y = centre.round(6).tolist()
    return Screen(x, y, round(float(display.height / field), 6))


def _picture(positions: Array, screen: Screen, display: DisplaySettings) -> Array:
    """White discs on black. Their soft edges place them to a fraction of a pixel."""
    picture = np.zeros((display.height, display.width), np.uint8)
    offsets = positions[:, :2] - [screen.centre_x, screen.centre_y]  # (dots, 2) in cm
    offsets = offsets * [1, -1] * screen.pixels_per_cm  # in pixels, with y down
    centres = offsets + np.divide(display.size, 2)
    visible = np.isfinite(centres).all(axis=1)
    radius = display.dot / 2 + 0.5
    for centre in centres[visible]:
        left, top = np.clip(centre - radius, 0, display.size).astype(int)
        right, bottom = np.clip(centre + radius + 1, 0, display.size).astype(int)
        y, x = np.ogrid[top:bottom, left:right]
        distance = np.hypot(x + 0.5 - centre[0], y + 0.5 - centre[1])
        disc = 255 * np.clip(radius - distance, 0, 1)
        patch = picture[top:bottom, left:right]
        patch[:] = np.maximum(patch, disc)
    return picture
