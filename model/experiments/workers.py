"""Worker processes that several threads can feed, and that can be stopped in the middle of a job."""

import os
import warnings
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from model.errors import GestaltError
from model.processes import WORKER_LOST, prepare_worker

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Workers:
    """On joblib's executor rather than its Parallel, which cannot be stopped between two results."""

    def __init__(self, count: int) -> None:
        # loky replaces a worker whose memory has grown, between two jobs. Nothing is lost by that.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs", UserWarning)
        self._pool = ProcessPoolExecutor(
            count, env=ONE_THREAD, initializer=prepare_worker, initargs=(os.getpid(),)
        )
        # Jobs wait here, since loky stops cleanly only while it holds few of them.
        self._queue = ThreadPoolExecutor(count + 1)

    def submit(self, job: Callable[..., Any], *arguments: Any) -> Future[Any]:
        return self._queue.submit(self._run, job, *arguments)

    def map(self, job: Callable[[Any], Any], items: Iterable[Any]) -> list[Any]:
        futures = [self.submit(job, item) for item in items]
        return [future.result() for future in futures]

    def stop(self) -> None:
        """At once. Whoever still waits for a result gets an exception."""
        self._pool.shutdown(kill_workers=True)  # needs psutil; without it, loky relies on pgrep
        self._queue.shutdown()

    def _run(self, job: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return self._pool.submit(job, *arguments).result()
        except BrokenProcessPool:
            raise GestaltError(WORKER_LOST) from None
