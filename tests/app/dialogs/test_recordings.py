import shutil
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest
from PySide6.QtCore import QPointF, Qt

from app.dialogs.joints import JointsDialog
from model.assets import ASSETS
from model.motion.files import load_clip, load_motion
from model.motion.joints import JOINTS
from model.settings.source import ClipSettings

AMC = ASSETS / "motions" / "walk.amc"
ASF = next(AMC.parent.glob("*.asf"))


@pytest.fixture
def cmu(tmp_path, monkeypatch):
    """A server of our own, on which the built-in walk is trial 99_01."""
    (folder := tmp_path / "server" / "99").mkdir(parents=True)
    shutil.copy(AMC, folder / "99_01.amc")
    shutil.copy(ASF, folder / "99.asf")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder.parent)) as server:
        monkeypatch.setenv("GESTALT_CMU_URL", f"http://127.0.0.1:{server.server_port}")
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield
        server.shutdown()


def test_a_cmu_trial_is_downloaded_and_opened(cmu, user):
    dialog = user.choose("Open a CMU trial…")
    for number, cause in (("<b>x</b>", "<b>x</b>"), ("99_02", "no such trial")):
        dialog.number.setText(number)
        dialog.go.click()
        user.wait()
        assert cause in dialog.message.text()
    dialog.number.setText("99 1")
    dialog.go.click()
    user.until(lambda: user.session.clips[0].name == "99_01")


def test_rate_and_range_are_shown_and_changed(user):
    dialog = user.choose("Recording options…")
    assert "at 120 Hz" in dialog.facts.text()
    assert "y points up" in dialog.facts.text()
    user.type(dialog.form, rate=60, stop=100)
    dialog.go.click()
    user.wait()
    assert "100 frames at 60 Hz" in dialog.facts.text()

    user.type(dialog.form, start=200)
    dialog.go.click()
    user.wait()
    assert "no frames from 200" in dialog.message.text()
    assert len(user.session.clips[0]) == 100


def test_a_click_beside_a_point_chooses_it_and_a_guess_finds_the_rest(user, qtbot):
    dialog = JointsDialog.present(user.window.host)
    user.until(lambda: dialog.windowHandle().isExposed())
    wanted = dialog.joints()
    for points in dialog.lists.values():
        points.setCurrentIndex(0)
    board, front = dialog.preview.board, dialog.preview.sides[0].plot
    board.grab()
    x, y, _ = dialog.motion.positions[0, dialog.motion.column("left_knee")]
    for miss, chosen in ((60, []), (12, [wanted["left_knee"]])):
        place = board.mapFromScene(front.vb.mapViewToScene(QPointF(x, y)) + QPointF(miss, 0))
        qtbot.mouseClick(board.viewport(), Qt.MouseButton.LeftButton, pos=place)
        assert list(dialog.joints().values()) == chosen

    dialog.guess.click()
    user.until(lambda: len(dialog.joints()) > 1)
    limbs = [joint for joint in JOINTS if joint.endswith(("shoulder", "elbow", "hip", "knee", "ankle"))]
    assert [dialog.joints()[joint] for joint in limbs] == [wanted[joint] for joint in limbs]


def test_an_unknown_rig_is_asked_about_assigned_by_clicks_and_remembered(user, qtbot, tmp_path):
    def disguised(text):
        for name, other in (("femur", "os1"), ("tibia", "os2"), ("humerus", "os3"), ("radius", "os4")):
            text = text.replace(name, other)
        return text

    for source in (AMC, ASF):
        (tmp_path / f"odd{source.suffix}").write_text(disguised(source.read_text()))
    wanted = {joint: disguised(point) for joint, point in load_clip(ClipSettings()).joints.items()}
    user.window.opener.open_files([tmp_path / "odd.amc"])
    user.until(lambda: user.window.findChild(JointsDialog))
    dialog = user.window.findChild(JointsDialog)
    user.until(lambda: dialog.windowHandle().isExposed())
    dialog.go.click()
    assert "at least 8" in dialog.message.text()

    board, front = dialog.preview.board, dialog.preview.sides[0].plot
    board.grab()  # lays the plots out
    for _ in range(len(JOINTS) - len(dialog.joints())):
        x, y, _ = dialog.motion.positions[0, dialog.motion.column(wanted[dialog.next_joint])]
        place = board.mapFromScene(front.vb.mapViewToScene(QPointF(x, y)))
        qtbot.mouseClick(board.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert dialog.joints() == wanted

    dialog.lists["head"].setCurrentText(wanted["chest"])
    dialog.go.click()
    assert "two joints" in dialog.message.text()
    dialog.lists["head"].setCurrentText(wanted["head"])
    dialog.go.click()
    user.wait()
    assert user.session.clips[0].joints == load_motion(tmp_path / "odd.amc").joints == wanted
