import numpy as np
import pytest
from numpy.testing import assert_allclose

from model.motion.files import save_motion
from tests.model.motion.samples import TRC


def test_a_hidden_marker_does_not_take_its_neighbours_values(read):
    motion = read("a.trc", TRC)
    assert motion.points == ("knee", "toe")
    assert_allclose(motion.positions[1], [[np.nan] * 3, [4.1, 5.1, 6.1]])


def test_rounded_times_give_way_to_the_stated_rate(read):
    assert_allclose(read("a.trc", TRC).time, [0, 1 / 120, 2 / 120])
    assert_allclose(read("a.trc", TRC.replace("0.017", "0.5")).time, [0, 0.008, 0.5])


@pytest.mark.parametrize(
    "text",
    [
        TRC.replace("\t", ","),
        TRC.replace("\t", ";").replace(".", ","),
        TRC.replace("20.0\t30.0", "20.0  30.0 ").replace("PathFileType\t4\t", "PathFileType  4  "),
        TRC.replace("\t3\t2\t", "\t652\t7\t"),
        TRC.replace("0.008\t\t\t", "0.008\t0\t0\t0"),
        TRC.replace("0.008\t\t\t", "0.008\tNaN\tNaN\tNaN").replace("\t", " "),
        TRC.replace("knee\t\t\ttoe\t\t", "Ann:knee\tAnn:toe").replace("Z2\n\n", "Z2\n"),
    ],
)
def test_other_spellings(read, text):
    motion = read("a.trc", text)
    assert motion.points == ("knee", "toe")
    assert_allclose(motion.positions, read("a.trc", TRC).positions)


def test_markers_without_names_are_kept(read):
    assert read("a.trc", TRC.replace("toe", "")).points == ("knee", "p2")


def test_broken_files(refusal):
    assert "line 8: the row has 5 cells" in refusal("a.trc", TRC.replace("\t", " "))
    assert "line 9: the file is cut short" in refusal("a.trc", TRC[:-9])
    assert "no frames" in refusal("a.trc", TRC[: TRC.index("1\t0.000")])


@pytest.mark.parametrize("names", [["top"], []])
def test_unnamed_markers_follow_in_rows_of_varying_length(read, names):
    header = "".join(f"{name}\t\t\t" for name in names) + "\n\t\t" + "X1\tY1\tZ1\t" * len(names)
    rows = "1\t0\t10\t20\t30\t\n2\t0.008\t11\t21\t31\t40\t50\t60\t\n3\t0.017\t12\t22\t32"
    motion = read("a.trc", f"{TRC[: TRC.index('knee')]}{header}\n\n{rows}")
    assert motion.points == (*(names or ["p1"]), "p2")
    assert_allclose(motion.positions[:, 1], [[np.nan] * 3, [4, 5, 6], [np.nan] * 3])


def test_it_is_known_under_another_suffix_and_by_a_spelled_unit(read):
    assert_allclose(read("a.txt", TRC.replace("mm", "Meters")).positions[0, 0], [1000, 2000, 3000])


def test_it_is_written_as_opensim_reads_it(read, tmp_path):
    """OpenSim refuses a byte-order mark, and drops a row's last cell if that is empty."""
    save_motion(path := tmp_path / "Müller.trc", read("a.trc", TRC).select(["toe", "knee"]))
    assert path.read_bytes().startswith(b"PathFileType")
    for row in path.read_text(encoding="utf-8").splitlines()[6:]:
        assert len(row.removesuffix("\t").split("\t")) == 8


def test_times_in_milliseconds_are_not_taken_for_seconds(read, refusal):
    text = TRC.replace("0.008", "8.333").replace("0.017", "16.667")
    assert "give --time-unit" in refusal("a.trc", text)
    assert read("a.trc", text, time_unit="ms").rate == pytest.approx(120)


def test_a_note_under_the_frames_is_no_frame(refusal):
    assert "line 10: 'checked' in column 1 is not a number" in refusal("a.trc", TRC + "checked\n")
