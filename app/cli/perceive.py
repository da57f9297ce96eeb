"""`gestalt perceive`: recordings in, percept tables out."""

import logging
import os
from collections import deque
from collections.abc import Sequence
from contextlib import ExitStack, closing
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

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
from model.errors import FileError, GestaltError
from model.progress import Progress, part, silent
from model.settings.observer import MOST_BODIES, ObserverSettings
from model.settings.run import RunSettings

if TYPE_CHECKING:
    from model.snapshot import Snapshot

MOST_WORKERS = 16  # each holds its own copy of torch
VIDEO_SHARE = 0.5  # of the progress, for finding the dots
ENDS = ("", ".series", ".points")  # of the stems of one file's tables


class Job(NamedTuple):
    source: str
    settings: RunSettings
    steps: int
    tables: list[Path]  # one, or one for each body that there can be
    series: Path | None
    codes: Path | None
    points: dict[int, Path]  # by the place of each video among the clips

    @property
    def outputs(self) -> list[Path]:
        return [path for path in (*self.tables, self.series, self.codes, *self.points.values()) if path]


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
    results: list[Any] = []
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
        results += _perceive_all(work, jobs, progress)
    if rows := [row for result in results if not isinstance(result, GestaltError) for row in result]:
        print_table(["file", "frames", "bound", "right", "confidence", "action", "direction", "table"], rows)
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


def _perceive_all(work: Sequence[Job], jobs: int, progress: Progress) -> list[Any]:
    from joblib import Parallel, cpu_count, delayed
    from joblib.externals.loky import BrokenProcessPool

    from model.output import discard_drafts
    from model.processes import WORKER_LOST, prepare_worker

    allowed = jobs or min(cpu_count(), MOST_WORKERS)
    workers = max(1, min(allowed, len(work)))
    results: list[Any] = []

    def report(share: float, doing: str) -> None:
        progress((len(results) + share) / len(work), f"{len(results)} of {len(work)} files")

    job_progress = report if workers == 1 else silent
    parallel = Parallel(workers, return_as="generator", initializer=prepare_worker, initargs=(os.getpid(),))
    try:
        with closing(parallel(delayed(_attempt)(job, job_progress) for job in work)) as finished:
            for result in finished:
                results.append(result)
                report(0, "")
    except BrokenProcessPool:
        raise GestaltError(WORKER_LOST) from None
    finally:  # joblib kills its workers on any exception
        discard_drafts(path for job in work[len(results) :] for path in job.outputs)
    return results


def _attempt(job: Job, progress: Progress) -> list[Any] | GestaltError:
    """The file's lines of the summary, or why there is none: one bad file does not stop the others."""
    try:
        return _perceive(job, progress)
    except GestaltError as error:
        return error
    except Exception as error:
        logging.getLogger(__name__).exception("Unexpected error")
        return FileError(job.source, f"unexpected {type(error).__name__}: {error}")


def _perceive(job: Job, progress: Progress) -> list[Any]:
    from model.export.codes import codes_file
    from model.export.percepts import write_bodies
    from model.export.series import series_file
    from model.motion.files import load_clip
    from model.motion.formats.table import write_table
    from model.output import all_or_none
    from model.run import Run

    share = VIDEO_SHARE if job.points else 0
    clips = [load_clip(clip, part(progress, 0, share)) for clip in job.settings.clips]
    progress = part(progress, share, 1)
    model = _load_model(job.settings.model)
    run = Run.single(model, clips, job.settings)
    last: deque[Snapshot] = deque(maxlen=1)
    with all_or_none(job.outputs) as drafts, ExitStack() as files:
        watchers: list[Any] = [last.append]
        if job.series:
            watchers.append(files.enter_context(series_file(drafts[job.series], model.actions)))
        if job.codes:
            watchers.append(files.enter_context(codes_file(drafts[job.codes], model, run.stimuli[0].labels)))
        seen = write_bodies([drafts[table] for table in job.tables], run, job.steps, watchers, progress)
        for place, path in job.points.items():
            write_table(drafts[path], clips[place], recorded=True)

    lines = []
    for k, table in enumerate(job.tables):
        if seen[k] or len(job.tables) == 1:
            written = ", ".join(map(str, [table, *job.points.values()]))
            lines.append([*_summary(last[0], k, model.actions), written])
        else:
            table.unlink()  # and with it an earlier run's, which would pass for a body of this one
    return [[job.source, run.steps_done, *line] for line in lines or [["no body", *["-"] * 5]]]


def _summary(snapshot: "Snapshot", place: int, actions: Sequence[str]) -> list[Any]:
    """Of one body."""
    from model.export.percepts import direction_cells

    body = snapshot.percept.bodies[place]
    bound = body.assignment >= 0
    return [
        f"{bound.sum()} of {len(bound)}",
        (bound & snapshot.score.of_body(place).correct).sum() if snapshot.truth.known else "-",
        f"{body.confidence:.2f}",
        (*actions, "-")[body.reading.action],
        ", ".join(filter(None, direction_cells(body.direction))) or "-",
    ]


@lru_cache(maxsize=1)
def _load_model(name: str) -> Any:
    from model.gestalt.files import load_model

    return load_model(name)
