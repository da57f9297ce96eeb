"""The dots alone on the full screen, and what the model sees in them."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF
from PySide6.QtWidgets import QApplication, QTextBrowser

from app.help_pages import show_keys
from app.presets import presets
from app.run_info import RunInfo
from app.views.lecture.framing import SteadyFraming
from app.views.lecture.playout import Playout
from app.views.lecture.slide import COLOURS, Slide, dots_box
from app.views.lecture.verdict import Caption, Verdict, verdict
from app.views.stage.raster import pixel_font
from app.views.stage.scene import COLOUR, END, RADIUS, RING, START, STYLE
from model.motion.files import load_clip, save_motion
from model.motion.joints import JOINTS
from model.run import Run
from model.settings.run import RunSettings
from model.settings.source import ClipSettings
from model.stimulus.stimulus import Stimulus
from tests.app.test_stage import coloured, texts
from tests.app.test_window import pixels, run_on
from tests.model.motion.films import Style, film, walker

SCREEN = QRectF(0, 0, 1280, 720)
Key = Qt.Key


@pytest.fixture
def press(window, qtbot, until):
    """Sends a key to whichever window is active."""
    window.activateWindow()

    def press(key):
        until(lambda: QApplication.activeWindow() is (window.lecture or window))
        qtbot.keyClick(QApplication.activeWindow(), key)

    return press


def said(window):
    return texts(window.lecture.canvas.scene)


def is_bare(scene):
    strokes = scene.strokes()
    return len(strokes) and (strokes[:, COLOUR] == 1).all() and (strokes[:, START] == strokes[:, END]).all()


def slides(settings, steps, revealed=False):
    run = Run.open(settings)
    info, stimulus = RunInfo.of(run), run.stimuli[0]
    own = Stimulus(stimulus.clips, run.model.points, run.model.dims, settings.stimulus, settings.seed)
    framing = SteadyFraming(own, info.hangs)
    for batch in run.steps(steps):
        snapshot = batch[0]
        projection = framing.project(snapshot.dots.position, dots_box(SCREEN), 1 / 60)
        slide = Slide(snapshot, info, SCREEN, projection)
        if revealed:
            slide.reveal(verdict(snapshot, settings.observer.kinds[0], info), "")
        else:
            slide.draw_dots()
        yield slide


def test_keys_show_the_dots_reveal_the_model_and_return(window, until, press):
    session = window.session
    session.set_pace(1.0, slow_start=True)
    history = session.history
    press(Key.Key_D)
    lecture = window.lecture
    assert lecture.isFullScreen() and lecture.cursor().shape() == Qt.CursorShape.BlankCursor
    assert not session.slow_start
    until(lambda: is_bare(lecture.canvas.scene) and not said(window))  # the hint has gone
    picture = pixels(lecture.grab().toImage())
    assert (np.ptp(picture, axis=-1) == 0).all() and (np.median(picture), picture.max()) == (0, 255)

    press(Key.Key_Space)
    assert not session.playing
    session.seek(100)
    until(lambda: session.latest.snapshot.frame == 100 and lecture.slide.snapshot is session.latest.snapshot)
    dots = lecture.canvas.scene.strokes()[:, START]
    press(Key.Key_M)
    until(lambda: "Walk" in said(window))
    assert {"facing right and toward you, going forward", "neural observer"} <= set(said(window))
    assert f"{session.latest.snapshot.percept.confidence:.0%} sure which dot is which" in said(window)
    joints = coloured(lecture.canvas.scene, COLOURS.left)[:, END]
    assert len(joints) == 12 and np.linalg.norm(joints[:, None] - dots, axis=-1).min(axis=1).max() < 0.01

    press(Key.Key_M)
    until(lambda: is_bare(lecture.canvas.scene) and not said(window))
    press(Key.Key_Escape)
    assert window.lecture is None and session.slow_start and session.history is history
    press(Key.Key_Space)
    assert session.playing


def test_each_observer_is_revealed_in_turn_and_the_next_preset_starts_concealed(window, until, press):
    titles = list(presets())
    window.choose_preset("Upside down")
    until(lambda: window.preset)
    for kind in ("search", "gradient"):
        press(Key.Key_M)
        until(lambda kind=kind: f"Upside down · {kind} observer" in said(window))
    for key, by in ((Key.Key_PageDown, 1), (Key.Key_PageUp, 0), (Key.Key_PageUp, -1)):
        press(key)
        until(lambda by=by: window.preset.title == titles[titles.index("Upside down") + by])
        assert window.lecture.revealed is None
        until(lambda: is_bare(window.lecture.canvas.scene))
    assert not [text for text in said(window) if window.preset.title in text]


def test_the_covered_window_rests_and_an_error_uncovers_it(window, until, press):
    press(Key.Key_F5)
    until(window.lecture.isActiveWindow)
    canvas = window.workspace.page.stage.canvas
    scene = canvas.scene
    run_on(window, until, 30)
    assert canvas.scene is scene
    window.session.change({"stimulus.size": 100})
    assert window.lecture is None and window.workspace.message.isVisible()
    until(lambda: canvas.scene is not scene)


def test_the_help_lists_its_keys(window):
    show_keys(window)
    text = window.findChild(QTextBrowser).toPlainText()
    assert all(words in text for words in ("dots alone", "Reveal", "Next preset", "Esc"))


@pytest.mark.parametrize(
    "changes",
    [
        {"stimulus": {"rotation_x": 30, "rotation_y": 60, "translation_x": 80, "size": 3}},
        {"stimulus": {"flat": True, "distractors": 30}},
        {"stimulus": {"travel": True, "rotation_y": 80}},
    ],
)
def test_the_dots_are_seen_from_the_front_by_a_camera_that_stands_still(changes):
    seen, drawn = [], []
    for slide in slides(RunSettings().changed(changes | {"observer.kind": "gradient"}), 140):
        dots = slide.snapshot.dots
        seen.append(dots.position[dots.visible, :2] * [1, -1])
        drawn.append(slide.scene.strokes())
    seen, drawn = np.concatenate(seen), np.concatenate(drawn)
    scale = np.ptp(drawn[:, START], axis=0)[1] / np.ptp(seen, axis=0)[1]
    assert np.ptp(drawn[:, START] - scale * seen, axis=0).max() < 0.2  # pixels
    assert np.ptp(drawn[:, RADIUS]) < 0.01
    assert all(dots_box(SCREEN).contains(x, y) for x, y in drawn[:, START].tolist())
    assert np.ptp(drawn[:, START], axis=0)[1] > 0.4 * SCREEN.height()


def test_a_long_path_is_followed_rather_than_shrunk():
    run = Run.open(RunSettings().changed({"stimulus.travel": True}))
    walk = run.stimuli[0].clips[0]
    far = replace(walk, positions=walk.positions + np.linspace(0, 3000, len(walk))[:, None, None] * [1, 0, 0])
    stimulus = Stimulus([far], run.model.points, 3, run.settings.stimulus, 0)
    framing = SteadyFraming(stimulus)
    stimulus.reset()
    for _ in range(len(far) + 10):  # and once more from the start
        dots = stimulus.step().points
        places, _ = framing.project(dots, dots_box(SCREEN), 1 / 30).project(dots)
        assert all(SCREEN.contains(x, y) for x, y in places.tolist())
        assert np.ptp(places[:, 1]) > 0.15 * SCREEN.height()


def test_a_video_shows_its_dots_without_its_picture(tmp_path):
    video = film(tmp_path / "walker", walker(frames=20), Style(ground=(0, 0, 90), radius=4))
    *_, slide = slides(RunSettings().changed({"clips": [{"file": str(video)}]}), 5)
    assert is_bare(slide.scene) and not slide.scene.backdrops
    assert np.ptp(slide.scene.strokes()[:, START][:, 1]) > 0.5 * SCREEN.height()


def test_a_head_without_a_dot_is_revealed_within_the_screen(tmp_path):
    walk = load_clip(ClipSettings())
    save_motion(tmp_path / "headless.csv", walk.select([joint for joint in JOINTS if joint != "head"]))
    settings = RunSettings().changed({"clips": [{"file": str(tmp_path / "headless.csv")}]})
    *_, slide = slides(settings, 30, revealed=True)
    (head,) = slide.scene.strokes()[slide.scene.strokes()[:, STYLE] == RING]
    assert head[START][1] > head[RADIUS]


def test_each_of_two_people_has_a_caption_on_their_side():
    *_, slide = slides(presets()["Two people meet"].settings, 100, revealed=True)
    titles = sorted(
        (label for label in slide.scene.labels if label.text.endswith(": Walk")), key=lambda t: t.x
    )
    bodies = sorted(slide.scene.bodies, key=lambda body: body[1][:, 0].mean())
    assert [title.colour for title in titles] == [COLOURS.body(place) for place, _ in bodies]
    assert [text for text in texts(slide.scene) if "facing" in text] == ["facing right", "facing left"]


def test_the_captions_of_six_people_do_not_touch(qapp):
    *_, slide = slides(RunSettings(), 1)
    longest = [Caption("6: Jumping jack", "facing right and toward you, going backward", "100% sure", 5)]
    slide.reveal(Verdict("search", tuple(longest * 6), ""), "")
    for label in slide.scene.labels:
        width = QFontMetricsF(pixel_font(round(label.size), label.bold)).horizontalAdvance(label.text)
        assert width < SCREEN.width() / 6


@pytest.mark.parametrize(
    ("title", "words"),
    [
        ("No body there", "No body seen"),
        ("Flat dots, two readings", "mirror image"),
        ("A displaced digit", "Turned"),
    ],
)
def test_the_verdict_says_what_is_special(title, words):
    *_, slide = slides(presets()[title].settings, 60, revealed=True)
    assert words in " ".join(texts(slide.scene)) and "Pink" not in " ".join(texts(slide.scene))


def test_a_slow_step_does_not_stop_the_dots():
    """Two steps come for each picture, but every tenth time none come for two pictures, and then six."""
    history, playout, shown = SimpleNamespace(snapshots=[SimpleNamespace(step=0)]), Playout(), []
    for count in 8 * ([2] * 7 + [0, 0, 6]):
        done = len(history.snapshots)
        history.snapshots += [SimpleNamespace(step=step) for step in range(done, done + count)]
        shown.append(playout.next(history, 1 / 60).step)
    assert set(np.diff(shown[20:])) <= {1, 2, 3}
    assert playout.next(history, 1).step == history.snapshots[-1].step
