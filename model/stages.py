"""The progress of work that has several stages."""

from model.progress import Progress


def part(progress: Progress, start: float, stop: float) -> Progress:
    """The progress of a stage that fills that range of the whole."""
    return lambda share, doing: progress(start + share * (stop - start), doing)
