import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors import safe_open
from safetensors.torch import save_file

from model.errors import FileError
from model.gestalt import files
from model.gestalt.files import built_in_models, load_model, save_model
from model.gestalt.shipped import NAMES
from model.motion.files import load_clip
from model.run import Run, Trial
from model.settings.observer import ObserverSettings
from model.settings.source import ClipSettings

# Learned from the built-in walk. Never write it again: it stands for the files that users have.
VERSION_1 = Path(__file__).with_name("version-1.safetensors")


def rewritten(path, change, source=VERSION_1):
    with safe_open(source, "pt") as file:
        description, tensors = json.loads(file.metadata()["gestalt"]), file.get_tensors()
    change(description, tensors)
    save_file(tensors, path, {"gestalt": json.dumps(description)})
    return path


def test_a_file_of_version_1_opens_and_means_what_it_meant():
    model = load_model(VERSION_1)
    assert (model.points, model.actions) == (("head", "pelvis", "left_ankle", "right_ankle"), ("walk",))
    body = torch.tensor([[0.0, 60, 0], [0, 0, 0], [8, -85, 25], [-8, -85, -25]])
    answers = [
        model.vaes[name](code).sum().item() for name, code in model.codes(body, 2 * body.flip(1)).items()
    ]
    assert answers == pytest.approx([20.3791, 16.0993, 8.206], rel=1e-4)
    run = Run(model, [Trial([load_clip(ClipSettings(file="walk"))])], ObserverSettings(kind="both"))
    *_, last = run.steps(20)
    assert all(np.isfinite(percept.binding).all() for percept in last.percepts.values())


def test_saving_what_was_loaded_loses_nothing(tmp_path):
    model = load_model(VERSION_1)
    save_model(model, tmp_path / "copy")
    with safe_open(VERSION_1, "pt") as first, safe_open(tmp_path / "copy", "pt") as second:
        torch.testing.assert_close(first.get_tensors(), second.get_tensors(), rtol=0, atol=0)
    assert load_model(tmp_path / "copy").settings == model.settings


def test_the_built_in_models_are_those_that_can_be_rebuilt_and_are_small():
    assert built_in_models() == sorted(NAMES)
    assert max(path.stat().st_size for path in files.FOLDER.iterdir()) < 10e6
    assert len(load_model("actions").actions) == 7


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda d, t: d.update(format=3, points=None), "has format 3"),
        (lambda d, t: d.pop("points"), "description cannot be read"),
        (lambda d, t: d.update(dims=7), "2D or 3D"),
        (lambda d, t: d.update(bones=[["head", "tail"]]), "a bone ends"),
        (lambda d, t: d.update(actions=["walk", "run"]), "do not fit"),
        (lambda d, t: d["settings"].update(hidden=10**9), "hidden"),
        (lambda d, t: d["settings"].update(hidden=7), "do not fit"),
        (lambda d, t: t.pop("codes.low"), "do not fit"),
        (lambda d, t: t.pop("body.means"), "do not fit"),
        (lambda d, t: t.update({"body.template": torch.zeros(9, 3)}), "do not fit"),
        (lambda d, t: t["codes.high"].fill_(torch.nan), "not finite"),
    ],
)
def test_a_newer_or_inconsistent_file_names_the_cause(tmp_path, change, cause):
    with pytest.raises(FileError, match=cause):
        load_model(rewritten(tmp_path / "model", change))


def test_other_files_name_the_cause(tmp_path, monkeypatch):
    path = tmp_path / "model"
    with pytest.raises(FileError, match=r"no such model file.*walking"):
        load_model(path)
    for content in (b"", b"time,a_x\n0,1\n", VERSION_1.read_bytes()[:-10]):
        path.write_bytes(content)
        with pytest.raises(FileError, match="cut short or damaged"):
            load_model(path)
    save_file({"weight": torch.zeros(1)}, path)
    with pytest.raises(FileError, match="no Gestalt model"):
        load_model(path)
    monkeypatch.setattr(files, "MOST_BYTES", 100)
    with pytest.raises(FileError, match="larger than"):
        load_model(VERSION_1)


@given(st.integers(0, 7000), st.integers(0, 255))
def test_a_changed_byte_in_the_header_never_gives_a_traceback(tmp_path, place, value):
    content = bytearray(VERSION_1.read_bytes())
    content[place] = value
    (tmp_path / "model").write_bytes(content)
    try:
        assert load_model(tmp_path / "model").dims == 3
    except FileError as error:
        assert error.path.name == "model"


def test_a_changed_weight_is_noticed(tmp_path):
    with pytest.raises(FileError, match="checksum"):
        load_model(rewritten(tmp_path / "model", lambda d, t: t["vaes.posture.decoder.0.bias"].add_(1)))


CHANGES = {
    "breadth": lambda d, t: d["settings"]["codes"].update(posture_breadth=0.35),
    "setting lost": lambda d, t: d["settings"]["codes"].pop("height"),
    "points traded": lambda d, t: d["points"].reverse(),
    "bone lost": lambda d, t: d["bones"].pop(),
    "type of a tensor": lambda d, t: t.update({"codes.high": t["codes.high"].view(torch.int32)}),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_a_changed_header_is_noticed(tmp_path, change):
    save_model(load_model(VERSION_1), saved := tmp_path / "saved")
    for source in (saved, files.FOLDER / "pendulum.safetensors"):
        assert load_model(rewritten(tmp_path / "same", lambda d, t: None, source)).points
        with pytest.raises(FileError, match="damaged: its header"):
            load_model(rewritten(tmp_path / "changed", change, source))


def test_opening_a_model_imports_no_sympy():
    """Some of torch's operations on the meta device do, which would slow every start."""
    code = "import sys, model.gestalt.files as f; f.load_model('actions'); sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
