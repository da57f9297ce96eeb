"""Prints the benchmarks as one Markdown table: python -m tests.benchmarks [FEATURE...]"""

import os
import shutil
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

from pyvirtualdisplay import Display

from app.cli.main import use_one_thread
from tests.benchmarks.timing import Row, print_row

FEATURES = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))


def main(features):
    if unknown := set(features) - set(FEATURES):
        return f"no benchmark {', '.join(unknown)}; there are {', '.join(FEATURES)}"
    use_one_thread()
    print_row(name.capitalize() for name in Row._fields)
    print_row("---" for _ in Row._fields)
    virtual = shutil.which("Xvfb")
    if virtual:
        os.environ["QT_QPA_PLATFORM"] = "xcb"
    with Display(size=(1920, 1200)) if virtual else nullcontext():
        # A process each, so that no benchmark profits from another's imports or pays for its memory.
        failed = [feature for feature in features or FEATURES if run_alone(feature)]
    return f"failed: {', '.join(failed)}" if failed else 0


def run_alone(feature):
    return subprocess.run([sys.executable, "-m", "tests.benchmarks.timing", feature], check=False).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
