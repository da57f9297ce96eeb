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
from model.settings.run import RunSettings


@run_options("stimulus")
@setting_options("display", DisplaySettings, panel="Display")
def stimulus(
    out: Annotated[Path, typer.Option(help="An .mp4, a .gif, or a .csv points table.")],
    changes: Changes,
    reading: Changes,
    display: Changes,
    files: Sources = None,
    settings: SettingsFile = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            help="A setting and its values, as in `distractors=0,50,100`. Each multiplies the stimuli."
        ),
    ] = None,
    seeds: Annotated[int, typer.Option(min=1, help="Stimuli of each condition, with successive seeds.")] = 1,
    force: Force = False,
) -> None:
    """Write the perturbed dots alone, as a video or a table, with a file of the truth.

    With `--vary` or `--seeds`, it writes a numbered one for each condition, and a table of them for PsychoPy.
    """
    from model.export.display import display_files, write_display
    from model.gestalt.files import load_model
    from model.motion.files import load_clip

    wanted = run_settings(files or (), settings, changes, reading)
    if vary or seeds > 1:
        _write_grid(out, wanted, vary or [], seeds, DisplaySettings().changed(display), force)
        return
    check_outputs(display_files(out), force, [*(files or ()), settings, wanted.model], wanted.clips)
    with progress_bar() as progress:
        clips = [load_clip(clip, progress) for clip in wanted.clips]
        model = load_model(wanted.model)
        write_display(out, model, clips, wanted, DisplaySettings().changed(display), progress)
    print("Wrote", ", ".join(map(str, display_files(out))))


def _write_grid(
    out: Path, run: RunSettings, vary: list[str], seeds: int, display: DisplaySettings, force: bool
) -> None:
    from model.experiments.sweep.plan import Plan, typed_values
    from model.experiments.sweep.stimuli import write_stimuli
    from model.settings.sweep import SweepSettings
    from model.settings.training import TrainingSettings

    grid: dict[str, list] = {}
    for each in vary:
        name, _, values = each.partition("=")
        path = name.strip().replace("-", "_")
        path = path if "." in path else f"stimulus.{path}"
        grid.setdefault(path, []).extend(typed_values(path, values))
    plan = Plan(run, TrainingSettings(), SweepSettings().changed({"seeds": seeds}), grid)
    with progress_bar() as progress:
        table = write_stimuli(out, plan, display, force, progress)
    print(f"Wrote the stimuli that {table} lists")
