"""A run as a video or a picture, drawn as the window draws it."""

from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from PySide6.QtGui import QImage

from app.export.pictures import save_image
from app.moment import Cast
from app.pace import Pace
from app.theme import DARK, LIGHT, Theme, rgb
from app.views.picture import Camerawork
from model.arrays import Array
from model.errors import FileError, GestaltError
from model.export import video
from model.export.steps import reported, steps_in
from model.progress import Progress, silent
from model.run import Run, Snapshot
from model.settings.camera import CameraSettings
from model.settings.export import FilmSettings

SUFFIXES = (*video.SUFFIXES, ".png")
USUAL_RATES = {".mp4": 30, ".gif": 25}


def film_run(
    path: Path, run: Run, camera: CameraSettings, film: FilmSettings, progress: Progress = silent
) -> None:
    """Steps the run and films it. A PNG shows its last step."""
    count = steps_in(run.stimuli[0], film.seconds)
    film_steps(
        path, (snapshot[0] for snapshot in run.steps(count)), count, Cast.of(run), camera, film, progress
    )


def film_steps(
    path: Path,
    snapshots: Iterable[Snapshot],
    count: int,
    cast: Cast,
    camera: CameraSettings,
    film: FilmSettings,
    progress: Progress = silent,
) -> None:
    """Takes `count` snapshots of one trial."""
    if (suffix := path.suffix.lower()) not in SUFFIXES:
        raise FileError(path, f"the name must end in one of {', '.join(SUFFIXES)}")
    if not (film.seen or film.understood or film.heatmap):
        raise GestaltError("there is nothing to draw: choose seen, understood or the heatmap")
    wanted = {
        "seen": film.seen,
        "understood": film.understood,
        "rivals": film.rivals,
        "binding": film.heatmap,
    }
    camerawork = Camerawork(cast, camera, film.dark, [view for view, shown in wanted.items() if shown])
    snapshots = reported(snapshots, count, progress, "Drawing")
    if suffix == ".png":
        save_image(camerawork.draw(deque(snapshots, maxlen=1)[0], *film.size), path)
        return
    rate = film.fps or USUAL_RATES[suffix]
    with video.video_file(path, film.size, rate, _palette(DARK if film.dark else LIGHT)) as add:
        for snapshot in _sampled(snapshots, rate, film):
            add(_pixels(camerawork.draw(snapshot, *film.size, seconds=1 / rate)))


def _sampled(snapshots: Iterable[Snapshot], rate: float, film: FilmSettings) -> Iterator[Snapshot]:
    """The snapshot that the window would show at each of the film's moments."""
    pace = Pace()
    pace.speed, pace.slow_start = film.speed, film.slow_start
    until, pictures = 0.0, 0
    for snapshot in snapshots:
        seconds = float(snapshot.dots.seconds)
        until += seconds / (pace.speed * pace.slowing)
        pace.advance(seconds, float(snapshot.percept.confidence))
        while pictures < until * rate - 1e-3:
            pictures += 1
            yield snapshot


def _pixels(image: QImage) -> Array:
    """(height, width, 3). Qt pads each line to whole words."""
    image = image.convertToFormat(QImage.Format.Format_RGB888)
    lines = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1)
    return lines[:, : 3 * image.width()].reshape(image.height(), -1, 3).copy()


def _palette(theme: Theme) -> Array:
    """Every colour of the theme as it fades into the background, and the heatmap's."""
    inks = [
        theme.text,
        theme.muted,
        theme.centre,
        theme.left,
        theme.right,
        theme.wrong,
        theme.accent,
        theme.grid,
    ]
    fades = np.linspace([rgb(ink) for ink in inks], rgb(theme.background), 24).reshape(-1, 3)
    colours, background = np.rint([*255 * fades, *theme.heat[::5]]), theme.heat[0]
    # Pillow matches coarsely, and would tint the background with any colour near it.
    apart = np.abs(colours - background).max(axis=1) > 8
    return np.array([background, *colours[apart]])
