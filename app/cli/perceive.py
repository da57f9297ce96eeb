"""`gestalt perceive`: recordings in, percept tables out."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from app.cli.console import complain, print_table, progress_bar
from app.cli.options import (
    Changes,
    Force,
    SettingsFile,
    check_outputs,
    is_settings,
    run_options,
    run_settings,
)
from app.cli.percept_job import COLUMNS, Job
from app.cli.percept_pool import Result, run_jobs
from model.errors import FileError, GestaltError
from model.settings.observer import MOST_BODIES, ObserverSettings
from model.settings.run import RunSettings

ENDS = ("", ".series", ".points")  # of the stems of one file's tables


@run_options("stimulus", "observer")
def perceive(
    out: Annotated[Path, typer.Option(help="The folder for the tables.")],
    changes: Changes,
    reading: Changes,
    files: Annotated[
        list[str] | None, typer.Argument(help="Recordings, names of built-in motions, or settings files.")
    ] = None,
    settings: SettingsFile = None,
    steps: Annotated[
        int, typer.Option(min=0, help="Loops the recording for this long. 0 plays it once.")
    ] = 0,
    series: Annotated[bool, typer.Option("--series", help="Also write the window's plotted series.")] = False,
    codes: Annotated[bool, typer.Option("--codes", help="Also write codes and binding as NPZ.")] = False,
    jobs: Annotated[int, typer.Option(min=0, help="Files at a time. 0 uses every core.")] = 0,
    force: Force = False,
) -> None:
    """Write what the observer makes of each frame, as OUT/<stem>.csv.

    Without a settings file, a recording is shown as recorded (`--travel`), not on the spot.
    With `--bodies`, each body that is ever seen gets a table OUT/<stem>.body<k>.csv instead.
    The dots of a video are written as OUT/<stem>.points.csv, in pixels.
    """
    if not (files or settings):
        raise typer.BadParameter("name at least one file")
    sources = list(dict.fromkeys(files or [str(settings)]))
    work: list[Job] = []
    results: list[Result] = []
    for source, stem in zip(sources, distinct_stems(sources), strict=True):
        as_recorded = {} if settings or is_settings(source) else {"stimulus.travel": True}
        series_path = out / f"{stem}.series.csv" if series else None
        codes_path = out / f"{stem}.npz" if codes else None
        try:
            wanted = run_settings([source], settings, as_recorded | changes, reading)
            points = _points_tables(wanted, out, stem)
            tables = _percept_tables(wanted.observer, "observer.bodies" in changes, out, stem)
            work.append(Job(source, wanted, steps, tables, series_path, codes_path, points))
        except FileError as error:
            results.append(error)
    outputs = [path for job in work for path in job.outputs]
    models = [job.settings.model for job in work]
    clips = [clip for job in work for clip in job.settings.clips]
    check_outputs(outputs, force, [*sources, settings, *models], clips)

    with progress_bar() as progress:
        results += run_jobs(work, jobs, progress)
    if rows := [row for result in results if not isinstance(result, GestaltError) for row in result]:
        print_table(COLUMNS, rows)
    errors = dict.fromkeys(str(result) for result in results if isinstance(result, GestaltError))
    for line in errors:
        complain(line)
    raise typer.Exit(1 if errors else 0)


def _percept_tables(observer: ObserverSettings, numbered: bool, out: Path, stem: str) -> list[Path]:
    told = "given" in (observer.binding, observer.perspective)
    if observer.bodies > 1 and (told or observer.kinds[0] != "search"):
        raise GestaltError("--bodies above 1 needs --observer search, told neither binding nor perspective")
    if observer.bodies > 1 or numbered:
        return [out / f"{stem}.body{k + 1}.csv" for k in range(MOST_BODIES)]
    return [out / f"{stem}.csv"]


def _points_tables(settings: RunSettings, out: Path, stem: str) -> dict[int, Path]:
    """A video has no names of its own, so the percept table's must be explained."""
    from model.motion.video.kinds import is_video

    places = [place for place, clip in enumerate(settings.clips) if is_video(Path(clip.file))]
    return {place: out / f"{stem}.points{f'-{place + 1}' if place else ''}.csv" for place in places}


def distinct_stems(sources: Sequence[str]) -> list[str]:
    """A stem that comes again gets a number: walk, walk-2. Some disks ignore the case of letters."""
    stems = [Path(source).stem for source in sources]
    reserved = {f"{stem}{end}".casefold() for stem in stems for end in ENDS}
    taken: set[str] = set()
    for index, stem in enumerate(stems):
        names = {f"{stem}{end}".casefold() for end in ENDS}
        if names & taken:
            numbered = (f"{stem}-{number}" for number in count(2))
            stems[index] = next(name for name in numbered if name.casefold() not in reserved)
            names = {stems[index].casefold()}
        taken |= names
        reserved |= names
    return stems
