from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from model.experiments.task.folder import Row, TaskFolder
from model.experiments.task.run import run_task
from model.progress import Cancelled
from model.settings.task import TaskSettings

QUICK = ("--levels", 0, "--levels", 10, "--exposure", 0.1, "--trials", 2)


def quick(gestalt, out, observer, *more):
    return gestalt("task", "facing", *QUICK, "--observer", observer, "--out", out, *more)


def test_the_list_names_every_task(gestalt):
    names = [line.split()[0] for line in gestalt("task", "--list").out.splitlines()[1:]]
    assert names == ["detection", "inversion", "duration", "facing", "direction", "depth", "limb-dots"]


def test_observers_and_people_gather_in_one_folder(gestalt, tmp_path):
    assert quick(gestalt, tmp_path, "search").status == 0
    settings = TaskSettings(task="facing", levels=(0, 10), exposure=0.1)
    TaskFolder(tmp_path, settings).add([Row("facing", "=Zoë $x$", 0, 0, "left", "right", 0, 1.25)])
    assert quick(gestalt, tmp_path, "neural").status == quick(gestalt, tmp_path, "neural").status == 0

    trials = pd.read_csv(tmp_path / "trials.csv")
    assert list(trials) == ["task", "observer", "level", "seed", "truth", "answer", "correct", "seconds"]
    assert trials["observer"].value_counts().to_dict() == {"search": 4, "neural": 4, "'=Zoë $x$": 1}
    assert (trials["correct"] == (trials["truth"] == trials["answer"])).all()
    accuracy = pd.read_csv(tmp_path / "accuracy.csv").set_index(["observer", "level"])["accuracy"]
    assert accuracy.to_dict() == trials.groupby(["observer", "level"])["correct"].mean().to_dict()
    assert pd.read_csv(tmp_path / "curves.csv")["observer"].tolist() == ["search", "neural"]
    assert "=Zoë $x$" in (tmp_path / "curves.svg").read_text()

    again = ("task", "facing", "--settings", tmp_path / "task.toml", "--trials", 2, "--out", tmp_path / "b")
    assert gestalt(*again).status == 0
    assert pd.read_csv(tmp_path / "b/trials.csv").equals(trials[:4])


def test_observers_answer_together_as_alone_and_only_what_they_lack(tmp_path):
    def run(folder, kind, trials, **options):
        changes = {"task": "facing", "levels": [10], "exposure": 0.2, "observer.kind": kind}
        run_task(TaskSettings().changed(changes), tmp_path / folder, trials, **options)
        return pd.read_csv(tmp_path / folder / "trials.csv").set_index(["observer", "seed"]).sort_index()

    said = []
    run("alone", "neural", 4)
    run("mixed", "search", 1)
    mixed = run("mixed", "neural+search", 4, progress=lambda _, doing: said.append(doing))
    assert said[0] == "0 of 7 trials"
    assert len(mixed) == 8 and mixed.equals(run("alone", "search", 4))


def test_other_results_are_replaced_only_by_force(gestalt, tmp_path):
    (tmp_path / "trials.csv").write_text("mine")
    (tmp_path / "timing.csv").write_text("mine too")
    assert "other results" in quick(gestalt, tmp_path, "search").err
    assert (tmp_path / "trials.csv").read_text() == "mine"
    assert quick(gestalt, tmp_path, "search", "--force").status == 0
    assert not (tmp_path / "timing.csv").exists()
    assert "other results" in quick(gestalt, tmp_path, "search", "--seed", 1).err

    edited = (tmp_path / "trials.csv").read_text().replace(",", ";")
    (tmp_path / "trials.csv").write_text(edited)
    assert "has been changed" in quick(gestalt, tmp_path, "neural").err
    assert (tmp_path / "trials.csv").read_text() == edited


def test_two_people_who_begin_at_once_both_keep_their_rows(tmp_path):
    def answer(folder):
        with folder.locked():
            name = folder.unused_name("you")
            folder.add([Row("detection", name, 0, 0, "present", "present", 1, 1.0)])
        for seed in range(1, 15):
            folder.add([Row("detection", name, 0, seed, "present", "present", 1, 1.0)])

    with ThreadPoolExecutor() as threads:
        list(threads.map(answer, [TaskFolder(tmp_path, TaskSettings()) for _ in range(2)]))
    assert pd.read_csv(tmp_path / "trials.csv")["observer"].value_counts().to_dict() == {
        "you": 15,
        "you 2": 15,
    }


def test_force_never_replaces_a_walker(gestalt, tmp_path):
    assert gestalt("convert", "walk", tmp_path / "curves.csv").status == 0
    walker = (tmp_path / "curves.csv").read_bytes()
    assert quick(gestalt, tmp_path, "search", tmp_path / "curves.csv", "--force").status == 1
    assert (tmp_path / "curves.csv").read_bytes() == walker


def test_a_model_that_cannot_see_a_walker_is_refused(gestalt, tmp_path):
    assert "15 joints" in quick(gestalt, tmp_path, "gradient", "--model", "pendulum").err


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_cancelled_task_writes_nothing(tmp_path, jobs):
    def cancel(share, doing):
        assert doing == "0 of 400 trials"
        raise Cancelled

    with pytest.raises(Cancelled):
        run_task(TaskSettings(), tmp_path, jobs=jobs, progress=cancel)
    assert not list(tmp_path.iterdir())
