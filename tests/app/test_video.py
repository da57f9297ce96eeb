"""A video in the commands and in the window."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from app.run_info import RunInfo
from app.theme import DARK
from app.views.stage.builder import SceneBuilder
from app.views.stage.scene import START
from app.views.stage.video import AHEAD, BEHIND, Pictures, PicturesAhead
from app.views.stage.view import has_opengl, make_canvas
from model.motion.files import load_motion
from model.motion.joints import JOINTS, mirror_order
from model.run import Run
from model.settings.camera import CameraSettings
from model.settings.run import RunSettings
from tests.model.motion.films import STYLES, Style, film, walker

GROUND = (0, 0, 90)


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return film(
        tmp_path_factory.mktemp("video") / "walker", walker(frames=40), Style(ground=GROUND, radius=4)
    )


def bound_places(percepts, points, frame):
    names = pd.read_csv(percepts).iloc[frame][list(JOINTS)]
    row = pd.read_csv(points).iloc[frame]
    return np.array([[row.get(f"{name}_{axis}", np.nan) for axis in "xy"] for name in names], float)


def test_a_stimulus_binds_as_its_table_does(gestalt, tmp_path):
    display = ("--rotation-y", 50, "--flat", "--seconds", 1, "--fps", 30, "--width", 320, "--height", 360)
    assert gestalt("stimulus", "walk", *display, "--dot", 5, "--out", tmp_path / "a.mp4").status == 0
    outcome = gestalt(
        "perceive", tmp_path / "a.mp4", tmp_path / "a.dots.csv", "--jobs", 1, "--out", tmp_path / "out"
    )
    assert (outcome.status, "a.points.csv" in outcome.out) == (0, True)

    pixels = bound_places(tmp_path / "out/a.csv", tmp_path / "out/a.points.csv", -1)
    in_video = (pixels - [160, 180]) * [1, -1] / pd.read_csv(tmp_path / "a.truth.csv").pixels_per_cm[0]
    in_table = bound_places(tmp_path / "out/a.dots.csv", tmp_path / "a.dots.csv", -1)
    readings = np.array([in_video, in_video[mirror_order(JOINTS)]])
    assert np.abs(readings - in_table).max(axis=(1, 2)).min() < 0.5  # cm
    written, found = load_motion(tmp_path / "out/a.points.csv"), load_motion(tmp_path / "a.mp4")
    np.testing.assert_allclose(written.positions, found.positions)


def test_the_real_walkers_face_and_move_as_they_should(gestalt, data, tmp_path):
    said = {}
    for name in ("forward", "mirrored", "backward"):
        assert gestalt("perceive", data / f"videos/walker_{name}.mp4", "--out", tmp_path).status == 0
        seen = pd.read_csv(tmp_path / f"walker_{name}.csv").dropna(subset="moving")
        said[name] = (seen.facing.mode()[0].split()[0], *seen.moving.unique())
    assert list(said.values()) == [("right", "forward"), ("left", "forward"), ("right", "backward")]


@pytest.mark.parametrize("opengl", [False, True])
@pytest.mark.parametrize("stimulus", [{}, {"rotation_z": 40, "size": 2, "translation_x": 30, "travel": True}])
def test_the_dots_lie_on_those_of_the_picture(qtbot, video, opengl, stimulus):
    if opengl and not has_opengl():
        pytest.skip("no OpenGL")
    run = Run.open(RunSettings().changed({"clips": [{"file": str(video), "start": 7}], "stimulus": stimulus}))
    *_, snapshot = run.steps(5)
    canvas = make_canvas(opengl)
    qtbot.addWidget(canvas)
    canvas.resize(400, 500)
    builder = SceneBuilder(DARK, ["seen"])
    canvas.scene = builder.compose(
        snapshot[0], RunInfo.of(run), CameraSettings(bones=False), QRectF(canvas.rect()), 60
    )
    dots = canvas.scene.layers[-1][:, START]
    dots = dots[np.isfinite(dots[:, 0])].astype(int).tolist()

    def drawn():
        return canvas.grabFramebuffer() if opengl else canvas.grab().toImage()

    image = drawn()
    assert [image.pixelColor(*dot) for dot in dots] == [QColor(DARK.text)] * 15
    canvas.scene.layers.clear()
    image = drawn()
    assert min(image.pixelColor(*dot).red() for dot in dots) > 200
    blues = [image.pixelColor(x, 250).blue() for x in range(400)]
    assert np.median(blues) == pytest.approx(GROUND[2], abs=12)


def test_reading_ahead_keeps_few_pictures_and_survives_the_loss_of_the_file(until, tmp_path):
    motion = load_motion(film(tmp_path / "a", walker(frames=40), STYLES["gif"]))
    exact, ahead = Pictures(motion.video, 40), PicturesAhead(motion.video, 40)
    for frame in (0, 1, 30, 39, 0, 20):
        until(lambda frame=frame: ahead.at(frame) == exact.at(frame))
        assert len(ahead._ready) <= AHEAD + BEHIND + 1
    motion.video.path.write_bytes(b"gone")
    until(lambda: ahead.at(5) is None)


def test_an_animated_gif_opens_face_on_and_is_read_once(window, until, tmp_path, monkeypatch):
    from model.motion import reading

    reads, read_video = [], reading.read_video
    monkeypatch.setattr(reading, "read_video", lambda *args: reads.append(args) or read_video(*args))
    model = window.session.settings.model
    window.opener.open_files([film(tmp_path / "a", walker(frames=20), STYLES["gif"])])
    until(lambda: window.workspace.page.stage.canvas.scene.backdrops)
    settings = window.session.settings
    assert (settings.model, settings.stimulus.rotation_y, len(reads)) == (model, 0, 1)
    window.session.change({"stimulus.shown": False})
    until(lambda: not window.workspace.page.stage.canvas.scene.backdrops)
