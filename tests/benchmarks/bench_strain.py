"""Thousands of random actions on the window, then a long run. GESTALT_SOAK_MINUTES sets its length."""

import os
import resource
import tempfile
from pathlib import Path

from model.settings.run import RunSettings
from tests.app.strain import Strain, pause
from tests.benchmarks.bench_window import open_window, settle
from tests.benchmarks.timing import DATA, Row

ACTIONS = 3000
SOAK_MINUTES = float(os.environ.get("GESTALT_SOAK_MINUTES", 2))


def resident_mb():
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


def measure():
    with open_window() as window, tempfile.TemporaryDirectory() as folder:
        strain, memory = Strain(window, Path(folder), seed=0), []
        strain.files += sorted((DATA / "formats").iterdir()) if DATA else []
        for _ in range(3):
            strain.act(ACTIONS // 3)
            memory.append(f"{resident_mb():.0f}")
        figure = f"no failure; {', '.join(memory)} MB after each third"
        yield Row("Random actions", "window", str(ACTIONS), figure, target="no failure, under 1000 MB")

        window.show_page("Perception")
        window.session.apply(RunSettings())
        window.session.set_pace(1.0, slow_start=False)
        window.session.play()
        settle(window)
        memory = []
        for _ in range(4):
            pause(60 * SOAK_MINUTES / 4)
            strain.check()
            memory.append(f"{resident_mb():.0f}")
        figure = f"{window.session.history.steps} steps; {', '.join(memory)} MB after each quarter"
        yield Row("Left running", "window", f"{SOAK_MINUTES:g} min", figure, target="no growth")
