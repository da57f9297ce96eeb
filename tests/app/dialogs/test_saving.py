import numpy as np
import pandas as pd
import pytest

from model.gestalt.files import load_model


def test_saved_settings_replay_the_same_run_in_the_window_and_on_the_command_line(user, gestalt, tmp_path):
    changes = {"seed": 5, "stimulus.rotation_x": 50, "stimulus.noise": 1, "stimulus.distractors": 3}
    user.session.change(changes | {"camera.azimuth": 10})
    saved = user.session.settings
    user.choose("Save settings…")
    user.pick(tmp_path / "run")
    user.wait()
    user.session.change({"stimulus.noise": 0, "camera.azimuth": 0})

    history = user.session.history
    user.choose("Open settings…")
    user.pick(tmp_path / "run.toml")
    user.until(lambda: user.session.settings == saved and user.session.history is not history)
    user.step_to(10)
    user.choose("Plotted series…")
    user.pick(tmp_path / "window.csv")
    user.wait()
    gestalt("perceive", tmp_path / "run.toml", "--steps", 10, "--series", "--out", tmp_path)
    assert len(pd.read_csv(tmp_path / "window.csv")) == 10
    assert (tmp_path / "window.csv").read_text() == (tmp_path / "run.series.csv").read_text()


def test_bad_settings_leave_the_run_alone(user, tmp_path):
    (tmp_path / "new.toml").write_text("version = 9")
    history = user.session.history
    user.window.opener.open_files([tmp_path / "new.toml"])
    assert "needs a newer" in user.banner
    assert user.session.history is history


def test_codes_go_back_as_far_as_the_dots_are_the_same(user, tmp_path):
    user.session.change({"stimulus.distractors": 2})
    user.step_to(3)
    user.session.change({"stimulus.distractors": 0})
    user.until(lambda: user.session.latest.snapshot.step == 3)
    user.session.step()
    user.until(lambda: user.session.latest.snapshot.step == 4)
    user.choose("Codes and binding…")
    user.pick(tmp_path / "codes.npz")
    user.wait()
    with np.load(tmp_path / "codes.npz") as codes:
        assert list(codes["step"]) == [3, 4]
        assert codes["neural.binding"].shape == (2, 15, 15)


@pytest.mark.parametrize("answer", ["No", "Yes"])
def test_a_name_that_exists_once_it_has_its_suffix_is_asked_about(user, tmp_path, answer):
    (path := tmp_path / "mine.safetensors").write_text("old")
    user.choose("Save the model…")
    user.pick(tmp_path / "mine")
    assert user.answer(answer) == "Replace mine.safetensors?"
    user.wait()
    if answer == "Yes":
        assert load_model(path).points == user.session.model.points
    else:
        assert path.read_text() == "old"
