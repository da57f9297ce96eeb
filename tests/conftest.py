"""What every test can rely on: a display, the same examples each time, its own settings, no network."""

import os
import shutil
import socket
import sys
from pathlib import Path
from typing import NamedTuple

import hypothesis
import pytest

from app.cli.main import main, use_one_thread

LOOPBACK = (None, "", "localhost", "127.0.0.1", "::1")

use_one_thread()
os.environ["no_proxy"] = "*"  # a proxy would carry requests past the guard below
os.environ.setdefault("MPLCONFIGDIR", str(Path(__file__).parents[1] / ".pytest_cache" / "matplotlib"))
if shutil.which("Xvfb"):  # pytest-xvfb starts it; the offscreen platform would draw no 3D
    os.environ["QT_QPA_PLATFORM"] = "xcb"

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[hypothesis.HealthCheck.too_slow, hypothesis.HealthCheck.function_scoped_fixture],
)
hypothesis.settings.load_profile("seeded")


def _refuse_the_network(event, args):
    if event == "socket.getaddrinfo":
        host = args[0]
    elif event == "socket.connect" and isinstance(args[1], tuple):
        host = args[1][0]
    else:
        return
    if host not in LOOPBACK:
        pytest.fail(f"a test tried to reach {host}")


sys.addaudithook(_refuse_the_network)


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    """Keeps each test away from the user's preferences and downloads, and from those of other tests."""
    home = tmp_path_factory.mktemp("home")
    for kind in ("CONFIG", "CACHE", "DATA"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))


@pytest.fixture(autouse=True)
def no_downloads(monkeypatch):
    """CMU's address is a port of our own that takes no call, unless a test starts a server."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("GESTALT_CMU_URL", f"http://127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setattr("model.motion.download.PAUSES", (0, 0))
        yield


@pytest.fixture(scope="session")
def data():
    """The folder of real recordings."""
    if not os.environ.get("GESTALT_DATA"):
        pytest.skip("GESTALT_DATA names no folder of real recordings")
    return Path(os.environ["GESTALT_DATA"]).resolve()


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def gestalt(capsys, monkeypatch):
    """Runs a command in this process: gestalt("convert", path, out).status == 0."""
    # On a busy machine, lines of progress would otherwise come among the errors.
    monkeypatch.setattr("app.cli.console.LOG_SECONDS", float("inf"))

    def run(*args):
        status = main([str(arg) for arg in args])
        return Outcome(status, *capsys.readouterr())

    return run
