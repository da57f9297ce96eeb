"""The main window, used through its controls."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDropEvent, QImage
from PySide6.QtWidgets import QFileDialog, QLineEdit, QTextBrowser

from app.preferences import preferences
from app.theme import LIGHT, theme
from app.views.stage.opengl import OpenGLCanvas
from app.views.stage.raster import RasterCanvas
from app.views.stage.view import has_opengl
from app.window import MainWindow
from model.assets import ASSETS
from model.gestalt.files import load_model, save_model
from model.motion.files import save_motion
from model.settings.source import ClipSettings
from tests.app.strain import Strain

WALK = ASSETS / "motions" / "walk.amc"
JACK = ASSETS / "motions" / "jumping_jack.amc"
LEFT = Qt.MouseButton.LeftButton


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def where(image, colour):
    """(pixels, 2) the rows and columns that have that colour."""
    return np.argwhere(np.abs(pixels(image) - QColor(colour).getRgb()[:3]).max(axis=-1) < 20)


def control(window, path):
    return window.workspace.sidebar.control(path)


def answer_dialog(window, until, path):
    until(lambda: [dialog for dialog in window.findChildren(QFileDialog) if dialog.isVisible()])
    dialog = next(dialog for dialog in window.findChildren(QFileDialog) if dialog.isVisible())
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()


def showing(window, *names):
    return lambda: window.session.latest.info.clips == names


def run_on(window, until, steps):
    history = window.session.history
    wanted = history.steps + steps
    until(lambda: history.steps >= wanted)


def drag(qtbot, slider, notches):
    """From the handle in the middle, pixel by pixel, until it has gone that far."""
    grip, goal = slider.rect().center(), slider.value() + notches
    qtbot.mousePress(slider, LEFT, pos=grip)
    while slider.value() < goal and grip.x() < slider.width():
        grip += QPoint(1, 0)
        qtbot.mouseMove(slider, grip)
    qtbot.mouseRelease(slider, LEFT, pos=grip)


@pytest.mark.parametrize(
    ("recording", "slider", "notches"),
    [("built-in", "rotation_y", 120), ("12_01", "rotation_x", 120), ("22_16", "translation_y", 100)],
)
def test_by_default_an_amc_converges_and_recovers_from_a_thrown_slider(
    window, qtbot, until, request, recording, slider, notches
):
    path = JACK if recording == "built-in" else request.getfixturevalue("data") / "cmu" / f"{recording}.amc"
    session = window.session
    window.menus.actions["open"].trigger()
    answer_dialog(window, until, path)
    until(lambda: session.latest.settings.clips[0].file == str(path))
    run_on(window, until, 80)
    session.play(False)
    history = session.history
    errors = history.series("neural.fbe", 0, 80)
    assert errors[0] > 14 and errors[-1] < 1
    assert all(words in window.workspace.message.label.text() for words in (".asf", "120 frames a second"))

    thrown, before = history.steps, session.settings.stimulus.value(slider)
    handle = control(window, f"stimulus.{slider}").slider
    handle.setValue(
        handle.value() + notches * (handle.maximum() - handle.minimum()) // (360 if "rot" in slider else 200)
    )
    assert session.settings.stimulus.value(slider) - before == pytest.approx(notches, abs=2)
    until(lambda: history.steps > thrown)
    session.play()
    run_on(window, until, 180)  # 1.5 s
    error = history.series("neural.error.posture", thrown - 10, thrown + 180)
    assert error[10:13].max() > 5 * max(error[:10].mean(), error[-10:].mean())
    assert history.series("neural.fbe", thrown + 170, thrown + 180).max() < 1
    assert history.series("neural.od", thrown + 170, thrown + 180).max() < 15


@pytest.mark.parametrize("recording", ["built-in", "35_07"])
def test_a_dragged_slider_makes_the_error_jump_and_recover(window, qtbot, until, request, recording):
    path = WALK if recording == "built-in" else request.getfixturevalue("data") / "cmu" / "35_07.amc"
    session = window.session
    window.choose_preset("Perspective alone")
    until(lambda: window.preset)
    for axis in "xyz":
        qtbot.mouseClick(control(window, f"stimulus.rotation_{axis}").reset, LEFT)
    window.menus.actions["open"].trigger()
    answer_dialog(window, until, path)
    until(lambda: session.latest.settings.clips[0].file == str(path))
    session.set_pace(4.0, slow_start=False)
    run_on(window, until, 150)
    history, dragged = session.history, session.history.steps
    assert history.series("gradient.od", dragged - 20, dragged).mean() < 10

    session.play(False)
    drag(qtbot, control(window, "stimulus.rotation_y").slider, 45)
    assert session.settings.stimulus.rotation_y == pytest.approx(45, abs=4)
    session.play()
    run_on(window, until, 250)

    error = history.series("gradient.od", dragged, history.steps)
    assert error.max() > 25 and error[-20:].mean() < 10
    assert session.history is history and history.marks[-1].what == "rotation y"
    canvas = window.workspace.page.stage.canvas
    assert isinstance(canvas, OpenGLCanvas)
    until(lambda: len(where(canvas.grabFramebuffer(), theme().left)) > 1000)
    for colour in (theme().left, theme().right):  # each side's limbs, in Seen and in Understood
        columns = where(canvas.grabFramebuffer(), colour)[:, 1]
        assert min((columns < canvas.width() / 2).sum(), (columns > canvas.width() / 2).sum()) > 200


def test_it_opens_with_the_walker_moving_and_bound(window, until):
    assert window.session.playing and window.session.settings.observer.kind == "neural"
    until(lambda: window.workspace.transport.status.text.startswith("15 of 15 joints"))


def test_both_canvases_draw_the_same_scene(window, until):
    window.session.change({"stimulus.distractors": 5, "stimulus.inverted": True, "observer.kind": "both"})
    run_on(window, until, 40)
    window.session.play(False)
    canvas, fallback = window.workspace.page.stage.canvas, RasterCanvas()
    fallback.resize(canvas.size())
    fallback.scene = canvas.scene
    canvas.scene.labels.clear()  # each smooths text in its own way
    drawn, painted = pixels(canvas.grabFramebuffer()), pixels(fallback.grab().toImage())
    inked = np.abs(painted - painted[0, 0]).max(axis=-1) > 40
    assert inked.sum() > 2000
    assert (np.abs(drawn - painted).max(axis=-1) > 80).sum() < 0.02 * inked.sum()


@pytest.mark.parametrize(
    ("part", "broken"),
    [
        ("view.QOpenGLContext.create", lambda context: False),
        ("opengl.OpenGLCanvas.paintGL", lambda canvas: None),
        ("opengl.FRAGMENT", "no shader"),
    ],
)
def test_without_working_opengl_the_skeleton_still_shows(window, until, monkeypatch, part, broken):
    monkeypatch.setattr(f"app.views.stage.{part}", broken)
    monkeypatch.setattr("app.views.stage.view.has_opengl", has_opengl.__wrapped__)
    window.rebuild()
    until(lambda: window.workspace.page_title)
    canvas = window.workspace.page.stage.canvas
    assert isinstance(canvas, RasterCanvas)
    until(lambda: len(where(canvas.grab().toImage(), theme().left)) > 1000)


def test_a_broken_file_is_named_in_plain_text_and_the_run_goes_on(window, until, tmp_path):
    lines = WALK.read_text().splitlines()
    lines[40] = lines[40].rpartition(" ")[0] + " oops"
    broken = tmp_path / "<b>x.amc"
    broken.write_text("\n".join(lines))
    shutil.copy(WALK.with_name("figure.asf"), tmp_path)
    history, message = window.session.history, window.workspace.message
    window.opener.open_files([broken])
    until(message.isVisible)
    assert message.label.text().startswith(f"{broken}, line 41: ")
    assert message.label.textFormat() == Qt.TextFormat.PlainText
    run_on(window, until, 5)
    assert window.session.history is history and not preferences().recent_files()


def test_dropped_files_are_chained_and_become_recent(window, until):
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(path) for path in (JACK, WALK)])
    keys = Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, LEFT, keys))
    until(showing(window, "jumping_jack", "walk"))
    window.menus.recent.aboutToShow.emit()
    assert [action.text() for action in window.menus.recent.actions()] == [str(JACK), str(WALK)]
    window.menus.recent.actions()[0].trigger()
    until(showing(window, "jumping_jack"))


def test_a_model_and_settings_opened_together_both_count(window, until, tmp_path):
    (tmp_path / "run.toml").write_text("version = 1\nseed = 7\n")
    save_model(load_model("walking"), tmp_path / "own.safetensors")
    window.opener.open_files([tmp_path / "run.toml", tmp_path / "own.safetensors"])
    until(lambda: window.session.settings.seed == 7)
    assert window.session.settings.model == str(tmp_path / "own.safetensors")


def test_a_flat_recording_is_opened_as_it_was_filmed(window, until, tmp_path):
    walk = window.session.clips[0].select(window.session.model.points).cut(0, 60)
    save_motion(tmp_path / "flat.csv", replace(walk, positions=walk.positions[..., :2]))
    window.session.change({"stimulus.rotation_y": 90, "stimulus.rotation_z": 20})
    window.opener.open_files([tmp_path / "flat.csv"])
    until(lambda: showing(window, "flat")() and window.session.settings.stimulus.rotation_y == 0)
    assert window.session.settings.stimulus.rotation_z == 0


def test_the_model_goes_with_what_is_opened(window, until):
    for file, model in (("digit7", "digits"), ("jumping_jack", "actions")):
        window.opener.open_clips([ClipSettings(file=file)])
        until(showing(window, file))
        assert window.session.settings.model == model
    window.choose_preset("Double pendulum")
    until(showing(window, "pendulum"))
    assert not control(window, "stimulus.rotation_x").isEnabled()
    window.opener.open_files([WALK])
    until(lambda: window.session.latest.info.dims == 3)
    assert window.session.latest.info.clips == ("walk",)


def test_a_typed_value_acts_and_can_be_reset(window, qtbot, until):
    shift = control(window, "stimulus.translation_x")
    shift.box.selectAll()
    qtbot.keyClicks(shift.box, "12.5\r")
    until(lambda: window.session.latest.snapshot.truth.translation[0] == -12.5)
    qtbot.mouseClick(shift.reset, LEFT)
    assert window.session.settings.stimulus.translation_x == 0 and shift.box.text() == "0 cm"


def test_keys_pause_step_and_turn_the_camera(window, qtbot, until):
    session = window.session
    window.activateWindow()
    until(window.isActiveWindow)
    qtbot.keyClick(window, Qt.Key.Key_Space)
    assert not session.playing
    session.seek(100)
    until(lambda: session.latest.snapshot.frame == 100)
    for key, frame in ((Qt.Key.Key_Right, 101), (Qt.Key.Key_Left, 100), (Qt.Key.Key_Left, 99)):
        qtbot.keyClick(window, key)
        until(lambda frame=frame: session.latest.snapshot.frame == frame)
    qtbot.keyClicks(window, "-3b")
    camera = session.settings.camera
    assert (session.speed, camera.azimuth, camera.bones) == (0.5, 90, False)


def test_pointing_at_a_cell_lights_up_its_joint(window, qtbot, until):
    page = window.workspace.page
    until(lambda: page.heatmap.chart)
    grid = page.heatmap.chart.grids["neural"]
    qtbot.mouseMove(page.heatmap, (grid.bottomLeft() + QPointF(3, -3)).toPoint())
    until(lambda: "right ankle" in [label.text for label in page.stage.canvas.scene.labels])
    assert "Dot: head" in page.heatmap.toolTip()


def test_the_matrix_frames_wrong_choices_and_can_be_summed(window, qtbot, until):
    heatmap = window.workspace.page.heatmap
    window.session.change({"observer.kind": "gradient", "stimulus.inverted": True, "stimulus.distractors": 3})
    until(
        lambda: (
            heatmap.chart
            and "gradient" in heatmap.chart.grids
            and len(heatmap.chart.table.wrong_cells("gradient")) > 3
        )
    )
    assert len(where(heatmap.grab().toImage(), theme().wrong)) > 50

    window.session.change({"observer.kind": "neural", "stimulus.inverted": False, "stimulus.distractors": 0})
    window.session.reset()
    until(lambda: not window.session.history.marks and window.session.history.steps > 150)
    qtbot.mouseMove(window.windowHandle(), window.rect().center())
    until(heatmap.summing.isHidden)
    qtbot.mouseMove(window.windowHandle(), heatmap.mapTo(window, heatmap.rect().center()))
    until(heatmap.summing.isVisible)
    heatmap.summing.click()
    until(lambda: heatmap.chart.table.summed)
    shares = heatmap.chart.table.matrices["neural"]
    assert shares.diagonal().min() > 0.8 and shares.diagonal().max() < 1  # the first steps chose nothing


def test_in_a_mask_the_joints_keep_room_for_their_names_and_pointing_finds_the_right_dot(window, until):
    heatmap = window.workspace.page.heatmap
    window.session.change({"stimulus.distractors": 30})
    until(lambda: heatmap.chart and len(heatmap.chart.table.labels) == 45)
    chart = heatmap.chart
    assert chart.columns("neural", 0, 15).width() > chart.grids["neural"].width() / 2
    for column in range(45):
        assert chart.cell_at(chart.cell("neural", 3, column).center()) == ("neural", 3, column)


def test_layout_and_colours_are_remembered(window, qtbot):
    history = window.session.history
    window.menus.actions["light"].trigger()
    assert theme() is LIGHT and window.session.history is history
    window.workspace.finish_page()
    window.workspace.page.codes_fold.expand(animate=False)
    window.resize(1111, 701)
    window.close()
    later = MainWindow()
    qtbot.addWidget(later)
    assert later.size().toTuple() == (1111, 701) and later.workspace.page.codes_fold.isExpanded()
    assert later.menus.actions["light"].isChecked()


def test_help_lists_the_keys_and_the_credits(window):
    for action in window.menus.by_title["Help"].actions():
        action.trigger()
    text = " ".join(page.toPlainText() for page in window.findChildren(QTextBrowser))
    assert all(words in text for words in ("Understood", "Space", "Next frame", "Sadeghi", "HDM05"))


@pytest.mark.parametrize("events_ms", [0, 30])
def test_closing_in_the_middle_of_a_load_leaves_no_thread(qtbot, started_threads, events_ms):
    window = MainWindow()
    qtbot.addWidget(window)
    window.start(files=[JACK])
    qtbot.wait(events_ms)
    window.close()
    assert len(started_threads) >= 2 and not any(thread.isRunning() for thread in started_threads)


def test_random_actions_break_nothing(window, tmp_path):
    Strain(window, tmp_path, seed=1).act(90)


def test_no_choice_is_framed_as_wrong_where_no_body_is_seen(window, until):
    window.choose_preset("No body there")
    until(lambda: window.preset and window.session.history.steps > 20)
    until(lambda: window.workspace.transport.status.text.startswith("no body seen"))
    window.session.play(False)
    assert not len(window.workspace.page.heatmap.chart.table.wrong_cells("search"))
