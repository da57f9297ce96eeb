from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from model.errors import FileError
from model.motion.files import load_clip
from model.settings.files import is_path, load_settings, save_settings
from model.settings.run import RunSettings

VERSION_1 = Path(__file__).with_name("version_1.toml")


def files_of(settings):
    names = [name for clip in settings.clips for name in (clip.file, clip.skeleton, *clip.beside)]
    return [Path(name) for name in (settings.model, *names) if is_path(name)]


def test_a_file_of_version_1_opens():
    settings, data = load_settings(VERSION_1), VERSION_1.parent.resolve() / "data"
    first, second = settings.clips
    assert files_of(settings) == [data / "trial.amc", data / "actor.asf"]
    assert (first.start, first.stop, first.joints, second.file) == (10, 200, {"head": "head"}, "jumping_jack")
    assert (settings.model, settings.seed, settings.observer.kind) == ("walking", 7, "gradient")
    assert (settings.stimulus.rotation_y, settings.stimulus.fixed_points) == (35, ((1, 2, 3),))
    assert settings.camera.azimuth == -20


def test_version_1_keeps_the_rates_that_it_had(tmp_path):
    """It played a file with times by those, and any other at 120 frames a second."""
    (tmp_path / "timed.csv").write_text("time,a_x,a_y\n0,1,2\n0.04,1,2\n")
    (tmp_path / "untimed.csv").write_text("a_x,a_y\n1,2\n1,2\n")
    clips = '[[clips]]\nfile = "timed.csv"\n[[clips]]\nfile = "untimed.csv"\nrate = 0.0\n'
    (old := tmp_path / "old.toml").write_text(
        f'version = 1\n{clips}[[clips]]\nfile = "untimed.csv"\nrate = 60'
    )
    save_settings(load_settings(old), again := tmp_path / "again.toml")
    for path in (old, again):
        assert [load_clip(clip).rate for clip in load_settings(path).clips] == pytest.approx([25, 120, 60])

    (new := tmp_path / "new.toml").write_text(f"version = 2\n{clips}")
    with pytest.raises(FileError, match="give --rate"):
        load_clip(load_settings(new).clips[1])


@given(text=st.text(), angle=st.floats(-180, 180))
def test_what_is_saved_comes_back(tmp_path, text, angle):
    clip = {"action": text, "joints": {text: text}}
    settings = RunSettings().changed({"clips": [clip], "stimulus.rotation_x": angle})
    save_settings(settings, tmp_path / "run.toml")
    assert load_settings(tmp_path / "run.toml") == settings


def test_paths_move_with_their_folder(tmp_path, monkeypatch):
    (tmp_path / "old").mkdir()
    monkeypatch.chdir(tmp_path / "old")
    clip = {"file": "data/a.txt", "beside": ["data/b.txt"]}
    save_settings(RunSettings().changed({"clips": [clip], "model": "runs/model"}), "runs/run.toml")
    monkeypatch.chdir(tmp_path)
    new = Path("old").rename("new").resolve()
    assert "old" not in (new / "runs/run.toml").read_text().replace("threshold", "")
    assert files_of(load_settings(new / "runs/run.toml")) == [
        new / "runs/model",
        new / "data/a.txt",
        new / "data/b.txt",
    ]


def test_a_file_far_away_stays_where_it_is(tmp_path):
    far = Path(tmp_path.anchor, "archive", "walk.c3d")
    save_settings(RunSettings().changed({"clips": [{"file": str(far)}]}), tmp_path / "run.toml")
    (tmp_path / "deeper").mkdir()
    assert files_of(load_settings((tmp_path / "run.toml").rename(tmp_path / "deeper/run.toml"))) == [far]


def test_a_file_from_notepad_opens_with_defaults_for_the_rest(tmp_path):
    (path := tmp_path / "run.toml").write_bytes(b"\xef\xbb\xbfversion = 1\r\n[stimulus]\r\nnoise = 2\r\n")
    assert load_settings(path) == RunSettings().changed({"stimulus.noise": 2})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "version = 2"),
        (b'version = "1"', "a whole number without quotes"),
        (b"version = 3\nnew = 1", "needs a newer"),
        (b"version = 1\nseed = ", "not valid TOML"),
        (b"version = 1\n\nseed 3\n", "line 3"),
        (b"version = 1\nx = " + b"[" * 5000, "not valid TOML"),
        (b"\xff\xfe\x00", "not UTF-8"),
        (b"version = 1\nclips = []", "at least one"),
        (b"version = 1\nstimulus.nois = 1", "stimulus.nois: no such setting"),
        (b"version = 1\nstimulus.noise = nan", "stimulus.noise"),
        (b"version = 1\nstimulus.noise = 50", "stimulus.noise.* 5"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, content, cause):
    (path := tmp_path / "run.toml").write_bytes(content)
    with pytest.raises(FileError, match=f"run.toml: .*{cause}"):
        load_settings(path)
