"""What the window shows, and what its controls do: settings, clips, model and pace. It is free of Qt."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any, Literal, Protocol

from app.history import History
from app.player import Begin, Note, Play, PlayerCommand, Step
from app.presets import start_settings
from app.run_update import RunUpdate
from model.commands import Adjust, Follow, ForgetPatterns, Reset, Scramble, Seek, Show
from model.errors import GestaltError
from model.gestalt.files import load_model
from model.gestalt.model import GestaltModel
from model.motion.files import load_clip
from model.motion.motion import Motion
from model.observers.catalogue import suited
from model.progress import Progress
from model.run import Run
from model.settings.base import Declaration
from model.settings.run import RunSettings
from model.settings.source import ClipSettings

Failure = Callable[[Exception], None]
# The settings have changed; the clips or the model; playing, speed or slow start; a remark; an error.
Event = Literal["changed", "loaded", "paced", "noted", "failed"]


class Backend(Protocol):
    """What the state needs of the program around it."""

    def send(self, command: PlayerCommand) -> None:
        """To the player."""

    def newest(self) -> RunUpdate | None:
        """From the player."""

    def load(
        self, work: Callable[[Progress], Run], done: Callable[[Run], None], failed: Failure | None
    ) -> None:
        """Does the work, in place of any earlier load that is not done yet."""

    def announce(self, event: Event, *text: str) -> None: ...


@cache
def declarations() -> dict[str, Declaration]:
    return {declaration.path: declaration for declaration in RunSettings.declarations()}


class State:
    def __init__(self, backend: Backend) -> None:
        self.settings = start_settings()
        self.clips: list[Motion] = []
        self.model: GestaltModel | None = None  # until the first load is done
        self.playing = False
        self.speed = 1.0
        self.slow_start = True
        self._backend = backend

    @property
    def latest(self) -> RunUpdate | None:
        return self._backend.newest()

    @property
    def history(self) -> History:
        return self.latest.history if self.latest else History(())

    def apply(
        self, settings: RunSettings, failed: Failure | None = None, done: Callable[[], None] | None = None
    ) -> None:
        """Loads the files, then starts afresh. If that fails, the old run goes on."""

        def finish(run: Run) -> None:
            self._adopt(run, settings)
            if done:
                done()

        self._backend.load(partial(_open_run, settings, None, []), finish, failed)

    def change(self, changes: Mapping[str, Any], failed: Failure | None = None) -> None:
        """Sets values by their dotted paths, while the run goes on. Only a new model or seed resets it."""
        try:
            wanted = self.settings.changed(changes)
        except GestaltError as error:
            self._backend.announce("failed", str(error))
            self._backend.announce("changed")
            return
        if "clips" in changes or "model" in changes:
            model = None if "model" in changes else self.model
            work = partial(_open_run, wanted, model, list(zip(self.settings.clips, self.clips, strict=False)))
            # Sliders may move while the files load.
            self._backend.load(work, lambda run: self._adopt(run, self.settings.changed(changes)), failed)
        elif wanted != self.settings:
            self._adjust(wanted, changes)

    def reset(self) -> None:
        self._backend.send(Reset())

    def scramble(self) -> None:
        self._backend.send(Note("scramble"))
        self._backend.send(Scramble())

    def seek(self, frame: int) -> None:
        self._backend.send(Seek(frame))

    def step(self, by: int = 1) -> None:
        self.play(False)
        self._backend.send(Step(by))

    def play(self, playing: bool = True) -> None:
        self.playing = playing
        self._backend.send(Play(playing, self.speed, self.slow_start))
        self._backend.announce("paced")

    def set_pace(self, speed: float, slow_start: bool) -> None:
        self.speed, self.slow_start = speed, slow_start
        self.play(self.playing)

    def follow(self, *names: str) -> None:
        self._backend.send(Follow(names))

    def forget_patterns(self) -> None:
        self._backend.send(ForgetPatterns())

    def _adjust(self, wanted: RunSettings, changes: Mapping[str, Any]) -> None:
        before, self.settings = self.settings, self._suited(wanted)
        for path in changes:
            if path.startswith(("stimulus.", "observer.")) and path in declarations():
                self._backend.send(_note(declarations()[path], self.settings.value(path)))
        self._backend.send(Adjust(self.settings))
        if self.settings.seed != before.seed:
            self.reset()
        self._backend.announce("changed")

    def _adopt(self, run: Run, settings: RunSettings) -> None:
        """With the model that is already running, only the clips change, and the observers go on."""
        goes_on = run.model is self.model
        self.model, self.clips = run.model, list(run.trials[0].clips)
        self.settings = self._suited(settings)
        if goes_on:
            self._backend.send(Note("clips"))
            self._backend.send(Adjust(self.settings))
            self._backend.send(Show(tuple(self.clips)))
        else:
            run.apply(Adjust(self.settings))
            self._backend.send(Begin(run))
        self._backend.announce("changed")
        self._backend.announce("loaded")

    def _suited(self, settings: RunSettings) -> RunSettings:
        fitting = settings if self.model is None else _suited(settings, self.model)
        if fitting is not settings:
            unable = [kind for kind in settings.observer.kinds if kind not in fitting.observer.kinds]
            cause = f"This model does not serve the {' or the '.join(unable)} observer"
            self._backend.announce("noted", f"{cause}, so the {fitting.observer.kind} observer looks.")
        return fitting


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
    return Run.single(model, clips, _suited(settings, model))


def _suited(settings: RunSettings, model: GestaltModel) -> RunSettings:
    observer = suited(settings.observer, model)
    return settings if observer is settings.observer else settings.model_copy(update={"observer": observer})


def _note(declaration: Declaration, value: Any) -> Note:
    """A setting's name and value, as a mark on the plots shows them."""
    name = declaration.path.rpartition(".")[2].replace("_", " ")
    if isinstance(value, bool):
        return Note(f"{declaration.label.lower()}:", "on" if value else "off")
    if isinstance(value, float):
        return Note(name, f"{value:.3g} {declaration.unit}".replace(" °", "°").strip())
    if isinstance(value, str):
        return Note(f"{declaration.label.lower()}:", value.replace("_", " "))
    return Note(name, str(value))
