import subprocess
import sys

import pytest
from typer.main import get_command

from app.cli.main import build
from app.presets import start_settings
from tests.benchmarks.timing import ROOT


def test_help_imports_nothing_heavy():
    script = "import sys; from app.cli.main import main; main(['--help']); print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True)
    assert "Usage: gestalt" in run.stdout
    assert not {"numpy", "torch", "PySide6"} & set(run.stdout.split())


def test_version(gestalt):
    assert gestalt("--version").out.startswith("Gestalt Viewer 1.")


def test_a_mistyped_command_gets_a_hint_in_one_line(gestalt):
    status, _, err = gestalt("veiw")
    assert status == 2
    assert "view" in err
    assert err.count("\n") == 1


@pytest.fixture
def launched(monkeypatch):
    calls = []
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    monkeypatch.setattr("app.launch.launch", lambda *arguments: calls.append(arguments) or 0)
    return calls


def test_no_command_opens_the_window(gestalt, launched, tmp_path):
    (tmp_path / "a.bvh").touch()
    assert gestalt().status == 0
    gestalt(tmp_path / "a.bvh", "--noise", 2)
    gestalt("jumping_jack", "--stop", 50)
    assert launched == [
        (start_settings(), []),
        (start_settings().changed({"stimulus.noise": 2}), [tmp_path / "a.bvh"]),
        (start_settings().changed({"clips": [{"file": "jumping_jack", "stop": 50}]}), ()),
    ]


def test_a_model_among_the_files_is_no_recording(gestalt, launched, tmp_path):
    (model := tmp_path / "mine.safetensors").touch()
    gestalt("jumping_jack", model)
    assert launched == [
        (start_settings().changed({"clips": [{"file": "jumping_jack"}], "model": str(model)}), ())
    ]


def test_a_second_settings_file_is_not_passed_over(gestalt, launched, tmp_path):
    for name in ("a.toml", "b.toml"):
        (tmp_path / name).write_text("version = 1")
    status, _, err = gestalt(tmp_path / "a.toml", "--settings", tmp_path / "b.toml")
    assert (status, "one settings file" in err, launched) == (1, True, [])


def test_a_missing_file_opens_no_window(gestalt, launched):
    assert gestalt("none.amc") == (1, "", "gestalt: none.amc: no such file\n")
    assert not launched


def test_help_shows_a_setting_as_it_is_declared(gestalt, monkeypatch):
    monkeypatch.setattr("typer.rich_utils.MAX_WIDTH", 300)
    (line,) = [line for line in gestalt("perceive", "--help").out.splitlines() if "--noise" in line]
    assert "jitter, new in every frame. (0 to 5 cm; default 0.0.)" in line


def test_no_command_has_two_options_of_one_name():
    for command in get_command(build()).commands.values():
        names = [name for option in command.params for name in (*option.opts, *option.secondary_opts)]
        assert sorted(names) == sorted(set(names)), command.name
