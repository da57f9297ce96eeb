"""The runner and its report, on small experiments made for the purpose."""

import json
import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from model.errors import GestaltError
from model.experiments import folder, manual, plots, runner
from model.experiments.catalogue import Experiment
from model.experiments.folder import Occupied
from model.experiments.results import Claim, Figure, Result, Table, tidy
from model.progress import Cancelled

AWKWARD = "=1+1 <b>$x^$</b>"


@pytest.fixture
def lab(monkeypatch, tmp_path):
    """Three experiments, with a log of the jobs that really ran."""
    lab = SimpleNamespace(out=tmp_path / "out", numbers=[1, 2, 3], computed=[], stop_at=None)

    def square(number):
        if number == lab.stop_at:
            raise Cancelled
        lab.computed.append(number)
        return {"square": number**2}

    def squares(context):
        total = context.map(job, [(number,) for number in lab.numbers])["square"].sum()
        return Result([Claim("The squares sum to 14.", "14", str(total), total == 14)])

    def drawn(context):
        data = tidy({"Name": [AWKWARD], "Trial": range(2), "Time (s)": range(3)}, {"Size (°)": np.arange(6)})
        plot, (axes,) = plots.panels()
        plots.curves(axes, data, "Time (s)", "Size (°)", "Name")
        figure = Figure("sizes", AWKWARD, plot, data, main=True)
        return Result(
            [Claim(AWKWARD, "a", "b | c", np.False_, "paper", "the limit")],
            [figure],
            [Table("all", "All.", data)],
        )

    def walking(context):
        context.recordings.trial("35_07")

    experiments = {}
    monkeypatch.setitem(sys.modules, "lab_jobs", SimpleNamespace(square=square))
    square.__module__, square.__qualname__, job = "lab_jobs", "square", square
    for run in (squares, drawn, walking):
        monkeypatch.setitem(sys.modules, f"lab_{run.__name__}", SimpleNamespace(run=run))
        experiments[run.__name__] = Experiment(
            run.__name__, "Tests", "Title", "Method.", f"lab_{run.__name__}"
        )
    monkeypatch.setattr(runner, "choose", lambda names: [experiments[name] for name in names])
    monkeypatch.setattr(manual, "catalogue", lambda: [experiments["squares"], experiments["drawn"]])
    monkeypatch.setattr(folder, "code_fingerprint", lambda: "0" * 16)
    lab.run = lambda *names, **options: runner.run_experiments(names, lab.out, tmp_path, jobs=1, **options)
    return lab


def results(lab):
    return json.loads((lab.out / "results.json").read_text())


def test_the_report_holds_claims_figures_and_data_and_text_stays_text(lab, tmp_path):
    report = lab.run("squares", "drawn")

    assert report.summary == "The papers' claims: 0 of 1 hold. Our own targets: 1 of 1 hold"
    first = {"experiment": "squares", "claim": "The squares sum to 14.", "expected": "14", "measured": "14"}
    assert results(lab)[0] == first | {"holds": True, "source": "ours", "post_hoc": "", "fitted": False}
    assert results(lab)[1]["holds"] is False
    page = report.page.read_text(encoding="utf-8")
    assert "does not hold" in page and "&lt;b&gt;" in page and "<b>" not in page
    assert 'src="data:image/png;base64,' in page and "https:" not in page
    table = pd.read_csv(lab.out / "drawn" / "sizes.csv")
    assert list(table["Size (°)"]) == list(range(6)) and set(table["Name"]) == {"'" + AWKWARD}
    assert (lab.out / "drawn" / "sizes.pdf").read_bytes().startswith(b"%PDF")

    manual.write_manual(lab.out, tmp_path / "docs")
    papers, ours = (tmp_path / "docs" / "results.md").read_text(encoding="utf-8").split("## Our own targets")
    assert r"| b \| c | **no**<sup>1</sup> |" in papers and "sum to 14" not in papers
    assert "| The squares sum to 14 | 14 | yes |" in ours and "1. The limit." in ours
    with Image.open(tmp_path / "docs" / "figures" / "sizes.png") as image:
        assert len(image.getcolors()) > 10


def test_a_fitted_row_neither_holds_nor_fails_and_a_late_choice_is_named(lab, monkeypatch):
    claims = [
        Claim("Fitted well.", "1", "1", True, "paper", fitted=True),
        Claim("Fitted badly.", "1", "2", False, "paper", fitted=True),
        Claim("As in people.", "1", "1", True, "people", post_hoc="the limit"),
    ]
    monkeypatch.setattr(sys.modules["lab_squares"], "run", lambda context: Result(claims))
    report = lab.run("squares")

    assert report.summary == "The papers' claims: 2 fitted. People's published results: 1 of 1 hold"
    assert [(row["holds"], row["fitted"]) for row in results(lab)] == [(False, True)] * 2 + [(True, False)]
    page = report.page.read_text(encoding="utf-8")
    assert page.count("fitted, so no test") == 2 and "were seen: the limit" in page


@pytest.mark.parametrize(("quick", "cause"), [(True, "quick run"), (False, "no results of drawn")])
def test_the_manual_takes_only_a_whole_and_full_report(lab, tmp_path, quick, cause):
    lab.run("squares", quick=quick)
    with pytest.raises(GestaltError, match=cause):
        manual.write_manual(lab.out, tmp_path / "docs")


def test_an_interrupted_run_resumes(lab):
    lab.stop_at = 3
    with pytest.raises(Cancelled):
        lab.run("squares")
    assert not (lab.out / "report.html").exists()

    lab.stop_at = None
    lab.run("squares")
    assert lab.computed == [1, 2, 3]
    assert results(lab)[0]["holds"]


def test_results_of_other_data_are_not_reused(lab):
    lab.run("squares")
    lab.numbers = [1, 2, 4]
    lab.run("squares")
    assert results(lab)[0]["measured"] == "21"


def test_results_of_other_code_are_not_reused(lab, monkeypatch):
    lab.run("squares")
    monkeypatch.setattr(folder, "code_fingerprint", lambda: "1" * 16)
    lab.run("squares", force=True)
    assert lab.computed == [1, 2, 3] * 2
    assert len(list((lab.out / ".gestalt").glob("steps-*"))) == 1


def test_the_fingerprint_follows_code_and_assets(monkeypatch, tmp_path):
    monkeypatch.setattr(folder, "ROOT", tmp_path)
    seen = {folder.code_fingerprint()}
    for name, text in (("model/a.py", "1"), ("model/a.py", "2"), ("assets/a.safetensors", "3")):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
        seen.add(folder.code_fingerprint())
    assert len(seen) == 4


def test_a_missing_recording_is_named_and_the_rest_still_runs(lab, tmp_path):
    report = lab.run("walking", "squares")
    (problem,) = report.problems
    assert all(
        part in problem for part in (str(tmp_path / "cmu"), "35.asf", "05_01.amc", "HDM05_cut_amc.zip")
    )
    assert "35.asf" in report.page.read_text(encoding="utf-8")
    assert [row["experiment"] for row in results(lab)] == ["squares"]


def test_a_file_of_somebody_else_is_not_replaced(lab):
    lab.out.mkdir()
    (lab.out / "report.html").write_text("mine")
    with pytest.raises(Occupied, match=r"report\.html"):
        lab.run("squares")
    assert (lab.out / "report.html").read_text() == "mine"
    assert lab.computed == []


def test_an_edited_output_is_not_replaced(lab):
    lab.run("squares")
    (lab.out / "results.json").write_text("edited")
    with pytest.raises(Occupied):
        lab.run("squares")
    lab.run("squares", force=True)
    assert results(lab)[0]["holds"]


def test_another_run_needs_force_and_removes_only_what_is_ours(lab):
    lab.run("drawn")
    kept = {"notes.txt", "sizes.csv"}
    for name in kept:
        (lab.out / "drawn" / name).write_text("mine")
    with pytest.raises(Occupied, match="another run"):
        lab.run("squares")
    lab.run("squares", force=True)
    assert {path.name for path in (lab.out / "drawn").iterdir()} == kept


def test_progress_rises_and_can_cancel(lab):
    shares = []
    lab.run("squares", "drawn", progress=lambda share, doing: shares.append(share))
    assert shares == sorted(shares) and 0 <= shares[0] <= shares[-1] <= 1

    def cancel(share, doing):
        raise Cancelled

    with pytest.raises(Cancelled):
        lab.run("drawn", progress=cancel, force=True)
    assert results(lab)[0]["experiment"] == "squares"
