"""Runs each job once and keeps its file: the reason that an interrupted run resumes.

joblib names the files, but its Memory does not keep them: it loads pickles, so that resuming in a
folder that somebody else had made could run code.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, as_completed
from pathlib import Path
from threading import Lock
from typing import Any, Self

import joblib

from model.experiments.workers import Workers
from model.output import atomic, discard_drafts
from model.progress import Progress

Call = Sequence[Any]


class JobCache:
    """Files are named by a hash of all that went into them; `folder` must change with the code.

    Several threads may use it at once. Without workers, the calling thread does the work itself.
    """

    def __init__(self, folder: Path, workers: int = 0) -> None:
        self.folder = folder
        self.workers = Workers(workers) if workers else None
        self._started: dict[Path, Future[None]] = {}
        self._lock = Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.workers:
            self.workers.stop()
        discard_drafts(self._started)

    def files(
        self, write: Callable[..., None], suffix: str, calls: Iterable[Call], progress: Progress
    ) -> list[Path]:
        """The file that `write(path, *call)` writes, for each call."""
        named = [(self.folder / f"{joblib.hash(tuple(call))}{suffix}", call) for call in calls]
        missing = {path: call for path, call in named if not path.exists()}
        self.folder.mkdir(parents=True, exist_ok=True)
        if missing:
            progress(0, f"0 of {len(missing)} steps")
        for count, _ in enumerate(self._write_all(write, missing), 1):
            progress(count / len(missing), f"{count} of {len(missing)} steps")
        return [path for path, _ in named]

    def _write_all(self, write: Callable[..., None], calls: Mapping[Path, Call]) -> Iterator[None]:
        """Yields as each file is finished. One that another thread has asked for is only waited for."""
        if self.workers is None:
            for path, call in calls.items():
                _write_whole(write, path, call)
                yield
            return
        with self._lock:
            for path, call in calls.items():
                if path not in self._started:
                    self._started[path] = self.workers.submit(_write_whole, write, path, call)
        for future in as_completed(self._started[path] for path in calls):
            yield future.result()


def _write_whole(write: Callable[..., None], path: Path, call: Call) -> None:
    with atomic(path) as draft:
        write(draft, *call)
