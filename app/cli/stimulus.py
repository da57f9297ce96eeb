"""`gestalt stimulus`: the perturbed dots alone, for an experiment with people."""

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
from model.settings.export import DisplaySettings


@run_options("stimulus")
@setting_options("display", DisplaySettings, panel="Display")
def stimulus(
    out: Annotated[Path, typer.Option(help="An .mp4, a .gif, or a .csv points table.")],
    changes: Changes,
    reading: Changes,
    display: Changes,
    files: Sources = None,
    settings: SettingsFile = None,
    force: Force = False,
) -> None:
    """Write the perturbed dots alone, as a video or a table, with a file of the truth."""
    from model.export.display import display_files, write_display
    from model.gestalt.files import load_model
    from model.motion.files import load_clip

    wanted = run_settings(files or (), settings, changes, reading)
    check_outputs(display_files(out), force, [*(files or ()), settings, wanted.model], wanted.clips)
    with progress_bar() as progress:
        clips = [load_clip(clip, progress) for clip in wanted.clips]
        model = load_model(wanted.model)
        write_display(out, model, clips, wanted, DisplaySettings().changed(display), progress)
    print("Wrote", ", ".join(map(str, display_files(out))))
