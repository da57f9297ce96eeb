import shutil

import pytest

from model.assets import ASSETS
from model.gestalt.files import load_model
from model.gestalt.sources import find_clips

BRIEF = ("--steps", 3, "--hidden", 4, "--no-search", "--behaviour-steps", 2)


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "recordings"
    shutil.copytree(ASSETS / "motions", folder / "monday")
    (folder / "monday" / "notes.txt").write_text("Two takes.")
    (folder / "monday" / "._walk.amc").write_bytes(b"\0")
    return folder


def test_sources_have_actions_and_ranges(folder, tmp_path):
    odd = tmp_path / "a=b.csv"
    odd.touch()
    clips = find_clips([f"gym={folder}:10:", str(odd), "stroll=walk::50"])
    assert [
        (clip.action, clip.file.removeprefix(str(tmp_path)), clip.start, clip.stop) for clip in clips
    ] == [
        ("gym", "/recordings/monday/jumping_jack.amc", 10, 0),
        ("gym", "/recordings/monday/walk.amc", 10, 0),
        ("", "/a=b.csv", 0, 0),
        ("stroll", "walk", 0, 50),
    ]


def test_it_trains_on_chosen_points_and_actions(gestalt, folder, tmp_path):
    out, walk = tmp_path / "new" / "mine.safetensors", folder / "monday" / "walk.amc"
    result = gestalt(
        "train", f"stroll={walk}:5:105", folder, "--points", "head,lfoot, rfoot", "--out", out, *BRIEF
    )
    assert result.status == 0, result.err
    model = load_model(out)
    assert (model.points, model.actions, model.settings.hidden) == (
        ("head", "lfoot", "rfoot"),
        ("stroll",),
        4,
    )
    assert " 100 " in result.out


def test_it_trains_in_2d(gestalt, tmp_path):
    assert gestalt("convert", "pendulum", tmp_path / "swing.csv").status == 0
    assert gestalt("train", tmp_path, "--out", tmp_path / "model", *BRIEF).status == 0
    assert load_model(tmp_path / "model").summary == "2 points in 2D; no actions"


def test_it_rebuilds_a_built_in_model(gestalt, tmp_path):
    assert gestalt("train", "--built-in", "pendulum", "--out", tmp_path, *BRIEF).status == 0
    assert (
        load_model(tmp_path / "pendulum.safetensors").settings.codes == load_model("pendulum").settings.codes
    )


def test_bad_input_gets_one_line_and_replaces_nothing(gestalt, folder, tmp_path):
    kept, walk = tmp_path / "kept", folder / "monday" / "walk.amc"
    kept.write_text("mine")
    (tmp_path / "empty").mkdir()
    out = ("--out", tmp_path / "model")
    for arguments, cause in [
        (("walk", "--out", kept), "--force"),
        ((folder, "--out", walk, "--force"), "is an input"),
        (("walk", "--out", kept / "model"), "cannot be written"),
        (out, "name a recording"),
        ((tmp_path / "empty", *out), "holds no recording"),
        (("walk:9000:", *out), "no frames from 9000"),
        (("walk", "--points", "tail", *out), "'tail'"),
        (("--built-in", "flying", *out), "no built-in model"),
    ]:
        result = gestalt("train", *arguments, *BRIEF)
        assert result.status and cause in result.err and result.err.count("\n") == 1, result.err
    assert kept.read_text() == "mine"
    assert not (tmp_path / "model").exists()
