import json


def test_list_names_the_experiments(gestalt):
    outcome = gestalt("experiment", "--list")
    assert outcome.status == 0
    assert {"binding", "as-printed", "accuracy"} <= {line.split()[0] for line in outcome.out.splitlines()}


def test_an_unknown_name_and_a_lacking_folder_get_one_line_each(gestalt, tmp_path):
    for arguments, cause in ((["bindng", "--out", tmp_path], "bindng"), (["binding"], "--out")):
        outcome = gestalt("experiment", *arguments)
        assert outcome.status != 0 and cause in outcome.err and outcome.err.count("\n") == 1


def test_without_recordings_it_says_what_is_missing_and_runs_what_needs_none(gestalt, tmp_path):
    out = tmp_path / "out"
    outcome = gestalt(
        "experiment", "binding", "pattern-formulas", "--quick", "--jobs", 1, "--data", tmp_path, "--out", out
    )
    assert outcome.status == 1
    assert f"binding did not run: {tmp_path}: recordings are missing" in outcome.err
    assert {row["experiment"] for row in json.loads((out / "results.json").read_text())} == {
        "pattern-formulas"
    }


def test_a_sweep_prints_its_means_and_does_not_replace_another(gestalt, tmp_path):
    plan, out = tmp_path / "plan.toml", tmp_path / "out"
    plan.write_text("version = 1\nsweep = {seeds = 2, steps = 8}\ngrid.stimulus.hidden = [0, 1]")
    outcome = gestalt("sweep", plan, "--out", out, "--jobs", 1)
    assert outcome.status == 0 and "100.00 ± 0.00" in outcome.out

    before = (out / "sweep.csv").read_bytes()
    plan.write_text(plan.read_text().replace("[0, 1]", "[2]"))
    assert "--force" in gestalt("sweep", plan, "--out", out).err
    assert (out / "sweep.csv").read_bytes() == before
