import numpy as np
import pytest
from PIL import Image, ImageDraw

from model.errors import FileError
from model.gestalt.files import load_model
from model.gestalt.worlds import CHASE_RULE, PENDULUM_RULE
from model.motion.files import load_motion
from model.motion.worlds import picture
from model.motion.worlds.chase import chase
from model.motion.worlds.digits import digit
from model.motion.worlds.pendulum import pendulum
from model.run import Run, Trial
from model.settings.observer import ObserverSettings
from model.settings.stimulus import StimulusSettings


def last(model, trials, steps, **observer):
    run = Run(load_model(model), trials, ObserverSettings.parse({"kind": "gradient", **observer}))
    for _ in range(steps - 1):
        run.step()
    return run.step()


def seven(degrees=0):
    drawing = Image.new("L", (400, 400), 255)
    ImageDraw.Draw(drawing).line([(130, 90), (270, 90), (180, 310)], 0, 22)
    return drawing.rotate(degrees, fillcolor=255)


def test_the_pendulum_keeps_its_lengths_and_its_energy():
    motion = pendulum(seconds=5)
    rods = np.diff(motion.positions, axis=1, prepend=0)
    assert np.linalg.norm(rods, axis=-1) == pytest.approx(np.tile([80, 60], (600, 1)))
    speeds = np.linalg.norm(np.gradient(motion.positions, motion.time, axis=0), axis=-1)
    kinetic, potential = speeds**2 / 2 @ [1.25, 1], 981 * motion.positions[..., 1] @ [1.25, 1]
    assert np.ptp((kinetic + potential)[1:-1]) < 0.01 * np.ptp(potential)


def test_the_chaser_stays_behind_and_aims_at_the_leader():
    motion = chase()
    gap, velocity = motion.positions[:, 0] - motion.positions[:, 1], motion.velocities()[:, 1]
    distance = np.linalg.norm(gap, axis=1)
    assert 10 < distance.min() < distance.max() < 50
    assert np.median(np.vecdot(gap, velocity)[1:] / (distance * np.linalg.norm(velocity, axis=1))[1:]) > 0.9


@pytest.mark.parametrize(
    ("world", "rule", "steps"), [(pendulum, PENDULUM_RULE, 300), (chase, CHASE_RULE, 900)]
)
def test_the_built_in_worlds_are_bound(world, rule, steps):
    motion = world()
    end = last(motion.name, [Trial([motion])], steps, perspective="given", gradient=rule)[0]
    assert end.scores["gradient"].right == 2
    assert end.percept.confidence > 0.5


def test_every_digit_comes_back_from_45_degrees():
    views = [StimulusSettings(rotation_z=angle, translation_x=10, translation_y=-8) for angle in (-45, 45)]
    scores = last(
        "digits", [Trial([digit(value)], view) for value in range(10) for view in views], 150
    ).scores
    assert scores["gradient"].od.max() < 10
    assert scores["gradient"].td.max() < 5


def test_a_turned_picture_is_turned_back(tmp_path):
    seven(35).save(tmp_path / "seven.jpg")
    rotation = last("digits", [Trial([load_motion(tmp_path / "seven.jpg")])], 150)[
        0
    ].percept.perspective.rotation
    assert np.degrees(np.arctan2(rotation[1, 0], rotation[0, 0])) == pytest.approx(-35, abs=10)


def test_a_picture_gives_the_same_dots_however_it_is_saved(tmp_path):
    plain = seven().resize((200, 200), Image.Resampling.NEAREST)
    grey, turned = np.asarray(plain), Image.Exif()
    turned[0x0112] = 6  # a camera held upright
    forms = {
        "light on dark": (Image.fromarray(255 - grey), {}),
        "clear ground": (Image.fromarray(np.dstack([0 * grey] * 3 + [255 - grey])), {}),
        "pencil": (Image.fromarray(150 + grey // 4), {}),
        "16 bits": (Image.fromarray(5000 + grey.astype(np.uint16) * 200), {}),
        "palette": (plain.convert("P"), {}),
        "camera": (plain.transpose(Image.Transpose.ROTATE_90), {"exif": turned}),
    }
    plain.save(tmp_path / "plain.png")
    expected = load_motion(tmp_path / "plain.png").positions[0]
    assert np.ptp(expected[expected[:, 1] > 15, 0]) > 3 * np.ptp(
        expected[expected[:, 1] < -30, 0]
    )  # bar on top
    for name, (drawing, options) in forms.items():
        drawing.save(tmp_path / "other.png", **options)
        assert load_motion(tmp_path / "other.png").positions[0] == pytest.approx(expected), name


def test_unfit_pictures_name_the_cause(tmp_path, monkeypatch):
    path = tmp_path / "digit.png"
    Image.new("L", (50, 50), 200).save(path)
    with pytest.raises(FileError, match="no ink"):
        load_motion(path)
    seven().save(path)
    with monkeypatch.context() as patch, pytest.raises(FileError, match="million pixels"):
        patch.setattr(picture, "MOST_PIXELS", 1000)
        load_motion(path)
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(FileError, match="damaged"):
        load_motion(path)
