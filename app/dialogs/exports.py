"""Pictures, videos and stimuli."""

from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from app.controls.widgets import plain_label
from app.dialogs.dialog import Dialog
from app.dialogs.host import Host
from app.dialogs.parts import SettingsForm, choice, row
from app.dialogs.saving import recent_steps, save_as
from app.export.film import render_run, render_steps
from app.export.pictures import render_view, save_image
from app.theme import theme
from model.export.display import display_files, write_display
from model.progress import Progress
from model.run import Run
from model.settings.export import MOST_PIXELS, DisplaySettings, ExportSettings, FilmSettings

VIDEOS = {".mp4": "MP4 video", ".gif": "Animated GIF"}
WHOLE = "The whole window"


class PictureDialog(Dialog):
    def __init__(self, host: Host) -> None:
        super().__init__(
            host, "Export a picture", "Save…", "The view as it is when you save, drawn anew at any size."
        )
        self.view = choice("View")
        self.view.addItems([WHOLE, *host.workspace().page.views()])
        self.form = SettingsForm(ExportSettings(), ("width", "height"))
        self.column.addLayout(row(plain_label("View"), self.view, stretch=1))
        self.column.addWidget(self.form)
        self.view.currentTextChanged.connect(self._suggest_size)
        self._suggest_size()

    def start(self) -> None:
        view = self._widget()
        latest = self.session.latest
        if view is None or latest is None:
            self.say("That view is no longer shown.", alarming=True)
            return
        workspace = self.host.workspace()
        image = render_view(view, QSize(*self.form.settings.size), latest, workspace.draw)
        ending = "" if view is workspace else f"-{self.view.currentText().lower()}"
        save_as(
            self.host,
            "Save the picture",
            ending,
            {".png": "PNG picture"},
            lambda path, _: save_image(image, path),
            self,
        )

    def _widget(self) -> QWidget | None:
        workspace = self.host.workspace()
        return {WHOLE: workspace, **workspace.page.views()}.get(self.view.currentText())

    def _suggest_size(self) -> None:
        if view := self._widget():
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
        self.form.name_zero(seconds="once", fps="usual", field="to fit")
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
