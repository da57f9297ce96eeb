"""Names the markers of a raw capture, and shows how that goes."""

from collections import deque
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QFormLayout, QListWidget, QSlider

from app.dialogs.choosers import PathField, ask_target
from app.dialogs.dialog import Dialog
from app.dialogs.host import Host
from app.dialogs.importing import ask_about
from app.dialogs.marker_view import MarkerView
from app.dialogs.parts import button, named, row, ticked
from model.gestalt.files import SUFFIX
from model.labelling.labeller import Preview, label, load_markers
from model.labelling.result import Labelling
from model.motion.files import SAVED_SUFFIXES, SUFFIXES, load_frames, save_motion
from model.motion.inputs import clip_inputs
from model.motion.motion import Motion
from model.motion.questions import Question
from model.progress import Progress
from model.settings.files import is_path
from model.settings.source import ClipSettings

REDRAW_MS = 40


class LabellingDialog(Dialog):
    kept = True

    def __init__(self, host: Host) -> None:
        about = (
            "Names the markers of a raw capture. For a marker set other than CMU's, "
            "train a model on a labelled trial first."
        )
        super().__init__(host, "Label markers", "Label", about)
        self.recording = PathField("Recordings", hint="The unlabelled capture", suffixes=SUFFIXES)
        self.model = PathField("Models", hint="Built in: CMU's 41 markers", suffixes=[SUFFIX])
        self.view = MarkerView()
        self.frame = named(QSlider(Qt.Orientation.Horizontal), "Frame")
        self.doubts = named(QListWidget(), "Doubtful stretches")
        self.doubts.setMaximumHeight(90)
        self.doubts.hide()
        self.keep = QCheckBox("Also save the points that stay unnamed")
        self.opens = ticked("Open the saved file")
        self.save = button("Save…", self._ask_target)
        self.buttons.addButton(self.save, QDialogButtonBox.ButtonRole.ActionRole)
        self.labelling: Labelling | None = None
        self._newest: deque[Preview] = deque(maxlen=1)  # the working thread adds, and the timer takes
        self._timer = QTimer(self, interval=REDRAW_MS)

        fields = QFormLayout()
        fields.addRow("Recording", self.recording)
        fields.addRow("Model", self.model)
        self.column.addLayout(fields)
        self.column.addWidget(self.view, 1)
        self.column.addWidget(self.frame)
        self.column.addWidget(self.doubts)
        self.column.addLayout(row(self.keep, self.opens, stretch=0))
        self._timer.timeout.connect(self._show_preview)
        self.frame.valueChanged.connect(self._show_frame)
        self.doubts.currentRowChanged.connect(self._show_doubt)
        self.session.loaded.connect(self._offer_what_is_open)
        self._offer_what_is_open()
        self.set_busy(False)
        self.resize(760, 660)

    def start(self) -> None:
        file = self.recording.path()
        if file is None:
            self.say("Choose a recording.", alarming=True)
            return
        # A file that is playing is read whole, but with the rate, unit and axis that were chosen for it.
        playing = (clip for clip in self.session.settings.clips if Path(clip.file) == file)
        source = next(playing, ClipSettings(file=str(file)))
        self._label(source.changed({"start": 0, "stop": 0}), self.model.path())

    def _label(self, source: ClipSettings, model: Path | None) -> None:
        self._started = source, model

        def work(progress: Progress) -> Labelling:
            motion = load_frames(source, progress)
            return label(motion, load_markers(model), progress, self._newest.append, source)

        self.work("Labelling", work, lambda labelling: self._finish(labelling, source, model))

    def fail(self, error: Exception) -> None:
        source, model = self._started

        def load(clip: ClipSettings, progress: Progress) -> Motion:
            """Reading alone would not ask again what only labelling has shown."""
            if isinstance(error, Question) and "handedness" in error.likely and clip.handedness == "auto":
                raise error
            return load_frames(clip, progress)

        if not ask_about(self.host, error, [source], lambda clips: self._label(clips[0], model), load):
            super().fail(error)

    def set_busy(self, busy: bool) -> None:
        super().set_busy(busy)
        if busy:
            self._timer.start()
        else:
            self._timer.stop()
        for widget in (self.save, self.frame, self.doubts):
            widget.setEnabled(self.labelling is not None and not busy)

    def _offer_what_is_open(self) -> None:
        settings = self.session.settings
        for field, name in ((self.recording, settings.clips[0].file), (self.model, settings.model)):
            if is_path(name):
                field.offer(name)

    def _show_preview(self) -> None:
        if self._newest:
            preview = self._newest.pop()
            caption = f"Frame {preview.frame}, at first sight"
            self.view.draw(preview.positions, preview.names, preview.bones, caption)

    def _finish(self, labelling: Labelling, source: ClipSettings, model: Path | None) -> None:
        self.labelling = labelling
        self._file = Path(source.file)
        self._models = [model] if model else []
        self._inputs = [*self._models, *clip_inputs([source])]
        self.unsaved = f"The labelling of {self._file.name}"
        self.set_busy(False)
        self.doubts.clear()
        self.doubts.addItems(list(map(str, labelling.doubts)))
        self.doubts.setVisible(bool(labelling.doubts))
        self.frame.setMaximum(len(labelling.motion) - 1)
        self.say(labelling.summary)
        self.show()
        self._show_frame(self.frame.value())

    def _show_frame(self, frame: int) -> None:
        if self.labelling:
            motion = self.labelling.with_unnamed
            markers = self.labelling.motion.points
            names = [point if point in markers else "" for point in motion.points]
            caption = f"Frame {frame}. A ring has no name."
            self.view.draw(motion.positions[frame], names, motion.bones, caption)

    def _show_doubt(self, index: int) -> None:
        if self.labelling and index >= 0:
            self.frame.setValue(self.labelling.doubts[index].start)

    def _ask_target(self) -> None:
        assert self.labelling
        motion = self.labelling.with_unnamed if self.keep.isChecked() else self.labelling.motion
        own_suffix = self._file.suffix.lower()
        suffixes = sorted(SAVED_SUFFIXES, key=lambda suffix: suffix != own_suffix)  # its own comes first
        kinds = {suffix: suffix[1:].upper() for suffix in suffixes}

        def save(path: Path) -> None:
            self.work("Saving", lambda _: save_motion(path, motion), lambda _: self._saved(path))

        stem = f"{self._file.stem}-labelled"
        ask_target(self, "Save the labelled markers", stem, kinds, save, self._inputs)

    def _saved(self, path: Path) -> None:
        self.unsaved = ""
        self.say(f"Saved {path}")
        if self.opens.isChecked():
            self.host.opener.open_files([path, *self._models])
