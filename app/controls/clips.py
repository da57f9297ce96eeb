"""The chain of clips that is played, and the people who are added to it."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QGridLayout, QMenu, QToolButton, QWidget

from app.controls.form import Section
from app.controls.widgets import ElidedLabel, packed, plain_label, plain_tip, quiet_button
from app.groups import ONE_BODY, has_company
from app.remarks import shows_derived_joints
from app.session import Session
from model.settings.source import ClipSettings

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
        self.derive = self.add_form(["stimulus.derive_joints"])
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
        self._keep(clips[:index] + clips[index + 1 :])

    def remove_person(self, among: str, file: str) -> None:
        """One who is `among` the "people" or those "beside", from every clip that has them."""
        clips = self.session.settings.clips
        self._keep([clip.changed({among: _without(clip.value(among), file)}) for clip in clips])

    def _keep(self, clips: Sequence[ClipSettings]) -> None:
        alone = ONE_BODY if has_company(self.session.settings.clips) and not has_company(clips) else {}
        self.session.change({"clips": clips, **alone})

    def _list(self) -> None:
        model = self.session.model
        has_markers = model and any(shows_derived_joints(clip, model) for clip in self.session.clips)
        self.derive.setVisible(bool(has_markers))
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
        others = [("beside", file) for clip in self.session.settings.clips for file in clip.beside]
        others += [("people", file) for file in self.session.settings.clips[0].people]
        for row, (among, file) in enumerate(others, len(self.session.clips)):
            self._grid.addWidget(ElidedLabel(f"with {Path(file).stem}"), row, 0)
            remove = quiet_button(
                symbol="close", tip="Take out", click=partial(self.remove_person, among, file)
            )
            self._grid.addWidget(remove, row, 2)


def _without(files: Sequence[str], file: str) -> list[str]:
    """The same recording may stand there twice, and goes only once."""
    rest = list(files)
    if file in rest:
        rest.remove(file)
    return rest
