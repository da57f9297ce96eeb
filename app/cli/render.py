"""`gestalt render`: a run as a video or a picture, with no display."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from app.cli.console import progress_bar
from app.cli.options import (
    Changes,
    Force,
    SettingsFile,
    Sources,
    check_outputs,
    run_options,
    run_settings,
    setting_options,
)
from model.settings.export import FilmSettings
from model.settings.observer import ObserverSettings
from model.settings.run import RunSettings

WATCHING = RunSettings(observer=ObserverSettings(kind="neural"))


@run_options("stimulus", "observer", "camera")
@setting_options("film", FilmSettings, panel="Picture")
def render(
    out: Annotated[
        Path, typer.Option(help="An .mp4 or .gif of the run, or a .png, .pdf or .svg of its last step.")
    ],
    changes: Changes,
    reading: Changes,
    film: Changes,
    files: Sources = None,
    settings: SettingsFile = None,
    force: Force = False,
) -> None:
    """Write a video, a picture or a vector figure of a run. No display is needed."""
    wanted = run_settings(files or (), settings, changes, reading, WATCHING)
    check_outputs([out], force, [*(files or ()), settings, wanted.model], wanted.clips)

    from model.run import Run  # noqa: I001 - on Windows, torch can fail to load after Qt
    from PySide6.QtGui import QGuiApplication

    from app.export.film import render_run
    from model.gestalt.files import load_model
    from model.motion.files import load_clip
    from model.observers.catalogue import suited

    model = load_model(wanted.model)
    if wanted.observer.kind == WATCHING.observer.kind and "observer.kind" not in changes:
        wanted = wanted.changed({"observer": suited(wanted.observer, model)})
    run = Run.single(model, [load_clip(clip) for clip in wanted.clips], wanted)
    if not QGuiApplication.instance():  # for the fonts; elsewhere than on Linux, "offscreen" finds none
        QGuiApplication(["gestalt", "-platform", "offscreen"] if sys.platform == "linux" else [])
    with progress_bar() as progress:
        render_run(out, run, wanted.camera, FilmSettings().changed(film), progress)
    print(f"Wrote {out}")
