"""Has observers answer a task's trials, and writes the results."""

from collections.abc import Sequence
from concurrent.futures import wait
from pathlib import Path

import joblib

from model.experiments.runner import MAX_WORKERS, POLL_SECONDS
from model.experiments.task.figure import result_files
from model.experiments.task.folder import Row, TaskFolder
from model.experiments.task.results import TaskResult, analyse
from model.experiments.workers import Workers
from model.gestalt.files import load_model
from model.progress import Progress, silent
from model.settings.observer import ObserverSettings
from model.settings.task import MODEL_TRIALS, TaskSettings
from model.tasks.answers import Response, respond, task_model
from model.tasks.catalogue import Question
from model.tasks.trials import Design, TaskTrial

BATCH = 5  # trials in a job
FEW = 20  # trials that are done before a worker would have started


def run_task(
    settings: TaskSettings,
    out: Path,
    trials: int = MODEL_TRIALS,
    force: bool = False,
    jobs: int = 0,
    progress: Progress = silent,
) -> TaskResult:
    """`trials` is of each level. The result includes whoever else has answered in that folder."""
    task_model(settings)
    design, folder = Design(settings), TaskFolder(out, settings, force)
    return complete(folder, design, trials, force, jobs, progress)


def complete(
    folder: TaskFolder,
    design: Design,
    trials: int,
    again: bool = False,
    jobs: int = 0,
    progress: Progress = silent,
) -> TaskResult:
    """The observers answer the trials that they have not yet answered there, or all of them `again`."""
    settings, task, chosen = design.settings, design.task, design.trials(trials)
    answered = set() if again else {(row.observer, row.seed) for row in folder.rows()}
    calls = []
    for kind in settings.observer.kinds:
        observer = settings.observer.changed({"kind": kind})
        wanted = [trial for trial in chosen if (kind, trial.seed) not in answered]
        batches = (wanted[start : start + BATCH] for start in range(0, len(wanted), BATCH))
        calls += [(settings.model, observer, task.question, batch) for batch in batches]
    alone = jobs == 1 or len(calls) * BATCH <= FEW
    answers = _here(calls, progress) if alone else _in_workers(calls, jobs, progress)
    progress(1, "Fitting the curves")
    folder.add(
        Row.of(task.name, observer.kind, trial, response)
        for (_, observer, _, batch), given in zip(calls, answers, strict=True)
        for trial, response in zip(batch, given, strict=True)
    )
    result = analyse(task, folder.rows())
    folder.publish(result_files(result))
    return result


def responses(
    model: str, observer: ObserverSettings, question: Question, trials: Sequence[TaskTrial]
) -> list[Response]:
    loaded = load_model(model)
    return [respond(loaded, observer, question, trial) for trial in trials]


def _here(calls: Sequence[tuple], progress: Progress) -> list[list[Response]]:
    answers = []
    for done, call in enumerate(calls):
        _report(progress, done, calls)
        answers.append(responses(*call))
    return answers


def _in_workers(calls: Sequence[tuple], jobs: int, progress: Progress) -> list[list[Response]]:
    workers = Workers(jobs or min(joblib.cpu_count(), MAX_WORKERS))
    try:
        futures = [workers.submit(responses, *call) for call in calls]
        while waiting := wait(futures, POLL_SECONDS).not_done:
            _report(progress, len(futures) - len(waiting), calls)
        return [future.result() for future in futures]
    finally:
        workers.stop()


def _report(progress: Progress, done: int, calls: Sequence[tuple]) -> None:
    counts = [len(trials) for *_, trials in calls]
    progress(done / len(calls), f"{sum(counts[:done])} of {sum(counts)} trials")
