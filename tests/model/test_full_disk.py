"""Wherever the disk fills up, each writer says so in one line, and the old files stay."""

import signal
from contextlib import contextmanager

import numpy as np
import pytest
from PySide6.QtGui import QImage

from app.export.pictures import save_image
from model.errors import FileError
from model.export.codes import codes_file
from model.export.display import GREYS, write_display
from model.export.video import video_file
from model.gestalt.files import load_model, save_model
from model.motion.files import load_clip, save_motion
from model.run import Run
from model.settings.export import DisplaySettings
from model.settings.files import save_settings
from model.settings.run import RunSettings
from model.settings.source import ClipSettings

resource = pytest.importorskip("resource")
NOISE = np.random.default_rng(0).integers(0, 255, (6, 128, 128), np.uint8)


@contextmanager
def room_for(size):
    assert signal.getsignal(signal.SIGXFSZ) == signal.SIG_IGN  # so a write fails as on a full disk
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.fixture(scope="module")
def walk():
    return load_clip(ClipSettings(file="walk", stop=20))


def motion(path, walk):
    save_motion(path, walk)


def video(path, walk):
    with video_file(path, (128, 128), 25, GREYS) as add:
        for picture in NOISE:
            add(picture)


def picture(path, walk):
    save_image(QImage(NOISE[0].tobytes(), 128, 128, QImage.Format.Format_Grayscale8).copy(), path)


def codes(path, walk):
    model = load_model("walking")
    run = Run.single(model, [walk], RunSettings().changed({"observer.kind": "gradient"}))
    with codes_file(path, model, run.stimuli[0].labels) as add:
        add(run.step()[0])


def stimulus(path, walk):
    write_display(path, load_model("walking"), [walk], RunSettings(), DisplaySettings(width=64, height=64))


WRITERS = {
    "a.c3d": motion,
    "a.trc": motion,
    "a.csv": motion,
    "a.mp4": video,
    "a.gif": video,
    "a.png": picture,
    "a.npz": codes,
    "dots.mp4": stimulus,
    "a.toml": lambda path, walk: save_settings(RunSettings(), path),
    "a.safetensors": lambda path, walk: save_model(load_model("pendulum"), path),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_full_disk_is_reported_and_costs_no_file(tmp_path, walk, name, capfd):
    WRITERS[name](tmp_path / name, walk)
    files = sorted(tmp_path.iterdir())
    size = max(file.stat().st_size for file in files)
    for file in files:
        file.write_text("old")
    for room in (300, size // 2, (size - 1) // 512 * 512, size - 1):
        with pytest.raises(FileError, match="cannot be written") as caught, room_for(room):
            WRITERS[name](tmp_path / name, walk)
        assert caught.value.path in files
        assert {file: file.read_text() for file in tmp_path.iterdir()} == dict.fromkeys(files, "old")
        assert capfd.readouterr().err == ""
