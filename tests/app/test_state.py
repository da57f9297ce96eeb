"""The window's state and its player, with no Qt and no thread."""

import subprocess
import sys

from app.player import Player
from app.state import State
from model.errors import GestaltError
from model.progress import silent


class Immediate:
    """A backend that does everything at once."""

    def __init__(self):
        self.player, self.events = Player(), []

    def send(self, command):
        self.player.apply(command)
        if self.player.wait() == 0:
            self.player.advance()

    def newest(self):
        return self.player.latest

    def load(self, work, done, failed):
        try:
            done(work(silent))
        except GestaltError as error:
            failed(error)

    def announce(self, event, *text):
        self.events.append((event, *text))


def started():
    backend = Immediate()
    state = State(backend)
    state.apply(state.settings)
    return state, backend.events


def test_the_state_imports_no_qt():
    code = "import sys, app.state; sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_change_shows_on_the_same_frame_and_leaves_a_mark():
    state, events = started()
    state.step()
    state.change({"stimulus.translation_y": 40})
    snapshot = state.latest.snapshot
    assert (snapshot.frame, snapshot.truth.translation[1]) == (1, -40)
    assert state.history.marks[-1].value == "40 cm" and events[-1] == ("changed",)


def test_a_model_that_does_not_serve_the_observer_gets_another_and_a_note():
    state, events = started()
    state.change({"model": "walking_raw"})
    assert list(state.latest.snapshot.percepts) == ["search"]
    assert any(event[0] == "noted" and "neural" in event[1] for event in events)


def test_a_load_that_fails_leaves_the_run():
    state, _ = started()
    history, errors = state.history, []
    state.change({"clips": [{"file": "none.amc"}]}, errors.append)
    assert len(errors) == 1 and state.history is history and state.settings.clips[0].file == "walk"
