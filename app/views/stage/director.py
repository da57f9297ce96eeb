"""Composes the scene of a snapshot: Seen, Understood and the rivals. It holds all that eases over time."""

from collections import defaultdict
from collections.abc import Sequence

from PySide6.QtCore import QRectF

from app.moment import Cast
from app.theme import Theme
from app.views.stage import rivals
from app.views.stage.bonds import Bonds
from app.views.stage.lens import Framing
from app.views.stage.percept import PerceptPanels
from app.views.stage.scene import Scene
from app.views.stage.shot import Shot, split
from model.run import Snapshot
from model.settings.camera import CameraSettings

VIEWS = ("seen", "understood", "rivals")


class Director:
    def __init__(self, theme: Theme, views: Sequence[str] = VIEWS) -> None:
        self.theme, self.views = theme, tuple(views)
        self.pointed: tuple[int, int] | None = None
        self.restart()

    def restart(self) -> None:
        self._framings: dict[str, Framing] = defaultdict(Framing)
        self._bonds: dict[str, Bonds] = {}

    def compose(
        self,
        snapshot: Snapshot,
        cast: Cast,
        camera: CameraSettings,
        box: QRectF,
        seconds: float,
        scale: float = 1,
    ) -> Scene:
        """`seconds` have passed for the viewer since the last scene; `scale` enlarges text and lines."""
        scene, hypotheses = Scene(self.theme.background), snapshot.percept.rivals
        shot = Shot(scene, snapshot, cast, camera, self.theme, self._framings, self.pointed, seconds, scale)
        wanted = "rivals" in self.views and len(snapshot.percepts) == 1 and snapshot.dots.visible.any()
        strip = rivals.HEIGHT * scale if wanted and hypotheses is not None else 0
        rows = split(box.adjusted(0, 0, 0, -strip), rows=len(snapshot.percepts))
        for row, (kind, percept) in zip(rows, snapshot.percepts.items(), strict=True):
            bonds = self._bonds.setdefault(kind, Bonds(len(cast.points)))
            bonds.follow(snapshot, percept, seconds)
            PerceptPanels(shot, kind, bonds).draw(row, "seen" in self.views, "understood" in self.views)
        if wanted and hypotheses is not None:
            rivals.draw_rivals(shot, box.adjusted(0, box.height() - strip, 0, 0), hypotheses)
        return scene
