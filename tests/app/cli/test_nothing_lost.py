"""No command replaces an input, and none leaves a worker or a draft when it is stopped."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from model.assets import ASSETS
from model.errors import FileError
from model.gestalt import files
from tests.benchmarks.timing import ROOT

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and links")
QUICK = ("--steps", 1, "--no-search")


@pytest.fixture
def lab(tmp_path, monkeypatch):
    """The current folder, with two trials, their skeleton and a model."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "trials").mkdir()
    for name in ("trials/1_01.amc", "trials/1_02.amc"):
        shutil.copy(ASSETS / "motions" / "walk.amc", name)
    shutil.copy(ASSETS / "motions" / "figure.asf", "trials/1.asf")
    shutil.copy(ASSETS / "models" / "pendulum.safetensors", "m.safetensors")
    Path("run.toml").write_text('version = 1\n[[clips]]\nfile = "trials/1_01.amc"')
    return tmp_path


@posix
@pytest.mark.parametrize("target", ["trials/1.asf", "trials/1_01.amc"])
@pytest.mark.parametrize(
    "command",
    [
        "train trials/1_01.amc --out link.csv",
        "train walk=trials --out link.csv",
        "convert trials/1_01.amc link.csv",
        "convert walk link.csv --beside trials/1_01.amc",
        "label trials/1_01.amc --model m.safetensors --out a.c3d --doubts link.csv",
        "perceive trials/1_01.amc --out .",
        "render run.toml --out link.png",
        "stimulus run.toml --out link.csv",
    ],
)
def test_force_replaces_no_input_whether_named_or_found(gestalt, lab, command, target):
    for name in ("link.csv", "link.png", "1_01.csv"):
        Path(name).symlink_to(target)
    status, _, err = gestalt(*command.split(), "--force")
    assert (status, "this is an input" in err) == (1, True)


@posix
@pytest.mark.parametrize("target", ["run.toml", "m.safetensors"])
def test_force_replaces_neither_the_settings_nor_the_model(gestalt, lab, target):
    Path("link.png").symlink_to(target)
    options = ("--settings", "run.toml", "--model", "m.safetensors", "--out", "link.png", "--force")
    assert "this is an input" in gestalt("render", *options).err


@pytest.mark.parametrize("command", ["view", "perceive walk --out .", "render --out a.png"])
def test_an_unknown_action_to_imagine_is_refused(gestalt, lab, command):
    status, _, err = gestalt(*command.split(), "--imagine", "nope")
    assert (status, err.count("\n")) == (1, 1)
    assert "cannot imagine 'nope': its actions are walk, run" in err


def test_the_actions_are_those_of_the_model_among_the_files(gestalt, lab):
    assert "has learned no actions" in gestalt("m.safetensors", "--imagine", "walk").err


def test_saved_settings_with_an_action_of_another_model_still_run(gestalt, lab):
    Path("old.toml").write_text('version = 1\nobserver.behaviour.imagine = "swim"')
    status, _, err = gestalt("perceive", "old.toml", "--steps", 1, "--out", ".")
    assert (status, "cannot imagine 'swim'" in err) == (0, True)


def test_one_dot_is_no_body(gestalt, lab):
    Path("dot.csv").write_text("time,a_x,a_y,a_z\n" + "".join(f"{t / 30},{t},100,0\n" for t in range(30)))
    status, _, err = gestalt("train", "dot.csv", "--steps", 1, "--out", "dot.safetensors")
    assert (status, err.count("\n"), "--no-search" in err) == (1, 1, True)
    assert gestalt("train", "dot.csv", *QUICK, "--out", "dot.safetensors").status == 0


def test_a_trained_model_that_finds_the_disk_full_is_kept_elsewhere(gestalt, lab, monkeypatch):
    def write_bytes(path, content):
        if path.name == str(path):
            raise FileError(path, "cannot be written: No space left on device")
        path.write_bytes(content)

    monkeypatch.setattr(files, "write_bytes", write_bytes)
    monkeypatch.setattr("tempfile.tempdir", str(lab))
    status, _, err = gestalt("train", "trials/1_01.amc", *QUICK, "--out", "new.safetensors")
    assert status == 1
    assert len(files.load_model(err.partition("kept as ")[2].strip()).points) == 15


def test_redirected_output_is_utf8_under_any_code_page():
    run = subprocess.run(
        [sys.executable, ROOT / "main.py", "train", "--help"],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        check=True,
    )
    assert "ζ" in run.stdout.decode()


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


ENDLESS = "perceive walk jumping_jack --steps 1000000 --codes --jobs 2 --out out"


@posix
@pytest.mark.parametrize(
    ("command", "name", "whole_group"),
    [
        (ENDLESS, "SIGINT", True),
        (ENDLESS, "SIGTERM", False),
        (ENDLESS, "SIGKILL", False),
        ("stimulus walk --seconds 600 --out out/a.mp4", "SIGHUP", True),
        ("sweep plan.toml --jobs 2 --out out", "SIGTERM", True),
        ("sweep plan.toml --jobs 1 --out out", "SIGTERM", False),
    ],
)
def test_a_stopped_command_leaves_no_worker_and_no_draft(lab, command, name, whole_group):
    Path("plan.toml").write_text(
        "version = 1\nsweep.seeds = 1\nsweep.steps = 100000\ngrid.stimulus.noise = [0]"
    )
    number = getattr(signal, name)
    with subprocess.Popen(
        [sys.executable, ROOT / "main.py", *command.split()],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: [signal.signal(each, signal.SIG_DFL) for each in (signal.SIGINT, signal.SIGHUP)],
    ) as process:
        try:
            wait_for(lambda: len(list(lab.rglob(".draft*"))) >= (8 if command == ENDLESS else 1))
            workers = psutil.Process(process.pid).children(recursive=True)
            (os.killpg if whole_group else os.kill)(process.pid, number)
            err = process.communicate(timeout=60)[1]
            wait_for(lambda: not any(map(is_alive, workers)))
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    assert [path for path in (lab / "out").rglob("*") if path.is_file()] == []
    if name != "SIGKILL":
        assert process.returncode == 128 + number
        assert [line for line in err.splitlines() if "% " not in line] == []


@pytest.mark.skipif(sys.platform != "linux", reason="finds the preferences by XDG_CONFIG_HOME")
def test_kill_closes_the_window_in_good_order():
    script = (
        "import os, sys; from app.cli.main import main; from app.window import MainWindow;"
        "from PySide6.QtCore import QTimer;"
        "MainWindow.showEvent = lambda *_: QTimer.singleShot(0, lambda: os.kill(os.getpid(), 15));"
        "sys.exit(main([]))"
    )
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, timeout=120
    )
    assert (run.returncode, "Traceback" in run.stderr) == (143, False)
    assert "geometry" in next(Path(os.environ["XDG_CONFIG_HOME"]).rglob("window.ini")).read_text()
