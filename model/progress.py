"""How long work reports to whoever waits for it."""

from collections.abc import Callable

# Called with the share done, 0 to 1, and a few words. It cancels the work by raising Cancelled.
Progress = Callable[[float, str], None]


class Cancelled(Exception):
    """The user stopped the work."""


def silent(share: float, doing: str) -> None:
    """The progress of work that nobody watches."""


def part(progress: Progress, start: float, stop: float) -> Progress:
    """The progress of a stage that fills that range of the whole."""
    return lambda share, doing: progress(start + share * (stop - start), doing)
