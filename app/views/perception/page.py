"""Binding, perspective and action, as the observer finds them."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QVBoxLayout, QWidget

from app.controls.form import Section
from app.controls.observer import ImaginationSection, ObserverSection
from app.controls.widgets import packed
from app.preferences import preferences
from app.run_update import RunUpdate
from app.session import Session
from app.views.page import Page
from app.views.perception.codes import Codes
from app.views.perception.heatmap import Heatmap
from app.views.perception.timeline import Timeline
from app.views.picture import Renderer
from app.views.stage.view import Stage

FIGURES = {
    "Scene and binding": ("seen", "understood", "binding"),
    "Scene": ("seen", "understood"),
    "Binding": ("binding",),
}


class PerceptionPage(Page):
    title = "Perception"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.stage = Stage(session, preferences().switch("opengl"))
        self.heatmap, self.timeline, self.codes = Heatmap(), Timeline(), Codes()
        self.heatmap.pointed.connect(self._point)
        self.heatmap.body_chosen.connect(lambda place: session.change({"camera.body": place + 1}))
        self.codes_fold = Section("Population codes", session, expanded=False)
        self.codes_fold.addWidget(self.codes)

        scenes = QWidget()
        column = packed(QVBoxLayout(scenes), 2)
        column.addWidget(self.stage, 1)
        column.addWidget(self.codes_fold)
        charts = _splitter("charts", Qt.Orientation.Vertical, {self.heatmap: 460, self.timeline: 540})
        layout = packed(QVBoxLayout(self))
        layout.addWidget(_splitter("perception", Qt.Orientation.Horizontal, {scenes: 1120, charts: 880}))

    def controls(self) -> list[QWidget]:
        return [ImaginationSection(self.session), ObserverSection(self.session)]

    def draw(self, latest: RunUpdate) -> None:
        self.heatmap.setHidden(bool(latest.info.pooled_cells))
        self.stage.draw(latest)
        for view in (self.heatmap, self.timeline, self.codes):
            if view.isVisible():
                view.draw(latest, self.session.settings.camera.body - 1)

    def renderers(self, latest: RunUpdate) -> dict[str, Renderer]:
        camera, summed = self.session.settings.camera, self.heatmap.summed
        return {
            name: Renderer(latest.info, camera, False, views, summed)
            for name, views in FIGURES.items()
            if "binding" not in views or not latest.info.pooled_cells
        }

    def copy_of_plots(self, latest: RunUpdate) -> QWidget:
        copy = Timeline()
        copy.longest = self.timeline.longest
        copy.draw(latest, self.session.settings.camera.body - 1)
        return copy

    def views(self) -> dict[str, QWidget]:
        views = {"Scene": self.stage, "Binding": self.heatmap, "Plots": self.timeline, "Codes": self.codes}
        return {name: view for name, view in views.items() if view.isVisible()}

    def _point(self, pointed: tuple[int, int] | None) -> None:
        self.stage.builder.pointed = pointed


def _splitter(name: str, orientation: Qt.Orientation, shares: dict[QWidget, int]) -> QSplitter:
    """The window remembers the sizes of a splitter that has a name."""
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=5)
    splitter.setObjectName(name)
    for widget in shares:
        splitter.addWidget(widget)
    splitter.setSizes(list(shares.values()))
    return splitter
