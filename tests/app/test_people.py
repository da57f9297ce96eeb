"""Several people in the window."""

import numpy as np
from PySide6.QtCore import QPoint

from app.theme import theme
from tests.app.test_window import JACK, LEFT, answer_dialog, where


def until_two_bodies(window, until):
    page = window.workspace.page
    until(lambda: page.heatmap.chart and len(page.heatmap.chart.bodies.get("search", ())) == 2)
    until(lambda: len(page.stage.canvas.scene.bodies) == 2)
    window.session.play(False)
    return page


def test_a_person_is_added_with_no_reset_and_a_click_chooses_whose_errors_are_plotted(window, qtbot, until):
    history = window.session.history
    window.menus.actions["person"].trigger()
    answer_dialog(window, until, JACK)
    page = until_two_bodies(window, until)
    assert window.session.history is history

    place, pixels = page.stage.canvas.scene.bodies[1]
    qtbot.mouseClick(page.stage, LEFT, pos=QPoint(*pixels[0].astype(int).tolist()))
    assert window.session.settings.camera.body == place + 1 == 2
    until(lambda: len(where(page.heatmap.grab().toImage(), theme().body(1))) > 200)
    until(lambda: [series.name for series in page.timeline.traces["fbe"].series] == ["search.body2.fbe"])
    until(lambda: window.workspace.transport.status.text.startswith("2 bodies · body 2: 15 of 15 joints"))

    chart = page.heatmap.chart
    grid, block = chart.grids["search"], chart.bodies["search"].index(0)
    y = grid.top() + (block + 0.5) * grid.height() / 2
    qtbot.mouseClick(page.heatmap, LEFT, pos=QPoint(int(grid.center().x()), int(y)))
    assert window.session.settings.camera.body == 1


def test_the_preset_shows_two_blocks_on_the_diagonal(window, until):
    window.choose_preset("Two people meet")
    chart = until_two_bodies(window, until).heatmap.chart
    assert (chart.matrices["search"].argmax(axis=1) == np.arange(30)).all()
    assert not len(chart.wrong_cells("search"))


def test_files_that_were_recorded_together_open_as_one_scene(window, until, data):
    window.opener.open_together([data / "pairs" / f"cmu_{subject}_01.bvh" for subject in (18, 19)])
    until_two_bodies(window, until)
    assert window.session.latest.snapshot.dots.visible.sum() == 30
