"""The state that the window shows: settings, clips, model and history. It knows no widget."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from app.history import History
from app.moment import Moment
from app.tasks import Task, Tasks
from app.worker import FollowerFactory, Worker
from model.errors import GestaltError
from model.gestalt.files import load_model
from model.gestalt.model import GestaltModel
from model.motion.files import load_clip
from model.motion.motion import Motion
from model.progress import Progress
from model.run import Run
from model.settings.base import Declaration
from model.settings.run import RunSettings
from model.settings.source import ClipSettings

Failure = Callable[[Exception], None]


@cache
def declarations() -> dict[str, Declaration]:
    return {declaration.path: declaration for declaration in RunSettings.declarations()}


class Session(QObject):
    changed = Signal()  # settings
    loaded = Signal()  # clips or model
    paced = Signal()  # playing, speed or slow start
    noted = Signal(str)
    failed = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.settings = RunSettings()
        self.clips: list[Motion] = []
        self.model: GestaltModel | None = None  # until the first load is done
        self.playing, self.speed, self.slow_start = False, 1.0, True
        self.tasks, self.worker = Tasks(self), Worker()
        self._loading: Task | None = None
        self.tasks.failed.connect(self.failed)
        self.worker.failed.connect(self._halt)
        self.worker.start()

    @property
    def moment(self) -> Moment | None:
        return self.worker.moment

    @property
    def history(self) -> History:
        return self.moment.history if self.moment else History(())

    def apply(
        self, settings: RunSettings, failed: Failure | None = None, done: Callable[[], None] | None = None
    ) -> None:
        """Loads the files in the background, then starts afresh. If that fails, the old run goes on."""

        def finish(run: Run) -> None:
            self._adopt(run, settings)
            if done:
                done()

        self._load(partial(_open_run, settings, None, []), finish, failed)

    def change(self, changes: Mapping[str, Any], failed: Failure | None = None) -> None:
        """Sets values by their dotted paths, while the run goes on. Only a new model or seed resets it."""
        try:
            wanted = self.settings.changed(changes)
        except GestaltError as error:
            self.failed.emit(str(error))
            self.changed.emit()
            return
        if "clips" in changes or "model" in changes:
            model = None if "model" in changes else self.model
            work = partial(_open_run, wanted, model, list(zip(self.settings.clips, self.clips, strict=False)))
            # Sliders may move while the files load.
            self._load(work, lambda run: self._adopt(run, self.settings.changed(changes)), failed)
        elif wanted != self.settings:
            self._adjust(wanted, changes)

    def reset(self) -> None:
        self._command(self.worker.reset)

    def scramble(self) -> None:
        self._command(self.worker.mark, "scramble")
        self._command(self.worker.scramble)

    def seek(self, frame: int) -> None:
        self._command(self.worker.seek, frame)

    def step(self, by: int = 1) -> None:
        self.play(False)
        self._command(self.worker.step, by)

    def play(self, playing: bool = True) -> None:
        self.playing = playing
        self.worker.submit(self.worker.play, playing)
        self.paced.emit()

    def set_pace(self, speed: float, slow_start: bool) -> None:
        self.speed, self.slow_start = speed, slow_start
        self.worker.submit(setattr, self.worker.pace, "speed", speed)
        self.worker.submit(setattr, self.worker.pace, "slow_start", slow_start)
        self.play(self.playing)

    def follow(self, factory: FollowerFactory) -> None:
        self.worker.submit(self.worker.follow, factory)

    def tell_follower(self, message: Callable[[Any], None]) -> None:
        """Calls message(follower) on the worker's thread, between two steps."""
        self.worker.submit(self.worker.tell_follower, message)

    def close(self) -> None:
        self.worker.stop()
        self.tasks.close()

    def _command(self, command: Callable[..., Any], *arguments: Any) -> None:
        if self.model is not None:
            self.worker.submit(command, *arguments)

    def _adjust(self, wanted: RunSettings, changes: Mapping[str, Any]) -> None:
        before, self.settings = self.settings, self._feasible(wanted)
        for path in changes:
            if path.startswith(("stimulus.", "observer.")) and path in declarations():
                self._command(self.worker.mark, *_describe(declarations()[path], self.settings.value(path)))
        self._command(self.worker.adjust, self.settings)
        if self.settings.seed != before.seed:
            self.reset()
        self.changed.emit()

    def _load(
        self, work: Callable[[Progress], Run], done: Callable[[Run], None], failed: Failure | None
    ) -> None:
        if self._loading:
            self._loading.cancel()
        self._loading = self.tasks.start("Loading", work, done, failed)

    def _adopt(self, run: Run, settings: RunSettings) -> None:
        """With the model that is already running, only the clips change, and the observers go on."""
        goes_on = run.model is self.model
        self.model, self.clips = run.model, list(run.trials[0].clips)
        self.settings = self._feasible(settings)
        if goes_on:
            self.worker.submit(self.worker.mark, "clips")
            self.worker.submit(self.worker.show, self.clips, self.settings)
        else:
            self.worker.submit(self.worker.begin, run, self.settings)
        self.changed.emit()
        self.loaded.emit()

    def _feasible(self, settings: RunSettings) -> RunSettings:
        feasible = settings if self.model is None else _feasible(settings, self.model)
        if feasible is not settings:
            self.noted.emit("This model has no body for the search observer, so the gradient observer looks.")
        return feasible

    def _halt(self, message: str) -> None:
        self.play(False)
        self.failed.emit(message)


def _open_run(
    settings: RunSettings,
    model: GestaltModel | None,
    kept: list[tuple[ClipSettings, Motion]],
    progress: Progress,
) -> Run:
    """As Run.open, but with progress, and without reading again what is already loaded."""
    clips = []
    for clip in settings.clips:
        known = [motion for source, motion in kept if source == clip]
        clips.append(known[0] if known else load_clip(clip, progress))
    progress(1, "the model")
    model = model or load_model(settings.model)
    return Run.single(model, clips, _feasible(settings, model))


def _feasible(settings: RunSettings, model: GestaltModel) -> RunSettings:
    if model.body is None and settings.observer.kind != "gradient":
        return settings.changed({"observer.kind": "gradient"})
    return settings


def _describe(declaration: Declaration, value: Any) -> tuple[str, str]:
    """A setting's name and value, as a mark on the plots shows them."""
    name = declaration.path.rpartition(".")[2].replace("_", " ")
    if isinstance(value, bool):
        return f"{declaration.label.lower()}:", "on" if value else "off"
    if isinstance(value, float):
        return name, f"{value:.3g} {declaration.unit}".replace(" °", "°").strip()
    return name, str(value)
