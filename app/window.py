"""The main window: it joins the session, the menus and the workspace."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QIcon
from PySide6.QtWidgets import QMainWindow, QWidget

from app.collector import Collector
from app.dialogs.choosers import confirm
from app.dialogs.dialog import Dialog
from app.dialogs.host import Host
from app.dialogs.importing import ask_about
from app.menus import Menus
from app.opener import Opener
from app.preferences import preferences
from app.presets import Preset, presets, start_settings
from app.session import Session
from app.theme import DARK, LIGHT, Theme, theme, use_theme
from app.views.lecture.screen import LectureScreen
from app.workspace import Workspace
from model.assets import ASSETS
from model.motion.joints import JOINTS
from model.settings.run import RunSettings

NAME = "Gestalt Viewer"
SIZE = QSize(1280, 720)
FRAME = QSize(8, 40)  # room for the border and the title bar, whose size is unknown until they are shown
NOTICE_SECONDS = 8


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle(NAME)
        self.setAcceptDrops(True)
        self.setWindowIcon(QIcon(str(ASSETS / "icon.svg")))
        use_theme(_preferred_theme())
        self._collector = Collector(self)
        self.session = Session(self)
        self.session.set_pace(1.0, preferences().switch("slow_start"))
        self.opener = Opener(self, self.session)
        self.host = Host(self, self.session, self.opener, self.notify, lambda: self.workspace)
        self.menus = Menus(self, self.host, self.opener)
        self.preset: Preset | None = None
        self.lecture: LectureScreen | None = None  # while it shows
        self._preset_place = 0  # of the last one asked for; the window starts on the first
        self._rigs_asked: set[tuple[str, ...]] = set()
        self._asks_before_quit = True
        self._build("Perception")
        self.workspace.finish_page()

        self.menus.page_chosen.connect(self.show_page)
        self.menus.preset_chosen.connect(self.choose_preset)
        self.menus.preset_stepped.connect(self.step_preset)
        self.menus.lecture_wanted.connect(self.show_lecture)
        self.menus.lecture_left.connect(self.leave_lecture)
        self.menus.theme_chosen.connect(self.choose_theme)
        self.menus.renderer_changed.connect(self.rebuild)
        self.session.failed.connect(self.complain)
        self.session.noted.connect(self.notify)
        self.session.loaded.connect(self._collector.catch_up)
        self.session.loaded.connect(self._show_title)
        self.session.loaded.connect(self._ask_about_new_rig)
        self.opener.opening.connect(self._clear)
        self.opener.offering.connect(lambda *offer: self.workspace.message.offer(*offer))
        self.opener.asking.connect(partial(ask_about, self.host))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_theme)
        if not self.restoreGeometry(preferences().state("geometry")):
            self.resize(SIZE.boundedTo(self.screen().availableSize() - FRAME))

    def start(self, settings: RunSettings | None = None, files: Sequence[Path] = ()) -> None:
        """Plays at once. The built-in walker runs until the files are in, and stays if they fail."""

        def fall_back(error: Exception) -> None:
            self.session.tasks.report(error)
            if settings is not None:
                self.session.apply(start_settings())

        self.session.apply(settings or start_settings(), fall_back, lambda: self.opener.open_files(files))
        self.session.play()

    def notify(self, text: str) -> None:
        self.workspace.message.say(text, seconds=NOTICE_SECONDS)

    def complain(self, text: str) -> None:
        self.workspace.message.say(text, alarming=True)

    def views(self) -> dict[str, QWidget]:
        return self.workspace.page.views()

    def show_page(self, title: str, sections: list[str] | None = None) -> None:
        self.workspace.show_page(title, sections)
        self.workspace.show_preset(self.preset)

    def choose_preset(self, title: str) -> None:
        preset = presets()[title]
        self._preset_place = list(presets()).index(title)

        def show() -> None:
            self.preset = preset
            self.show_page(preset.page, preset.sections)
            self.session.play()

        self._clear(False)
        self.session.apply(preset.settings, done=show)

    def step_preset(self, by: int) -> None:
        titles = list(presets())
        self.choose_preset(titles[(self._preset_place + by) % len(titles)])

    def show_lecture(self, reveal: bool = False) -> None:
        if self.lecture is None:
            self.lecture = LectureScreen(self, self.session, self.menus.lecture_keys, lambda: self.preset)
            self.lecture.left.connect(self._forget_lecture)
            self.menus.actions["leave"].setEnabled(True)
        self.lecture.present()
        if reveal:
            self.lecture.reveal()
        else:
            self.lecture.conceal()

    def leave_lecture(self) -> None:
        if self.lecture:
            self.lecture.close()

    def choose_theme(self, name: str) -> None:
        preferences().setValue("theme", name)
        self._follow_theme()

    def rebuild(self) -> None:
        """Builds the widgets anew, in the preferred colours. The run goes on."""
        preferences().save_layout(self.workspace)
        old = self.workspace
        page = old.wanted_page
        playing = self.session.playing
        self.session.play(False)  # beside the worker, building takes twice as long
        old.hide()
        old.deleteLater()
        QGuiApplication.sendPostedEvents(old, QEvent.Type.DeferredDelete)  # or it would be restyled first
        use_theme(_preferred_theme())
        self._build(page)
        self.session.play(playing)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.opener.open_files(
            [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        )

    def quit_unasked(self) -> None:
        self._asks_before_quit = False
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._asks_before_quit and (losses := self._losses_on_quit()):
            event.ignore()
            confirm(self, "\n".join([*losses, "", "Quit all the same?"]), self.quit_unasked)
            return
        self.leave_lecture()
        preferences().setValue("geometry", self.saveGeometry())
        preferences().save_layout(self.workspace)
        self.hide()  # a task may need a moment to notice that it is cancelled
        self.session.close()
        self._collector.stop()

    def _losses_on_quit(self) -> list[str]:
        tasks = [task for task in self.session.tasks.running if task.ask_before_quit and not task.cancelled]
        unfinished = [f"“{task.title}” is still under way." for task in tasks]
        dialogs = self.findChildren(Dialog)
        unsaved = [f"{dialog.unsaved} is not saved." for dialog in dialogs if dialog.unsaved]
        return unfinished + unsaved

    def _build(self, page: str) -> None:
        self.workspace = Workspace(self.session, self.menus.actions, [self.menus.adding, self.menus.people])
        self.workspace.preset_chosen.connect(self.choose_preset)
        self.setCentralWidget(self.workspace)
        self.show_page(page)

    def _forget_lecture(self) -> None:
        self.lecture = None
        self.menus.actions["leave"].setEnabled(False)
        self.activateWindow()

    def _follow_theme(self) -> None:
        if _preferred_theme() is not theme():
            self.rebuild()

    def _clear(self, lesson: bool) -> None:
        self.workspace.message.hide()
        if lesson and self.preset:
            self.preset = None
            self.workspace.show_preset(None)

    def _ask_about_new_rig(self) -> None:
        """Once for each skeleton whose joints have names that neither the model nor any known rig has."""
        model = self.session.model
        if model is None or set(model.points) != set(JOINTS):
            return
        for index, clip in enumerate(self.session.clips):
            unknown = clip.dims == 3 and clip.bones and not clip.names_most_of(JOINTS)
            if unknown and clip.points not in self._rigs_asked:
                from app.dialogs.joints import JointsDialog

                if dialog := JointsDialog.present(self.host):
                    self._rigs_asked.add(clip.points)
                    dialog.list_clips(index)

    def _show_title(self) -> None:
        clips = ", ".join(clip.name for clip in self.session.clips[:4])
        self.setWindowTitle(f"{clips} · model {Path(self.session.settings.model).stem} · {NAME}")


def _preferred_theme() -> Theme:
    """Point lights are at home in the dark, so that is the choice where the system states none."""
    system = LIGHT if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Light else DARK
    return {"light": LIGHT, "dark": DARK}.get(preferences().text("theme"), system)
