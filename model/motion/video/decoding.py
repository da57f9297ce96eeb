"""A video's frames as a player shows them: upright, and in square pixels."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, dropwhile, islice, repeat
from pathlib import Path
from typing import Any

import numpy as np

from model.arrays import Array
from model.errors import FileError
from model.motion.motion import Video

LONGEST_SIDE = 8192  # pixels
CUT_SECONDS = 0.5  # by which the frames may fall short of the length that the file states
FAR_FRAMES = 60  # beyond which seeking is likely to be quicker than reading on
ANIMATIONS = ("gif", "apng")  # whose frames each build on all before
# A playlist may pose as a video, and would have FFmpeg open other files or addresses.
GUARDS = {
    "format_whitelist": ",".join(["mov,matroska,avi,mpeg,mpegts,mpegvideo,asf,ogg,flv", *ANIMATIONS]),
    "protocol_whitelist": "file",
}

VideoFrame = Any  # PyAV's, which is imported only when a video is opened


class Decoder:
    """Goes once through the frames of an open file."""

    def __init__(self, path: Path, container: Any) -> None:
        from av.video.reformatter import VideoReformatter

        self.path = path
        self._container = container
        self._format = container.format.name.partition(",")[0]
        self._stream = _moving_pictures(path, container)
        self._reformatter = VideoReformatter()
        self._decoded = self._decode()
        self._first = next(self._decoded, None)
        if self._first is None:
            raise FileError(path, "the video has no frame")
        self._turn = _turn(self._first)
        self._sideways = not self._turn[0, 0]
        width = round(self._first.width * (self._stream.sample_aspect_ratio or 1))
        self.size: tuple[int, int] = self._turned(max(width, 1), self._first.height)
        _check_size(path, *self.size)
        self._is_clear = _is_clear(self._first)

    @property
    def rate(self) -> float:
        """As the file states it; 0 if it does not."""
        return float(self._stream.guessed_rate or 0)

    @property
    def tick(self) -> float:
        """The seconds that a stamp counts."""
        return float(self._stream.time_base)

    @property
    def stated_frames(self) -> int:
        """0 if the file gives no hint."""
        return self._stream.frames or round((self._container.duration or 0) / 1e6 * self.rate)

    @property
    def can_seek(self) -> bool:
        return self._format not in ANIMATIONS

    def frames(self) -> Iterator[VideoFrame]:
        last = self._first
        for last in chain([self._first], self._decoded):
            yield last
        self._check_end(last)

    def frames_from(self, stamp: int) -> Iterator[VideoFrame] | None:
        """From the one with that stamp. None if the file's index does not lead there."""
        from av import FFmpegError

        try:
            self._container.seek(stamp, stream=self._stream)
            frames = dropwhile(lambda frame: stamp_of(frame) < stamp, self._decode())
            found = next(frames, None)
        except FFmpegError:
            return None
        return chain([found], frames) if found and stamp_of(found) == stamp else None

    def fitted(self, pixels: int) -> tuple[int, int]:
        """The size, reduced to that many pixels at most."""
        width, height = self.size
        factor = min(1, math.sqrt(pixels / (width * height)))
        return max(1, round(factor * width)), max(1, round(factor * height))

    def grey(self, frame: VideoFrame, size: tuple[int, int]) -> Array:
        """(height, width) bytes. On a clear ground, what counts is how opaque a pixel is."""
        return self.colour(frame, size)[..., 3] if self._is_clear else self._picture(frame, size, "gray")

    def colour(self, frame: VideoFrame, size: tuple[int, int]) -> Array:
        """(height, width, 4) bytes of red, green, blue and opacity."""
        return self._picture(frame, size, "rgba")

    def _picture(self, frame: VideoFrame, size: tuple[int, int], layout: str) -> Array:
        width, height = self._turned(*size)
        scaled = self._reformatter.reformat(frame, width, height, layout, interpolation="AREA", threads=1)
        picture = scaled.to_ndarray()
        if self._sideways:
            picture = picture.swapaxes(0, 1)
        across, down = self._turn.sum(axis=0)
        return np.ascontiguousarray(picture[::down, ::across])

    def _turned(self, width: int, height: int) -> tuple[int, int]:
        return (height, width) if self._sideways else (width, height)

    def _decode(self) -> Iterator[VideoFrame]:
        for packet in self._container.demux(self._stream):
            if packet.is_corrupt:
                raise FileError(self.path, "the video is cut or damaged")
            yield from packet.decode()

    def _check_end(self, last: VideoFrame) -> None:
        if self._format == "gif" and _is_cut_gif(self.path):
            raise FileError(self.path, "the video is cut or damaged")
        stated = self._stated_end()
        reached = (stamp_of(last) + (last.duration or 0)) * self.tick
        if stated - reached > CUT_SECONDS + 1 / (self.rate or 1):
            raise FileError(self.path, f"the video is cut: it ends after {reached:.1f} of {stated:.1f} s")

    def _stated_end(self) -> float:
        """In seconds. 0 where the file's length is an estimate, or may be that of its sound."""
        stream = self._stream
        if self._format == "mov":
            return ((stream.start_time or 0) + (stream.duration or 0)) * self.tick
        if self._format == "matroska" and len(self._container.streams) == 1:
            return (self._container.duration or 0) / 1e6
        return 0


@contextmanager
def decoder(path: Path) -> Iterator[Decoder]:
    import av

    if path.suffix.lower() == ".webp":
        raise FileError(path, "an animated WebP cannot be read; save it as GIF or MP4")
    try:
        # Without "file:", a name with a colon would be taken for an address.
        with av.open(f"file:{path}", container_options=GUARDS, metadata_errors="replace") as container:
            yield Decoder(path, container)
    except av.FFmpegError as error:
        if isinstance(error, FileNotFoundError | PermissionError):
            raise FileError(path, f"cannot be read: {error.strerror}") from None
        raise FileError(path, "this is no video, or a cut or damaged one") from None


def stamp_of(frame: VideoFrame) -> int:
    """0 in a stream that has no times."""
    return frame.best_effort_timestamp or 0


class PictureReader:
    """Any frame of a video in colour. The next one is the quickest to get."""

    def __init__(self, video: Video, pixels: int) -> None:
        self._video = video
        self._pixels = pixels  # at most
        self._frames: Iterator[tuple[Decoder, VideoFrame]] | None = None
        self._next = 0

    def read(self, number: int) -> Array:
        """(height, width, 4), by the frame's number in the file."""
        is_far = number - self._next > FAR_FRAMES and self._video.stamps is not None
        if self._frames is None or number < self._next or is_far:
            self._frames = _frames_from(self._video, number)
            self._next = number
        found = next(islice(self._frames, number - self._next, None), None)
        if found is None:
            raise FileError(self._video.path, "the video has changed since it was opened")
        self._next = number + 1
        source, frame = found
        return source.colour(frame, source.fitted(self._pixels))


def _frames_from(video: Video, start: int) -> Iterator[tuple[Decoder, VideoFrame]]:
    if video.stamps is not None and start:
        with decoder(video.path) as source:
            if frames := source.frames_from(int(video.stamps[start])):
                yield from zip(repeat(source), frames)
                return
    with decoder(video.path) as source:
        yield from zip(repeat(source), islice(source.frames(), start, None))


def _moving_pictures(path: Path, container: Any) -> Any:
    """The stream that a player would show."""
    stream = container.streams.best("video")
    if stream is None:
        raise FileError(path, "it holds no video")
    if stream.codec_context is None:
        raise FileError(path, "its kind of compression cannot be read; save it as MP4 with H.264")
    _check_size(path, stream.width, stream.height)
    stream.thread_count = 1
    return stream


def _check_size(path: Path, width: int, height: int) -> None:
    if max(width, height) > LONGEST_SIDE:
        raise FileError(path, f"{width:,} by {height:,} pixels is over the limit of {LONGEST_SIDE:,} a side")


def _is_cut_gif(path: Path) -> bool:
    """A frame ends with a zero, and the file with a semicolon. Some programs omit that, or add bytes."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 64))
        end = file.read()
    return not end.endswith(b"\0") and b"\0;" not in end


def _turn(frame: VideoFrame) -> Array:
    """(2, 2) of 0, 1 and -1: shown x and y = stored x and y · turn. It may mirror, too."""
    stated = frame.side_data.get("DISPLAYMATRIX")
    if stated is None:
        return np.eye(2, dtype=int)
    matrix = np.frombuffer(stated, np.int32).reshape(3, 3)[:2, :2].astype(float)
    sideways = abs(matrix[0, 1]) > abs(matrix[0, 0])
    return np.where(matrix < 0, -1, 1) * np.eye(2, dtype=int)[:: -1 if sideways else 1]


def _is_clear(frame: VideoFrame) -> bool:
    has_opacity = frame.format.has_palette or any(part.is_alpha for part in frame.format.components)
    return has_opacity and bool(np.median(frame.to_ndarray(format="rgba")[::4, ::4, 3]) < 128)
