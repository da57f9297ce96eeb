"""Play, pause, step, seek and speed, and a line on how the observer is doing."""

import time
from collections import deque

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QSlider, QWidget

from app.controls.widgets import Choice, ElidedLabel, action_button, packed, plain_tip
from app.icons import icon
from app.pace import SPEEDS
from app.run_update import RunUpdate
from app.session import Session
from app.summary import summary

TEXT_SECONDS = 0.25  # figures that change faster cannot be read
KEEPING_UP = 0.85


class Transport(QWidget):
    def __init__(self, session: Session, actions: dict[str, QAction]) -> None:
        super().__init__()
        self.session = session
        self.play = action_button(actions["play"])
        self.position = QSlider(Qt.Orientation.Horizontal)
        self.position.setAccessibleName("Frame")
        self.position.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.position.valueChanged.connect(session.seek)
        self.frame = ElidedLabel()
        self.status = ElidedLabel(align=Qt.AlignmentFlag.AlignRight)
        self.speed = Choice()
        self.speed.addItems([f"{speed:g}×" for speed in SPEEDS])
        self.speed.setToolTip(plain_tip("Speed, as a share of real time (+ and -)"))
        self.speed.activated.connect(lambda index: session.set_pace(SPEEDS[index], session.slow_start))
        self._counts: deque[tuple[float, int]] = deque([(0.0, 0)], maxlen=5)  # times and steps

        row = packed(QHBoxLayout(self), 6)
        row.setContentsMargins(0, 0, 4, 0)
        row.addWidget(action_button(actions["back"], symbol="back"))
        row.addWidget(self.play)
        row.addWidget(action_button(actions["forward"], symbol="forward"))
        for widget, share in ((self.speed, 0), (self.position, 5), (self.frame, 3), (self.status, 10)):
            row.addWidget(widget, share)
        session.paced.connect(self._show_pace)
        self._show_pace()

    def draw(self, latest: RunUpdate) -> None:
        frame = int(latest.snapshot.frame)
        starts = latest.info.starts
        if not self.position.isSliderDown():
            with QSignalBlocker(self.position):
                self.position.setMaximum(starts[-1] - 1)
                self.position.setValue(frame)
        now = time.perf_counter()
        steps = latest.history.steps
        last_time, last_steps = self._counts[-1]
        if self.session.playing and steps >= last_steps and now - last_time < TEXT_SECONDS:
            return
        if steps < last_steps or now - last_time > 4 * TEXT_SECONDS:
            self._counts.clear()
        self._counts.append((now, steps))
        clip = sum(start <= frame for start in starts) - 1
        self.frame.show_text(f"{latest.info.clips[clip]} · {frame - starts[clip]}")
        self.status.show_text(" · ".join([*self._summaries(latest), *self._rate(latest)]))

    def _summaries(self, latest: RunUpdate) -> list[str]:
        chosen = self.session.settings.camera.body - 1
        summaries = {
            kind: summary(latest.snapshot, kind, latest.info, chosen) for kind in latest.snapshot.percepts
        }
        if len(summaries) == 1:
            return summaries.popitem()[1]
        return [f"{kind}: {', '.join(parts[:2])}" for kind, parts in summaries.items()]

    def _rate(self, latest: RunUpdate) -> list[str]:
        if not self.session.playing:
            return ["paused"]
        if latest.slowed:
            return ["slow start"]
        first_time, first_steps = self._counts[0]
        last_time, last_steps = self._counts[-1]
        if last_time <= first_time:
            return []
        rate = (last_steps - first_steps) / (last_time - first_time)
        share = rate * float(latest.snapshot.dots.seconds) / self.session.speed  # of the chosen speed
        return [f"only {rate:.0f} steps/s"] if 0 < share < KEEPING_UP else []

    def _show_pace(self) -> None:
        self.play.setIcon(icon("pause" if self.session.playing else "play"))
        self.speed.setCurrentIndex(SPEEDS.index(self.session.speed))
