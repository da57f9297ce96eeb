"""The tables of Vicon Nexus, OptiTrack Motive, Qualisys and DeepLabCut."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose

from model.motion.axes import as_recorded
from model.motion.files import load_motion
from tests.model.motion.samples import DEEPLABCUT, MOTIVE, NEXUS, QUALISYS

HIDDEN = [np.nan] * 3
POSITIONS = [
    [[1.5, 170.5, -2.5], [5.5, 3.5, 6.5]],
    [[1.65, 170.6, -2.5], HIDDEN],
    [[1.7, 170.7, -2.5], [5.7, 3.5, 6.5]],
]
KEYS, _, FRAMES = QUALISYS.partition(QUALISYS.splitlines(True)[7])
UNTIMED = "".join(row.split("\t", 2)[2] for row in FRAMES.splitlines(True))
TYPED = "".join(
    "{}\t{}\t{}\tMeasured\t{}\t{}\t{}\tMixed\n".format(*row.split()) for row in UNTIMED.splitlines()
)
EXPORTS = {
    "nexus": NEXUS,
    "nexus from a spreadsheet": NEXUS.replace("\n", ",,,\n").replace(",", ";").replace(".", ","),
    "nexus with velocities": NEXUS.replace("X,Y,Z\n", "X,Y,Z,X',Y',Z'\n").replace(
        "mm\n", "mm,mm/s,mm/s,mm/s\n"
    ),
    "nexus after many events": "Events\n100\nSubject,Context,Name\n" + "Ann,Left,Foot Off\n" * 200 + NEXUS,
    "nexus before events": NEXUS.replace("Joints", "Events"),
    "workstation": "TRAJECTORIES\n100.0,Hz\n,Ann:Top,,,Ann:Toe,,\nField #,X,Y,Z,X,Y,Z\n"
    + "".join(row.replace(",0,", ",", 1) for row in NEXUS.splitlines(True)[12:15]),
    "motive": MOTIVE,
    "motive without its first line": MOTIVE.partition("\n")[2],
    "motive 1": MOTIVE.replace(",Type,", ",,").replace(",Name,", ",,").replace(",ID,", ",,"),
    "motive with some labels": MOTIVE.replace(",Name,", ",,").replace(",ID,", ",,"),
    "motive 3, with parents": MOTIVE.replace(",,Rotation", ",Parent,Box\n,,Rotation"),
    "qualisys": QUALISYS,
    "qualisys with NULL": QUALISYS.replace("0.000", "NULL"),
    "qualisys without column names": KEYS + FRAMES,
    "qualisys without times": KEYS + UNTIMED,
    "qualisys with types": KEYS + TYPED,
}


@pytest.mark.parametrize("export", EXPORTS)
def test_markers_are_read_by_the_files_own_header(read, export):
    motion = read("a.csv", EXPORTS[export], fallback_rate=0)
    assert (motion.points, motion.rate) == (("Top", "Toe"), pytest.approx(100))
    assert_allclose(motion.positions, POSITIONS)


@given(
    values=arrays(
        float, st.tuples(st.integers(1, 4), st.integers(1, 5), st.just(3)), elements=st.floats(1, 999)
    ),
    hidden=st.sets(st.integers(1, 19)),
    delimiter=st.sampled_from(",;\t"),
    exporter=st.sampled_from(["nexus", "motive", "qualisys", "deeplabcut"]),
)
def test_any_markers_come_back(read, values, hidden, delimiter, exporter):
    frames, points, _ = values.shape
    values.reshape(-1, 3)[[index for index in hidden if index < frames * points]] = np.nan
    names = [f"m {number}" for number in range(points)]
    thrice = [name for name in names for _ in "xyz"]
    axes = list("XYZ" * points)
    head = {
        "nexus": [
            ["Trajectories"],
            [100],
            ["", "", *(cell for name in names for cell in (name, "", ""))],
            ["Frame", "Sub Frame", *axes],
            ["", "", *["mm"] * len(axes)],
        ],
        "motive": [
            ["Format Version", 1.2, "Export Frame Rate", 100],
            ["", "Type", *["Marker"] * len(axes)],
            ["", "Name", *thrice],
            ["", "", *["Position"] * len(axes)],
            ["Frame", "Time", *axes],
        ],
        "qualisys": [
            ["NO_OF_FRAMES", frames],
            ["FREQUENCY", 100],
            ["Frame", "Time", *map("{} {}".format, thrice, axes)],
        ],
        "deeplabcut": [["bodyparts", "", *thrice], ["coords", "", *axes]],
    }[exporter]
    rows = [[k, k / 100, *frame.ravel()] for k, frame in enumerate(values)]
    text = "".join(delimiter.join(map(str, row)).replace("nan", "") + "\n" for row in head + rows)
    motion = read("a.csv", text)
    assert list(motion.points) == names
    assert_allclose(as_recorded(motion), values)


def test_without_markers_the_origins_of_segments_are_the_points(read):
    tracker = "Objects\n100\n,,Box,,,,,\nFrame,Sub Frame,RX,RY,RZ,TX,TY,TZ\n,,rad,rad,rad,mm,mm,mm\n"
    motion = read("a.csv", tracker + "1,0,1,2,3,10,20,30\n")
    assert (motion.points, motion.positions.tolist()) == (("Box",), [[[1, 3, -2]]])
    assert read("a.csv", MOTIVE.replace("Marker", "Device")).points == ("Box",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (NEXUS[: NEXUS.index("Trajectories")], "only devices; export the Trajectories"),
        (NEXUS.replace("1706", "high"), "line 14: 'high'"),
        (MOTIVE.replace("Marker", "Device").replace("Meters", "m,Coordinate Space,Local"), "global"),
        (MOTIVE[:200], "cut short"),
        (QUALISYS.replace("3D", "6D"), "export the 3D data"),
        (KEYS.replace("\tToe", "") + FRAMES, "do not fit its 1 marker names"),
    ],
    ids=range(6),
)
def test_exports_without_usable_positions(refusal, text, message):
    assert message in refusal("a.csv", text)


def test_deeplabcut_is_flat_with_y_down_and_hides_unlikely_points(read, refusal):
    motion = read("a.csv", DEEPLABCUT)
    assert motion.points == ("Top", "Toe")
    assert_allclose(motion.positions[1], [[301.5, -60.5], [np.nan] * 2])
    assert read("a.csv", DEEPLABCUT, least_confidence=0.4).visible.all()
    assert "give --rate" in refusal("a.csv", DEEPLABCUT, fallback_rate=0)


@pytest.mark.parametrize("in_its_place", ["", ","])
def test_deeplabcut_without_its_first_column_is_the_same(read, in_its_place):
    several = DEEPLABCUT.replace("Toe", "Top").replace("bodyparts", "individuals,a,a,a,b,b,b\nbodyparts")
    for text in (DEEPLABCUT, several):
        whole = read("a.csv", text)
        cut = read("b.csv", "\n".join(in_its_place + line.partition(",")[2] for line in text.splitlines()))
        assert cut.points == whole.points
        assert_allclose(cut.positions, whole.positions)


def test_deeplabcut_with_several_animals(read):
    text = DEEPLABCUT.replace("Toe", "Top").replace("bodyparts", "individuals,a,a,a,b,b,b\nbodyparts")
    assert read("a.csv", text).points == ("a:Top", "b:Top")


def test_a_real_export_of_nexus_agrees_with_its_c3d(data):
    table, c3d = (load_motion(data / "formats" / name) for name in ("nexus_markers.csv", "Vicon.c3d"))
    assert table.points == c3d.points
    assert_allclose(table.positions, c3d.positions, atol=1e-3)


def test_qualisys_with_empty_cells_in_its_first_frame(read):
    text = KEYS + UNTIMED.replace("55\t-65\t35", "\t\t")
    assert read("a.tsv", text).visible.tolist() == [[True, False], [True, False], [True, True]]


def test_deeplabcut_with_a_last_column_that_has_no_coordinate(read):
    text = DEEPLABCUT.replace("0.97", "0.97,train").replace("\n", ",set\n", 1).replace("hood\n", "hood,\n")
    assert_allclose(read("a.csv", text).positions[0], [[300.5, -60.5], [310.5, -440.5]])


def test_the_name_of_deeplabcuts_index_is_no_frame(read):
    assert len(read("a.csv", DEEPLABCUT.replace("hood\n", "hood\nframe,,,,,,\n"))) == 2
