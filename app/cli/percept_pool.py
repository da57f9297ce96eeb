"""Runs the files of `gestalt perceive` side by side."""

import logging
import os
from collections.abc import Sequence
from contextlib import closing

from app.cli.percept_job import Job, Line, run_job
from model.errors import FileError, GestaltError
from model.progress import Progress, silent

MOST_WORKERS = 16  # each holds its own copy of torch

Result = list[Line] | GestaltError


def run_jobs(work: Sequence[Job], jobs: int, progress: Progress) -> list[Result]:
    from joblib import Parallel, cpu_count, delayed
    from joblib.externals.loky import BrokenProcessPool

    from model.output import discard_drafts
    from model.processes import WORKER_LOST, prepare_worker

    allowed = jobs or min(cpu_count(), MOST_WORKERS)
    workers = max(1, min(allowed, len(work)))
    results: list[Result] = []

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


def _attempt(job: Job, progress: Progress) -> Result:
    """The file's lines of the summary, or why there is none: one bad file does not stop the others."""
    try:
        return run_job(job, progress)
    except GestaltError as error:
        return error
    except Exception as error:
        logging.getLogger(__name__).exception("Unexpected error")
        return FileError(job.source, f"unexpected {type(error).__name__}: {error}")
