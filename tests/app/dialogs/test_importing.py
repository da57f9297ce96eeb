import shutil
from dataclasses import replace

import numpy as np
import pytest

from app.controls.clips import ClipsSection
from app.dialogs.importing import ImportDialog
from model.assets import ASSETS
from model.motion.files import load_clip, save_motion
from model.motion.joints import JOINTS
from model.settings.source import ClipSettings
from tests.model.labelling.dressed import dressed

MOTIONS = ASSETS / "motions"


@pytest.fixture(scope="module")
def walk():
    return load_clip(ClipSettings(stop=60)).select(JOINTS).positions


def asked(user):
    def shown():
        return [dialog for dialog in user.window.findChildren(ImportDialog) if dialog.isVisible()]

    user.until(shown)
    user.wait()
    (dialog,) = shown()
    return dialog


def test_layout_and_rate_are_asked_in_one_dialog_beside_moving_points(user, walk, tmp_path):
    np.savetxt(path := tmp_path / "rows.txt", walk.reshape(-1, 3))
    user.window.opener.open_files([path])
    dialog = asked(user)
    assert "every 15 rows" in dialog.doubts.text()
    assert "no rate" in dialog.doubts.text()
    dots = dialog.preview.dots
    first = dots.getData()[0].copy()
    assert len(first) == 2 * 15
    user.until(lambda: (dots.getData()[0] != first).any())

    dialog.go.click()
    user.wait()
    assert "Type the rate" in dialog.message.text()
    assert user.session.clips[0].name == "walk"

    user.type(dialog.form, rate=50)
    dialog.go.click()
    user.until(lambda: user.session.clips[0].name == "rows")
    assert user.session.clips[0].rate == pytest.approx(50)
    np.testing.assert_allclose(user.session.clips[0].positions, walk)


def test_an_answer_that_does_not_fit_is_named_and_cancel_leaves_the_run(user, walk, tmp_path):
    np.savetxt(path := tmp_path / "rows.txt", walk.reshape(-1, 3))
    user.window.opener.open_files([path])
    dialog = asked(user)
    user.type(dialog.form, rate=50, frame_rows=7)
    dialog.go.click()
    user.wait()
    assert "do not make frames of 7" in dialog.message.text()
    dialog.stop.click()
    assert user.session.clips[0].name == "walk"


def test_the_answer_goes_to_the_other_files_that_ask_and_to_no_more(user, walk, tmp_path):
    for name in "ab":
        np.save(tmp_path / f"{name}.npy", walk)
    user.window.opener.open_files([tmp_path / "a.npy", MOTIONS / "walk.amc", tmp_path / "b.npy"])
    dialog = asked(user)
    user.type(dialog.form, rate=50)
    dialog.go.click()
    user.until(lambda: len(user.session.clips) == 3)
    assert [clip.rate for clip in user.session.clips] == pytest.approx([50, 120, 50])


def test_another_subjects_skeleton_is_asked_about_and_the_window_says_which_is_used(user, tmp_path):
    frames = [line for line in (MOTIONS / "walk.amc").read_text().splitlines(True) if "SAMPLES" not in line]
    (amc := tmp_path / "35_07.amc").write_text("".join(frames))
    shutil.copy(MOTIONS / "figure.asf", tmp_path / "49.asf")
    user.window.opener.open_files([amc])
    dialog = asked(user)
    assert "49.asf, is another subject's" in dialog.doubts.text()
    dialog.skeleton.line.setText(str(MOTIONS / "figure.asf"))
    dialog.go.click()
    user.until(lambda: user.session.clips[0].name == "35_07")
    assert user.banner == "35_07.amc: skeleton figure.asf, 120 frames a second by convention"


def test_training_asks_about_the_files_that_are_added(user, walk, tmp_path):
    np.save(path := tmp_path / "a.npy", walk)
    training = user.choose("Train a model…")
    training.add_paths([path])
    dialog = asked(user)
    user.type(dialog.form, rate=50)
    dialog.go.click()
    user.until(training.points.count)
    assert training.table.clips()[0].rate == 50


def test_dropped_frames_of_one_video_are_one_clip_and_a_skeleton_is_not_a_strangers(user, tmp_path):
    frames = [tmp_path / f"video_{number}.json" for number in range(3)]
    for path in frames:
        path.write_text('{"people": [{"pose_keypoints_2d": [10, 20, 0.9, 30, 200, 0.9]}]}')
    for subject in ("1", "2"):
        shutil.copy(MOTIONS / "walk.amc", tmp_path / f"{subject}_01.amc")
        shutil.copy(MOTIONS / "figure.asf", tmp_path / f"{subject}.asf")
    user.window.opener.open_files([tmp_path / "1_01.amc", tmp_path / "2_01.amc", tmp_path / "1.asf", *frames])
    dialog = asked(user)
    user.type(dialog.form, rate=50)
    dialog.go.click()
    user.until(lambda: len(user.session.clips) == 3)
    assert [clip.skeleton.name for clip in user.session.clips[:2]] == ["1.asf", "2.asf"]
    assert len(user.session.clips[2]) == 3


def test_labelling_asks_and_then_goes_on(user, walk, tmp_path):
    np.save(path := tmp_path / "a.npy", walk)
    labelling = user.choose("Label markers…")
    labelling.recording.line.setText(str(path))
    labelling.model.line.setText(str(ASSETS / "models" / "actions.safetensors"))
    labelling.go.click()
    dialog = asked(user)
    user.type(dialog.form, rate=120)
    dialog.go.click()
    user.until(lambda: labelling.labelling)
    assert labelling.labelling.motion.rate == pytest.approx(120)


def test_two_dropped_people_are_offered_together_and_cut_to_one_length(user, tmp_path):
    person = load_clip(ClipSettings(stop=60)).select(JOINTS)
    save_motion(tmp_path / "ann.csv", person)
    save_motion(tmp_path / "bob.csv", replace(person, positions=person.positions + 100).cut(0, 50))
    user.window.opener.open_files([tmp_path / "ann.csv", tmp_path / "bob.csv"])
    user.until(lambda: "ann and bob play one after another" in user.banner)
    user.window.workspace.message.button.click()
    dialog = asked(user)
    assert dialog.doubts.text() == "bob.csv: it lasts 50 frames, but ann lasts 60."
    assert dialog.form.controls["stop"].isVisible()
    dialog.go.click()
    user.until(lambda: user.session.settings.observer.bodies > 1)
    assert [clip.positions.shape for clip in user.session.clips] == [(50, 30, 3)]


def test_an_added_person_is_asked_for_their_rate(user, walk, tmp_path):
    np.save(path := tmp_path / "a.npy", walk)
    user.window.opener.add_people([path])
    dialog = asked(user)
    user.type(dialog.form, fallback_rate=60)
    dialog.go.click()
    user.until(lambda: user.session.clips[0].people)
    assert user.session.clips[0].rate == pytest.approx(120)
    assert user.session.settings.clips[0].fallback_rate == 60


def test_a_file_of_markers_is_shown_upright_as_joints_or_as_it_is(user, tmp_path):
    section = user.window.workspace.findChild(ClipsSection)
    assert section.derive.isHidden()
    assert user.session.settings.stimulus.rotation_z
    save_motion(path := tmp_path / "markers.trc", dressed())
    user.window.opener.open_files([path])
    user.until(lambda: "joints that follow from its markers" in user.banner)
    assert user.session.settings.stimulus.rotation_z == 0
    assert not section.derive.isHidden()
    section.derive.controls["stimulus.derive_joints"].click()
    user.until(lambda: user.session.latest.snapshot.dots.visible.sum() == 41)
