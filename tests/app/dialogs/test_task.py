"""A person at the keys."""

import time

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt

from app.dialogs.task import even_rate
from app.views.task import screen as screen_module
from app.views.task.presentation import Presentation
from app.views.task.screen import Stage

KEYS = {"left": Qt.Key.Key_Left, "right": Qt.Key.Key_Right}


@pytest.fixture
def dialog(user, tmp_path, monkeypatch):
    for name in ("FIXATION_SECONDS", "FEEDBACK_SECONDS"):
        monkeypatch.setattr(screen_module, name, 0.02)
    dialog = user.choose("You against the model…")
    dialog.chosen.setCurrentIndex(dialog.chosen.findData("limb-dots"))
    dialog.kinds.setCurrentIndex(dialog.kinds.findData("search"))
    dialog.own_trials.setValue(2)
    dialog.observers_trials.setValue(2)
    dialog.out.line.setText(str(tmp_path))
    return dialog


class Person:
    def __init__(self, dialog, qtbot, until):
        dialog.go.click()
        until(lambda: dialog.trial_screen)
        self.screen, self.qtbot, self.until = dialog.trial_screen, qtbot, until

    def press(self, key):
        self.qtbot.keyClick(self.screen, key)

    def practise(self):
        self.press(Qt.Key.Key_Space)
        for _ in range(4):
            self.answer("left")
        self.until(lambda: self.screen.stage is Stage.READING)
        self.press(Qt.Key.Key_Space)

    def answer(self, answer=None):
        """Rightly, unless told what to say."""
        self.until(lambda: self.screen.stage in (Stage.DOTS, Stage.ASKING))
        trial = self.screen.trial
        self.press(KEYS[answer or trial.truth])
        return trial


def test_a_whole_block_by_keys_ends_with_the_persons_rows_beside_the_observers(
    dialog, qtbot, until, tmp_path
):
    table = tmp_path / "limb-dots/trials.csv"
    dialog.person.setText("Zoë")
    person = Person(dialog, qtbot, until)
    person.press(Qt.Key.Key_Left)  # not yet
    person.practise()
    assert not table.exists()

    until(lambda: person.screen.stage is Stage.ASKING)
    person.press(Qt.Key.Key_X)
    trials = []
    for count in range(1, 11):
        trials.append(person.answer("left" if count > 6 else None))
        assert len(pd.read_csv(table)) == count
    until(lambda: dialog.results and dialog.results.replay.replay)

    rows = pd.read_csv(table).set_index("observer")
    own, search = rows.loc["Zoë"], rows.loc["search"]
    assert own["seed"].tolist() == [trial.seed for trial in trials] != sorted(own["seed"])
    assert own["correct"].tolist() == [1] * 6 + [int(trial.truth == "left") for trial in trials[6:]]
    assert own["seconds"].iloc[0] > 0.79
    assert set(zip(own["seed"], own["truth"], strict=True)) == set(
        zip(search["seed"], search["truth"], strict=True)
    )
    timing = pd.read_csv(tmp_path / "limb-dots/timing.csv")
    assert len(timing) == 10
    assert timing["shown"][0] + timing["dropped"][0] == 24
    assert pd.read_csv(tmp_path / "limb-dots/curves.csv")["observer"].tolist() == ["Zoë", "search"]

    results = dialog.results
    results.table.selectRow(3)
    until(lambda: results.replay.replay.trial.seed == trials[3].seed)
    said = search.set_index("seed")["answer"][trials[3].seed]
    until(lambda: f"It says: {said}" in [label.text for label in results.replay.canvas.scene.labels])
    np.testing.assert_array_equal(results.replay.replay.trial.dots(), trials[3].dots())


def test_the_dots_are_bare_and_a_name_that_is_taken_gets_a_number(
    dialog, qtbot, until, tmp_path, monkeypatch
):
    dialog.person.setText("search")
    person = Person(dialog, qtbot, until)
    person.practise()
    monkeypatch.setattr(Presentation, "due", lambda self, now: 0)
    until(lambda: person.screen.stage is Stage.DOTS)
    image, dots = person.screen.grab().toImage(), person.screen.trial.dots()[0]
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)[..., :3]
    places = dots * [1, -1] * person.screen.body_pixels / 160 + [image.width() / 2, image.height() / 2]
    lit = np.argwhere(pixels.any(axis=2))[:, ::-1]
    assert (pixels[tuple(places.astype(int).T[::-1])] == 255).all()
    assert np.linalg.norm(lit[:, None] - places, axis=2).min(axis=1).max() < 10

    person.answer()
    person.press(Qt.Key.Key_Escape)
    until(lambda: dialog.results)
    assert pd.read_csv(tmp_path / "limb-dots/trials.csv")["observer"].value_counts()["search 2"] == 1


def test_an_answer_that_cannot_be_saved_ends_the_block(dialog, qtbot, until, tmp_path):
    person = Person(dialog, qtbot, until)
    person.practise()
    (tmp_path / "limb-dots").write_text("in the way")
    person.answer()
    assert dialog.trial_screen is None
    assert "cannot be written" in dialog.message.text()


def test_the_observers_alone_leave_other_results_where_they_are(dialog, until, tmp_path):
    (tmp_path / "limb-dots").mkdir()
    (tmp_path / "limb-dots/trials.csv").write_text("mine")
    dialog.alone.click()
    until(lambda: dialog.results)
    assert dialog.results.table.rowCount() == len(pd.read_csv(tmp_path / "limb-dots-2/trials.csv")) == 10
    assert (tmp_path / "limb-dots/trials.csv").read_text() == "mine"


def test_a_late_frame_is_dropped_and_counted():
    onset = time.perf_counter()
    shown = Presentation(6, 10, onset)
    for moment in (0, 0.1, 0.43, 0.5, 0.6):
        shown.drew(shown.due(onset + moment), onset + moment)
    assert (shown.shown, shown.dropped, shown.longest) == (4, 2, pytest.approx(0.33))


def test_every_frame_lasts_equally_many_refreshes():
    assert [even_rate(refresh) for refresh in (59.94, 60, 75, 120, 144, 0)] == [30, 30, 37.5, 30, 28.8, 30]
