"""The column of controls: the stimulus's, which all pages share, and the shown page's own."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QMenu, QScrollArea, QVBoxLayout, QWidget

from app.controls.clips import ClipsSection
from app.controls.form import Control, Form, Section
from app.controls.widgets import packed
from app.remarks import shows_derived_joints
from app.session import Session
from model.motion.joints import JOINTS

STIMULUS = {  # title: whether it is open at first, and its settings
    "Rotation": (True, "rotation_x rotation_y rotation_z"),
    "Translation": (True, "translation_x translation_y translation_z"),
    "Distractors": (True, "distractors distractor_kind"),
    "Display": (True, "size inverted flat travel"),
    "Classic stimuli": (
        False,
        "play exposure dots limb_dots limb_seconds distractor_spread mask_size perspective_angle",
    ),
    "Degrade the dots": (False, "hidden noise spatial_scramble phase_scramble exchange_paths lifetime"),
}
NEEDING_DEPTH = ("rotation_x", "rotation_y", "translation_z", "flat", "travel")
NEEDING_JOINTS = ("dots", "limb_dots")
ACTING_WITH = {
    "limb_seconds": "limb_dots",
    "distractor_spread": "distractors",
    "mask_size": "distractors",
    "perspective_angle": "flat",
}
WIDTH_IN_LETTERS = 36


class Sidebar(QScrollArea):
    def __init__(self, session: Session, adding: list[QMenu]) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedWidth(WIDTH_IN_LETTERS * self.fontMetrics().horizontalAdvance("x"))
        content = QWidget()
        self.setWidget(content)
        self._column = packed(QVBoxLayout(content), 2)
        self._column.setContentsMargins(0, 0, 4, 0)
        for title, (expanded, names) in STIMULUS.items():
            paths = [f"stimulus.{name}" for name in names.split()]
            self._column.addWidget(Section(title, session, paths, expanded))
        self._column.addWidget(ClipsSection(session, adding))
        self._column.addStretch()
        self._session = session
        self._controls = {
            path: control for form in self.findChildren(Form) for path, control in form.controls.items()
        }
        session.loaded.connect(self._enable_for_clips)
        session.changed.connect(self._enable_for_settings)
        self._enable_for_clips()
        self._enable_for_settings()

    def add_group(self, sections: list[QWidget], first: bool) -> QWidget:
        """A page's sections as one hidden widget, before or after the stimulus's."""
        group = QWidget()
        column = packed(QVBoxLayout(group), 2)
        for section in sections:
            column.addWidget(section)
        group.hide()
        self._column.insertWidget(0 if first else self._column.count() - 1, group)
        return group

    def control(self, path: str) -> Control:
        return next(form.controls[path] for form in self.findChildren(Form) if path in form.controls)

    def reveal(self, titles: list[str]) -> None:
        """Opens those sections alone, so that a preset's controls are in sight."""
        for section in self.findChildren(Section):
            if section.isVisibleTo(self):
                section.set_expanded(section.text() in titles)
        self.verticalScrollBar().setValue(0)

    def _enable_for_clips(self) -> None:
        model, clips = self._session.model, self._session.clips
        if model is None:
            return
        named = all(clip.names_most_of(JOINTS) or shows_derived_joints(clip, model) for clip in clips)
        self._enable(dict.fromkeys(NEEDING_DEPTH, model.dims == 3))
        self._enable(dict.fromkeys(NEEDING_JOINTS, named and model.points == JOINTS))

    def _enable_for_settings(self) -> None:
        stimulus = self._session.settings.stimulus
        self._enable({name: bool(getattr(stimulus, other)) for name, other in ACTING_WITH.items()})

    def _enable(self, enabled: dict[str, bool]) -> None:
        for name, on in enabled.items():
            self._controls[f"stimulus.{name}"].setEnabled(on)
