import csv

import pytest

from tests.model.motion.samples import AMC, ASF


def test_it_writes_every_point_under_the_files_own_name(gestalt, tmp_path):
    (amc := tmp_path / "take.amc").write_text(AMC)
    out = tmp_path / "take.csv"
    assert "name its skeleton" in gestalt("convert", amc, out).err
    (asf := tmp_path / "other" / "body.asf").parent.mkdir()
    asf.write_text(ASF)
    assert gestalt("convert", amc, out, "--skeleton", asf, "--unit", "cm", "--rate", 50).status == 0
    first, second = csv.DictReader(out.read_text().splitlines())
    assert list(first)[:5] == ["time", "root_x", "root_y", "root_z", "upper_x"]
    assert (float(first["lower_y"]), float(second["time"])) == (pytest.approx(4), 0.02)


def test_it_replaces_nothing_unasked_and_never_its_input(gestalt, tmp_path):
    (out := tmp_path / "walk.csv").write_text("mine")
    assert gestalt("convert", "walk", out).status != 0
    assert out.read_text() == "mine"
    assert gestalt("convert", "walk", out, "--stop", 5, "--force").status == 0
    assert "input" in gestalt("convert", out, out, "--force").err


def test_bad_input_gives_one_line_and_no_file(gestalt, tmp_path):
    (bad := tmp_path / "bad.csv").write_text("time,a_x,a_y\n0,1,two\n")
    result = gestalt("convert", bad, tmp_path / "out.csv")
    assert result.status != 0
    assert result.err.count("\n") == 1
    assert "bad.csv, line 2: 'two'" in result.err
    assert list(tmp_path.iterdir()) == [bad]
