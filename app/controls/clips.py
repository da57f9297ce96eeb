"""The chain of clips that is played, and the people who are added to it."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QGridLayout, QMenu, QToolButton, QWidget

from app.controls.form import Section
from app.controls.widgets import ElidedLabel, packed, plain_label, plain_tip, quiet_button
from app.session import Session

TIPS = (
    "Plays another recording after these, with no reset in between.",
    "Puts the person of another recording beside these, and lets the search look for several bodies.",
)


class ClipsSection(Section):
    def __init__(self, session: Session, adding: list[QMenu]) -> None:
        """`adding` are the menus for a clip and for a person."""
        super().__init__("Clips", session, expanded=False)
        self.rows = QWidget()
        self._grid = packed(QGridLayout(self.rows), 1)
        self._grid.setHorizontalSpacing(4)
        self._grid.setColumnStretch(0, 1)
        self.addWidget(self.rows)
        for menu, tip in zip(adding, TIPS, strict=True):
            add = quiet_button(f"{menu.title().replace('&', '')}…", tip=tip)
            add.setMenu(QMenu(add))
            add.menu().addActions(menu.actions())
            add.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
            self.addWidget(add)
        session.loaded.connect(self._list)
        self._list()

    def remove(self, index: int) -> None:
        clips = self.session.settings.clips
        self.session.change({"clips": clips[:index] + clips[index + 1 :]})

    def remove_person(self, index: int) -> None:
        clips = self.session.settings.clips
        fewer = [clip.changed({"people": clip.people[:index] + clip.people[index + 1 :]}) for clip in clips]
        self.session.change({"clips": fewer})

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
        for index, file in enumerate(self.session.settings.clips[0].people):
            row = len(self.session.clips) + index
            self._grid.addWidget(ElidedLabel(f"with {Path(file).stem}"), row, 0)
            remove = quiet_button(symbol="close", tip="Take out", click=partial(self.remove_person, index))
            self._grid.addWidget(remove, row, 2)
