"""The jobs that only need a file's name: settings, the model, the plotted series and the codes."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import takewhile
from pathlib import Path

from PySide6.QtWidgets import QWidget

from app.dialogs.choosers import ask_target
from app.dialogs.host import Host
from app.run_update import RunUpdate
from model.export.codes import codes_file
from model.export.series import write_series
from model.export.steps import with_progress
from model.gestalt.files import save_model
from model.motion.inputs import run_inputs
from model.progress import Progress
from model.settings.files import MODEL_SUFFIX, SUFFIX, save_settings
from model.snapshot import Snapshot


def save_as(
    host: Host,
    title: str,
    ending: str,
    kinds: Mapping[str, str],
    write: Callable[[Path, Progress], object],
    dialog: QWidget | None = None,
    outputs: Callable[[Path], Sequence[Path]] = lambda path: [path],
) -> None:
    """Asks for a name, and writes in the background. The dialog that asks closes as the writing begins."""
    session = host.session

    def begin(path: Path) -> None:
        names = ", ".join(output.name for output in outputs(path))
        notice = f"Saved {names} in {path.parent}"
        task = session.tasks.start(title, partial(write, path), lambda _: host.notify(notice))
        task.ask_before_quit = True
        if dialog:
            dialog.close()

    stem = session.clips[0].name + ending
    ask_target(dialog or host.widget, title, stem, kinds, begin, run_inputs(session.settings), outputs)


def save_settings_as(host: Host) -> None:
    if host.session.latest:
        settings = host.session.settings
        save_as(
            host, "Save settings", "", {SUFFIX: "Settings"}, lambda path, _: save_settings(settings, path)
        )


def save_model_as(host: Host) -> None:
    if model := host.session.model:
        kinds = {MODEL_SUFFIX: "Model"}
        save_as(host, "Save the model", "-model", kinds, lambda path, _: save_model(model, path))


def export_series(host: Host) -> None:
    if host.session.latest:
        table = host.workspace().page.table()
        save_as(
            host,
            "Export the series",
            "-series",
            {".csv": "Table"},
            lambda path, progress: write_series(path, table, progress),
        )


def export_codes(host: Host) -> None:
    latest = host.session.latest
    model = host.session.model
    if latest is None or model is None:
        return
    snapshots = recent_steps(latest)

    def write(path: Path, progress: Progress) -> None:
        with codes_file(path, model, latest.info.labels) as add:
            for snapshot in with_progress(snapshots, len(snapshots), progress, "Writing"):
                add(snapshot)

    save_as(
        host,
        f"Export the codes of the last {len(snapshots)} steps",
        "-codes",
        {".npz": "NumPy arrays"},
        write,
    )


def recent_steps(latest: RunUpdate) -> list[Snapshot]:
    """The steps that the window still has, as far back as they show these clips to these observers."""
    newest = latest.snapshot
    clip_changes = [mark.step for mark in latest.history.marks if mark.what == "clips"]
    start = max(clip_changes, default=0)

    def fits(snapshot: Snapshot) -> bool:
        same_clips = bool(snapshot.step >= start)
        known_dots = int(snapshot.truth.source.max()) < len(latest.info.labels)
        same_observers = _bodies(snapshot) == _bodies(newest)
        return same_clips and known_dots and same_observers

    earlier = [snapshot for snapshot in list(latest.history.snapshots) if snapshot.step < newest.step]
    fitting = list(takewhile(fits, reversed(earlier)))
    return [*reversed(fitting), newest]


def _bodies(snapshot: Snapshot) -> dict[str, int]:
    return {kind: len(percept.bodies) for kind, percept in snapshot.percepts.items()}
