"""How a clip's file is read: rate, unit, up axis and range."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QDialogButtonBox

from app.controls.widgets import plain_label
from app.dialogs.dialog import Dialog
from app.dialogs.parts import SettingsForm, button, choice, paragraph, row
from app.session import Failure
from model.motion.axes import UNITS_CM
from model.motion.joints import JOINTS
from model.motion.motion import Motion
from model.settings.source import ClipSettings

if TYPE_CHECKING:
    from app.window import MainWindow


class ClipDialog(Dialog):
    """Changes one of the clips that are playing. `show_clip` is called whenever that is another, or new."""

    def __init__(self, window: "MainWindow", title: str, about: str = "") -> None:
        super().__init__(window, title, "Apply", about)
        self.choice = choice("Clip")
        self.column.addLayout(row(plain_label("Clip"), self.choice, stretch=1))
        self.choice.activated.connect(self._show_chosen)
        self.session.loaded.connect(self.list_clips)

    def show_clip(self, source: ClipSettings, motion: Motion) -> None:
        raise NotImplementedError

    def list_clips(self, chosen: int | None = None) -> None:
        chosen = self.choice.currentIndex() if chosen is None else chosen
        self.choice.clear()
        self.choice.addItems([clip.name for clip in self.session.clips])
        self.choice.setCurrentIndex(chosen if 0 <= chosen < self.choice.count() else 0)
        self._show_chosen()

    def replace_clip(self, source: ClipSettings, failed: Failure | None = None) -> None:
        """Reads the file again, and starts afresh. If that fails, the run goes on as it was."""
        clips = list(self.session.settings.clips)
        clips[self.choice.currentIndex()] = source
        self.session.apply(self.session.settings.changed({"clips": clips}), failed)

    def _show_chosen(self) -> None:
        index = self.choice.currentIndex()
        self.show_clip(self.session.settings.clips[index], self.session.clips[index])


class RecordingDialog(ClipDialog):
    kept = True  # a file that is being read may still have to report here

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window, "Recording options")
        self.facts = paragraph()
        self.form = SettingsForm(ClipSettings(), ("rate", "unit", "up", "dims", "start", "stop", "action"))
        self.form.name_zero(rate="the file's", stop="the end")
        self.buttons.addButton(button("Assign joints…", self._assign), QDialogButtonBox.ButtonRole.ResetRole)
        self.column.addWidget(self.facts)
        self.column.addWidget(self.form)
        self.list_clips()

    def show_clip(self, source: ClipSettings, motion: Motion) -> None:
        self.facts.setText(describe(motion))
        self.form.set(source)

    def start(self) -> None:
        self.replace_clip(self.form.settings, self.fail)

    def _assign(self) -> None:
        from app.dialogs.joints import JointsDialog

        if dialog := JointsDialog.present(self.main):
            dialog.list_clips(self.choice.currentIndex())
        self.close()


def describe(motion: Motion) -> str:
    unit = next(
        (name for name, cm in UNITS_CM.items() if np.isclose(cm, motion.unit_cm)), f"{motion.unit_cm:.4g} cm"
    )
    y = motion.positions[:: len(motion) // 200 + 1, :, 1]
    heights = np.fmax.reduce(y, axis=1) - np.fmin.reduce(y, axis=1)
    joints = sum(motion.column(joint) >= 0 for joint in JOINTS)
    return (
        f"{len(motion):,} frames at {motion.rate:.5g} Hz, {motion.time[-1]:.1f} s long.\n"
        f"The unit is read as {unit}, and {motion.up} points up.\n"
        f"The points then span {np.median(np.nan_to_num(heights)):.0f} cm in height.\n"
        f"{len(motion.points)} points in {motion.dims}D, with {joints} of the {len(JOINTS)} standard joints."
    )
