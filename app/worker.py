"""The thread on which the player runs. The window sends it commands, and reads its latest update."""

import sys
from queue import Empty, SimpleQueue

import torch
from PySide6.QtCore import QThread, Signal

from app.player import Player, PlayerCommand
from app.run_update import RunUpdate
from app.tasks import STACK_BYTES, explain

SWITCH_SECONDS = 0.0005  # with Python's 5 ms, a step often waits that long for the drawing


class Worker(QThread):
    answered = Signal()  # `latest` now shows the effect of a command
    failed = Signal(str)  # and the run is paused

    def __init__(self) -> None:
        super().__init__()
        sys.setswitchinterval(SWITCH_SECONDS)
        self.setStackSize(STACK_BYTES)
        self._player = Player()
        self._commands: SimpleQueue[PlayerCommand | None] = SimpleQueue()
        self._stopped = False

    @property
    def latest(self) -> RunUpdate | None:
        return self._player.latest

    def send(self, command: PlayerCommand) -> None:
        self._commands.put(command)

    def stop(self) -> None:
        self._stopped = True
        self._commands.put(None)
        self.wait()

    def run(self) -> None:
        torch.set_num_threads(1)  # the tensors are tiny, and the other core draws
        while not self._stopped:
            answers = self._player.answers
            try:
                self._work()
            except Exception as error:
                self._player.halt()
                self.failed.emit(explain(error))
            if self._player.answers != answers:
                self.answered.emit()

    def _work(self) -> None:
        try:
            command = self._commands.get(timeout=self._player.wait())
        except Empty:
            self._player.advance()
        else:
            if command is not None:
                self._player.apply(command)
