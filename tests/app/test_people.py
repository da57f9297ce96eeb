"""Several people in the window."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint, QRectF

from app.controls.clips import ClipsSection
from app.theme import theme
from app.views.stage.builder import SceneBuilder
from model.observers.interface import Percept
from tests.app.test_window import JACK, LEFT, WALK, answer_dialog, control, where


def until_two_bodies(window, until):
    page = window.workspace.page
    until(lambda: page.heatmap.chart and len(page.heatmap.chart.table.bodies.get("search", ())) == 2)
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
    grid, block = chart.grids["search"], chart.table.bodies["search"].index(0)
    y = grid.top() + (block + 0.5) * grid.height() / 2
    qtbot.mouseClick(page.heatmap, LEFT, pos=QPoint(int(grid.center().x()), int(y)))
    assert window.session.settings.camera.body == 1


def test_the_preset_shows_two_blocks_on_the_diagonal(window, until):
    window.choose_preset("Two people meet")
    chart = until_two_bodies(window, until).heatmap.chart
    assert (chart.table.matrices["search"].argmax(axis=1) == np.arange(30)).all()
    assert not len(chart.table.wrong_cells("search"))


def test_files_that_were_recorded_together_open_as_one_scene(window, until, data):
    window.opener.open_together([data / "pairs" / f"cmu_{subject}_01.bvh" for subject in (18, 19)])
    until_two_bodies(window, until)
    assert window.session.latest.snapshot.dots.visible.sum() == 30


def take_out_the_last(window):
    rows = window.workspace.findChild(ClipsSection).rows.layout()
    rows.itemAt(rows.count() - 1).widget().click()


def status(window):
    return window.workspace.transport.status.text


def test_a_chosen_body_that_is_not_there_gives_way_to_one_that_is(window, until):
    window.session.change({"observer.kind": "search", "observer.bodies": 3, "camera.body": 3})
    until(lambda: status(window).startswith("1 body · body 1: 15 of 15 joints"))
    assert window.workspace.page.heatmap.chart.table.bodies == {"search": [0]}


def test_an_ordinary_file_after_a_group_is_one_body_again(window, until):
    bodies = control(window, "observer.bodies")
    assert bodies.isHidden()  # the neural observer has no use for it
    window.opener.add_people(["walk"])
    until_two_bodies(window, until)
    assert not bodies.isHidden()
    window.session.change({"camera.body": 2})
    window.opener.open_files([JACK])
    window.session.play()
    until(lambda: window.session.latest.info.clips == ("jumping_jack",))
    until(lambda: status(window).startswith("15 of 15 joints"))
    assert window.session.settings.camera.body == 1


def test_people_recorded_together_open_from_another_world_and_can_be_taken_out(window, until):
    window.choose_preset("Double pendulum")
    until(lambda: window.session.model.dims == 2)
    window.opener.open_together([WALK, WALK])
    until(lambda: window.session.settings.observer.bodies > 1)
    until(lambda: window.session.latest.info.people == 2)
    assert window.session.model.dims == 3
    take_out_the_last(window)
    until(lambda: window.session.latest.info.people == 1)
    assert window.session.settings.observer.bodies == 1


def test_added_people_stay_beside_a_clip_that_is_added_later(window, until):
    window.opener.add_people(["walk", "walk"])
    until(lambda: window.session.latest.info.people == 3)
    window.opener.open_files([JACK], append=True)
    until(lambda: len(window.session.clips) == 2)
    take_out_the_last(window)
    until(lambda: window.session.latest.info.people == 2)
    assert [len(clip.people) for clip in window.session.clips] == [1, 1]


def test_understood_leaves_out_the_dots_of_the_other_bodies(window, until):
    window.opener.add_people(["walk"])
    until_two_bodies(window, until)
    latest = window.session.latest

    def strokes(snapshot):
        builder = SceneBuilder(theme(), ["understood"])
        box = QRectF(0, 0, 400, 400)
        return len(builder.compose(snapshot, latest.info, latest.settings.camera, box, 1).strokes())

    first, second, *_ = latest.snapshot.percept.bodies
    unseen = Percept((first, replace(second, confidence=np.array(0.0))))
    assert strokes(replace(latest.snapshot, percepts={"search": unseen})) == strokes(latest.snapshot) + 15


def test_two_agents_files_open_together_in_their_own_world(window, until, tmp_path):
    window.choose_preset("Chase")
    until(lambda: window.session.model.dims == 2)
    for name, y in (("hunter", 0), ("prey", 1)):
        (tmp_path / f"{name}.csv").write_text(
            "time,x,y\n" + "".join(f"{k / 50},{k},{y}\n" for k in range(20))
        )
    window.opener.open_together([tmp_path / "hunter.csv", tmp_path / "prey.csv"])
    until(lambda: window.session.clips[0].points == ("hunter", "prey"))
    assert (window.session.settings.model, window.session.settings.observer.bodies) == ("chase", 1)
