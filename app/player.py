"""Plays a run in real time, and takes commands between its steps. It knows no thread and no widget."""

from dataclasses import dataclass

from app.history import History
from app.pace import Pace
from app.run_info import RunInfo
from app.run_update import RunUpdate
from model.commands import Adjust, Command, Follow, Reset, Scramble, Seek, Show
from model.run import Run

PATIENCE_SECONDS = 0.012  # if the next frame is further off, a change is shown on the present one


@dataclass(frozen=True)
class Begin:
    run: Run  # the player's alone from now on


@dataclass(frozen=True)
class Play:
    playing: bool
    speed: float
    slow_start: bool


@dataclass(frozen=True)
class Step:
    by: int  # frames from the one shown


@dataclass(frozen=True)
class Note:
    """A mark on the plots."""

    what: str
    value: str = ""


PlayerCommand = Command | Begin | Play | Step | Note


class Player:
    def __init__(self) -> None:
        self.latest: RunUpdate | None = None
        self.answers = 0  # steps that were the first to show the effect of a command
        self._run: Run | None = None
        self._pace = Pace()
        self._following = Follow(())
        self._playing = False
        self._unanswered = False

    def apply(self, command: PlayerCommand) -> None:
        match command:
            case Play(playing, speed, slow_start):
                self._playing = playing
                self._pace.speed, self._pace.slow_start = speed, slow_start
                self._pace.resume()
            case Begin(run):
                self._run = run
                run.apply(self._following)
                self._start(run)
            case Follow() if command == self._following:
                pass
            case Follow() if self._run is None:
                self._following = command
            case _ if self._run is not None:
                self._change(self._run, command)

    def wait(self) -> float | None:
        """Seconds until `advance` is due; None if it is not."""
        wait = self._pace.wait() if self._playing and self._run else None
        return 0.0 if self._unanswered and (wait is None or wait > PATIENCE_SECONDS) else wait

    def advance(self) -> None:
        """Plays the next frame, or, if that is not due yet, shows a change on the present one."""
        if self._run is None:
            return
        if not self._playing or self._pace.wait() > PATIENCE_SECONDS:
            self._step(self._run, 0)
            return
        snapshot = self._step(self._run, 1).snapshot
        confidence = min(float(percept.confidence) for percept in snapshot.percepts.values())
        self._pace.advance(float(snapshot.dots.seconds), confidence)

    def halt(self) -> None:
        self._playing = self._unanswered = False

    def _change(self, run: Run, command: Command | Step | Note) -> None:
        match command:
            case Note(what, value):
                self._history.mark(what, value)
            case Step(by):
                self._unanswered = True
                self._step(run, by)
            case Reset():
                run.apply(command)
                self._start(run)
            case Seek(frame):  # as if that frame had just been shown: the answer repeats it
                run.apply(Seek(frame + 1))
                self._unanswered = True
            case Adjust(settings):
                before = run.settings
                run.apply(command)
                self._info = RunInfo.of(run)
                self._unanswered |= (settings.stimulus, settings.observer) != (
                    before.stimulus,
                    before.observer,
                )
            case Show():
                run.apply(command)
                self._info = RunInfo.of(run)
                self._history.forget_confusion()
                self._change(run, Step(1))
            case _:
                run.apply(command)
                self._unanswered = True
                if isinstance(command, Follow):
                    self._following = command
                elif isinstance(command, Scramble):
                    self._pace.restart()

    def _start(self, run: Run) -> None:
        self._history = History(tuple(run.model.actions))
        self._info = RunInfo.of(run)
        self._pace.restart()
        self._change(run, Step(1))

    def _step(self, run: Run, by: int) -> RunUpdate:
        if by != 1:
            run.apply(Seek(run.sources[0].frame + by - 1))
        snapshot = run.step()[0]
        self._history.add(snapshot)
        self.latest = RunUpdate(snapshot, self._info, run.settings, self._history, self._pace.slowing < 1)
        self.answers += self._unanswered
        self._unanswered = False
        return self.latest
