"""The pictures of a video, for the scene to lie on. Only a few are in memory at a time."""

from collections.abc import Sequence
from threading import Thread

import numpy as np
from PySide6.QtGui import QImage

from model.errors import FileError
from model.motion.motion import Video
from model.motion.video.decoding import PictureReader

PIXELS = 1280 * 720  # to which a larger picture is reduced
AHEAD, BEHIND = 12, 4  # frames that are kept ready


class Pictures:
    """For a film, which waits for each picture."""

    def __init__(self, video: Video, frames: int) -> None:
        self.video = video
        self.frames = frames  # of the clip
        self._reader = PictureReader(video, PIXELS)
        self._ready: dict[int, QImage] = {}  # by the clip's frame

    def at(self, frame: int) -> QImage | None:
        if frame not in self._ready:
            self._ready = {frame: self._read(frame)}
        return self._ready[frame]

    def _read(self, frame: int) -> QImage:
        pixels = self._reader.read(self.video.first + frame)
        height, width, _ = pixels.shape
        image = QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGBA8888)
        return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)  # a copy, and quick to draw


class PicturesAhead(Pictures):
    """For the window, which never waits: a thread reads ahead, and ends whenever it has caught up."""

    def __init__(self, video: Video, frames: int) -> None:
        super().__init__(video, frames)
        self._wanted = 0
        self._latest: QImage | None = None
        self._thread: Thread | None = None
        self._is_lost = False

    def at(self, frame: int) -> QImage | None:
        """After a leap, an earlier picture stands in for a moment. None if the file can no longer be read."""
        self._wanted = frame
        is_reading = self._thread and self._thread.is_alive()
        if not (is_reading or self._is_lost) and self._lacking():
            self._thread = Thread(target=self._catch_up, name="video", daemon=True)
            self._thread.start()
        self._latest = self._ready.get(frame, self._latest)
        return None if self._is_lost else self._latest

    def _catch_up(self) -> None:
        try:
            while lacking := self._lacking():
                frame = lacking[0]
                is_awaited = frame == self._wanted
                image = self._read(frame)
                kept = {near: self._ready[near] for near in self._around(-BEHIND) if near in self._ready}
                self._ready = kept | {frame: image}  # replaced whole, since the window reads it meanwhile
                if is_awaited:
                    self._latest = image
        except FileError:
            self._is_lost = True

    def _lacking(self) -> list[int]:
        return [frame for frame in self._around(0) if frame not in self._ready]

    def _around(self, first: int) -> Sequence[int]:
        """The frames from that far after the wanted one. The clip may loop."""
        return ((self._wanted + np.arange(first, AHEAD)) % self.frames).tolist()
