"""Counting the steps of an export."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from model.progress import Progress
from model.stimulus.stimulus import Stimulus

T = TypeVar("T")


def steps_in(stimulus: Stimulus, seconds: float) -> int:
    """The steps that take that long. No seconds mean once through the clips, or through the exposure."""
    if not seconds:
        return stimulus.exposed
    return max(1, round(seconds / stimulus.playlist.poses.seconds.mean()))


def with_progress(items: Iterable[T], count: int, progress: Progress, doing: str) -> Iterator[T]:
    for done, item in enumerate(items):
        progress(done / count, doing)
        yield item
