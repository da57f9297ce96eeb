"""Opening recordings, models and settings: by dialog, by drop, as recent files and from the command line."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from app.dialogs.choosers import ask_files
from app.groups import ONE_BODY, could_be_group, has_company, is_group, several_bodies
from app.preferences import preferences
from app.presets import start_settings, world_presets
from app.remarks import remark
from app.session import Session
from model.errors import GestaltError
from model.gestalt.files import built_in_models
from model.motion.files import SUFFIXES, is_still_picture
from model.motion.formats.exporters.openpose import video_of
from model.motion.formats.skeleton_files import are_different_subjects
from model.motion.questions import asking_clip
from model.settings.files import MODEL_SUFFIX, load_settings
from model.settings.files import SUFFIX as SETTINGS_SUFFIX
from model.settings.run import RunSettings
from model.settings.source import ClipSettings

INK_MODEL = "digits"
VIEW = [f"{part}_{axis}" for part in ("rotation", "translation") for axis in "xyz"]
FACE_ON = {f"stimulus.{name}": 0 for name in VIEW}


class Opener(QObject):
    opening = Signal(bool)  # whether the clips are replaced
    asking = Signal(object, object, object)  # a Question, the clips, and what takes them once it is answered
    offering = Signal(str, str, object)  # a remark, the text of a button, and what that does

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self.window, self.session = window, session
        self._told: list[str] = []
        session.loaded.connect(self._remark)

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
        if has_company(settings.clips):
            changes |= ONE_BODY
        if Path(clips[0].file).is_absolute() and _view(settings) == _view(start_settings()):
            changes |= FACE_ON  # the first demonstration's tilt would pass for a fault of the file
        self.session.apply(settings.changed(changes), failed, partial(self._opened, clips))

    def open_together(self, paths: Sequence[Path]) -> None:
        """A file for each person or agent, all in one room."""
        self._join([ClipSettings(file=str(path.absolute())) for path in paths])

    def add_people(self, files: Sequence[Path | str]) -> None:
        """Beside every clip, with no reset."""
        added = [str(file.absolute()) if isinstance(file, Path) else file for file in files]
        clips = self.session.settings.clips
        self._accompany([clip.changed({"people": (*clip.people, *added)}) for clip in clips])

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

    def _join(self, clips: Sequence[ClipSettings]) -> None:
        first, *others = clips
        self.open_clips([first.changed({"beside": tuple(clip.file for clip in others)})])

    def _accompany(self, clips: Sequence[ClipSettings]) -> None:
        self.opening.emit(False)
        changes = {"clips": clips, **several_bodies(self.session.settings)}
        self.session.change(changes, partial(self._ask, clips, self._accompany))

    def _opened(self, clips: Sequence[ClipSettings]) -> None:
        """Only now is it known what the files hold."""
        for clip in reversed(clips):
            if Path(clip.file).is_absolute():
                preferences().add_recent_file(Path(clip.file))
        first, settings = self.session.clips[0], self.session.settings
        is_body = first.dims == 3 or first.column("pelvis") >= 0
        if is_body and settings.model in world_presets():
            human = start_settings().changed({"clips": tuple(clips), **FACE_ON})
            self.session.apply(human, done=partial(self._opened, clips))
            return
        changes: dict[str, Any] = {}
        if first.dims == 2 and any(_view(settings)):
            changes |= FACE_ON  # as it was filmed, and never edge-on
        if is_group(clips[0], first):
            changes |= {"stimulus.travel": True, **several_bodies(settings)}
        if changes:
            self.session.change(changes)
            self.session.reset()
        if could_be_group(self.session.clips):
            names = " and ".join(", ".join(motion.name for motion in self.session.clips).rsplit(", ", 1))
            text = f"{names} play one after another. Were these people recorded together?"
            self.offering.emit(
                ". ".join([*self._told, text]), "Show them together", partial(self._join, clips)
            )

    def _remark(self) -> None:
        """Once for each newly opened file."""
        files, model = zip(self.session.settings.clips, self.session.clips, strict=True), self.session.model
        notes = [note for clip, motion in files if model and (note := remark(clip, motion, model))]
        if new := [note for note in notes if note not in self._told]:
            self.session.noted.emit("; ".join(new))
        self._told = notes

    def _ask(
        self, clips: Sequence[ClipSettings], retry: Callable[[list[ClipSettings]], None], error: Exception
    ) -> None:
        if asking_clip(error, clips) is None:
            self.session.tasks.report(error)
        else:
            self.asking.emit(error, clips, retry)


def _view(settings: RunSettings) -> list[float]:
    return [settings.stimulus.value(name) for name in VIEW]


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
