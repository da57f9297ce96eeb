"""Builds the scene of a snapshot: Seen, Understood and the rivals. It keeps the cameras between scenes."""

from bisect import bisect
from collections import defaultdict, deque
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage

from app.run_info import RunInfo
from app.summary import attended
from app.theme import Theme
from app.views.stage import rivals
from app.views.stage.camera import Framing
from app.views.stage.drawing import Drawing, split
from app.views.stage.percept import PerceptPanels
from app.views.stage.scene import Scene
from app.views.stage.video import Pictures
from model.arrays import Array
from model.settings.camera import CameraSettings
from model.snapshot import Snapshot

VIEWS = ("seen", "understood", "rivals")
TRAIL_PICTURES = 30


class SceneBuilder:
    def __init__(self, theme: Theme, views: Sequence[str] = VIEWS, reader: type[Pictures] = Pictures) -> None:
        self.theme, self.views = theme, tuple(views)
        self.pointed: tuple[int, int] | None = None
        self._reader = reader
        self._pictures: Pictures | None = None
        self.restart()

    def restart(self) -> None:
        self._framings: dict[str, Framing] = defaultdict(Framing)
        self._trail: deque[Array] = deque(maxlen=TRAIL_PICTURES)  # the dots, newest last
        self._step = -1
        self._size = 1.0  # of the stimulus, where that is above 1

    def compose(
        self,
        snapshot: Snapshot,
        info: RunInfo,
        camera: CameraSettings,
        box: QRectF,
        seconds: float,
        scale: float = 1,
    ) -> Scene:
        """`seconds` have passed for the viewer since the last scene; `scale` enlarges text and lines."""
        scene = Scene(self.theme.background)
        self._follow_size(max(1.0, 1 / float(snapshot.truth.scale)))
        picture = self._picture(snapshot, info)
        drawing = Drawing(
            scene, snapshot, info, camera, self.theme, self._framings, self.pointed, seconds, scale, picture
        )
        if snapshot.step != self._step:
            self._step = int(snapshot.step)
            self._trail.append(snapshot.dots.position)

        wanted = "rivals" in self.views and len(snapshot.percepts) == 1 and snapshot.dots.visible.any()
        chosen = snapshot.percept.bodies[attended(snapshot.percept, camera.body - 1)]
        shown = chosen.rivals if wanted else None
        strip = 0 if shown is None else rivals.HEIGHT * scale
        rows = split(box.adjusted(0, 0, 0, -strip), rows=len(snapshot.percepts))
        for row, kind in zip(rows, snapshot.percepts, strict=True):
            panels = PerceptPanels(drawing, kind, self._trail)
            panels.draw(row, "seen" in self.views, "understood" in self.views)
        if shown is not None:
            rivals.draw_rivals(drawing, box.adjusted(0, box.height() - strip, 0, 0), shown)
        return scene

    def _follow_size(self, size: float) -> None:
        """The cameras back away from a growing body at once, and so must come back as quickly."""
        if size < self._size:
            for name, framing in self._framings.items():
                if not name.startswith("understood"):
                    framing.shrink(size / self._size)
        self._size = size

    def _picture(self, snapshot: Snapshot, info: RunInfo) -> QImage | None:
        """The frame of the video, if the clip is one."""
        clip = min(bisect(info.starts, snapshot.frame), len(info.videos)) - 1
        start, stop = info.starts[clip : clip + 2]
        video = info.videos[clip]
        if video is None or "seen" not in self.views or np.isnan(snapshot.truth.picture).any():
            self._pictures = None
            return None
        if self._pictures is None or self._pictures.video is not video:
            self._pictures = self._reader(video, stop - start)
        return self._pictures.at(int(snapshot.frame) - start)
