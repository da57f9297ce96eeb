"""Runs experiments side by side, and writes their report."""

import logging
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from pathlib import Path
from threading import Event
from typing import TypeVar

import joblib
import matplotlib

from model.errors import GestaltError
from model.experiments.catalogue import Experiment, choose
from model.experiments.context import Context
from model.experiments.folder import OutputFolder
from model.experiments.job_cache import JobCache
from model.experiments.plots import STYLE
from model.experiments.report import CONTENTS, PAGE, RESULTS, Chapter, figure_files, report_files, summary
from model.motion.recordings import Recordings, trials
from model.progress import Cancelled, Progress, silent

T = TypeVar("T")
MAX_WORKERS = 8  # each holds its own torch, about 400 MB
POLL_SECONDS = 0.2  # how soon a cancellation is noticed


@dataclass(frozen=True)
class Report:
    page: Path
    summary: str
    chapters: Sequence[Chapter]

    @property
    def problems(self) -> list[str]:
        """Why experiments did not run; one line for each cause."""
        names: dict[str, list[str]] = {}
        for chapter in self.chapters:
            names.setdefault(chapter.problem, []).append(chapter.experiment.name)
        return [f"{', '.join(stopped)} did not run: {cause}" for cause, stopped in names.items() if cause]


def run_experiments(
    names: Sequence[str],
    out: Path,
    data: Path | None = None,
    quick: bool = False,
    force: bool = False,
    jobs: int = 0,
    progress: Progress = silent,
) -> Report:
    """Runs the named experiments, or all. Called again after an interruption, it goes on from there."""
    experiments = choose(names)
    folder = OutputFolder(out, ([experiment.name for experiment in experiments], quick, data), force)
    folder.reserve([PAGE, RESULTS, CONTENTS])
    tasks = {experiment.name: partial(_chapter, experiment) for experiment in experiments}
    chapters = run_tasks(tasks, folder, jobs, progress, data, quick)
    folder.publish(report_files(chapters, quick), finished=not any(chapter.problem for chapter in chapters))
    return Report(out / PAGE, summary(chapters), chapters)


def run_tasks(
    tasks: Mapping[str, Callable[[Context], T]],
    folder: OutputFolder,
    jobs: int,
    progress: Progress,
    data: Path | None = None,
    quick: bool = False,
) -> list[T]:
    """Each task's result. `jobs` is the number of processes: 0 is one a core, and 1 is this one alone.

    Tasks run on threads, so that one feeds the workers while another draws. This thread only watches.
    """
    folder.begin()
    workers = 0 if jobs == 1 else jobs or min(joblib.cpu_count(), MAX_WORKERS)
    stopped = Event()
    tracked = [_TaskProgress(name, stopped) for name in tasks]
    with (
        matplotlib.rc_context(STYLE),
        ThreadPoolExecutor(workers + 1) as threads,
        JobCache(folder.steps, workers) as cache,
    ):
        # The recordings' progress is not shown, but lets a download be cancelled.
        recordings = Recordings(data, _TaskProgress("", stopped).update, planned=trials())
        context = Context(recordings, cache, quick)
        futures = {threads.submit(task.run, tasks[task.name], context): task for task in tracked}
        try:
            _watch(futures, progress)
        finally:
            stopped.set()
    return [future.result() for future in futures]


class _TaskProgress:
    """A task's progress. It has an unknown number of stages, so each fills half of what is left."""

    def __init__(self, name: str, stopped: Event) -> None:
        self.name = name
        self.doing = name
        self.share = 0.0
        self._stopped = stopped
        self._stages = 0

    def run(self, task: Callable[[Context], T], context: Context) -> T:
        self.update(0, "starting")
        result = task(replace(context, progress=self.update))
        self.share = 1
        return result

    def update(self, share: float, doing: str) -> None:
        if self._stopped.is_set():
            raise Cancelled
        self.share = 1 - (1 - share / 2) * 0.5**self._stages
        self.doing = f"{self.name}: {doing}"
        self._stages += share == 1


def _watch(futures: Mapping[Future[T], _TaskProgress], progress: Progress) -> None:
    while waiting := [future for future in futures if not future.done()]:
        share = sum(task.share for task in futures.values()) / len(futures)
        progress(share, futures[waiting[0]].doing)
        wait(waiting, POLL_SECONDS, FIRST_COMPLETED)


def _chapter(experiment: Experiment, context: Context) -> Chapter:
    """One experiment's failure does not cost the others' results."""
    try:
        result = import_module(experiment.module).run(context)
        workers = context.cache.workers
        figures = result.figures
        files = workers.map(figure_files, figures) if workers else list(map(figure_files, figures))
    except Cancelled:
        raise
    except GestaltError as error:
        return Chapter(experiment, problem=str(error))
    except Exception as error:
        context.progress(0, "failed")  # after a cancellation, this is no failure
        logging.getLogger(__name__).exception("%s failed", experiment.name)
        return Chapter(experiment, problem=f"{type(error).__name__}: {error}")
    return Chapter(experiment, result, {name: content for one in files for name, content in one.items()})
