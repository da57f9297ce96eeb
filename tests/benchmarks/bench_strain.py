"""Random actions on the window, then a long run. GESTALT_ACTIONS and GESTALT_SOAK_MINUTES set how long."""

import os
import resource
import sys
import tempfile
from functools import partial
from pathlib import Path

from app.presets import start_settings
from app.workspace import PAGES
from tests.app.strain import Strain, pause
from tests.benchmarks.bench_window import open_window, settle
from tests.benchmarks.timing import DATA, Row

ACTIONS = int(os.environ.get("GESTALT_ACTIONS", 3000))
SOAK_MINUTES = float(os.environ.get("GESTALT_SOAK_MINUTES", 2))
HEAVIEST = {"observer.kind": "neural+search", "stimulus.distractors": 200, "stimulus.flat": True}
ROUNDS = 4


def resident_mb():
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


def note_exception(strain, *error):
    """Qt would only print what is raised in a slot."""
    sys.__excepthook__(*error)
    strain.unexpected.append(error[1])


def measure():
    with open_window() as window, tempfile.TemporaryDirectory() as folder:
        strain, memory = Strain(window, Path(folder), seed=0), []
        sys.excepthook = partial(note_exception, strain)
        strain.files += sorted((DATA / "formats").iterdir()) if DATA else []
        for _ in range(3):
            strain.act(ACTIONS // 3)
            memory.append(f"{resident_mb():.0f}")
        figure = f"no failure; {', '.join(memory)} MB after each third"
        yield Row("Random actions", "window", str(ACTIONS), figure, target="no failure, under 1000 MB")

        window.leave_lecture()
        for task in window.session.tasks.running:
            task.cancel()
        settle(window)
        window.session.apply(start_settings().changed(HEAVIEST))
        window.session.set_pace(1.0, slow_start=False)
        window.session.play()
        settle(window)
        sights = [*(partial(window.show_page, title) for title in PAGES), partial(window.show_lecture, True)]
        memory = []
        for _ in range(ROUNDS):
            for show in sights:
                show()
                pause(60 * SOAK_MINUTES / ROUNDS / len(sights))
                strain.check()
            window.leave_lecture()
            memory.append(f"{resident_mb():.0f}")
        figure = f"{window.session.history.steps} steps; {', '.join(memory)} MB after each quarter"
        size = f"{SOAK_MINUTES:g} min; two observers, 200 mask dots, every page and the lecture"
        yield Row("Left running", "window", size, figure, target="no growth")
