"""How a clip's file is read: rate, unit, up axis and range."""

from PySide6.QtWidgets import QDialogButtonBox, QHBoxLayout, QVBoxLayout

from app.controls.widgets import packed
from app.dialogs.clip_dialog import ClipDialog
from app.dialogs.host import Host
from app.dialogs.importing import RARE, USUAL, ZEROS
from app.dialogs.joints import JointsDialog
from app.dialogs.motion_preview import MotionPreview, describe
from app.dialogs.parts import SettingsForm, button, paragraph
from model.motion.motion import Motion
from model.settings.source import ClipSettings


class RecordingDialog(ClipDialog):
    kept = True  # a file that is being read may still have to report here

    def __init__(self, host: Host) -> None:
        super().__init__(host, "Recording options")
        self.facts = paragraph()
        self.form = SettingsForm(ClipSettings(), (*USUAL, "start", "stop", "action", *RARE))
        self.form.name_zero(rate="the file's", stop="the end", **ZEROS)
        self.preview = MotionPreview()
        self.buttons.addButton(button("Assign joints…", self._assign), QDialogButtonBox.ButtonRole.ResetRole)
        shown = QVBoxLayout()
        shown.addWidget(self.preview, 1)
        shown.addWidget(self.facts)
        halves = packed(QHBoxLayout(), 14)
        halves.addWidget(self.form, 2)
        halves.addLayout(shown, 3)
        self.column.addLayout(halves, 1)
        self.resize(780, 0)
        self.list_clips()

    def show_clip(self, source: ClipSettings, motion: Motion) -> None:
        self.facts.setText(describe(motion))
        self.preview.play(motion)
        self.form.set(source)

    def start(self) -> None:
        self.replace_clip(self.form.settings, self.fail)

    def _assign(self) -> None:
        if dialog := JointsDialog.present(self.host):
            dialog.list_clips(self.choice.currentIndex())
        self.close()
