import json
from functools import partial

import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices

from model.experiments import runner
from model.experiments.sweep import run


@pytest.fixture(autouse=True)
def in_this_process(monkeypatch):
    monkeypatch.setattr(runner, "run_experiments", partial(runner.run_experiments, jobs=1))
    monkeypatch.setattr(run, "run_sweep", partial(run.run_sweep, jobs=1))


def test_a_chosen_experiment_runs_and_its_report_opens(user, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toLocalFile()) or True)
    (tmp_path / "report.html").write_text("mine")
    dialog = user.choose("Run experiments…")
    for name, item in dialog.items.items():
        item.setCheckState(
            0, Qt.CheckState.Checked if name == "pattern-formulas" else Qt.CheckState.Unchecked
        )
    dialog.out.line.setText(str(tmp_path))
    dialog.go.click()
    user.wait()
    assert (tmp_path / "report.html").read_text() == "mine"
    assert "Replace" in user.answer("Yes")
    user.wait()
    dialog.open_button.click()
    assert opened == [(tmp_path / "report.html").as_posix()]
    assert {claim["experiment"] for claim in json.loads((tmp_path / "results.json").read_text())} == {
        "pattern-formulas"
    }


def test_a_setting_is_swept(user, tmp_path):
    dialog = user.choose("Sweep a setting…")
    dialog.out.line.setText(str(tmp_path))
    user.type(dialog.form, seeds=2, steps=3)
    for values, cause in (
        ("1, much", "stimulus.noise = much"),
        ("1, 99", "grid: stimulus.noise = 99"),
        ("0, 2", "Mean ± standard deviation over 2 seeds"),
    ):
        dialog.axes[0].values.setText(values)
        dialog.go.click()
        user.wait()
        assert dialog.message.text().startswith(cause)
    assert list(pd.read_csv(tmp_path / "sweep.csv").iloc[:, 0]) == [0, 0, 2, 2]
    assert not dialog.figure.pixmap().isNull()
