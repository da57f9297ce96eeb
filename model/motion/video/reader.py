"""A point-light video as a capture of its dots, in pixels from the top left corner."""

from collections.abc import Callable, Iterator
from itertools import count, islice, repeat
from pathlib import Path

import numpy as np

from model.arrays import Array
from model.errors import FileError
from model.motion.formats.capture import Capture
from model.motion.limits import MAX_DOTS, check_size
from model.motion.motion import Video
from model.motion.video.columns import in_columns
from model.motion.video.decoding import Decoder, VideoFrame, decoder, stamp_of
from model.motion.video.discs import NO_DOTS
from model.motion.video.finder import DotFinder
from model.motion.video.guess import OrdinaryFootage
from model.motion.video.survey import survey
from model.progress import Progress
from model.settings.source import ClipSettings

STRETCH = 300  # frames that share a survey; after them, the ground and the dots may look otherwise
SHORTEST_STRETCH = 30  # a shorter rest keeps the survey before
PATIENCE = 4  # stretches within which the first dots must come
SAMPLES = 10  # pictures for a survey, and up to twice as many
PIXELS = 1920 * 1200  # to which a larger picture is reduced
ROUNDING = 0.00101  # seconds; WebM and Matroska count in thousandths
NO_DISPLAY = (
    "it shows no point-light display, which is small dots on a still ground; for ordinary footage, "
    "open the keypoint files that a pose estimator such as OpenPose or DeepLabCut makes of it"
)


def read_video(path: Path, settings: ClipSettings, progress: Progress) -> Capture:
    """Frames before the settings' start are left empty, and those after their stop are not read."""
    stamps: list[int] = []
    frames: list[Array] = []
    with decoder(path) as source, decoder(path) as scout:
        total = min(source.stated_frames, settings.stop or source.stated_frames)
        check_size(path, total, 1)

        def report() -> None:
            progress(len(frames) / max(total, len(frames) + 1), f"Finding the dots in {path.name}")

        size = source.fitted(PIXELS)
        finders = _finders(scout, size, settings, report)
        for number, frame in enumerate(islice(source.frames(), settings.stop or None)):
            report()
            finder = next(finders) if number >= settings.start else None
            dots = finder.find(source.grey(frame, size)) if finder else NO_DOTS
            if len(dots) > MAX_DOTS:
                raise FileError(path, f"frame {number} is over the limit of {MAX_DOTS} dots")
            check_size(path, number + 1, len(dots))
            stamps.append(stamp_of(frame))
            frames.append((dots + 0.5) * np.divide(source.size, size))
        time = _times(np.array(stamps), source)
        can_seek = source.can_seek and (np.diff(stamps) > 0).all()
    if len(frames) <= settings.start:
        end = settings.stop or f"the end, at {len(frames)}"
        raise FileError(path, f"there are no frames from {settings.start} to {end}")
    if not any(map(len, frames)):
        raise FileError(path, NO_DISPLAY)
    check_size(path, len(frames), max(map(len, frames)))
    positions = in_columns(frames, np.arange(len(frames)) if time is None else time)
    names = tuple(f"dot{column + 1}" for column in range(positions.shape[1]))
    video = Video(path.absolute(), source.size, np.array(stamps) if can_seek else None)
    return Capture(names, positions.round(3), time=time, time_unit=1, unit_cm=1, up="-y", video=video)


def _finders(
    scout: Decoder, size: tuple[int, int], settings: ClipSettings, report: Callable[[], None]
) -> Iterator[DotFinder | None]:
    """One for each frame. The scout runs a stretch ahead, so that no picture has to be kept for long."""
    frames = islice(scout.frames(), settings.start, settings.stop or None)
    finder = None
    has_dots = False
    for stretch in count(1):
        pictures, length = _sampled(scout, islice(frames, STRETCH), size, report)
        if not length:
            raise FileError(scout.path, "the video changed while it was read")
        is_hopeless = stretch >= PATIENCE
        try:
            if length >= SHORTEST_STRETCH or finder is None:
                finder = survey(pictures)
        except OrdinaryFootage:
            finder = None
            is_hopeless = True
        has_dots |= finder is not None
        if is_hopeless and not has_dots:
            raise FileError(
                scout.path, NO_DISPLAY + "; if dots come later, give --start" * (length == STRETCH)
            )
        yield from repeat(finder, length)


def _sampled(
    scout: Decoder, frames: Iterator[VideoFrame], size: tuple[int, int], report: Callable[[], None]
) -> tuple[list[Array], int]:
    """Evenly spaced pictures of the frames, and the number of frames, which is not known beforehand."""
    pictures: list[Array] = []
    stride = 1
    length = 0
    for frame in frames:
        report()
        if length % stride == 0:
            pictures.append(scout.grey(frame, size))
        if len(pictures) == 2 * SAMPLES + 1:
            pictures = pictures[::2]
            stride *= 2
        length += 1
    return pictures, length


def _times(stamps: Array, source: Decoder) -> Array | None:
    """(frames,) in seconds. None if the file has neither times nor a rate."""
    steps = np.diff(stamps) * source.tick
    rises = steps > 0
    usual = np.median(steps[rises]) if rises.any() else 1 / source.rate if source.rate else None
    if usual is None:
        return None
    time = np.cumulative_sum(np.where(rises, steps, usual), include_initial=True)  # joined files start anew
    regular = np.arange(len(time)) / (source.rate or 1 / usual)
    return regular if np.abs(time - regular).max() < ROUNDING else time
