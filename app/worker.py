"""The thread that owns the run. The window sends it commands, and reads its newest moment."""

from collections.abc import Callable, Sequence
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

import torch
from PySide6.QtCore import QThread, Signal

from app.history import History
from app.moment import Cast, Moment
from app.pace import Pace
from app.tasks import STACK_BYTES, explain
from model.gestalt.model import GestaltModel
from model.motion.motion import Motion
from model.run import Follower, Run, Snapshot
from model.settings.run import RunSettings

FollowerFactory = Callable[[GestaltModel, Sequence[Motion], RunSettings], Follower | None]

PATIENCE_SECONDS = 0.012  # if the next frame is further off, a change is shown on the present one


class Worker(QThread):
    """Other threads use `submit`, `stop`, `moment` and `pace`; the other methods are what they submit."""

    answered = Signal()  # `moment` now shows the effect of a command
    failed = Signal(str)  # and the run is paused

    def __init__(self) -> None:
        super().__init__()
        self.setStackSize(STACK_BYTES)
        self.moment: Moment | None = None
        self.pace = Pace()
        self._commands: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._stopped = self._playing = self._unanswered = False
        self._factory: FollowerFactory | None = None
        self._followers: dict[FollowerFactory, Follower | None] = {}

    def submit(self, command: Callable[..., Any], *arguments: Any) -> None:
        self._commands.put(partial(command, *arguments))

    def stop(self) -> None:
        self._stopped = True
        self.submit(lambda: None)
        self.wait()

    def run(self) -> None:
        torch.set_num_threads(1)  # the tensors are tiny, and the other core draws
        while not self._stopped:
            try:
                self._next_command()()
            except Exception as error:
                self._playing = self._unanswered = False
                self.failed.emit(explain(error))

    def begin(self, run: Run, settings: RunSettings) -> None:
        self._run, self._stimulus, self._settings = run, run.stimuli[0], settings
        self._history = History(tuple(run.model.actions))
        self._followers.clear()
        self.pace.restart()
        self.adjust(settings)
        self.step()

    def reset(self) -> None:
        self._run.reset()
        self.begin(self._run, self._settings)

    def adjust(self, settings: RunSettings) -> None:
        if settings.stimulus != self._stimulus.settings:
            self._run.perturb(settings.stimulus)
            self._unanswered = True
        if settings.observer != self._run.settings:
            self._run.tune(settings.observer)
            self._unanswered = True
        self._stimulus.seed = settings.seed
        self._settings, self._cast = settings, Cast.of(self._run)

    def show(self, clips: Sequence[Motion], settings: RunSettings) -> None:
        self._stimulus.show(clips)
        self.adjust(settings)
        self._followers.clear()
        self.step()

    def mark(self, what: str, value: str = "") -> None:
        self._history.mark(what, value)

    def scramble(self) -> None:
        self._stimulus.scramble()
        self._unanswered = True

    def play(self, playing: bool) -> None:
        self._playing = playing
        self.pace.resume()

    def seek(self, frame: int) -> None:
        self._stimulus.seek(frame + 1)  # as if that frame had just been shown: the answer repeats it
        self._unanswered = True

    def step(self, by: int = 1) -> None:
        """Shows the frame that many after the last one, at once."""
        self._stimulus.seek(self._stimulus.frame + by - 1)
        self._unanswered = True
        self._take_step()

    def follow(self, factory: FollowerFactory) -> None:
        """Steps that factory's follower from now on. The others rest, and keep what they have learned."""
        if factory is not self._factory:
            self._factory = factory
            self._publish_again()

    def tell_follower(self, message: Callable[[Any], None]) -> None:
        if self.moment is not None and (follower := self._follower()) is not None:
            message(follower)
            self._publish_again()

    def _next_command(self) -> Callable[[], Any]:
        wait = self.pace.wait() if self._playing and self.moment is not None else None
        repeat = self._unanswered and (wait is None or wait > PATIENCE_SECONDS)
        try:
            return self._commands.get(timeout=0 if repeat else wait)
        except Empty:
            return partial(self.step, 0) if repeat else self._play_step

    def _play_step(self) -> None:
        snapshot = self._take_step().snapshot
        confidence = min(float(percept.confidence) for percept in snapshot.percepts.values())
        self.pace.advance(float(snapshot.dots.seconds), confidence)

    def _take_step(self) -> Moment:
        snapshot = self._run.step()[0]
        self._history.add(snapshot)
        moment = self._publish(snapshot)
        if self._unanswered:
            self._unanswered = False
            self.answered.emit()
        return moment

    def _publish_again(self) -> None:
        """The follower looks at the last frame, and the run is left as it is."""
        if self.moment is not None:
            self._publish(self.moment.snapshot)
            self.answered.emit()

    def _publish(self, snapshot: Snapshot) -> Moment:
        follower = self._follower()
        state = None if follower is None else follower.step(snapshot.dots, snapshot.percept, self._settings)
        self.moment = Moment(snapshot, state, self._cast, self._settings, self._history, self._factory)
        return self.moment

    def _follower(self) -> Follower | None:
        if self._factory is None:
            return None
        if self._factory not in self._followers:
            self._followers[self._factory] = None  # stays so if the factory fails, and the run can go on
            self._followers[self._factory] = self._factory(
                self._run.model, self._stimulus.clips, self._settings
            )
        return self._followers[self._factory]
