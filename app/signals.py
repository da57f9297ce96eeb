"""Ctrl+C, `kill` and a closed terminal all stop the program in the same orderly way."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Timer

STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
GRACE_SECONDS = 3.0  # for tidying up; a step that cannot be interrupted is not waited for


@contextmanager
def on_stop_signal(stop: Callable[[int], None]) -> Iterator[None]:
    """Calls `stop` with the exit status, at the first signal only: another must not cut the tidying short."""
    deadline: Timer | None = None

    def handle(number: int, frame: object) -> None:
        nonlocal deadline
        if deadline is None:
            status = 128 + number
            deadline = Timer(GRACE_SECONDS, _give_up, [status])
            deadline.start()
            stop(status)

    heeded = [number for number in STOP_SIGNALS if signal.getsignal(number) != signal.SIG_IGN]  # as by nohup
    previous = {number: signal.signal(number, handle) for number in heeded}
    try:
        yield
    finally:
        if deadline:
            deadline.cancel()
        for number, handler in previous.items():
            signal.signal(number, handler)


def _give_up(status: int) -> None:
    from rich.console import Console

    from model.processes import exit_now  # brings numpy, which help does without

    try:
        Console(stderr=True).show_cursor()  # a progress bar may have hidden it
    finally:
        exit_now(status)
