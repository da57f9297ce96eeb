"""How a clip's file is read: rate, unit, up axis and range."""

import numpy as np
from PySide6.QtWidgets import QDialogButtonBox

from app.dialogs.clip_dialog import ClipDialog
from app.dialogs.host import Host
from app.dialogs.joints import JointsDialog
from app.dialogs.parts import SettingsForm, button, paragraph
from model.motion.axes import UNITS_CM
from model.motion.joints import JOINTS
from model.motion.motion import Motion
from model.settings.source import ClipSettings


class RecordingDialog(ClipDialog):
    kept = True  # a file that is being read may still have to report here

    def __init__(self, host: Host) -> None:
        super().__init__(host, "Recording options")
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
        if dialog := JointsDialog.present(self.host):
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
