"""One file of `gestalt perceive`: its tables, and its lines of the summary."""

from collections import deque
from collections.abc import Sequence
from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from model.progress import Progress, part
from model.settings.run import RunSettings

if TYPE_CHECKING:
    from model.gestalt.model import GestaltModel
    from model.snapshot import Snapshot

COLUMNS = ("file", "frames", "bound", "right", "confidence", "action", "direction", "table")
VIDEO_SHARE = 0.5  # of the progress, for finding the dots

Line = list[Any]  # a cell for each of the columns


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


def run_job(job: Job, progress: Progress) -> list[Line]:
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


def _summary(snapshot: "Snapshot", place: int, actions: Sequence[str]) -> Line:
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
def _load_model(name: str) -> "GestaltModel":
    from model.gestalt.files import load_model

    return load_model(name)
