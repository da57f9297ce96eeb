import os
import subprocess
import sys

import av
import numpy as np
import pytest
from PIL import Image

from app.theme import DARK, LIGHT, rgb
from tests.benchmarks.timing import ROOT

pytestmark = pytest.mark.usefixtures("qapp")

SMALL = ("--width", 320, "--height", 200)


def frames(path):
    with av.open(path) as video:
        return [(frame.time, frame.to_ndarray(format="rgb24")) for frame in video.decode(video=0)]


def shows(picture, colour):
    return (np.abs(picture - 255 * np.array(rgb(colour))).max(axis=-1) < 30).any()


def test_a_picture_needs_no_display(tmp_path):
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    command = [
        sys.executable,
        ROOT / "main.py",
        "render",
        "walk",
        "--seconds",
        "0.2",
        "--no-dark",
        "--out",
        "a.png",
    ]
    subprocess.run([*command, "--width", "901"], cwd=tmp_path, env=environment, check=True)
    with Image.open(tmp_path / "a.png") as image:
        picture = np.asarray(image.convert("RGB"))
    assert picture.shape == (720, 901, 3)
    assert list(picture[0, 0]) == [255, 255, 255]
    assert shows(picture[:, :250], LIGHT.left)
    assert shows(picture[:, :250], LIGHT.right)


@pytest.mark.parametrize(("name", "rate"), [("a.mp4", 30), ("a.GIF", 25)])
def test_a_video_moves_and_keeps_time(gestalt, tmp_path, name, rate):
    assert (
        gestalt("render", "walk", "--seconds", 0.2, "--speed", 0.5, *SMALL, "--out", tmp_path / name).status
        == 0
    )
    times, pictures = zip(*frames(tmp_path / name), strict=True)
    assert times == pytest.approx(np.arange(0.4 * rate) / rate)
    assert pictures[0][0, 0] == pytest.approx(255 * np.array(rgb(DARK.background)), abs=3)
    assert np.abs(pictures[-1].astype(int) - pictures[0]).max() > 100


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.avi", [], ".mp4"),
        ("a.gif", ["--fps", 30], "cannot keep 30"),
        ("a.mp4", ["--width", 301], "even"),
        ("a.png", ["--no-seen", "--no-understood", "--no-heatmap"], "nothing to draw"),
    ],
)
def test_what_cannot_be_made_is_refused(gestalt, tmp_path, name, options, cause):
    status, _, err = gestalt("render", "walk", *options, "--out", tmp_path / name)
    assert (status, cause in err, list(tmp_path.iterdir())) == (1, True, [])


def test_several_bodies_are_looked_for_by_the_search_unless_an_observer_is_named(gestalt, tmp_path):
    for name, options in (("unnamed", ()), ("named", ("--observer", "neural"))):
        group = ("walk", "--people", "walk", "--bodies", 2, "--seconds", 0.2, "--no-understood")
        assert gestalt("render", *group, *options, "--out", tmp_path / f"{name}.png").status == 0
        with Image.open(tmp_path / f"{name}.png") as image:
            assert shows(np.asarray(image.convert("RGB")), DARK.body(1)) == (name == "unnamed")
