"""Makes files in parallel, each once: the reason that an interrupted run resumes."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from pathlib import Path
from threading import Lock
from typing import Any, Self

import joblib
from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from model.errors import GestaltError
from model.output import atomic, discard_drafts
from model.processes import WORKER_LOST, prepare_worker
from model.progress import Progress

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Workshop:
    """Files are named by a hash of all that went into them; `folder` must change with the code.

    Several threads may use it at once. Without workers, the calling thread does the work itself.
    """

    def __init__(self, folder: Path, workers: int = 0) -> None:
        self.folder = folder
        self._making: dict[Path, Future[Path]] = {}
        self._lock = Lock()
        # Jobs wait here, since loky stops cleanly only while it holds few of them.
        self._queue = ThreadPoolExecutor(workers + 1)
        self._pool: Any = None
        if workers:
            # joblib's executor rather than its Parallel, which cannot be stopped between two results.
            self._pool = ProcessPoolExecutor(
                workers,
                env=ONE_THREAD,
                initializer=prepare_worker,
                initargs=(os.getpid(),),
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Stops at once. Whoever still waits for a result gets an exception."""
        if self._pool:
            self._pool.shutdown(kill_workers=True)  # needs psutil; without it, loky relies on pgrep
        self._queue.shutdown()
        discard_drafts(self._making)

    def make(
        self, write: Callable[..., None], suffix: str, calls: Iterable[Sequence[Any]], progress: Progress
    ) -> list[Path]:
        """The file that `write(path, *call)` writes, for each call."""
        named = [(self.folder / f"{joblib.hash(tuple(call))}{suffix}", call) for call in calls]
        missing = {path: call for path, call in named if not path.exists()}
        self.folder.mkdir(parents=True, exist_ok=True)
        if self._pool:
            with self._lock:
                for path in [path for path in missing if path not in self._making]:
                    self._making[path] = self._queue.submit(
                        self._on_a_worker, _write_whole, write, path, missing[path]
                    )
            finished = (future.result() for future in as_completed(self._making[path] for path in missing))
        else:
            finished = (_write_whole(write, path, call) for path, call in missing.items())
        if missing:
            progress(0, f"0 of {len(missing)} steps")
        for count, _ in enumerate(finished, 1):
            progress(count / len(missing), f"{count} of {len(missing)} steps")
        return [path for path, _ in named]

    def each(self, job: Callable[[Any], Any], items: Iterable[Any]) -> list[Any]:
        """`job(item)` for each item, with nothing kept."""
        if self._pool is None:
            return [job(item) for item in items]
        return list(self._queue.map(lambda item: self._on_a_worker(job, item), items))

    def _on_a_worker(self, job: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return self._pool.submit(job, *arguments).result()
        except BrokenProcessPool:
            raise GestaltError(WORKER_LOST) from None


def _write_whole(write: Callable[..., None], path: Path, call: Sequence[Any]) -> Path:
    with atomic(path) as draft:
        write(draft, *call)
    return path
