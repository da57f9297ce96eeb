import pickle
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from model.errors import FileError
from model.motion import limits
from model.motion.files import BUILT_IN, load_clip, load_motion, save_motion
from model.motion.formats.table import write_table
from model.motion.joints import JOINTS
from model.motion.questions import Question
from model.motion.resampling import at_rate
from model.progress import Cancelled
from model.settings.source import ClipSettings
from tests.model.motion.samples import AMC, ASF, SAMPLES, TRC

SAVINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "upper": str.upper,
    "empty rows": lambda text: "\n" + text.replace("\n", "\n \n"),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "no last line end": str.rstrip,
}
PIECES = [
    "",
    "\n",
    " ",
    "\t",
    ",",
    ";",
    '"',
    "{",
    "}",
    "#",
    ":",
    "-",
    "0",
    "1e999",
    "1e-320",
    "nan",
    "end",
    "²",
]
EDITS = st.lists(
    st.tuples(st.integers(0, 999), st.sampled_from([0, 1, 3, 20, 999]), st.sampled_from(PIECES)), max_size=3
)


def mutated(text, edits):
    for place, length, piece in edits:
        place %= len(text) + 1
        text = text[:place] + piece + text[place + length :]
    return text


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", SAMPLES)
def test_every_text_format_however_it_was_saved(read, name, saving):
    if (name, saving) == ("a_0.json", "upper"):
        pytest.skip("JSON minds the case")
    motion, clean = read(name, SAVINGS[saving](SAMPLES[name])), read(name, SAMPLES[name])
    assert_array_equal(motion.positions, clean.positions)
    assert_array_equal(motion.time, clean.time)


@pytest.mark.parametrize("name", [*SAMPLES, "a.asf"])
@given(edits=EDITS)
def test_a_mutated_file_gives_a_sound_motion_or_a_message(read, name, edits):
    with suppress(FileError):
        skeleton = mutated(ASF, edits) if name == "a.asf" else ASF
        motion = (
            read(name, mutated(SAMPLES[name], edits)) if name in SAMPLES else read("a.amc", AMC, skeleton)
        )
        assert motion.positions.shape[:2] == (len(motion), len(set(motion.points)))
        assert np.isfinite(motion.velocities()).all()


@pytest.mark.parametrize("name", SAMPLES)
def test_empty_and_binary_files(refusal, name):
    assert "empty" in refusal(name, "")
    assert "empty" in refusal(name, " \n\n")
    assert "binary" in refusal(name, bytes(range(256)))


def test_what_is_no_recording(refusal, tmp_path):
    assert "open the AMC file" in refusal("a.asf", ASF)
    assert "save it as CSV" in refusal("a.xlsx", b"PK\3\4")
    assert "line 1: found neither a header" in refusal("a.txt", "Dear reader,\n")
    for path, cause in ((tmp_path, "folder"), (tmp_path / "gone.amc", "no such file")):
        with pytest.raises(FileError, match=cause):
            load_motion(path)


def test_limits(refusal, tmp_path):
    with (huge := tmp_path / "huge.bvh").open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    with pytest.raises(FileError, match="limit of 500 MB"):
        load_motion(huge)
    assert "limit of 5,000 points" in refusal("a.csv", ",".join(f"p{k}_x,p{k}_y" for k in range(5001)))
    assert "limit of 1,000,000 frames" in refusal("a.csv", "a_x,a_y\n" + "1,2\n" * 1_000_200)
    bones = "".join(f"begin\nname b{k}\ndirection 1 0 0\nlength 1\nend\n" for k in range(201))
    chain = "root b0\n" + "".join(f"b{k} b{k + 1}\n" for k in range(200))
    assert "limit of 200 bones deep" in refusal("a.amc", AMC, f":bonedata\n{bones}:hierarchy\n{chain}")
    np.save(tmp_path / "crowd.npy", np.ones((2, 257, 3)))
    with pytest.raises(FileError, match="limit of 256 points visible at once"):
        load_clip(ClipSettings(file=str(tmp_path / "crowd.npy"), rate=30))


def test_a_long_load_reports_progress_and_can_be_cancelled(tmp_path):
    (tmp_path / "a.asf").write_text(ASF)
    frame = "root 1.00000 2.00000 3.00000 0.00000 0.00000 0.00000\nupper 0.00000 0.00000 90.0000\n"
    (path := tmp_path / "a.amc").write_text("".join(f"{k}\n{frame}lower {k}\n" for k in range(12_000)))
    shares = []
    motion = load_motion(path, progress=lambda share, doing: shares.append(share))
    assert_allclose(
        motion.positions[:, 2, 0] / motion.unit_cm, 1 - np.sin(np.radians(np.arange(12_000))), atol=1e-9
    )
    assert len(shares) > 4
    assert shares == sorted(shares)

    def cancel(share, doing):
        raise Cancelled

    with pytest.raises(Cancelled):
        load_motion(path, progress=cancel)


def test_a_clip_is_a_range_of_frames():
    whole, clip = (
        load_clip(ClipSettings(file="walk")),
        load_clip(ClipSettings(start=10, stop=30, action="stroll")),
    )
    assert_array_equal(clip.positions, whole.positions[10:30])
    assert (whole.action, clip.action, clip.time[0]) == ("walk", "stroll", 0)
    with pytest.raises(FileError, match="no frames from 9999"):
        load_clip(ClipSettings(start=9999))


@pytest.mark.parametrize("name", [*BUILT_IN, "pendulum", "chase", "digit3"])
def test_names_that_open_without_a_file(name):
    assert np.isfinite(load_clip(ClipSettings(file=name)).positions).all()


@pytest.mark.parametrize("suffix", [".c3d", ".C3D", ".trc", ".csv"])
def test_saving_keeps_the_recorded_unit_and_axes(read, tmp_path, suffix):
    motion = read("a.trc", TRC.replace("knee", "=1+1"), up="z")
    save_motion(path := tmp_path / f"saved{suffix}", motion)
    saved = load_motion(path, ClipSettings(unit="cm", up="y"))
    assert (saved.points, saved.rate) == (("=1+1", "toe"), pytest.approx(120))
    assert_allclose(saved.positions[:2, 0], [[10, 20, 30], [np.nan] * 3], atol=1e-5)


@pytest.mark.parametrize(
    "axes", [{"unit": "mm", "up": "z"}, {"unit": "inch", "up": "-x", "handedness": "left"}]
)
def test_a_saved_table_comes_back_with_its_unit_and_axes(read, tmp_path, axes):
    motion = read("a.trc", TRC, **axes)
    save_motion(path := tmp_path / "saved.csv", motion)
    assert_allclose(load_motion(path).positions, motion.positions)
    assert pd.read_csv(path)["knee_y"][0] == 20


def test_a_question_survives_the_way_from_a_worker_process(tmp_path):
    question = Question(tmp_path, "what", "give it", {"rate": 30}, 4)
    copy = pickle.loads(pickle.dumps(question))
    assert (str(copy), copy.likely) == (str(question), question.likely)


def test_a_very_slow_recording_is_not_resampled_into_gigabytes(read):
    slow = read("a.csv", "time (s),a_x,a_y\n0,1,2\n4000000,1,2\n")
    with pytest.raises(FileError, match="limit of 1,000,000 frames"):
        at_rate(slow, 60)


@pytest.mark.parametrize(
    ("name", "frames", "points", "rate", "joints"),
    [
        ("07_01.data3d.txt", 316, 13, 120, 13),
        ("HDM_dg_06-03_03_120.amc", 202, 31, 120, 15),
        ("HDM_dg_06-03_03_120.c3d", 202, 44, 120, 0),
        ("Vicon.c3d", 580, 51, 100, 0),
        ("abd_0kg_1.trc", 1091, 9, 100, 0),
        ("bandai_dataset-1_walk_normal_001.bvh", 195, 27, 30, 15),
        ("cmu_01_01.c3d", 2751, 42, 120, 0),
        ("cmu_05_20-daz.bvh", 1096, 57, 120, 15),
        ("cmu_12_01_walk.bvh", 524, 38, 120, 15),
        ("motion_analysis_raw.trc", 466, 130, 60, 0),
        ("motive.csv", 499, 4, 120, 0),
        ("nexus_markers.csv", 580, 51, 100, 0),
        ("pose2sim_balancing.trc", 100, 21, 60, 0),
        ("pyasfamc_0101.amc", 300, 19, 120, 15),
        ("pyomeca_markers.trc", 93, 51, 100, 0),
        ("sample_walker3.txt", 99, 16, 120, 0),
    ],
)
def test_real_files(data, name, frames, points, rate, joints):
    motion = load_motion(data / "formats" / name, ClipSettings(fallback_rate=120))
    assert (motion.positions.shape, motion.rate) == ((frames, points, 3), pytest.approx(rate))
    assert sum(motion.column(joint) >= 0 for joint in JOINTS) == joints
    if joints:
        assert 125 < np.ptp(motion.select(motion.joints or motion.points).positions[5, :, 1]) < 175


def test_a_real_file_without_header_or_skeleton(data):
    path, skeleton = data / "formats" / "49_04_noheader.amc", data / "cmu" / "49.asf"
    with pytest.raises(Question):
        load_motion(path)
    motion = load_motion(path, ClipSettings(skeleton=str(skeleton)))
    assert_allclose(motion.positions, load_motion(data / "cmu" / "49_04.amc").positions)


def test_a_table_in_a_laboratorys_axes_that_has_lost_its_unit_is_measured_by_the_body(tmp_path):
    walk = load_clip(ClipSettings(file="walk", stop=20))
    save_motion(path := tmp_path / "a.csv", replace(walk, unit_cm=0.1, up="z"))
    path.write_text(path.read_text().replace(",unit,", ",").replace(",mm,", ","))
    assert_allclose(load_motion(path).positions, walk.positions, atol=1e-5)


def test_keypoints_in_pixels_are_not_shown_upside_down_unasked(tmp_path):
    walk = load_clip(ClipSettings(file="walk", stop=20)).select(["head", *JOINTS[3:]])
    side = 3 * walk.positions[..., [2, 1]]
    for name, positions in (("image.csv", side * [1, -1]), ("upright.csv", side)):
        write_table(tmp_path / name, replace(walk, points=("nose", *JOINTS[3:]), positions=positions))
    clip = ClipSettings(file=str(tmp_path / "image.csv"))
    with pytest.raises(Question, match="give --up -y") as asked:
        load_clip(clip)
    assert_allclose(load_clip(clip.changed(asked.value.likely)).positions, side, atol=1e-5)
    assert_allclose(load_clip(clip.changed({"up": "y"})).positions, side * [1, -1], atol=1e-5)
    assert_allclose(load_clip(ClipSettings(file=str(tmp_path / "upright.csv"))).positions, side, atol=1e-5)
