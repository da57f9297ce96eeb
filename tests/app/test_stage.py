"""What the scene shows of a snapshot, checked on its strokes, its labels and its pictures."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QRectF

from app.presets import presets
from app.run_info import RunInfo
from app.summary import summary
from app.theme import DARK, LIGHT, rgb
from app.views.picture import Renderer
from app.views.stage.builder import SceneBuilder
from app.views.stage.scene import COLOUR, DASHED, END, RADIUS, START, STYLE
from model.observers.interface import Percept
from model.run import Run
from model.settings.camera import CameraSettings
from model.settings.run import RunSettings

BOX = QRectF(0, 0, 560, 500)


def settled(changes=None, steps=30):
    run = Run.open(RunSettings().changed(changes or {}))
    *_, snapshot = run.steps(steps)
    return snapshot[0], RunInfo.of(run)


@pytest.fixture(scope="module")
def walker():
    return settled()


def compose(snapshot, info, views=("seen",), seconds=60, **camera):
    return SceneBuilder(DARK, views).compose(snapshot, info, CameraSettings(**camera), BOX, seconds)


def coloured(scene, colour):
    strokes = scene.strokes()
    return strokes[np.isclose(strokes[:, COLOUR][:, :3], rgb(colour)).all(axis=1)]


def lengths(strokes):
    return np.linalg.norm(strokes[:, END] - strokes[:, START], axis=1)


def texts(scene):
    return [label.text for label in scene.labels]


def test_from_the_front_the_left_side_is_on_the_right(walker):
    scene = compose(*walker, azimuth=0)
    left, right = (coloured(scene, colour) for colour in (DARK.left, DARK.right))
    assert (lengths(left) > 0).sum() == (lengths(right) > 0).sum() == 6
    assert left[:, END][:, 0].mean() > right[:, END][:, 0].mean() + 30


def test_the_pendulum_hangs_from_its_pivot_wherever_that_is_moved():
    settings = presets()["Double pendulum"].settings.changed({"observer.binding": "given"})
    run = Run.open(settings.changed({"stimulus.translation_x": 30, "stimulus.rotation_z": 40}))
    *_, snapshot = run.steps(30)
    for view in ("seen", "understood"):
        scene = compose(snapshot[0], RunInfo.of(run), (view,))
        upper, lower = (lengths(coloured(scene, colour)).max() for colour in DARK.series[:2])
        assert upper / lower == pytest.approx(80 / 60, rel=0.01)


def test_the_scene_shows_the_state_however_long_it_has_been_watched(walker):
    early, late = (coloured(compose(*walker, seconds=seconds), DARK.left) for seconds in (0.1, 5))
    assert early == pytest.approx(late)


def test_bones_are_as_strong_as_the_binding():
    def opacity(steps):
        scene = compose(*settled({"observer.kind": "neural"}, steps))
        return coloured(scene, DARK.left)[:, COLOUR][:, 3].sum()

    assert opacity(1) == 0 < opacity(3) < 0.9 * opacity(60)


def test_a_body_with_hidden_joints_keeps_its_bones():
    scene = compose(*settled({"stimulus.hidden": 4}))
    assert (lengths(coloured(scene, DARK.left)) > 0).sum() == 6


def test_a_shift_moves_the_body_against_a_landmark(walker):
    def gap(snapshot, info):
        scene = compose(snapshot, info, azimuth=0, bones=False)
        ring = coloured(scene, DARK.accent)[:-1, START]
        return coloured(scene, DARK.text)[:, START][:, 0].mean() - ring[:, 0].mean()

    assert abs(gap(*walker)) < 10 and gap(*settled({"stimulus.translation_x": 60})) > 80


def test_bones_at_a_wrong_dot_are_dashed(walker):
    snapshot, info = walker
    order = np.arange(len(info.points))
    wrists = [info.points.index(f"{side}_wrist") for side in ("left", "right")]
    order[wrists] = wrists[::-1]
    body = replace(
        snapshot.percept.bodies[0],
        assignment=snapshot.percept.assignment[order],
        binding=snapshot.percept.binding[order],
    )
    scores = replace(snapshot.scores["search"], correct=body.assignment == snapshot.truth.assignment)
    swapped = replace(snapshot, percepts={"search": Percept((body,))}, scores={"search": scores})
    assert (coloured(compose(swapped, info), DARK.wrong)[:, STYLE] == DASHED).sum() == 2
    assert summary(swapped, "search", info)[0] == "13 of 15 joints"
    assert summary(snapshot, "search", info)[-1].startswith("facing toward you")

    nameless = replace(swapped, truth=replace(snapshot.truth, known=np.array(False)))
    assert not len(coloured(compose(nameless, info), DARK.wrong))
    assert summary(nameless, "search", info)[0] == "15 joints bound"


def test_bare_dots_give_nothing_away(walker):
    scene = compose(*walker, bones=False)
    assert len(coloured(scene, DARK.text)) == 15 and not len(coloured(scene, DARK.left))


def test_no_body_is_drawn_for_a_scrambled_walker():
    scene = compose(*settled({"stimulus.spatial_scramble": 1}), views=("seen", "understood"))
    assert "No body seen" in texts(scene) and not len(coloured(scene, DARK.left))


def test_flat_dots_show_one_reading_toward_the_viewer_and_one_away():
    scene = compose(*settled({"stimulus.flat": True, "stimulus.rotation_y": 45}, 90), views=("understood",))
    notes = [text.partition(" ·")[0] for text in texts(scene) if text.startswith("facing")]
    assert notes == ["facing right and toward you", "facing right and away"]


def test_the_imagined_body_is_drawn_when_the_dots_are_gone():
    run = Run.open(RunSettings())
    list(run.steps(60))
    run.perturb(run.stimuli[0].settings.changed({"shown": False}))
    *_, snapshot = run.steps(10)
    scene = compose(snapshot[0], RunInfo.of(run), views=("seen", "understood"))
    assert {"No dots", "imagined: walk"} <= set(texts(scene))
    assert (coloured(scene, DARK.left)[:, START][:, 0] > BOX.center().x()).sum() == 12


@pytest.mark.parametrize("size", [1e-3, 1, 1e3])
def test_the_camera_keeps_a_travelling_body_of_any_size_in_view(walker, size):
    snapshot, info = walker
    builder, info = SceneBuilder(DARK, ["seen"]), replace(info, travels=True)
    builder.compose(snapshot, info, CameraSettings(), BOX, 1 / 30)
    for frame in range(90):
        dots = replace(snapshot.dots, position=size * (snapshot.dots.position + np.array([0, 0, 10]) * frame))
        scene = builder.compose(replace(snapshot, dots=dots), info, CameraSettings(bones=False), BOX, 1 / 30)
        places = coloured(scene, DARK.text)[:, START]
        assert ((places > 0) & (places < BOX.size().toTuple())).all()
    assert np.ptp(places[:, 1]) > 0.25 * BOX.height()


def test_the_camera_comes_back_at_once_when_a_huge_body_is_small_again(walker):
    builder, heights = SceneBuilder(DARK, ["seen"]), []
    for snapshot, info in (walker, settled({"stimulus.size": 4}), walker):
        scene = builder.compose(snapshot, info, CameraSettings(bones=False), BOX, 1 / 30)
        heights.append(np.ptp(coloured(scene, DARK.text)[:, START][:, 1]))
    assert heights[2] > 0.8 * heights[0]


def test_a_small_body_and_a_dense_mask_get_smaller_dots(walker):
    def radius(snapshot, info, colour):
        return np.median(coloured(compose(snapshot, info), colour)[:, RADIUS])

    assert radius(*settled({"stimulus.size": 0.25}), DARK.left) < 0.6 * radius(*walker, DARK.left)
    snapshot, info = walker
    dense = replace(snapshot, dots=replace(snapshot.dots, position=np.tile(snapshot.dots.position, (14, 1))))
    assert radius(dense, info, DARK.muted) < 0.7 * radius(snapshot, info, DARK.muted)


def test_a_picture_looks_the_same_at_any_size(qapp, walker):
    snapshot, info = walker
    shares = []
    for width, height in ((800, 400), (2400, 1200)):
        image = Renderer(info, CameraSettings(), dark=False).draw(snapshot, width, height)
        assert image.size().toTuple() == (width, height) and image.pixelColor(0, 0).name() == LIGHT.background
        values = np.array(image.constBits(), int).reshape(-1, 4)[:, :3]
        shares.append(1 - values.mean() / 255)
    assert shares[0] > 0.01 and shares[1] == pytest.approx(shares[0], rel=0.15)
