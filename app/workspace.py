"""All that lies under the menu bar, and the timer that draws it. A change of theme builds it anew."""

import importlib
import sys
import time

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QApplication,
    QButtonGroup,
    QHBoxLayout,
    QMenu,
    QStackedWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from app.controls.banners import Banner, TaskStrip
from app.controls.form import ChoiceControl, Form
from app.controls.sidebar import Sidebar
from app.controls.transport import Transport
from app.controls.widgets import Choice, action_button, packed, plain_label, plain_tip, quiet_button
from app.preferences import preferences
from app.presets import Preset, presets
from app.session import Session
from app.state import declarations
from app.views.page import Page
from model.settings.observer import SETS

PAGES = {  # each is imported when it is first shown, so that the window opens sooner
    "Perception": ("app.views.perception.page", "PerceptionPage"),
    "Patterns": ("app.views.patterns.page", "PatternsPage"),
    "Neural field": ("app.views.field.page", "FieldPage"),
}
FRAME_MS = 30
DRAG_SECONDS = 0.05  # changes that follow each other sooner are one gesture
SETTLE_SECONDS = 2.0  # while paused, drawing goes on this long after a change, until all has eased
STIRRING = (
    QEvent.Type.Resize,
    QEvent.Type.Show,
    QEvent.Type.WindowActivate,
    QEvent.Type.HoverMove,
    QEvent.Type.HoverLeave,
    QEvent.Type.LayoutRequest,
)


class Workspace(QWidget):
    preset_chosen = Signal(str)

    def __init__(self, session: Session, actions: dict[str, QAction], adding: list[QMenu]) -> None:
        super().__init__()
        self.session = session
        self.pages: dict[str, Page] = {}
        self._preset: Preset | None = None
        self._controls: dict[str, QWidget] = {}
        self.sidebar, self.stack = Sidebar(session, adding), QStackedWidget()
        self.lesson, self.message = Banner(), Banner()
        self.transport, self.task_strip = Transport(session, actions), TaskStrip(session.tasks)
        self.page, self.page_title, self.wanted_page = Page(session), "", ""  # blank, until one is built
        self.stack.addWidget(self.page)
        self._lay_out(self._make_toolbar(actions))
        preferences().restore_layout(self.sidebar)

        self._timer = QTimer(self, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.draw)
        self._builder = QTimer(self, interval=5, singleShot=True)
        self._builder.timeout.connect(self._build_further)
        self._stirred = self._drawn = self._answered = 0.0
        for signal in (session.changed, session.paced):
            signal.connect(self.stir)
        session.changed.connect(self._show_settings)
        session.worker.answered.connect(self._show_answer)
        self._show_settings()

    def show_page(self, title: str, sections: list[str] | None = None) -> None:
        """A page that is new is built in stages, and the old one goes on drawing between them."""
        self.wanted_page, self._wanted_sections = title, sections
        self.tabs[title].setChecked(True)
        self._builder.start()

    def finish_page(self) -> None:
        while self.page_title != self.wanted_page:
            self._build_further()

    def show_preset(self, preset: Preset | None) -> None:
        self.preset.setCurrentIndex(self.preset.findText(preset.title) if preset else -1)
        self._preset = preset
        self._show_lesson()

    def stir(self) -> None:
        """Keeps the timer going for a moment, also while the run is paused."""
        self._stirred = time.perf_counter()
        if not self._timer.isActive():
            self._timer.start()

    def draw(self) -> None:
        latest, self._drawn = self.session.latest, time.perf_counter()
        if not self.session.playing and self._drawn - self._stirred > SETTLE_SECONDS:
            self._timer.stop()
        if latest is None or not self.page_title or not self._is_in_sight():
            return
        self.transport.draw(latest)
        if self.page.can_draw(latest):
            self.page.draw(latest)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in STIRRING:
            self.stir()
        return False

    def _is_in_sight(self) -> bool:
        """Under another window on the full screen, drawing would only take time from that one."""
        window, active = self.window(), QApplication.activeWindow()
        covered = (
            active and active is not window and active.isFullScreen() and active.screen() is self.screen()
        )
        return self.isVisible() and not (window.isMinimized() or covered)

    def _build_further(self) -> None:
        title = self.wanted_page
        module, name = PAGES[title]
        if module not in sys.modules:
            importlib.import_module(module)
        elif title not in self.pages:
            page = self.pages[title] = getattr(sys.modules[module], name)(self.session)
            page.setAttribute(Qt.WidgetAttribute.WA_Hover)
            page.installEventFilter(self)
            self.stack.addWidget(page)
            preferences().restore_layout(page)
        elif title not in self._controls:
            self._controls[title] = self.sidebar.add_group(
                self.pages[title].controls(), title != "Perception"
            )
            preferences().restore_layout(self._controls[title])
        else:
            self._builder.stop()
            self._turn_to(title)
            return
        self._builder.start()

    def _turn_to(self, title: str) -> None:
        self.page_title, self.page = title, self.pages[title]
        self.stack.setCurrentWidget(self.page)
        self.bones.setVisible(title == "Perception")
        for other, controls in self._controls.items():
            controls.setVisible(other == title)
        if self._wanted_sections is not None:
            self.sidebar.reveal(self._wanted_sections)
        self.session.follow(*self.page.followers)
        self._show_lesson()
        self.stir()

    def _show_lesson(self) -> None:
        preset = self._preset
        self.lesson.say(preset.lesson if preset and preset.page == self.wanted_page else self.page.lesson)

    def _show_answer(self) -> None:
        """Brings the next picture forward. In a drag, by half a frame at most, or pictures multiply."""
        now = time.perf_counter()
        is_drag, self._answered = now - self._answered < DRAG_SECONDS, now
        self.stir()
        if not is_drag or now - self._drawn > FRAME_MS / 2000:
            self._timer.start()
            self.draw()

    def _show_settings(self) -> None:
        self.observer.show_values(self.session.settings)
        self.bones.setChecked(self.session.settings.camera.bones)

    def _make_toolbar(self, actions: dict[str, QAction]) -> QHBoxLayout:
        self.preset, group = Choice(), ""
        self.preset.setPlaceholderText("Choose…")
        self.preset.setAccessibleName("Preset")
        self.preset.setMaxVisibleItems(40)
        for preset in presets().values():
            if group not in ("", preset.group):
                self.preset.insertSeparator(self.preset.count())
            group = preset.group
            self.preset.addItem(preset.title)
            self.preset.setItemData(
                self.preset.count() - 1, plain_tip(preset.lesson), Qt.ItemDataRole.ToolTipRole
            )
        self.preset.textActivated.connect(self.preset_chosen)
        self.observer, declared = Form([]), declarations()["observer.kind"]
        kinds = ChoiceControl(declared)
        kinds.offer(
            {kind: SETS.get(kind, kind).replace("+", " + ") for kind in declared.choices} | {"all": "all"}
        )
        self.observer.add(declared, kinds)
        self.observer.setFixedWidth(31 * self.fontMetrics().horizontalAdvance("x"))
        self.observer.edited.connect(lambda path, value: self.session.change({path: value}))

        row = packed(QHBoxLayout(), 8)
        for widgets in ((plain_label("Preset"), self.preset), (self.observer,)):
            for widget in widgets:
                row.addWidget(widget)
            row.addSpacing(10)
        row.addWidget(action_button(actions["scramble"], "Scramble", "shuffle"))
        row.addWidget(action_button(actions["reset"], "Reset", "reset"))
        self.bones = action_button(actions["bones"], "Bones", "bone")
        self.bones.setCheckable(True)
        row.addWidget(self.bones)
        row.addWidget(self.task_strip, 100)
        row.addStretch(1)
        self.tabs: dict[str, QToolButton] = {}
        tabs = QButtonGroup(self)
        for title in PAGES:
            self.tabs[title] = quiet_button(title, click=actions[title].trigger)
            self.tabs[title].setCheckable(True)
            tabs.addButton(self.tabs[title])
            row.addWidget(self.tabs[title])
        return row

    def _lay_out(self, toolbar: QHBoxLayout) -> None:
        shown = packed(QVBoxLayout(), 5)
        for widget, share in ((self.message, 0), (self.lesson, 0), (self.stack, 1)):
            shown.addWidget(widget, share)
        middle = packed(QHBoxLayout(), 2)
        middle.addWidget(self.sidebar)
        middle.addLayout(shown, 1)
        column = packed(QVBoxLayout(self), 6)
        column.setContentsMargins(8, 6, 8, 6)
        column.addLayout(toolbar)
        column.addLayout(middle, 1)
        column.addWidget(self.transport)
