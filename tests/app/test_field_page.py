"""The page of the neural field."""

import threading

import numpy as np
import pytest

from app.theme import theme
from app.views.field import stability
from model.field.rivalry import AWAY, TOWARD
from model.observers.rivals import both_depths
from tests.app.test_window import control, run_on, where


@pytest.fixture
def page(window, until):
    window.session.set_pace(4.0, slow_start=False)
    window.choose_preset("The bistable walker")
    until(lambda: window.workspace.page_title == "Neural field")
    page = window.workspace.page
    until(lambda: page.latest and page.latest.snapshot.dots.flat)
    return page


def field_state(page):
    return page.latest.snapshot.followers["field"]


def test_the_frame_marks_the_fields_winner_and_switches_are_counted(window, until, page):
    columns = []
    for bias, reading in ((1.0, TOWARD), (-1.0, AWAY)):
        window.session.change({"field.bias": bias})
        until(lambda reading=reading: page.readings.marked == reading)
        box = page.board.mapFromScene(page.readings.plot.sceneBoundingRect()).boundingRect()
        columns.append(
            where(page.board.grab(box).toImage(), theme().series[reading])[:, 1].mean() / box.width()
        )
    assert columns[0] < 0.4 and columns[1] > 0.6

    percept = page.latest.snapshot.percept
    bodies, rotations = both_depths(percept.bodies[0], page.latest.info.points)
    assert rotations[TOWARD, 2, 2] > 0 > rotations[AWAY, 2, 2]
    for rival in (percept.rivals[0], percept.rivals[1]):
        body = bodies[TOWARD if rival.perspective.rotation[2, 2] > 0 else AWAY]
        assert body == pytest.approx(rival.perspective.to_seen(rival.posture), abs=1)

    window.session.change({"field.bias": 0, "field.noise": 0.8})
    until(lambda: len(field_state(page).dominance_times) >= 2)
    assert page.rivalry.bars.opts["height"].sum() == len(page.table()["dominance time (s)"]) >= 2


def test_the_analysis_fits_the_pulse_and_follows_the_settings_even_while_paused(window, until, page):
    assert not control(window, "field.cycle").isVisible()
    window.session.change({"field.drive": "idealised", "field.noise": 0, "field.bias": -1.0})
    run_on(window, until, 150)
    until(page.activity.predicted.isVisible)
    (theta, phi), u = page.activity.predicted.getData(), field_state(page).u
    view, snapshot = np.unravel_index(u.argmax(), u.shape)
    assert np.nanmean(phi) == pytest.approx(view * 15, abs=10)
    assert abs((np.nanmean(theta[: len(theta) // 2]) - snapshot * 9 + 180) % 360 - 180) < 15
    assert "is stable" in page.status.text and control(window, "field.cycle").isVisible()

    window.session.play(False)
    window.session.change({"field.dimensions": "1D", "field.cycle": 0.3})
    until(lambda: "0.30 s is unstable" in page.status.text)
    assert page.table()["Re lambda (1/s)"][0] > 0


def test_a_slow_analysis_holds_up_neither_steps_nor_pictures(window, until, page, monkeypatch):
    until(lambda: page.analyst.ready)
    release, asked = threading.Event(), []

    def slow(settings):
        asked.append(settings.excitation)
        release.wait()

    monkeypatch.setattr(stability, "locked_pulse", slow)
    try:
        for excitation in (5.0, 6.0, 7.0):
            window.session.change({"field.excitation": excitation})
            until(lambda value=excitation: asked and page.latest.settings.field.excitation == value)
        assert "analysing" in page.status.text
    finally:
        release.set()
    until(lambda: "no single pulse" in page.status.text)
    assert asked == [5.0, 7.0]


def test_from_the_tilted_start_a_pulse_travels_unless_the_dots_are_left_tilted(window, until):
    window.session.set_pace(4.0, slow_start=False)
    window.show_page("Neural field")
    until(lambda: window.workspace.page_title == "Neural field")
    page = window.workspace.page
    assert window.workspace.lesson.label.text().startswith("Watch a pulse")
    until(lambda: page.latest and len(field_state(page).history) >= 40)
    upright = field_state(page).history[-20:].sum(axis=1)
    assert upright.min() > 0.05 and "sees the body" in page.status.text

    control(window, "field.upright").click()
    until(lambda: not page.latest.settings.field.upright)
    samples = len(field_state(page).history)
    until(lambda: len(field_state(page).history) >= samples + 30)
    assert field_state(page).history[-20:].sum(axis=1).mean() < upright.mean() / 3


def test_the_legend_and_the_scale_say_what_is_drawn(window, until, page):
    def keys():
        return [key.text for key in page.activity.legend.keys]

    until(lambda: "rest" in page.activity.scale.ticks)
    assert keys() == ["firing", "input"]
    darkest, brightest = page.activity.image.getLevels()
    assert darkest + page.activity.scale.ticks["0"] * (brightest - darkest) == pytest.approx(0, abs=0.05)
    bar = page.board.mapFromScene(page.activity.scale.sceneBoundingRect()).boundingRect()
    assert len(where(page.board.grab(bar).toImage(), theme().accent)) > 20

    window.session.change({"field.dimensions": "1D", "field.drive": "idealised"})
    until(lambda: keys() == ["potential", "input", "firing", "predicted edge"])
    assert not page.activity.scale.isVisible()


def test_a_legend_leaves_no_axis_outside_the_layout(page):
    """Qt would resize it while the page is destroyed, which now and then crashes the program."""
    plot = page.activity.plot
    assert all(plot.getAxis(side).parentLayoutItem() for side in plot.axes)
