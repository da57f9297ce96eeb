"""The perturbed dots alone, as a stimulus for people: a table, its truth, and a point-light video."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from model.arrays import Array
from model.errors import FileError, GestaltError
from model.export import video
from model.export.percepts import COLUMNS, DIRECTION, body_cells, direction_cells
from model.export.screen import Screen, draw_dots, fit_screen
from model.export.steps import steps_in, with_progress
from model.geometry import in_dims
from model.gestalt.model import GestaltModel
from model.motion.joints import JOINTS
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
SCREEN = ("centre_x", "centre_y", "pixels_per_cm")  # columns of the truth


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
    frames = Display(path, model, clips, settings, display)
    with all_or_none(frames.files) as drafts:
        screen = frames.fit(part(progress, 0, 0.05))
        frames.write(drafts, screen, part(progress, 0.05, 1))


class Display:
    """The same frames each time that they are played, so that none has to be kept."""

    def __init__(
        self,
        path: Path,
        model: GestaltModel,
        clips: Sequence[Motion],
        settings: RunSettings,
        display: DisplaySettings,
    ) -> None:
        self.files, self.display = display_files(path), display
        self.rate = display.fps or USUAL_RATES.get(path.suffix.lower(), 0)
        self.filmed = path.suffix.lower() in video.SUFFIXES
        if self.filmed:
            video.check_video(path, display.size, self.rate)
        shown = [at_rate(clip, self.rate) for clip in clips] if self.rate else clips
        self.stimulus = stimulus = Stimulus(shown, model.points, model.dims, settings.stimulus, settings.seed)
        if (
            settings.stimulus.limb_dots or settings.stimulus.dots < len(JOINTS)
        ) and not stimulus.body.has_limbs:
            raise GestaltError(f"{clips[0].name}: dots and limb_dots need a recording that names its joints")
        if settings.stimulus.perspective_angle and not settings.stimulus.flat:
            raise GestaltError("perspective_angle: only flat dots have a perspective; set flat too")
        if display.seconds and self.rate:
            self.count = max(1, round(display.seconds * self.rate))
        else:
            self.count = steps_in(stimulus, display.seconds)
        self.names = [f"dot{slot + 1}" for slot in range(stimulus.points)]

    def fit(self, progress: Progress = silent) -> Screen | None:
        """None for a table alone."""
        frames = (points for _, points, _ in self.play(progress))
        return fit_screen(self.stimulus, frames, self.display) if self.filmed else None

    def write(self, drafts: Mapping[Path, Path], screen: Screen | None, progress: Progress = silent) -> None:
        *_, dots_path, truth_path = self.files
        if screen:
            with video.video_file(drafts[self.files[0]], self.display.size, self.rate, GREYS) as add:
                for _, points, _ in self.play(part(progress, 0, 0.9)):
                    add(draw_dots(points, screen, self.display))
            progress = part(progress, 0.9, 1)
        _write_dots(drafts[dots_path], self, progress)
        placing = {name: getattr(screen, name) for name in SCREEN} if screen else {}
        header = [*COLUMNS, *self.stimulus.joints, *placing, *DIRECTION]
        write_csv(drafts[truth_path], header, _truth_rows(self, list(placing.values())))

    def play(self, progress: Progress = silent) -> Iterator[tuple[float, Array, Truth]]:
        self.stimulus.reset()
        for frame in with_progress(range(self.count), self.count, progress, "Drawing the dots"):
            shown = self.stimulus.step()
            visible = np.isfinite(shown.points[:, 0])
            columns = np.where(visible, np.arange(len(visible)), -1)
            truth = self.stimulus.truth(columns, len(columns))
            time = frame / self.rate if self.rate else shown.time
            yield round(time, 9), in_dims(shown.points, self.stimulus.dims), truth


def _write_dots(path: Path, frames: Display, progress: Progress) -> None:
    stimulus = frames.stimulus
    flat = stimulus.settings.flat or all(clip.dims == 2 for clip in stimulus.clips)
    axes = "xy" if flat or stimulus.dims == 2 else "xyz"
    header = ["time", *(f"{name}_{axis}" for name in frames.names for axis in axes)]

    def rows() -> Iterator[list[float]]:
        for time, points, _ in frames.play(progress):
            coordinates = points[:, : len(axes)].round(6)  # (dots, axes)
            yield [time, *coordinates.ravel().tolist()]

    write_csv(path, header, rows())


def _truth_rows(frames: Display, screen: list[float]) -> Iterator[list[Any]]:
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
