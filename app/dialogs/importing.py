"""Asks what a file does not settle, beside a preview of the points that the answers make."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QVBoxLayout

from app.controls.number import NumberControl
from app.controls.widgets import packed, plain_label
from app.dialogs.choosers import PathField
from app.dialogs.dialog import Dialog
from app.dialogs.host import Host
from app.dialogs.motion_preview import MotionPreview, describe
from app.dialogs.parts import SettingsForm, paragraph, row, ticked
from app.tasks import Task
from model.errors import FileError
from model.motion.files import load_clip
from model.motion.motion import Motion
from model.motion.questions import PREVIEW_RATE, Draft, Question, answered_alike, asking_clip, draft
from model.progress import Progress, silent
from model.settings.source import ClipSettings

USUAL = ("rate", "unit", "up")
RARE = ("time_unit", "handedness", "dims", "order", "frame_rows", "skip_columns", "least_confidence")
ONLY_ASKED = ("stop", "fallback_rate")  # about a file beside the first
ZEROS = {"frame_rows": "auto", "least_confidence": "usual"}
NEVER_GUESSED = {
    "rate": "Type the rate, in frames a second.",
    "fallback_rate": "Type its rate, in frames a second.",
    "skeleton": "Choose the skeleton.",
}

Answered = Callable[[list[ClipSettings]], None]
Load = Callable[[ClipSettings, Progress], Motion]


def ask_about(
    host: Host, error: Exception, clips: Sequence[ClipSettings], answered: Answered, load: Load = load_clip
) -> bool:
    """If the error is a question about one of the clips, asks it, and later hands on all the clips."""
    if (index := asking_clip(error, clips)) is None:
        return False
    for older in host.widget.findChildren(ImportDialog):
        older.reject()
    ImportDialog(host, clips, index, answered, load).show()
    return True


class ImportDialog(Dialog):
    def __init__(
        self, host: Host, clips: Sequence[ClipSettings], index: int, answered: Answered, load: Load
    ) -> None:
        super().__init__(host, f"Import {Path(clips[index].file).name}", "Open")
        self._clips = list(clips)
        self._index = index
        self._answered = answered
        self._load = load
        self._asked: dict[str, str] = {}  # setting -> the doubt that it answers
        self._reading: Task | None = None
        self._is_settled = False
        self._opens_when_settled = False

        self.doubts = paragraph()
        self.form = SettingsForm(clips[index], ONLY_ASKED + USUAL + RARE, letters=22)  # as wide as an order
        self.form.name_zero(rate="the file's", **ZEROS)
        self.skeleton = PathField("Skeletons", clips[index].skeleton, "Its ASF file", [".asf"])
        self.more = QCheckBox("More options")
        self.alike = ticked("The same for the other files that ask")
        self.preview = MotionPreview()
        self.facts = paragraph(muted=True)
        self._lay_out()
        self.stop.setText("Cancel")

        self.form.edited.connect(self._read)
        self.skeleton.line.textChanged.connect(self._choose_skeleton)
        self.more.toggled.connect(self._show_fields)
        self._show_fields()
        self._read()

    def start(self) -> None:
        if self._is_settled:
            self._open()
        else:
            self._read()
            self._opens_when_settled = True

    def fail(self, error: Exception) -> None:
        self._opens_when_settled = False
        self.preview.play(None)
        self.facts.clear()
        if isinstance(error, FileError):
            self.say(_sentence(error.cause, error.line), alarming=True)
        else:
            super().fail(error)

    def done(self, result: int) -> None:
        if self._reading:
            self._reading.cancel()
        super().done(result)

    def _lay_out(self) -> None:
        fields = QVBoxLayout()
        fields.addWidget(self.form)
        fields.addWidget(self.more)
        fields.addStretch(1)
        fields.addWidget(self.facts)
        halves = packed(QHBoxLayout(), 14)
        halves.addLayout(fields, 2)
        halves.addWidget(self.preview, 3)
        self.column.addWidget(self.doubts)
        if Path(self.form.settings.file).suffix.lower() == ".amc":
            self.column.addLayout(row(plain_label("Skeleton"), self.skeleton, stretch=1))
        self.column.addLayout(halves, 1)
        if len(self._clips) > 1:
            self.column.addWidget(self.alike)
        self.resize(800, 500)

    def _show_fields(self) -> None:
        for name in ONLY_ASKED:
            self.form.controls[name].setVisible(name in self._asked)
        for name in RARE:
            self.form.controls[name].setVisible(self.more.isChecked() or name in self._asked)

    def _choose_skeleton(self) -> None:
        path = self.skeleton.path()
        self.form.set(self.form.settings.changed({"skeleton": str(path) if path and path.is_file() else ""}))
        self._read()

    def _read(self) -> None:
        clip, load = self.form.settings, self._load
        self._is_settled = self._opens_when_settled = False
        if self._reading:
            self._reading.cancel()

        def work(progress: Progress) -> Draft:
            return draft(clip, lambda clip: load(clip, progress))

        self._reading = self.session.tasks.start("Reading", work, self._show_draft, self.fail)

    def _show_draft(self, found: Draft) -> None:
        """Likely answers are filled in, to be checked against the preview. A rate is never filled in."""
        likely = {name: value for question in found.questions for name, value in question.likely.items()}
        for question in found.questions:
            self._asked |= dict.fromkeys(question.likely, self._doubt(question))
        unanswered = [name for name in NEVER_GUESSED if name in likely]
        self.form.set(self.form.settings.changed({k: v for k, v in likely.items() if k not in unanswered}))
        self.doubts.setText("\n".join(dict.fromkeys(self._asked.values())))
        self._show_fields()
        self.preview.play(found.motion)
        self.facts.setText(describe(found.motion) if found.motion else "")
        self._is_settled = found.motion is not None and not unanswered

        if self._opens_when_settled and not found.questions:
            self._open()
        elif unanswered:
            self._prompt(unanswered[0], found)
        else:
            self.say("Check that the points move as they should.")

    def _doubt(self, question: Question) -> str:
        is_own = question.path == Path(self.form.settings.file)
        return (
            _sentence(question.doubt, question.line) if is_own else f"{question.path.name}: {question.doubt}."
        )

    def _prompt(self, name: str, found: Draft) -> None:
        meanwhile = f" The preview plays {PREVIEW_RATE:g} meanwhile." if found.motion else ""
        self.say(NEVER_GUESSED[name] + meanwhile, alarming=self._opens_when_settled)
        if isinstance(rate := self.form.controls.get(name), NumberControl):
            self.form.name_zero(**{name: "not stated"})
            self.facts.setText(self.facts.text().partition("\n")[2])  # the first line has the rate
            rate.box.setFocus()
            rate.box.selectAll()

    def _open(self) -> None:
        clips, index, load = list(self._clips), self._index, self._load
        clips[index] = self.form.settings
        # A skeleton is one person's.
        answers = {name: clips[index].value(name) for name in self._asked if name != "skeleton"}
        if len(clips) == 1 or not answers or not self.alike.isChecked():
            self._finish(clips)
            return

        def work(progress: Progress) -> list[ClipSettings]:
            for other in range(index + 1, len(clips)):
                progress(other / len(clips), f"Reading {Path(clips[other].file).name}")
                clips[other] = answered_alike(clips[other], answers, lambda clip: load(clip, silent))
            return clips

        self.work("Reading", work, self._finish)

    def _finish(self, clips: list[ClipSettings]) -> None:
        self.accept()
        self._answered(clips)


def _sentence(cause: str, line: int | None) -> str:
    text = f"line {line}: {cause}" if line else cause
    return f"{text[:1].upper()}{text[1:]}."
