"""Has observers answer a task's trials, and writes the results."""

from collections.abc import Iterator, Sequence
from concurrent.futures import wait
from pathlib import Path
from typing import NamedTuple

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
from model.tasks.answers import Response, respond_together, task_model
from model.tasks.catalogue import Question
from model.tasks.trials import Design, TaskTrial

BATCH = 5  # trials in a job
FEW = 20  # answers that are given before a worker would have started

Answers = dict[tuple[str, int], Response]  # by observer and seed


class Job(NamedTuple):
    model: str
    observer: ObserverSettings
    question: Question
    trials: Sequence[TaskTrial]

    @property
    def size(self) -> int:
        """In answers."""
        return len(self.trials) * len(self.observer.kinds)

    def answers(self) -> Answers:
        model = load_model(self.model)
        return {
            (kind, trial.seed): response
            for trial in self.trials
            for kind, response in respond_together(model, self.observer, self.question, trial).items()
        }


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
    task, chosen = design.task, design.trials(trials)
    answered = set() if again else {(row.observer, row.seed) for row in folder.rows()}
    work = list(_missing(design, chosen, answered))
    alone = jobs == 1 or sum(job.size for job in work) <= FEW
    parts = _here(work, progress) if alone else _in_workers(work, jobs, progress)
    answers = {key: response for part in parts for key, response in part.items()}
    progress(1, "Fitting the curves")
    folder.add(
        Row.of(task.name, kind, trial, answers[kind, trial.seed])
        for kind in design.settings.observer.kinds
        for trial in chosen
        if (kind, trial.seed) in answers
    )
    result = analyse(task, folder.rows())
    folder.publish(result_files(result))
    return result


def _missing(design: Design, trials: Sequence[TaskTrial], answered: set[tuple[str, int]]) -> Iterator[Job]:
    """The observers watch a trial together, unless one of them has answered it already."""
    settings, together = design.settings, design.settings.observer
    begun = {seed for kind, seed in answered if kind in together.kinds}
    wanted = [(together, [trial for trial in trials if trial.seed not in begun])]
    for kind in together.kinds:
        own = [trial for trial in trials if trial.seed in begun and (kind, trial.seed) not in answered]
        wanted.append((together.changed({"kind": kind}), own))
    for observer, own in wanted:
        for start in range(0, len(own), BATCH):
            yield Job(settings.model, observer, design.task.question, own[start : start + BATCH])


def _here(work: Sequence[Job], progress: Progress) -> list[Answers]:
    answers = []
    for done, job in enumerate(work):
        _report(progress, done, work)
        answers.append(job.answers())
    return answers


def _in_workers(work: Sequence[Job], jobs: int, progress: Progress) -> list[Answers]:
    workers = Workers(jobs or min(joblib.cpu_count(), MAX_WORKERS))
    try:
        futures = [workers.submit(job.answers) for job in work]
        while waiting := wait(futures, POLL_SECONDS).not_done:
            _report(progress, len(futures) - len(waiting), work)
        return [future.result() for future in futures]
    finally:
        workers.stop()


def _report(progress: Progress, done: int, work: Sequence[Job]) -> None:
    sizes = [job.size for job in work]
    progress(done / len(work), f"{sum(sizes[:done])} of {sum(sizes)} trials")
