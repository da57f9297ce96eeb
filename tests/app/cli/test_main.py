import subprocess
import sys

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
