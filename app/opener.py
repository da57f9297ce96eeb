"""Opening recordings, models and settings: by dialog, by drop, as recent files and from the command line."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from app.dialogs.choosers import ask_files
from app.groups import bodies_for
from app.preferences import preferences
from app.presets import start_settings, world_presets
from app.session import Session
from model.errors import GestaltError
from model.gestalt.files import built_in_models
from model.motion.files import SUFFIXES, is_still_picture
from model.motion.formats.exporters.openpose import video_of
from model.motion.formats.skeleton_files import are_different_subjects
from model.motion.questions import Question
from model.settings.files import MODEL_SUFFIX, load_settings
from model.settings.files import SUFFIX as SETTINGS_SUFFIX
from model.settings.run import RunSettings
from model.settings.source import ClipSettings

INK_MODEL = "digits"
VIEW = [f"{part}_{axis}" for part in ("rotation", "translation") for axis in "xyz"]


class Opener(QObject):
    opening = Signal(bool)  # whether the clips are replaced
    asking = Signal(object, object, object)  # a Question, the clips, and what takes them once it is answered

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self.window, self.session = window, session
        self._told: list[str] = []
        session.loaded.connect(self._tell_posing)

    def ask_recordings(self, append: bool = False) -> None:
        title = "Add clips" if append else "Open recordings"
        ask_files(
            self.window, title, "Recordings", SUFFIXES, partial(self.open_files, append=append), several=True
        )

    def ask_together(self) -> None:
        title = "Open people who were recorded together"
        ask_files(self.window, title, "Recordings", SUFFIXES, self.open_together, several=True)

    def ask_person(self) -> None:
        ask_files(self.window, "Add a person", "Recordings", SUFFIXES, self.add_people, several=True)

    def ask_model(self) -> None:
        ask_files(self.window, "Load a model", "Models", [MODEL_SUFFIX], self.open_files)

    def ask_settings(self) -> None:
        ask_files(self.window, "Open settings", "Settings", [SETTINGS_SUFFIX], self.open_files)

    def open_files(self, paths: Sequence[Path], append: bool = False) -> None:
        """Several recordings play one after another. A model or a skeleton among them goes with them."""
        paths = [path.absolute() for path in paths]
        kinds = {path.suffix.lower(): str(path) for path in paths}
        others = (MODEL_SUFFIX, SETTINGS_SUFFIX, ".asf" if ".amc" in kinds else None)
        if recordings := [path for path in paths if path.suffix.lower() not in others]:
            skeletons = [path for path in paths if path.suffix.lower() == ".asf"]
            clips = _clips(recordings, skeletons[0] if len(skeletons) == 1 else None)
            self.open_clips(clips, append, kinds.get(MODEL_SUFFIX))
            if settings := kinds.get(SETTINGS_SUFFIX):
                self.session.noted.emit(f"{settings} was left out: open it without the recordings.")
        elif SETTINGS_SUFFIX in kinds:
            self.open_settings(Path(kinds[SETTINGS_SUFFIX]), kinds.get(MODEL_SUFFIX))
        elif MODEL_SUFFIX in kinds:
            self.open_model(kinds[MODEL_SUFFIX])

    def open_clips(
        self, clips: Sequence[ClipSettings], append: bool = False, model: str | None = None
    ) -> None:
        self.opening.emit(not append)
        settings = self.session.settings
        failed = partial(self._ask, clips, partial(self.open_clips, append=append, model=model))
        if append:
            accompanied = [clip.changed({"people": settings.clips[0].people}) for clip in clips]
            self.session.change({"clips": (*settings.clips, *accompanied)}, failed)
            return
        if _is_ink(clips[0]) != (settings.model == INK_MODEL) and settings.model in built_in_models():
            settings = world_presets()[INK_MODEL].settings if _is_ink(clips[0]) else start_settings()
            settings = settings.changed({"stimulus": {}})
        changes = {"clips": tuple(clips), "model": model or settings.model, "stimulus.shown": True}
        changes |= bodies_for(clips, settings)
        self.session.apply(settings.changed(changes), failed, partial(self._opened, clips))

    def open_together(self, paths: Sequence[Path]) -> None:
        """A file for each person, all in one room."""
        first, *others = (str(path.absolute()) for path in paths)
        clips = [ClipSettings(file=first, beside=tuple(others))]
        settings = self.session.settings
        if settings.model in world_presets():
            settings = start_settings()
        changes = {"stimulus": {"travel": True}, "camera.body": 1, **bodies_for(clips, settings)}
        self._apply(settings.changed(changes), clips)

    def add_people(self, files: Sequence[Path | str]) -> None:
        """Beside every clip, with no reset."""
        added = [str(file.absolute()) if isinstance(file, Path) else file for file in files]
        settings = self.session.settings
        clips = [clip.changed({"people": (*clip.people, *added)}) for clip in settings.clips]
        self.opening.emit(False)
        self.session.change({"clips": clips, **bodies_for(clips, settings)})

    def open_model(self, name: Path | str) -> None:
        self.opening.emit(True)
        self.session.change({"model": str(name), "observer.behaviour.imagine": ""})

    def open_settings(self, path: Path, model: str | None = None) -> None:
        try:
            settings = load_settings(path)
        except GestaltError as error:
            self.session.tasks.report(error)
            return
        self._apply(settings.changed({"model": model or settings.model}), settings.clips)

    def _apply(self, settings: RunSettings, clips: Sequence[ClipSettings]) -> None:
        self.opening.emit(True)
        failed = partial(self._ask, clips, partial(self._apply, settings))
        self.session.apply(settings.changed({"clips": clips}), failed)

    def _opened(self, clips: Sequence[ClipSettings]) -> None:
        for clip in reversed(clips):
            if Path(clip.file).is_absolute():
                preferences().add_recent_file(Path(clip.file))
        first, stimulus = self.session.clips[0], self.session.settings.stimulus
        is_body = first.dims == 3 or first.column("pelvis") >= 0
        if is_body and self.session.settings.model in world_presets():
            self.session.apply(start_settings().changed({"clips": tuple(clips)}))
        elif first.dims == 2 and any(stimulus.value(name) for name in VIEW):
            face_on = {f"stimulus.{name}": 0 for name in VIEW}  # as it was filmed, and never edge-on
            self.session.change(face_on)
            self.session.reset()

    def _tell_posing(self) -> None:
        """Says what a newly opened AMC file left to another file and to convention."""
        files = zip(self.session.settings.clips, self.session.clips, strict=True)
        notes = [f"{Path(clip.file).name}: {motion.posing}" for clip, motion in files if _is_amc(clip.file)]
        if new := [note for note in notes if note not in self._told]:
            self.session.noted.emit("; ".join(new))
        self._told = notes

    def _ask(
        self, clips: Sequence[ClipSettings], retry: Callable[[list[ClipSettings]], None], error: Exception
    ) -> None:
        if isinstance(error, Question) and any(Path(clip.file) == error.path for clip in clips):
            self.asking.emit(error, clips, retry)
        else:
            self.session.tasks.report(error)


def _clips(recordings: Sequence[Path], skeleton: Path | None) -> list[ClipSettings]:
    """The frames of one OpenPose video are one clip. Among several AMCs, the skeleton is not a stranger's."""
    amcs = [path for path in recordings if _is_amc(path)]
    clips: dict[Path, ClipSettings] = {}
    for path in recordings:
        is_own = skeleton and path in amcs and (len(amcs) == 1 or not are_different_subjects(path, skeleton))
        clips.setdefault(
            video_of(path), ClipSettings(file=str(path), skeleton=str(skeleton) if is_own else "")
        )
    return list(clips.values())


def _is_amc(file: Path | str) -> bool:
    return Path(file).suffix.lower() == ".amc"


def _is_ink(clip: ClipSettings) -> bool:
    return clip.file.startswith("digit") or is_still_picture(Path(clip.file))
