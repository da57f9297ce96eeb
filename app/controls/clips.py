"""The chain of clips that is played."""

from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QMenu, QToolButton, QWidget

from app.controls.form import Section
from app.controls.widgets import ElidedLabel, packed, plain_label, plain_tip, quiet_button
from app.session import Session


class ClipsSection(Section):
    def __init__(self, session: Session, adding: list[QAction]) -> None:
        super().__init__("Clips", session, expanded=False)
        self.rows = QWidget()
        self._grid = packed(QGridLayout(self.rows), 1)
        self._grid.setHorizontalSpacing(4)
        self._grid.setColumnStretch(0, 1)
        add = quiet_button(
            "Add a clip…", tip="Plays another recording after these, with no reset in between."
        )
        add.setMenu(QMenu(add))
        add.menu().addActions(adding)
        add.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.addWidget(self.rows)
        self.addWidget(add)
        session.loaded.connect(self._list)
        self._list()

    def remove(self, index: int) -> None:
        clips = self.session.settings.clips
        self.session.change({"clips": clips[:index] + clips[index + 1 :]})

    def _list(self) -> None:
        while item := self._grid.takeAt(0):
            if widget := item.widget():
                widget.deleteLater()
        clips = zip(self.session.settings.clips, self.session.clips, strict=False)
        for index, (source, clip) in enumerate(clips):
            name = ElidedLabel(clip.name)
            name.setToolTip(plain_tip(f"{source.file}\n{len(clip)} frames at {clip.rate:.4g} Hz"))
            duration = plain_label(f"{len(clip) / clip.rate:.1f} s", muted=True)
            remove = quiet_button(symbol="close", tip="Take out", click=partial(self.remove, index))
            remove.setEnabled(len(self.session.clips) > 1)
            for column, widget in enumerate((name, duration, remove)):
                self._grid.addWidget(widget, index, column)
