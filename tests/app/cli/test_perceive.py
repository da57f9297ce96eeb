import csv
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from app.cli.perceive import distinct_stems
from model.motion.files import load_clip
from model.motion.formats.table import write_table
from model.motion.joints import JOINTS
from model.motion.motion import Motion
from model.run import Run
from model.settings.files import save_settings
from model.settings.run import RunSettings
from model.settings.source import ClipSettings
from tests.benchmarks.timing import ROOT

TURN = Rotation.from_euler("xyz", [20, 140, -30], degrees=True)
NAMES = ("=1+1", *(f"p{k}" for k in range(1, 15)))


@pytest.fixture(scope="module")
def walker():
    """Turned, shifted, in millimetres, and with names that tell nothing."""
    walk = load_clip(ClipSettings(stop=30)).select(JOINTS)
    return Motion("walker", NAMES, 10 * (walk.positions @ TURN.as_matrix().T + 50), walk.time)


@pytest.fixture
def table(tmp_path, walker):
    write_table(tmp_path / "walker.csv", walker)
    return tmp_path / "walker.csv"


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_the_table_names_the_points_and_undoes_the_view_in_the_files_own_numbers(gestalt, table, walker):
    status, out, _ = gestalt("perceive", table, "--out", table.parent / "out")
    found = rows(table.parent / "out/walker.csv")
    last = found[-1]
    assert (status, "15 of 15" in out) == (0, True)
    leading = "frame,time,action,confidence,qx,qy,qz,qw,scale,tx,ty,tz"
    assert ",".join(last) == ",".join([leading, *JOINTS, "facing", "moving"])
    assert [float(row["time"]) for row in found] == pytest.approx(walker.time, abs=1e-6)
    assert [last[joint] for joint in JOINTS] == ["'=1+1", *NAMES[1:]]  # no formula for a spreadsheet
    rotation = Rotation.from_quat([float(last[f"q{axis}"]) for axis in "xyzw"])
    pelvis = float(last["scale"]) * rotation.apply(walker.positions[-1, 2]) + [
        float(last[f"t{a}"]) for a in "xyz"
    ]
    assert np.degrees((rotation * TURN).magnitude()) < 15
    assert np.linalg.norm(pelvis) < 5


def test_rows_do_not_depend_on_later_frames_or_other_files(gestalt, table, walker, tmp_path):
    write_table(tmp_path / "short.csv", walker.cut(0, 12))
    gestalt("perceive", table, tmp_path / "short.csv", "--out", tmp_path / "out", "--jobs", 1)
    assert rows(tmp_path / "out/short.csv") == rows(tmp_path / "out/walker.csv")[:12]


def test_there_is_no_guess_before_there_are_dots(gestalt, tmp_path):
    gestalt("perceive", "walk", "--no-shown", "--steps", 2, "--out", tmp_path)
    assert set(list(rows(tmp_path / "walk.csv")[0].values())[4:]) == {""}


def test_in_parallel_a_bad_file_and_a_namesake_cost_no_result(table, walker, tmp_path):
    write_table(tmp_path / "again/walker.csv", walker.cut(0, 5))
    (tmp_path / "bad.csv").write_text("time,a_x,a_y,a_z\n0,1,2,3\n1,1,two,3\n")
    command = [
        sys.executable,
        ROOT / "main.py",
        "perceive",
        "bad.csv",
        table,
        "again/walker.csv",
        "--out",
        "out",
    ]
    run = subprocess.run([*command, "--jobs", "2"], cwd=tmp_path, capture_output=True, text=True, check=False)
    (complaint,) = [line for line in run.stderr.splitlines() if not line.endswith(" files")]
    assert (run.returncode, complaint.startswith("gestalt: bad.csv, line 3: ")) == (1, True)
    assert {path.name: len(rows(path)) for path in (tmp_path / "out").iterdir()} == {
        "walker.csv": 30,
        "walker-2.csv": 5,
    }


def test_stems_stay_apart():
    assert distinct_stems(["a/w.bvh", "b/W.c3d", "w-2.csv", "w.series.csv"]) == [
        "w",
        "W-3",
        "w-2",
        "w.series-2",
    ]


def test_an_output_is_replaced_only_by_force_and_an_input_never(gestalt, table, tmp_path):
    before, arguments = table.read_text(), ("perceive", table, "--steps", 1, "--out")
    assert "input" in gestalt(*arguments, tmp_path, "--force").err
    assert table.read_text() == before
    assert gestalt(*arguments, tmp_path / "out").status == 0
    assert "--force" in gestalt(*arguments, tmp_path / "out").err
    assert gestalt(*arguments, tmp_path / "out", "--force").status == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["walk", "--noise", 99], "noise"),
        (["walk", "--model", "none"], "none"),
        (["no.amc"], "no.amc"),
        ([], "file"),
    ],
)
def test_bad_arguments_get_one_line(gestalt, tmp_path, arguments, cause):
    status, _, err = gestalt("perceive", *arguments, "--out", tmp_path / "out")
    assert (status > 0, err.count("\n"), cause in err) == (True, 1, True)
    assert not (tmp_path / "out").exists()


def test_a_settings_file_replays_with_series_and_codes(gestalt, tmp_path):
    changes = {"seed": 3, "stimulus.noise": 1, "stimulus.distractors": 2, "observer.kind": "both"}
    save_settings(RunSettings().changed(changes), tmp_path / "run.toml")
    gestalt(
        "perceive",
        tmp_path / "run.toml",
        "--noise",
        0.5,
        "--steps",
        12,
        "--series",
        "--codes",
        "--out",
        tmp_path,
    )
    steps = [step[0] for step in Run.open(RunSettings().changed(changes | {"stimulus.noise": 0.5})).steps(12)]

    series, last = rows(tmp_path / "run.series.csv"), steps[-1]
    for kind in ("search", "gradient"):
        expected = [float(step.scores[kind].fbe) for step in steps]
        assert [float(row[f"{kind}.fbe"]) for row in series] == pytest.approx(expected, rel=1e-5)
    with np.load(tmp_path / "run.npz", allow_pickle=False) as codes:
        assert list(codes["dots"]) == [*JOINTS, "distractor 1", "distractor 2"]
        assert list(codes["step"]) == list(range(12))
        assert codes["search.binding"][-1][:, last.truth.source] == pytest.approx(last.percept.binding)
        assert codes["position"][-1][last.truth.source] == pytest.approx(last.dots.position, abs=1e-4)
        reading = last.percepts["gradient"].reading
        assert codes["gradient.seen.posture"][-1] == pytest.approx(reading.seen["posture"])
        assert codes["gradient.latent.posture"][-1] == pytest.approx(reading.latent["posture"])


def test_a_flat_world_has_a_transform_about_z(gestalt, tmp_path):
    gestalt(
        "perceive",
        "pendulum",
        "--model",
        "pendulum",
        "--observer",
        "gradient",
        "--steps",
        2,
        "--out",
        tmp_path,
    )
    last = rows(tmp_path / "pendulum.csv")[-1]
    assert [float(last[column]) for column in ("qx", "qy", "tz")] == [0, 0, 0]
    assert float(last["qz"]) != 0


def test_a_bad_settings_file_costs_no_other_result(gestalt, tmp_path):
    (tmp_path / "bad.toml").write_text("version = 999")
    status, _, err = gestalt("perceive", tmp_path / "bad.toml", "walk", "--steps", 2, "--out", tmp_path)
    assert (status, "bad.toml" in err, len(rows(tmp_path / "walk.csv"))) == (1, True, 2)


def summary_of(gestalt, tmp_path, positions):
    walk = load_clip(ClipSettings(stop=len(positions))).select(JOINTS)
    write_table(tmp_path / "walk.csv", replace(walk, positions=positions, joints={}))
    return gestalt("perceive", tmp_path / "walk.csv", "--out", tmp_path / "out").out.splitlines()[-1].split()


def test_a_joint_without_a_dot_does_not_count_as_right(gestalt, tmp_path):
    positions = load_clip(ClipSettings(stop=20)).select(JOINTS).positions.copy()
    positions[:, 1:3] = np.nan
    assert summary_of(gestalt, tmp_path, positions)[2:6] == ["13", "of", "15", "13"]


def test_a_walker_who_has_left_is_neither_right_nor_seen_to_walk(gestalt, tmp_path):
    positions = load_clip(ClipSettings(stop=120)).select(JOINTS).positions.copy()
    positions[100:] = np.nan
    assert summary_of(gestalt, tmp_path, positions)[2:8] == ["0", "of", "15", "0", "0.00", "-"]
    assert [rows(tmp_path / "out" / "walk.csv")[frame]["action"] for frame in (99, 119)] == ["walk", ""]


def test_each_body_that_is_seen_gets_a_table_and_an_earlier_runs_go(gestalt, tmp_path, walker):
    both = np.hstack([walker.positions, walker.positions + 1000])
    write_table(tmp_path / "two.csv", Motion("two", tuple(f"p{k}" for k in range(30)), both, walker.time))
    command = ("perceive", tmp_path / "two.csv", "--out", tmp_path / "out")
    status, out, _ = gestalt(*command, "--bodies", 4)
    tables = sorted((tmp_path / "out").iterdir())
    assert (status, out.count("15 of 15")) == (0, 2)
    assert [table.name for table in tables] == ["two.body1.csv", "two.body2.csv"]
    assert [len(rows(table)) for table in tables] == [30, 30]
    assert {rows(table)[-1]["head"] for table in tables} == {"p0", "p15"}

    assert "exists" in gestalt(*command, "--bodies", 1).err
    assert gestalt(*command, "--bodies", 1, "--force").status == 0
    assert list((tmp_path / "out").iterdir()) == tables[:1]


@pytest.mark.parametrize("option", [("--observer", "gradient"), ("--binding", "given")])
def test_several_bodies_are_refused_where_only_one_would_be_seen(gestalt, tmp_path, option):
    status, _, err = gestalt("perceive", "walk", "--bodies", 2, *option, "--out", tmp_path)
    assert (status, "needs --observer search" in err) == (1, True)
