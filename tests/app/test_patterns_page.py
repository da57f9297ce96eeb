"""The page of the pattern network, used through its controls."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from app.theme import theme
from model.geometry import degrees_between, euler_matrix
from tests.app.test_window import control, where


@pytest.fixture
def page(window, until):
    """With one walk learned."""
    window.session.set_pace(4.0, slow_start=False)
    window.choose_preset("Learning patterns")
    until(lambda: window.workspace.page_title == "Patterns")
    page = window.workspace.page
    until(lambda: page.state and len(page.state.history) > 130)
    return page


def untick(qtbot, window, path):
    box = control(window, path)
    qtbot.mouseClick(box, Qt.MouseButton.LeftButton, pos=QPoint(8, box.height() // 2))


def test_patterns_appear_turn_the_view_replay_and_are_forgotten(qtbot, window, until, page):
    count = len(page.state.numbers)
    assert count >= 6
    assert len(where(page.board.grab().toImage(), theme().accent)) > 200  # the halo and the winners
    assert page.charts.matrix.values.shape == (count, count)
    assert len(page.table()["after pattern 1"]) == count

    untick(qtbot, window, "patterns.learning")
    until(lambda: "learning is off" in page.status.text)
    numbers = page.state.numbers
    window.session.change({"stimulus.rotation_y": 50})
    until(lambda: degrees_between(page.state.view, euler_matrix(np.radians([0, -50, 0]))) < 10)
    assert page.state.numbers == numbers

    untick(qtbot, window, "patterns.input")
    until(lambda: page.state.replaying and np.isnan(page.state.history[-100:, 2]).all())
    assert len(set(page.state.history[-100:, 1])) >= 4
    assert "replaying" in page.status.text

    qtbot.mouseClick(page.forget, Qt.MouseButton.LeftButton)
    until(lambda: "Nothing is learned" in page.status.text)
    assert not any(number.isVisible() for number in page.ring.numbers)
