"""What the commands print: results on stdout; progress and errors on stderr."""

import io
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from model.progress import Progress

LOG_SECONDS = 5.0  # between lines of progress, where there is no terminal to draw a bar on


def use_utf8() -> None:
    """Redirected output would take the system's code page, which on Windows lacks most letters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def complain(error: Exception | str) -> None:
    if isinstance(error, OSError) and error.filename:
        error = f"{error.filename}: {error.strerror}"
    print("gestalt:", *str(error).splitlines(), file=sys.stderr)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = [Column(Text(title), overflow="fold") for title in header]
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    width = None if sys.stdout.isatty() else 1000  # in a file or a pipe, a row stays one line
    Console(width=width).print(table)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal, and a line now and then in a log."""
    if not sys.stderr.isatty():
        yield _progress_log()
        return

    from rich import progress
    from rich.console import Console

    columns = (
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        progress.TextColumn("{task.description}", markup=False),
    )
    console = Console(stderr=True)
    with progress.Progress(
        *columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty()
    ) as bar:
        task = bar.add_task("", total=1)
        yield lambda share, doing: bar.update(task, completed=share, description=doing)


def _progress_log() -> Progress:
    last = time.monotonic()

    def log(share: float, doing: str) -> None:
        nonlocal last
        if time.monotonic() - last > LOG_SECONDS:
            last = time.monotonic()
            print(f"{share:4.0%} {doing}", file=sys.stderr)

    return log
