"""The menu bar and the keys."""

from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from app import help_pages
from app.controls.widgets import spoken
from app.dialogs.host import Host
from app.opener import Opener
from app.pace import SPEEDS
from app.preferences import preferences
from app.presets import start_settings, world_presets
from app.workspace import PAGES
from model.gestalt.files import built_in_models
from model.motion.files import BUILT_IN
from model.settings.camera import CameraSettings
from model.settings.source import ClipSettings

CAMERAS = {  # azimuth and elevation, on the keys from 1
    "Oblique": (CameraSettings().azimuth, CameraSettings().elevation),
    "Front": (0, 0),
    "Left side": (90, 0),
    "Back": (180, 0),
    "Right side": (-90, 0),
    "Top": (0, 90),
}


def add_action(menu: QMenu, text: str, handler: Callable[[], object], *keys: str, tip: str = "") -> QAction:
    action = menu.addAction(text)
    action.setShortcuts([QKeySequence(key) for key in keys])
    action.setToolTip(tip)
    action.triggered.connect(lambda: handler())
    return action


class Menus(QObject):
    page_chosen = Signal(str)
    preset_chosen = Signal(str)
    preset_stepped = Signal(int)
    lecture_wanted = Signal(bool)  # whether the model is to be revealed
    lecture_left = Signal()
    theme_chosen = Signal(str)
    renderer_changed = Signal()

    def __init__(self, window: QMainWindow, host: Host, opener: Opener) -> None:
        super().__init__(window)
        self.window = window
        self.host = host
        self.session = host.session
        self.opener = opener
        titles = ("&File", "&Run", "&Model", "&Experiments", "&View", "&Help")
        self.by_title = {title.replace("&", ""): window.menuBar().addMenu(title) for title in titles}
        self.actions: dict[str, QAction] = {}  # those that buttons use too
        self._file()
        self._run()
        self._model()
        self._experiments()
        self._view()
        self._help()

    def _file(self) -> None:
        menu = self.by_title["File"]
        self.actions["open"] = add_action(menu, "&Open…", self.opener.ask_recordings, "Ctrl+O")
        self.recent = menu.addMenu("Open &recent")
        self.recent.aboutToShow.connect(self._list_recent)
        built_in, self.adding = menu.addMenu("Open &built-in"), menu.addMenu("&Add a clip")
        add_action(
            self.adding, "From a file…", partial(self.opener.ask_recordings, append=True), "Ctrl+Shift+O"
        )
        self.people = menu.addMenu("Add a p&erson")
        self.actions["person"] = add_action(self.people, "From a file…", self.opener.ask_person)
        self.actions["together"] = add_action(
            menu, "Open people recorded to&gether…", self.opener.ask_together
        )
        for name in BUILT_IN:
            add_action(self.people, spoken(name).capitalize(), partial(self.opener.add_people, [name]))
            for submenu, append in ((built_in, False), (self.adding, True)):
                opening = partial(self.opener.open_clips, [ClipSettings(file=name)], append)
                add_action(submenu, spoken(name).capitalize(), opening)
        digits = built_in.addMenu("Digit")
        for digit in range(10):
            add_action(
                digits, str(digit), partial(self.opener.open_clips, [ClipSettings(file=f"digit{digit}")])
            )
        self._dialog(menu, "Open a &CMU trial…", "cmu.CmuDialog.present")
        self._dialog(menu, "Recording o&ptions…", "recording.RecordingDialog.present", "Ctrl+I")
        self._dialog(menu, "Assign &joints…", "joints.JointsDialog.present", "Ctrl+J")
        menu.addSeparator()
        add_action(menu, "Open se&ttings…", self.opener.ask_settings)
        self._dialog(menu, "&Save settings…", "saving.save_settings_as", "Ctrl+S")
        menu.addSeparator()
        self._export(menu)
        menu.addSeparator()
        add_action(menu, "&Quit", self.window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _export(self, parent: QMenu) -> None:
        menu = self.by_title["Export"] = parent.addMenu("&Export")
        self._dialog(menu, "&Picture…", "exports.PictureDialog.present", "Ctrl+P")
        self._dialog(menu, "&Video…", "exports.VideoDialog.present", "Ctrl+E")
        self._dialog(menu, "&Dots as a stimulus…", "exports.StimulusDialog.present")
        self._dialog(menu, "Plotted &series…", "saving.export_series")
        self._dialog(menu, "&Codes and binding…", "saving.export_codes")

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in preferences().recent_files():
            add_action(self.recent, str(path).replace("&", "&&"), partial(self.opener.open_files, [path]))
        if self.recent.isEmpty():
            self.recent.addAction("No files yet").setEnabled(False)

    def _run(self) -> None:
        menu, session = self.by_title["Run"], self.session
        self.actions |= {
            "play": add_action(menu, "Play or pause", lambda: session.play(not session.playing), "Space"),
            "forward": add_action(menu, "Next frame", partial(session.step, 1), "Right"),
            "back": add_action(menu, "Previous frame", partial(session.step, -1), "Left"),
            "faster": add_action(menu, "Faster", partial(self._shift_speed, 1), "+", "="),
            "slower": add_action(menu, "Slower", partial(self._shift_speed, -1), "-"),
        }
        menu.addSeparator()
        scramble = "Forgets which dot is which, so that the observer must bind afresh"
        self.actions["scramble"] = add_action(menu, "Scramble", session.scramble, "S", tip=scramble)
        reset = "Starts again, with an observer that knows nothing"
        self.actions["reset"] = add_action(menu, "Reset", session.reset, "R", tip=reset)
        self._switch(
            menu, "Start slowly after a reset", "slow_start", lambda on: session.set_pace(session.speed, on)
        )

    def _shift_speed(self, by: int) -> None:
        place = min(max(SPEEDS.index(self.session.speed) + by, 0), len(SPEEDS) - 1)
        self.session.set_pace(SPEEDS[place], self.session.slow_start)

    def _model(self) -> None:
        menu = self.by_title["Model"]
        self.models = {
            name: add_action(menu, f"Built in: {spoken(name)}", partial(self._open_built_in_model, name))
            for name in built_in_models()
        }
        self._own_model = menu.addAction("")
        for action in (*self.models.values(), self._own_model):
            action.setCheckable(True)
        menu.aboutToShow.connect(self._tick_model)
        menu.addSeparator()
        add_action(menu, "&Load a model…", self.opener.ask_model)
        self._dialog(menu, "&Save the model…", "saving.save_model_as")
        menu.addSeparator()
        self._dialog(menu, "&Train a model…", "training.TrainingDialog.present", "Ctrl+T")
        self._dialog(menu, "Label &markers…", "labelling.LabellingDialog.present", "Ctrl+L")

    def _open_built_in_model(self, name: str) -> None:
        if name in world_presets():
            self.preset_chosen.emit(world_presets()[name].title)
        elif self.session.settings.model in world_presets():
            self.opener.opening.emit(True)
            self.session.apply(start_settings().changed({"model": name}))
        else:
            self.opener.open_model(name)

    def _tick_model(self) -> None:
        current = self.session.settings.model
        for name, action in self.models.items():
            action.setChecked(name == current)
        self._own_model.setText(current.replace("&", "&&"))
        self._own_model.setChecked(True)
        self._own_model.setVisible(current not in self.models)

    def _experiments(self) -> None:
        menu = self.by_title["Experiments"]
        self._dialog(menu, "&You against the model…", "task.TaskDialog.present", "Ctrl+Y")
        self._dialog(menu, "&Run experiments…", "experiments.ExperimentsDialog.present")
        self._dialog(menu, "&Sweep a setting…", "sweep.SweepDialog.present")

    def _view(self) -> None:
        menu, session = self.by_title["View"], self.session
        for number, title in enumerate(PAGES, 1):
            self.actions[title] = add_action(
                menu, title, partial(self.page_chosen.emit, title), f"Ctrl+{number}"
            )
        menu.addSeparator()
        self._lecture(menu.addMenu("&Lecture"))
        bones = add_action(
            menu, "Bones", lambda: session.change({"camera.bones": not session.settings.camera.bones}), "B"
        )
        bones.setToolTip("Bones, or the bare dots as a person in an experiment would see them")
        bones.setCheckable(True)
        menu.aboutToShow.connect(lambda: bones.setChecked(session.settings.camera.bones))
        self.actions["bones"] = bones
        cameras = menu.addMenu("&Camera")
        for number, (name, (azimuth, elevation)) in enumerate(CAMERAS.items(), 1):
            aim = {"camera.azimuth": azimuth, "camera.elevation": elevation, "camera.zoom": 1}
            self.actions[name] = add_action(cameras, name, partial(session.change, aim), str(number))
        menu.addSeparator()
        colours, themes = menu.addMenu("C&olours"), QActionGroup(menu)
        for name, text in (("system", "As the system's"), ("light", "Light"), ("dark", "Dark")):
            action = self.actions[name] = add_action(colours, text, partial(self.theme_chosen.emit, name))
            action.setCheckable(True)
            action.setChecked(name == preferences().text("theme", "system"))
            themes.addAction(action)
        self._switch(menu, "Draw with OpenGL", "opengl", lambda on: self.renderer_changed.emit())
        add_action(menu, "Full screen", self._toggle_full_screen, "F11")

    def _lecture(self, menu: QMenu) -> None:
        """A presenter's remote sends F5, Page Down and Page Up."""
        for name, text, handler, keys in (
            ("dots", "The dots alone, on the full screen", partial(self.lecture_wanted.emit, False), "D F5"),
            ("reveal", "Reveal what the model sees", partial(self.lecture_wanted.emit, True), "M"),
            ("next", "Next preset", partial(self.preset_stepped.emit, 1), "PgDown"),
            ("previous", "Previous preset", partial(self.preset_stepped.emit, -1), "PgUp"),
            ("leave", "Back to the window", self.lecture_left.emit, "Esc"),
        ):
            self.actions[name] = add_action(menu, text, handler, *keys.split())
        self.actions["leave"].setEnabled(False)
        playing = ("play", "forward", "back", "faster", "slower", "scramble", "reset")
        self.lecture_keys = [*menu.actions(), *(self.actions[name] for name in playing)]

    def _toggle_full_screen(self) -> None:
        self.window.setWindowState(self.window.windowState() ^ Qt.WindowState.WindowFullScreen)

    def _help(self) -> None:
        menu = self.by_title["Help"]
        add_action(menu, "What the &panels mean", partial(help_pages.show_panels, self.window), "F1")
        add_action(menu, "&Keys and mouse", partial(help_pages.show_keys, self.window))
        about = add_action(menu, "&About Gestalt Viewer", partial(help_pages.show_about, self.window))
        about.setMenuRole(QAction.MenuRole.AboutRole)

    def _dialog(self, menu: QMenu, text: str, function: str, *keys: str) -> None:
        """An entry that hands the host to a function of app.dialogs, which is imported only then."""
        add_action(menu, text, lambda: resolve_name(f"app.dialogs.{function}")(self.host), *keys)

    def _switch(self, menu: QMenu, text: str, name: str, apply: Callable[[bool], None]) -> None:
        """A preference that is on or off."""
        action = self.actions[name] = menu.addAction(text)
        action.setCheckable(True)
        action.setChecked(preferences().switch(name))
        action.toggled.connect(lambda on: preferences().setValue(name, on))
        action.toggled.connect(apply)
