"""The form of a benchmark: a module bench_<feature>.py whose `measure()` yields Rows."""

import os
import subprocess
import sys
import time
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
DATA = Path(os.environ["GESTALT_DATA"]) if os.environ.get("GESTALT_DATA") else None


class Row(NamedTuple):
    feature: str
    interface: str  # window, command or Python
    size: str
    figure: str  # with its unit
    baseline: str = ""
    target: str = ""


def seconds(work, repeats=3, clock=time.process_time):
    """The least time that `work()` takes; processor time, unless another clock is given."""
    times = []
    for _ in range(repeats):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def command_seconds(*args, repeats=1):
    """The wall time of `gestalt ARGS` in a new process, start-up included."""
    command = [sys.executable, ROOT / "main.py", *map(str, args)]
    return seconds(
        lambda: subprocess.run(command, check=True, capture_output=True), repeats, time.perf_counter
    )


def duration(value):
    """Seconds as text, to three digits."""
    return f"{value * 1000:.3g} ms" if value < 0.9995 else f"{value:.3g} s"


def print_row(cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


if __name__ == "__main__":
    for row in import_module(f"tests.benchmarks.bench_{sys.argv[1]}").measure():
        print_row(row)
