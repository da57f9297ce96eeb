"""Says which of an unknown rig's points are the standard joints."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QFormLayout, QHBoxLayout, QSlider, QVBoxLayout

from app.controls.widgets import plain_label, spoken
from app.dialogs.clip_dialog import ClipDialog
from app.dialogs.host import Host
from app.dialogs.parts import button, choice, named, row, ticked
from app.dialogs.rig_preview import RigPreview
from app.theme import theme
from model.errors import GestaltError
from model.gestalt.files import load_model
from model.labelling.rig import guess_joints
from model.motion.joints import JOINTS, sides
from model.motion.motion import Motion
from model.motion.rigs import remember_rig, suggest
from model.settings.source import ClipSettings

FEWEST = (len(JOINTS) + 1) // 2  # with fewer, the rig counts as unknown: Motion.names_most_of


class JointsDialog(ClipDialog):
    def __init__(self, host: Host) -> None:
        about = (
            "Press Guess, or choose each joint's point from its list or by a click in the picture. "
            "Left is the person's own left."
        )
        super().__init__(host, "Assign joints", about)
        self.lists = {joint: choice(spoken(joint), 16) for joint in JOINTS}
        self.preview, self.frame = RigPreview(), named(QSlider(Qt.Orientation.Horizontal), "Frame")
        self.remember = ticked("Remember for every file of this rig")
        self.guess = button("Guess", self._guess)
        self.guess.setToolTip("Lets the search observer find the joints, from how the points move")
        self.next_joint = JOINTS[0]  # the one that a click in the picture assigns
        self.prompt = plain_label()

        fields = QFormLayout(verticalSpacing=3)
        for (joint, points), side in zip(self.lists.items(), sides(JOINTS), strict=True):
            label = plain_label(spoken(joint))
            label.setStyleSheet(f"color: {theme().side(side)}" if side else "")
            points.activated.connect(self._draw)
            points.installEventFilter(self)
            fields.addRow(label, points)
        picture = QVBoxLayout()
        picture.addWidget(self.prompt)
        picture.addWidget(self.preview, 1)
        picture.addLayout(row(plain_label("Frame"), self.frame, stretch=1))
        halves = QHBoxLayout()
        halves.addLayout(fields)
        halves.addSpacing(8)
        halves.addLayout(picture, 1)
        self.column.addLayout(halves, 1)
        clear = button("Clear", lambda: self._show_joints({}))
        self.column.addLayout(row(self.remember, self.guess, clear, stretch=0))
        self.frame.valueChanged.connect(self._draw)
        self.preview.clicked.connect(self._assign_clicked)
        self.resize(860, 0)
        self.list_clips()

    def joints(self) -> dict[str, str]:
        return {
            joint: points.currentText() for joint, points in self.lists.items() if points.currentIndex() > 0
        }

    def show_clip(self, source: ClipSettings, motion: Motion) -> None:
        self.source, self.motion = source, motion
        for points in self.lists.values():
            points.clear()
            points.addItems(["none", *motion.points])
        self.frame.setMaximum(len(motion) - 1)
        known = {joint: motion.points[motion.column(joint)] for joint in JOINTS if motion.column(joint) >= 0}
        self._show_joints(known if motion.names_most_of(JOINTS) else suggest(motion.points))

    def start(self) -> None:
        """No joints at all forgets the rig."""
        joints = self.joints()
        points = list(joints.values())
        if twice := [point for point in points if points.count(point) > 1]:
            self.say(f"{twice[0]} is chosen for two joints.", alarming=True)
        elif 0 < len(joints) < FEWEST:
            self.say(f"Assign at least {FEWEST} joints.", alarming=True)
        else:
            try:
                if self.remember.isChecked():
                    remember_rig(self.motion.points, joints)
            except GestaltError as error:
                self.fail(error)
                return
            self.replace_clip(self.source.changed({"joints": joints}))
            self.accept()

    def set_busy(self, busy: bool) -> None:
        super().set_busy(busy)
        self.body.setEnabled(not busy)

    def _guess(self) -> None:
        motion = self.motion

        def show(joints: dict[str, str]) -> None:
            if motion is self.motion:
                self._show_joints(joints)

        self.work("Guessing", lambda progress: guess_joints(motion, load_model("actions"), progress), show)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn:
            self.next_joint = next(joint for joint, points in self.lists.items() if points is watched)
            self._draw()
        return False

    def _show_joints(self, joints: dict[str, str]) -> None:
        for joint, points in self.lists.items():
            points.setCurrentIndex(self.motion.points.index(joints[joint]) + 1 if joint in joints else 0)
        self._ask_for(next((joint for joint in JOINTS if joint not in joints), JOINTS[0]))

    def _assign_clicked(self, point: int) -> None:
        self.lists[self.next_joint].setCurrentIndex(point + 1)
        after = JOINTS.index(self.next_joint) + 1
        lacking = [joint for joint in JOINTS[after:] + JOINTS[:after] if joint not in self.joints()]
        self._ask_for(lacking[0] if lacking else self.next_joint)

    def _ask_for(self, joint: str) -> None:
        self.next_joint = joint
        self.lists[joint].setFocus()
        self._draw()

    def _draw(self) -> None:
        self.prompt.setText(f"A click chooses the {spoken(self.next_joint)}.")
        columns = [points.currentIndex() - 1 for points in self.lists.values()]
        self.preview.draw(self.motion, self.frame.value(), columns, columns[JOINTS.index(self.next_joint)])
