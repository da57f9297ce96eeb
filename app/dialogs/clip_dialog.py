"""The frame of the dialogs that change one clip."""

from app.controls.widgets import plain_label
from app.dialogs.dialog import Dialog
from app.dialogs.host import Host
from app.dialogs.parts import choice, row
from app.session import Failure
from model.motion.motion import Motion
from model.settings.source import ClipSettings


class ClipDialog(Dialog):
    """Changes one of the clips that are playing. `show_clip` is called whenever that is another, or new."""

    def __init__(self, host: Host, title: str, about: str = "") -> None:
        super().__init__(host, title, "Apply", about)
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
