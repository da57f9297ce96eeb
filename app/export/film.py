"""A run as a video or a picture, drawn as the window draws it."""

from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSizeF
from PySide6.QtGui import QImage

from app.export import vector
from app.export.figures import scene_figure
from app.export.pictures import save_image
from app.pace import Pace
from app.run_info import RunInfo
from app.theme import DARK, LIGHT, Theme, rgb
from app.views.picture import Renderer
from model.arrays import Array
from model.errors import FileError, GestaltError
from model.export import video
from model.export.steps import steps_in, with_progress
from model.output import write_bytes
from model.progress import Progress, silent
from model.run import Run
from model.settings.camera import CameraSettings
from model.settings.export import FilmSettings
from model.snapshot import Snapshot

SUFFIXES = (*video.SUFFIXES, ".png", *vector.KINDS)
USUAL_RATES = {".mp4": 30, ".gif": 25}


def render_run(
    path: Path, run: Run, camera: CameraSettings, film: FilmSettings, progress: Progress = silent
) -> None:
    """Steps the run and draws it. A picture or a figure shows its last step."""
    count = steps_in(run.stimuli[0], film.seconds)
    snapshots = (snapshot[0] for snapshot in run.steps(count))
    render_steps(path, snapshots, count, RunInfo.of(run), camera, film, progress)


def render_steps(
    path: Path,
    snapshots: Iterable[Snapshot],
    count: int,
    info: RunInfo,
    camera: CameraSettings,
    film: FilmSettings,
    progress: Progress = silent,
) -> None:
    """Takes `count` snapshots of one trial."""
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise FileError(path, f"the name must end in one of {', '.join(SUFFIXES)}")
    if not (film.seen or film.understood or film.heatmap):
        raise GestaltError("there is nothing to draw: choose seen, understood or the heatmap")
    wanted = {
        "seen": film.seen,
        "understood": film.understood,
        "rivals": film.rivals,
        "binding": film.heatmap,
    }
    views = [view for view, shown in wanted.items() if shown]
    renderer = Renderer(info, camera, film.dark and suffix not in vector.KINDS, views)
    snapshots = with_progress(snapshots, count, progress, "Drawing")
    if suffix not in video.SUFFIXES:
        last = deque(snapshots, maxlen=1).pop()
        if suffix in vector.KINDS:
            write_bytes(path, scene_figure(suffix, QSizeF(*film.size), renderer, last))
        else:
            save_image(renderer.draw(last, *film.size), path)
        return
    rate = film.fps or USUAL_RATES[suffix]
    palette = _palette(DARK if film.dark else LIGHT)
    with video.video_file(path, film.size, rate, palette) as add:
        for snapshot in _sampled(snapshots, rate, film):
            image = renderer.draw(snapshot, *film.size, seconds=1 / rate)
            add(_pixels(image))


def _sampled(snapshots: Iterable[Snapshot], rate: float, film: FilmSettings) -> Iterator[Snapshot]:
    """The snapshot that the window would show in each picture of the video."""
    pace = Pace()
    pace.speed = film.speed
    pace.slow_start = film.slow_start
    video_seconds = 0.0
    pictures = 0
    for snapshot in snapshots:
        seconds = float(snapshot.dots.seconds)
        video_seconds += seconds / (pace.speed * pace.slowing)
        pace.advance(seconds, float(snapshot.percept.confidence))
        while pictures < video_seconds * rate - 1e-3:
            pictures += 1
            yield snapshot


def _pixels(image: QImage) -> Array:
    """(height, width, 3). Qt pads each line to whole words."""
    image = image.convertToFormat(QImage.Format.Format_RGB888)
    lines = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1)
    lines = lines[:, : 3 * image.width()]
    return lines.reshape(image.height(), image.width(), 3).copy()


def _palette(theme: Theme) -> Array:
    """Every colour of the theme as it fades into the background, and the heatmap's."""
    colours = [
        theme.text,
        theme.muted,
        theme.centre,
        theme.left,
        theme.right,
        theme.wrong,
        theme.accent,
        theme.grid,
    ]
    fades = np.linspace([rgb(colour) for colour in colours], rgb(theme.background), 24)  # (24, colours, 3)
    fades = np.rint(255 * fades.reshape(-1, 3))
    entries = np.vstack([fades, theme.heat[::5]])
    background = theme.heat[0]
    # Pillow matches coarsely, and would tint the background with any colour near it.
    distinct = np.abs(entries - background).max(axis=1) > 8
    return np.vstack([background, entries[distinct]])
