"""gestalt task"""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.console import print_table, progress_bar
from app.cli.options import READING, Changes, Force, Jobs, setting_options
from model.settings.files import load_settings_as
from model.settings.source import ClipSettings
from model.settings.task import MODEL_TRIALS, MOST_TRIALS, TaskSettings

OPTIONS = (
    "levels",
    "exposure",
    "fps",
    "seed",
    "model",
    "observer.kind",
    "observer.neural",
    "observer.search",
)


def _list(wanted: bool) -> None:
    if wanted:
        from model.tasks.catalogue import TASKS

        rows = [
            (
                task.name,
                task.question.text,
                f"{task.scale.label}: {', '.join(map(str, sorted(task.scale.levels)))}",
            )
            for task in TASKS.values()
        ]
        print_table(("Name", "Asks", "Levels"), rows)
        raise typer.Exit


@setting_options("changes", TaskSettings, OPTIONS, "Task")
@setting_options("reading", ClipSettings, READING, "Recording")
def task(
    name: Annotated[str, typer.Argument(help="The task; `--list` names them.")],
    out: Annotated[Path, typer.Option(help="The folder for the trials, the curves and their figure.")],
    changes: Changes,
    reading: Changes,
    walkers: Annotated[
        list[str] | None, typer.Argument(help="Recordings that take turns. Without any, the built-in walker.")
    ] = None,
    trials: Annotated[int, typer.Option(min=1, max=MOST_TRIALS, help="Trials at each level.")] = MODEL_TRIALS,
    settings: Annotated[Path | None, typer.Option(help="A folder's task.toml, to show its trials.")] = None,
    list_: Annotated[
        bool, typer.Option("--list", help="Name the tasks and exit.", is_eager=True, callback=_list)
    ] = False,
    jobs: Jobs = 0,
    force: Force = False,
) -> None:
    """Ask the observers what people are asked, and fit their psychometric curves.

    A folder that holds the same task keeps its rows, so that people and observers end up in one figure.
    """
    from model.experiments.task.folder import RESULTS, TRIALS
    from model.experiments.task.run import run_task

    base = load_settings_as(TaskSettings, settings) if settings else TaskSettings()
    clips = [ClipSettings(file=file) for file in walkers or ()] or base.clips
    wanted = base.changed({**changes, "task": name, "clips": [clip.changed(reading) for clip in clips]})
    with progress_bar() as progress:
        result = run_task(wanted, out, trials, force, jobs, progress)
    rows = [
        (
            row.observer,
            f"{row.level:g}",
            row.trials,
            f"{row.accuracy:.0%} ({row.low:.0%} to {row.high:.0%})",
            f"{row.d_prime:.2f}".replace("nan", ""),
        )
        for row in result.accuracy.itertuples()
    ]
    print_table(("Observer", result.task.scale.label, "Trials", "Correct (95% interval)", "d′"), rows)
    for observer, curve in result.curves.items():
        print(f"{observer}: {curve.summary}")
    print(f"Wrote {', '.join((TRIALS, *RESULTS))} to {out}")
