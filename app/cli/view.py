"""`gestalt [FILE]`: the window."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from app.cli.options import IMAGINE, Changes, SettingsFile, is_settings, run_options, run_settings
from app.presets import start_settings
from model.errors import FileError, GestaltError
from model.settings.files import MODEL_SUFFIX, is_path

DISPLAYS = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


@run_options("stimulus", "observer", "camera")
def view(
    changes: Changes,
    reading: Changes,
    files: Annotated[
        list[str] | None, typer.Argument(help="Recordings, built-in motions, a model or a settings file.")
    ] = None,
    settings: SettingsFile = None,
) -> None:
    """Open the window. This is what `gestalt` and `gestalt FILE` do."""
    names = files or []
    for name in filter(is_path, names):
        if not Path(name).exists():
            raise FileError(name, "no such file")
    # The window opens plain files itself, since it can ask what a file does not state.
    plain = not reading and all(is_path(name) and not is_settings(name) for name in names)
    models = [name for name in names if name.lower().endswith(MODEL_SUFFIX)]
    if models and (IMAGINE in changes or not plain):
        plain = False
        names = [name for name in names if name not in models]
        changes = {"model": models[-1], **changes}
    wanted = run_settings(() if plain else names, settings, changes, reading, start_settings())
    if sys.platform == "linux" and not any(map(os.environ.get, DISPLAYS)):
        raise GestaltError("there is no display for the window; `gestalt render` needs none")

    from app.launch import launch

    raise typer.Exit(launch(wanted, list(map(Path, names)) if plain else ()))
