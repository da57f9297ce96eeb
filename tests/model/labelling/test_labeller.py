import csv
from dataclasses import replace

import numpy as np
import pytest

from model.errors import GestaltError
from model.geometry import distances
from model.gestalt.files import save_model
from model.gestalt.training import train
from model.labelling import cmu
from model.labelling.labeller import label
from model.labelling.learning import marker_set_of
from model.motion.files import load_motion, save_motion
from model.motion.questions import Question
from model.progress import Cancelled
from model.settings.source import ClipSettings
from model.settings.training import TrainingSettings
from tests.model.labelling.dressed import dressed
from tests.model.labelling.raw import raw_capture, score


def test_a_raw_capture_gets_its_names_and_loses_no_sample(walk, markers):
    raw, truth = raw_capture(walk.cut(150), seed=0, ghosts=2)
    previews = []
    result = label(replace(raw, positions=raw.positions / 100), markers, preview=previews.append)  # in metres
    right, named = score(raw, truth, replace(result.motion, positions=result.motion.positions * 100))
    assert (right, result.motion.points) == (1, markers.points)
    assert named > 0.97
    assert np.isfinite(result.with_unnamed.positions).sum() == np.isfinite(raw.positions).sum()
    assert "" in {truth[raw.points.index(doubt.point)] for doubt in result.doubts}
    assert all(len(preview.names) == len(preview.positions) for preview in previews)
    assert len(set(previews[-1].names) & set(markers.points)) > 15


def test_a_ghost_that_fits_as_well_as_the_marker_leaves_both_unnamed(walk, markers):
    clip = walk.cut(150, 180)
    twin = clip.select(["ltibia"]).positions + 0.1
    result = label(
        replace(clip, points=(*clip.points, "twin"), positions=np.hstack([clip.positions, twin])), markers
    )
    assert {doubt.point for doubt in result.doubts} == {"ltibia", "twin"}
    assert np.isnan(result.motion.select(["ltibia"]).positions).all()
    assert "frames 0 to 29: may be ltibia or a ghost" in "".join(map(str, result.doubts))


def is_right(named, truth):
    """(frames, markers) whether each is as near to its true place as to any other's, or has no name."""
    apart = distances(named.positions, truth.select(named.points).positions)
    return ~named.visible | np.isclose(apart.diagonal(axis1=1, axis2=2), apart.min(axis=-1))


@pytest.mark.parametrize("end", [105, 106])  # with an even number of steps, they meet
def test_markers_that_glide_into_each_others_tracks_are_right_or_in_doubt(walk, markers, end):
    clip = walk.cut(150)
    pair = [clip.column("lfoot"), clip.column("ltoes")]
    share = np.interp(np.arange(len(clip)), [100, end], [0, 1])[:, None, None]
    positions = clip.positions.copy()
    positions[:, pair] = (1 - share) * positions[:, pair] + share * positions[:, pair[::-1]]
    result = label(replace(clip, positions=positions), markers)
    assert is_right(result.motion, clip).all()
    assert result.motion.select(["lfoot", "ltoes"]).visible[np.r_[:80, 130:180]].all()
    assert any(doubt.start < 103 < doubt.stop for doubt in result.doubts)


def test_a_copy_of_a_marker_does_not_cost_it_its_name(walk, markers):
    clip = walk.cut(150, 180)
    copied = np.hstack([clip.select(["head"]).positions, clip.positions])
    result = label(replace(clip, points=("*0", *clip.points), positions=copied), markers)
    np.testing.assert_array_equal(result.motion.positions, clip.positions)
    assert "exact copies of others: 30" in result.summary


def test_a_flickering_reflection_is_listed_once(walk, markers):
    clip = walk.cut(150, 250)
    spot = np.where(np.arange(100)[:, None, None] % 20 == 5, [[[300.0, 0, 0]]], np.nan)
    raw = replace(clip, points=(*clip.points, "spot"), positions=np.hstack([clip.positions, spot]))
    assert list(map(str, label(raw, markers).doubts)) == ["spot, frames 5 to 85: fits no free marker"]


def test_a_child_in_inches_is_named(walk, markers):
    clip = walk.cut(150, 210)
    clip = replace(clip, positions=clip.positions * 0.6 / 2.54)
    named = label(clip, markers).motion
    assert is_right(named, clip).all()
    assert named.visible.mean() > 0.9


def test_a_mirror_image_of_one_side_is_asked_about():
    one_side = dressed(stop=210).select([point for point in cmu.POINTS if point[0] != "L"])
    markers = marker_set_of(train([one_side.cut(0, 150)], TrainingSettings(steps=1)))
    clip = one_side.cut(150)
    assert is_right(label(clip, markers).motion, clip).all()
    with pytest.raises(Question, match="mirror image"):
        label(replace(clip, positions=clip.positions * [-1, 1, 1]), markers)


def test_what_it_cannot_label_gets_a_message(walk, model, markers):
    clip = walk.cut(0, 12)
    scattered = replace(clip, positions=clip.positions + np.random.default_rng(0).normal(0, 40, (25, 3)))
    for motion in (scattered, clip.select(["root", "head"]), clip.select(["root"]).cut(0, 1)):
        with pytest.raises(GestaltError, match="do not form the body"):
            label(motion, markers)
    with pytest.raises(GestaltError, match="2D"):
        label(replace(clip, positions=clip.positions[..., :2]), markers)
    with pytest.raises(GestaltError, match="cannot label"):
        marker_set_of(replace(model, body=None))


def test_it_can_be_cancelled(walk, markers):
    def cancel(share, doing):
        if share > 0.05:
            raise Cancelled

    with pytest.raises(Cancelled):
        label(walk, markers, cancel)


def test_the_command_writes_the_inputs_own_coordinates(gestalt, walk, model, tmp_path):
    raw, truth = raw_capture(replace(walk.cut(150, 190), unit_cm=0.1, up="z"), seed=1, ghosts=1)
    save_motion(source := tmp_path / "raw.c3d", raw)
    save_model(model, saved := tmp_path / "walker.safetensors")
    command = ["label", source, "--model", saved, "--out"]
    result = gestalt(*command, tmp_path / "named.trc", "--doubts", tmp_path / "doubts.csv")
    assert "Found 25 of 25 markers" in result.out
    named = load_motion(tmp_path / "named.trc", ClipSettings(up="z"))
    assert (named.unit_cm, score(raw, truth, named)[0]) == (0.1, 1)
    doubts = list(csv.DictReader((tmp_path / "doubts.csv").read_text().splitlines()))
    assert len(doubts) == result.out.count(", frames ") > 0
    assert "input" in gestalt(*command, source, "--force").err
    assert "must end in" in gestalt(*command, tmp_path / "named.bvh").err


def test_the_second_half_of_a_real_trial(data):
    trial = load_motion(data / "formats" / "cmu_01_01.c3d")
    model = train([trial.cut(0, len(trial) // 2)], TrainingSettings(steps=1))
    raw, truth = raw_capture(trial.cut(len(trial) // 2), seed=0)
    right, named = score(raw, truth, label(raw, marker_set_of(model)).motion)
    assert right >= 0.997
    assert named >= 0.97


def test_a_model_of_one_walk_names_another_person(data):
    model = train([load_motion(data / "markers" / "cmu_02_01.c3d")], TrainingSettings(steps=1))
    other = load_motion(data / "markers" / "cmu_127_07.csv", ClipSettings(rate=120))
    raw, truth = raw_capture(other, seed=0)
    right, named = score(raw, truth, label(raw, marker_set_of(model)).motion)
    assert right >= 0.995
    assert named >= 0.95
