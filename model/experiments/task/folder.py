"""The folder of one task. People and observers add their rows to it, and nobody's are lost."""

import csv
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock

from model.errors import FileError
from model.experiments.folder import Occupied
from model.motion.inputs import clip_inputs
from model.observers.catalogue import OBSERVERS
from model.output import all_or_none, check_folder, check_targets, csv_bytes, unescape, write_csv
from model.settings.files import load_settings_as, save_settings, with_absolute_paths
from model.settings.task import TaskSettings
from model.tasks.answers import Response
from model.tasks.trials import TaskTrial

SETTINGS, TRIALS, TIMING = "task.toml", "trials.csv", "timing.csv"
ACCURACY, CURVES = "accuracy.csv", "curves"
LOCK_SECONDS = 20
RESULTS = (ACCURACY, *(f"{CURVES}.{suffix}" for suffix in ("csv", "png", "pdf", "svg")))


class Row(NamedTuple):
    task: str
    observer: str
    level: float
    seed: int
    truth: str
    answer: str
    correct: int
    seconds: float

    @classmethod
    def of(cls, task: str, observer: str, trial: TaskTrial, response: Response) -> "Row":
        correct, seconds = int(response.answer == trial.truth), round(response.seconds, 4)
        return cls(task, observer, trial.level, trial.seed, trial.truth, response.answer, correct, seconds)


class Timing(NamedTuple):
    """Of a trial that was shown to a person."""

    observer: str
    seed: int
    shown: int  # frames
    dropped: int
    longest_ms: float  # for which one stayed
    body_degrees: float


class TaskFolder:
    """It takes rows only of the same settings. With `force`, they replace whatever else it holds."""

    def __init__(self, path: Path, settings: TaskSettings, force: bool = False) -> None:
        self.path, self.settings = path, with_absolute_paths(settings, Path())
        if path.exists() and not path.is_dir():
            raise FileError(path, "is a file; name a folder")
        check_folder(path / TRIALS)
        self._force = force
        self._lock = FileLock(path / ".lock", timeout=LOCK_SECONDS)
        self._begun = False  # whether it holds this task
        self._claim()
        self.rows()  # a table that has been changed is refused now, not after the work

    def rows(self) -> list[Row]:
        return self._read(TRIALS, Row)

    def timings(self) -> list[Timing]:
        return self._read(TIMING, Timing)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other programs from adding rows meanwhile."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
        except OSError as error:
            raise FileError(self.path, f"cannot be written: {error.strerror or error}") from None
        try:
            yield
        finally:
            self._lock.release()

    def add(self, rows: Iterable[Row]) -> None:
        """An observer's new answer to a trial takes the place of its old one."""
        with self.locked():
            self._claim()  # somebody else may have begun here in the meantime
            merged = {(row.observer, row.seed): row for row in (*self.rows(), *rows)}
            table = csv_bytes(Row._fields, (row._replace(level=_plain(row.level)) for row in merged.values()))
            if self._begun:
                self.publish({TRIALS: table})
                return
            with all_or_none([self.path / SETTINGS]) as drafts:
                save_settings(self.settings, drafts[self.path / SETTINGS])
                self.publish({TRIALS: table})
            for name in (TIMING, *RESULTS):
                (self.path / name).unlink(missing_ok=True)
            self._begun = True

    def add_timing(self, timing: Timing) -> None:
        with self.locked():
            write_csv(self.path / TIMING, Timing._fields, [*self.timings(), timing])

    def unused_name(self, name: str) -> str:
        """For a person. It stays unused only while the folder is locked."""
        self._claim()
        taken = {*OBSERVERS, *(row.observer for row in self.rows())}
        names = (name + f" {number}" * (number > 1) for number in count(1))
        return next(each for each in names if each not in taken)

    def publish(self, files: Mapping[str, bytes]) -> None:
        with all_or_none(self.path / name for name in files) as drafts:
            for name, content in files.items():
                drafts[self.path / name].write_bytes(content)

    def _claim(self) -> None:
        paths = [self.path / name for name in (SETTINGS, TRIALS, TIMING, *RESULTS)]
        taken = [path for path in paths if path.exists()]
        self._begun = self._holds_this_task()
        if not self._begun:
            check_targets(taken, force=True, inputs=clip_inputs(self.settings.clips))
        if taken and not (self._begun or self._force):
            raise Occupied(
                self.path, "holds other results; choose another folder, or replace them with --force"
            )

    def _holds_this_task(self) -> bool:
        try:
            held = load_settings_as(TaskSettings, self.path / SETTINGS)
        except FileError:
            return False
        return held.changed({"observer.kind": self.settings.observer.kind}) == self.settings

    def _read(self, name: str, kind: Any) -> list[Any]:
        path = self.path / name
        if not (self._begun and path.exists()):
            return []
        types = kind.__annotations__.values()
        try:
            with path.open(encoding="utf-8-sig", newline="") as file:
                header, *lines = filter(None, csv.reader(file))
            if tuple(header) == kind._fields:
                return [
                    kind(*(read(unescape(cell)) for read, cell in zip(types, line, strict=True)))
                    for line in lines
                ]
        except (ValueError, csv.Error):
            pass
        raise FileError(path, "has been changed, so no rows can be added; move it, or choose another folder")


def _plain(level: float) -> float:
    return int(level) if level == int(level) else level
