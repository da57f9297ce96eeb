"""The session, its worker, its tasks and its history, with no window."""

import threading

import numpy as np
import pytest

from app import history as history_module
from app.history import History
from app.pace import SLOWEST, Pace
from app.presets import presets
from app.workspace import PAGES
from model.errors import GestaltError
from model.run import Run
from model.settings.run import RunSettings
from model.settings.source import ClipSettings


def test_the_window_gets_the_numbers_of_the_command_line(session, until):
    settings = RunSettings().changed({"seed": 3, "stimulus.noise": 0.5, "stimulus.distractors": 4})
    session.apply(settings)
    until(lambda: session.latest.settings == settings)
    for _ in range(19):
        session.step()
    until(lambda: session.history.steps == 20)
    expected = [snapshot.scores["search"].fbe[0] for snapshot in Run.open(settings).steps(20)]
    assert session.history.table()["search.fbe"] == pytest.approx(expected, rel=1e-6)


def test_a_change_shows_while_paused_on_the_same_frame(session, until):
    before = session.latest.snapshot
    session.change({"stimulus.size": 2.0})
    until(lambda: session.latest.snapshot is not before)
    assert session.latest.snapshot.dots.position == pytest.approx(2 * before.dots.position)


def test_a_refused_value_is_named_and_changes_nothing(session, qtbot):
    with qtbot.waitSignal(session.failed) as failure:
        session.change({"stimulus.size": 99})
    assert "stimulus.size" in failure.args[0] and session.settings == RunSettings()


def test_adding_a_clip_keeps_the_history_and_a_slider_moved_meanwhile(session, until):
    history = session.history
    session.change({"clips": (*session.settings.clips, ClipSettings(file="jumping_jack"))})
    session.change({"stimulus.rotation_x": 10})
    until(lambda: session.latest.info.clips == ("walk", "jumping_jack"))
    assert session.history is history and session.latest.settings.stimulus.rotation_x == 10


def test_a_model_without_a_body_gets_the_gradient_observer(session, until):
    session.change({"model": "pendulum", "clips": (ClipSettings(file="pendulum"),)})
    until(lambda: session.latest.info.dims == 2)
    session.change({"observer.kind": "search"})
    assert session.settings.observer.kind == "gradient"


def test_a_failing_follower_pauses_the_run_and_spares_the_worker(session, until, monkeypatch):
    def fail(*_):
        raise GestaltError("cannot follow")

    monkeypatch.setattr("model.followers.PatternFollower.step", fail)
    messages = []
    session.failed.connect(messages.append)
    session.play()
    session.follow("patterns")
    until(lambda: messages)
    assert messages[0] == "cannot follow" and not session.playing
    steps = session.history.steps
    session.follow()
    session.play()
    until(lambda: session.history.steps > steps + 1)


@pytest.mark.parametrize("stop", ["cancel", "close"])
def test_an_endless_task_stops_without_a_result(session, until, stop):
    begun, results = threading.Event(), []

    def endless(progress):
        while True:
            progress(0.5, "busy")
            begun.set()

    task = session.tasks.start("Endless", endless, results.append, results.append)
    begun.wait()
    task.cancel() if stop == "cancel" else session.close()
    until(lambda: not session.tasks.running)
    assert task.isFinished() and not results


def test_the_history_keeps_only_its_newest_steps(session, monkeypatch):
    monkeypatch.setattr(history_module, "STEPS_KEPT", 8)
    history = History(())
    for snapshot in Run.open(RunSettings()).steps(20):
        history.add(snapshot[0])
    table = history.table()
    assert table["step"].tolist() == table["frame"].tolist() == list(range(13, 20))
    assert np.isnan(history.series("frame", 10, 22)).tolist() == [True] * 3 + [False] * 7 + [True] * 2


def test_a_drag_leaves_one_mark_with_its_last_value(monkeypatch):
    monkeypatch.setattr(history_module, "GESTURE_SECONDS", 3600)
    history = History(())
    for what, value in (("size", "1"), ("size", "2"), ("noise", "3")):
        history.mark(what, value)
    assert [(mark.what, mark.value) for mark in history.marks] == [("size", "2"), ("noise", "3")]


def test_time_starts_slowly_and_stays_so_for_longer_while_the_observer_is_unsure():
    def slow_steps(confidence):
        pace, steps = Pace(), 0
        assert pace.slowing == SLOWEST
        while pace.slowing < 1:
            pace.advance(1 / 120, confidence)
            steps += 1
        return steps

    assert 10 < slow_steps(1.0) < slow_steps(0.0) < 200


def test_a_slow_start_shows_about_ten_frames_a_second_of_a_video_too():
    pace = Pace()
    pace.advance(1 / 25, 0.0)
    assert 9 < 25 * pace.slowing < 11


@pytest.mark.parametrize("preset", presets().values(), ids=list(presets()))
def test_each_preset_runs_and_teaches_in_two_sentences(preset):
    assert preset.page in PAGES and preset.lesson.count(". ") == 1
    assert Run.open(preset.settings).step().dots.visible.any()
