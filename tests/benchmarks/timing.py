"""The form of a benchmark: a module bench_<feature>.py whose `measure()` yields Rows."""

import os
import resource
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


def all_processor_time():
    """Of this process, and of its children that have ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def both_times(work, repeats=1):
    """As text: the least wall time of `work()`, and its processor time with that of its workers."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        processor = seconds(work, 1, all_processor_time)
        times.append((time.perf_counter() - start, processor))
    wall, processor = min(times)
    return f"{duration(wall)} (processor: {duration(processor)})"


def command_times(*args, repeats=1):
    """Of `gestalt ARGS` in a new process, start-up included."""
    command = [sys.executable, ROOT / "main.py", *map(str, args)]
    return both_times(lambda: subprocess.run(command, check=True, capture_output=True), repeats)


def duration(value):
    """Seconds as text, to three digits."""
    return f"{value * 1000:.3g} ms" if value < 0.9995 else f"{value:.3g} s"


def print_row(cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


if __name__ == "__main__":
    for row in import_module(f"tests.benchmarks.bench_{sys.argv[1]}").measure():
        print_row(row)
