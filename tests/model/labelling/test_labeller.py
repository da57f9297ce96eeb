import csv
from dataclasses import replace

import numpy as np
import pytest

from model.errors import GestaltError
from model.gestalt.files import save_model
from model.gestalt.training import train
from model.labelling.labeller import label
from model.motion.files import load_motion, save_motion
from model.progress import Cancelled
from model.settings.source import ClipSettings
from model.settings.training import TrainingSettings
from tests.model.labelling.raw import raw_capture, score


def test_a_raw_capture_gets_its_names_and_loses_no_sample(walk, model):
    raw, truth = raw_capture(walk.cut(150), seed=0, ghosts=2)
    previews = []
    result = label(replace(raw, positions=raw.positions / 100), model, preview=previews.append)  # in metres
    right, named = score(raw, truth, replace(result.motion, positions=result.motion.positions * 100))
    assert (right, result.motion.points) == (1, model.points)
    assert named > 0.97
    assert np.isfinite(result.with_unnamed.positions).sum() == np.isfinite(raw.positions).sum()
    assert "" in {truth[raw.points.index(doubt.point)] for doubt in result.doubts}
    assert all(len(preview.names) == len(preview.positions) for preview in previews)
    assert len(set(previews[-1].names) & set(model.points)) > 15


def test_a_ghost_that_fits_as_well_as_the_marker_leaves_both_unnamed(walk, model):
    clip = walk.cut(150, 180)
    twin = clip.select(["ltibia"]).positions + 0.1
    result = label(
        replace(clip, points=(*clip.points, "twin"), positions=np.hstack([clip.positions, twin])), model
    )
    assert {doubt.point for doubt in result.doubts} == {"ltibia", "twin"}
    assert np.isnan(result.motion.select(["ltibia"]).positions).all()
    assert "frames 0 to 29: may be ltibia or a ghost" in "".join(map(str, result.doubts))


def test_what_it_cannot_label_gets_a_message(walk, model):
    clip = walk.cut(0, 12)
    scattered = replace(clip, positions=clip.positions + np.random.default_rng(0).normal(0, 40, (25, 3)))
    for motion in (scattered, clip.select(["root", "head"])):
        with pytest.raises(GestaltError, match="do not form the body"):
            label(motion, model)
    with pytest.raises(GestaltError, match="2D"):
        label(replace(clip, positions=clip.positions[..., :2]), model)
    with pytest.raises(GestaltError, match="cannot label"):
        label(clip, replace(model, body=None))


def test_it_can_be_cancelled(walk, model):
    def cancel(share, doing):
        if share > 0.05:
            raise Cancelled

    with pytest.raises(Cancelled):
        label(walk, model, cancel)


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
    right, named = score(raw, truth, label(raw, model).motion)
    assert right >= 0.997
    assert named >= 0.97
