"""Pictures, videos and stimuli."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, QSizeF
from PySide6.QtWidgets import QFormLayout, QWidget

from app.controls.widgets import plain_label
from app.dialogs.dialog import Dialog
from app.dialogs.host import Host
from app.dialogs.parts import SettingsForm, choice, row
from app.dialogs.saving import recent_steps, save_as
from app.export import vector
from app.export.figures import plots_pdf, scene_figure
from app.export.film import render_run, render_steps
from app.export.pictures import render_view, save_image
from app.run_update import RunUpdate
from app.theme import theme
from model.export.display import display_files, write_display
from model.output import write_bytes
from model.progress import Progress
from model.run import Run
from model.settings.export import MOST_PIXELS, DisplaySettings, ExportSettings, FilmSettings

VIDEOS = {".mp4": "MP4 video", ".gif": "Animated GIF"}
FORMATS = {".png": "PNG, as on the screen", ".pdf": "PDF, for a paper", ".svg": "SVG, for a paper"}
WHOLE, PLOTS = "The whole window", "Plots"
FIGURE_SHAPES = {"Scene": {"width": 840}, "Binding": {"width": 800}}
ON_FIGURES = "Vector graphics on white, with a legend. Width and height set only the shape."


class PictureDialog(Dialog):
    def __init__(self, host: Host) -> None:
        super().__init__(
            host, "Export a picture", "Save…", "The view as it is when you save, drawn anew at any size."
        )
        self.format, self.view = choice("Format"), choice("View")
        for suffix, text in FORMATS.items():
            if self._views(suffix):
                self.format.addItem(text, suffix)
        self.form = SettingsForm(ExportSettings(), ("width", "height"))
        fields = QFormLayout()
        fields.addRow("Format", self.format)
        fields.addRow("View", self.view)
        self.column.addLayout(fields)
        self.column.addWidget(self.form)
        self.format.currentIndexChanged.connect(self._offer_views)
        self.view.currentTextChanged.connect(self._suggest_size)
        self._offer_views()
        self.format.setFocus()

    def start(self) -> None:
        name, suffix, latest = self.view.currentText(), self.format.currentData(), self.session.latest
        if latest is None or name not in self._views(suffix):
            self.say("That view is no longer shown.", alarming=True)
            return
        write = self._figure(name, suffix, latest) if self._is_figure() else self._picture(name, latest)
        ending = "" if name == WHOLE else f"-{name.lower().replace(' ', '-')}"
        kinds = {suffix: f"{suffix[1:].upper()} picture"}
        save_as(self.host, "Save the picture", ending, kinds, lambda path, _: write(path), self)

    def _picture(self, name: str, latest: RunUpdate) -> Callable[[Path], None]:
        size = QSize(*self.form.settings.size)
        return partial(
            save_image, render_view(self._widgets()[name], size, latest, self.host.workspace().draw)
        )

    def _figure(self, name: str, suffix: str, latest: RunUpdate) -> Callable[[Path], None]:
        page, shape = self.host.workspace().page, QSizeF(*self.form.settings.size)
        if name == PLOTS:
            content = plots_pdf(shape, page, latest)
        else:
            content = scene_figure(suffix, shape, page.renderers(latest)[name], latest.snapshot)
        return partial(write_bytes, content=content)

    def _is_figure(self) -> bool:
        return self.format.currentData() in vector.KINDS

    def _widgets(self) -> dict[str, QWidget]:
        workspace = self.host.workspace()
        return {WHOLE: workspace, **workspace.page.views()}

    def _views(self, suffix: str) -> list[str]:
        if suffix not in vector.KINDS:
            return list(self._widgets())
        page, latest = self.host.workspace().page, self.session.latest
        if latest is None or not page.can_draw(latest):
            return []
        return [*page.renderers(latest), *[PLOTS] * (suffix == ".pdf")]

    def _offer_views(self) -> None:
        chosen = self.view.currentText()
        self.view.clear()
        self.view.addItems(self._views(self.format.currentData()))
        self.view.setCurrentText(chosen)
        self.say(ON_FIGURES if self._is_figure() else "")

    def _suggest_size(self) -> None:
        name = self.view.currentText()
        if self._is_figure():
            self.form.set(ExportSettings().changed(FIGURE_SHAPES.get(name, {})))
        elif view := self._widgets().get(name):
            size = view.size() * 2
            size = size.expandedTo(QSize(64, 64))
            size = size.boundedTo(QSize(MOST_PIXELS, MOST_PIXELS))
            self.form.set(ExportSettings(width=size.width(), height=size.height()))


class VideoDialog(Dialog):
    def __init__(self, host: Host) -> None:
        super().__init__(
            host, "Export a video", "Save…", "The scene and the binding, through the window's camera."
        )
        self.source = choice("What to film")
        self.source.addItems(["A new run of the present settings", "The last seconds, as they happened"])
        session = self.session
        self.form = SettingsForm(
            FilmSettings(speed=session.speed, slow_start=session.slow_start, dark=theme().dark)
        )
        self.form.name_zero(seconds="once", fps="usual")
        self.column.addLayout(row(plain_label("Film"), self.source, stretch=1))
        self.column.addWidget(self.form)
        self.source.currentIndexChanged.connect(self._offer_for_source)

    def start(self) -> None:
        # As they are now: the session goes on while the file is chosen and written.
        latest = self.session.latest
        model = self.session.model
        clips = self.session.clips
        settings = self.session.settings
        film = self.form.settings
        assert latest and model
        snapshots = recent_steps(latest) if self.source.currentIndex() else []

        def write(path: Path, progress: Progress) -> None:
            if snapshots:
                past = film.changed({"slow_start": False})
                render_steps(path, snapshots, len(snapshots), latest.info, settings.camera, past, progress)
            else:
                render_run(path, Run.single(model, clips, settings), settings.camera, film, progress)

        save_as(self.host, "Save the video", "", VIDEOS, write, self)

    def _offer_for_source(self, past: int) -> None:
        for path in ("seconds", "slow_start"):
            self.form.controls[path].setEnabled(not past)


class StimulusDialog(Dialog):
    def __init__(self, host: Host) -> None:
        about = (
            "The perturbed dots alone, seen from the front, for an experiment with people: "
            "a video or a table, with a table of the truth beside it."
        )
        super().__init__(host, "Export the dots as a stimulus", "Save…", about)
        self.form = SettingsForm(DisplaySettings())
        self.form.name_zero(
            seconds="once",
            fps="usual",
            field="to fit",
            body_degrees="by the field",
            dot_degrees="in pixels",
            screen_width="unknown",
        )
        self.column.addWidget(self.form)

    def start(self) -> None:
        model = self.session.model
        clips = self.session.clips
        settings = self.session.settings
        display = self.form.settings
        assert model

        def write(path: Path, progress: Progress) -> None:
            write_display(path, model, clips, settings, display, progress)

        kinds = VIDEOS | {".csv": "Points table"}
        save_as(self.host, "Save the stimulus", "-stimulus", kinds, write, self, display_files)
