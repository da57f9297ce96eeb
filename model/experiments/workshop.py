"""Makes files in parallel, each once: the reason that an interrupted run resumes."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path
from typing import Any, Self

import joblib
from joblib.externals.loky import ProcessPoolExecutor

from model.progress import Progress, silent

POLL_SECONDS = 0.2  # how soon a cancellation is noticed
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Workshop:
    """Files are named by a hash of all that went into them; `folder` must change with the code."""

    def __init__(self, folder: Path, jobs: int = 1, progress: Progress = silent) -> None:
        self.folder, self.progress = folder, progress
        # joblib's executor rather than its Parallel, which cannot be stopped between two results.
        self._pool = ProcessPoolExecutor(jobs, env=ONE_THREAD) if jobs > 1 else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=True)

    def make(
        self, write: Callable[..., None], suffix: str, calls: Iterable[Sequence[Any]], doing: str
    ) -> list[Path]:
        """The file that `write(path, *call)` writes, for each call."""
        calls = [tuple(call) for call in calls]
        paths = [self.folder / f"{joblib.hash(call)}{suffix}" for call in calls]
        missing = {path: call for path, call in zip(paths, calls, strict=True) if not path.exists()}
        self.folder.mkdir(parents=True, exist_ok=True)
        self.do(_write_whole, [(write, path, call) for path, call in missing.items()], doing)
        return paths

    def do(self, job: Callable[..., Any], calls: Sequence[Sequence[Any]], doing: str) -> list[Any]:
        """`job(*call)` for each call, with nothing kept."""
        if self._pool is None:
            results = []
            for number, call in enumerate(calls):
                self.progress(number / len(calls), doing)
                results.append(job(*call))
            return results
        futures: list[Future[Any]] = [self._pool.submit(job, *call) for call in calls]
        waiting = set(futures)
        while waiting:
            self.progress(1 - len(waiting) / len(calls), doing)
            done, waiting = wait(waiting, POLL_SECONDS, FIRST_COMPLETED)
            for future in done:
                future.result()  # a failure need not wait for the others
        return [future.result() for future in futures]


def _write_whole(write: Callable[..., None], path: Path, call: Sequence[Any]) -> None:
    draft = path.with_stem(f"{path.stem}-{os.getpid()}")
    write(draft, *call)
    draft.replace(path)
