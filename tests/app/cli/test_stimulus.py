import av
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.transform import Rotation

from model.motion.files import load_motion
from model.motion.joints import JOINTS
from model.run import Run
from model.settings.run import RunSettings


def test_the_table_holds_the_dots_of_the_run_and_the_truth_undoes_them(gestalt, tmp_path):
    changes = {"rotation_y": 70, "translation_x": 20, "size": 2, "hidden": 2, "distractors": 3}
    options = [part for name, value in changes.items() for part in (f"--{name.replace('_', '-')}", value)]
    assert gestalt("stimulus", "walk", *options, "--seconds", 0.05, "--out", tmp_path / "a.csv").status == 0
    steps = [step[0] for step in Run.open(RunSettings().changed({"stimulus": changes})).steps(6)]
    dots, truth = load_motion(tmp_path / "a.csv"), pd.read_csv(tmp_path / "a.truth.csv").iloc[-1]
    ranked = np.sort(dots.positions, axis=1)[:, :16]  # the run's dots are in the tracker's order
    np.testing.assert_allclose(ranked, np.sort([step.dots.position for step in steps], axis=1), atol=1e-5)

    names = truth[list(JOINTS)]
    shown = names.notna().to_numpy()
    seen = dots.select(list(names[shown])).positions[-1]
    rotation = Rotation.from_quat(truth[["qx", "qy", "qz", "qw"]].astype(float))
    upright = truth["scale"] * rotation.apply(seen) + truth[["tx", "ty", "tz"]].to_numpy(float)
    assert shown.sum() == 13
    np.testing.assert_allclose(upright, steps[-1].truth.body[shown], atol=1e-3)


@pytest.mark.parametrize(("name", "rate"), [("a.mp4", 75), ("a.gif", 50)])
def test_each_frame_of_a_video_shows_its_row_of_the_table(gestalt, tmp_path, name, rate):
    options = ("--fps", rate, "--seconds", 0.2, "--width", 200, "--height", 240, "--dot", 5, "--hidden", 10)
    assert gestalt("stimulus", "walk", *options, "--travel", "--out", tmp_path / name).status == 0
    dots, truth = load_motion(tmp_path / "a.dots.csv"), pd.read_csv(tmp_path / "a.truth.csv")
    with av.open(tmp_path / name) as video:
        frames = list(video.decode(video=0))
    times = np.arange(0.2 * rate) / rate
    for found in ([frame.time for frame in frames], dots.time, truth["time"]):
        assert list(found) == pytest.approx(times)

    centre, scale = truth.loc[0, ["centre_x", "centre_y"]].to_numpy(float), truth.loc[0, "pixels_per_cm"]
    for frame, positions in zip(frames, dots.positions, strict=True):
        light = frame.to_ndarray(format="gray").astype(float)
        places = (positions[:, :2] - centre) * [scale, -scale] + [100, 120]
        weights = light * (light > 20)
        drawn = (np.indices(light.shape) * weights).sum(axis=(1, 2))[::-1] / weights.sum() + 0.5
        assert drawn == pytest.approx(np.nanmean(places, axis=0), abs=1)


def test_an_old_truth_is_not_replaced_unasked(gestalt, tmp_path):
    (tmp_path / "a.truth.csv").write_text("mine")
    assert "a.truth.csv" in gestalt("stimulus", "walk", "--out", tmp_path / "a.mp4").err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_sizes_in_degrees_follow_from_the_screen_and_the_distance(gestalt, tmp_path):
    options = ("--body-degrees", 8, "--dot-degrees", 1, "--distance", 100, "--width", 400, "--height", 200)
    command = ("stimulus", "walk", *options, "--exposure", 0.05, "--hidden", 12, "--out", tmp_path / "a.mp4")
    assert "screen's width" in gestalt(*command).err
    assert "taller than" in gestalt(*command, "--screen-width", 20).err
    assert gestalt(*command, "--screen-width", 40).status == 0
    height = np.ptp(Run.open(RunSettings()).stimuli[0].playlist.box[:, 1])
    pixels = height * pd.read_csv(tmp_path / "a.truth.csv")["pixels_per_cm"]
    assert pixels.tolist() == pytest.approx([139.85] * 3, rel=0.01)  # 2 · 100 cm · tan 4°, at 10 px a cm
    with av.open(tmp_path / "a.mp4") as video:
        light = next(video.decode(video=0)).to_ndarray(format="gray")
    assert (light > 128).sum() == pytest.approx(3 * np.pi * (17.45 / 2) ** 2, rel=0.1)


def test_a_grid_is_written_at_one_scale_with_its_conditions(gestalt, tmp_path):
    grid = ("--vary", "distractors=0,40", "--vary", "play=forward,backward", "--seeds", 2)
    small = ("--width", 64, "--height", 64, "--seconds", 0.05, "--out", tmp_path / "w.mp4")
    assert gestalt("stimulus", *grid, *small).status == 0
    table = pd.read_csv(tmp_path / "w.conditions.csv")
    assert all(name.isidentifier() for name in table)
    assert len(table.drop_duplicates(["stimulus_distractors", "stimulus_play", "stimulus_seed"])) == 8
    scales = {pd.read_csv(tmp_path / name)["pixels_per_cm"][0] for name in table["truth_file"]}
    assert len(scales) == 1
    for row in table.itertuples():
        dots = load_motion((tmp_path / row.stimulus_file).with_suffix(".dots.csv"))
        assert dots.positions.shape[:2] == (row.frame_count, 15 + row.stimulus_distractors)
    assert "exists" in gestalt("stimulus", *grid, *small).err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--vary", "nope=1"), "no such setting"),
        (("--vary", "distractors"), "give its values"),
        (("--vary", "distractors=0,999"), "999"),
        (("--vary", "observer.kind=neural"), "does not change the dots"),
        (("--perspective-angle", 30), "set flat too"),
        (("--seeds", 5000), "over the limit"),
        (("pendulum", "--model", "pendulum", "--limb-dots", 8), "names its joints"),
    ],
)
def test_a_stimulus_that_cannot_be_made_writes_nothing(gestalt, tmp_path, options, cause):
    assert cause in gestalt("stimulus", *options, "--out", tmp_path / "w.csv").err
    assert not list(tmp_path.iterdir())
