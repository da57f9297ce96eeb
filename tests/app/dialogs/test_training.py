import shutil
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QToolButton

from app.dialogs.choosers import ask_folder
from app.dialogs.importing import ImportDialog
from model.assets import ASSETS
from model.errors import FileError
from model.motion.files import load_clip, load_motion, save_motion
from model.motion.joints import JOINTS
from model.settings.source import ClipSettings
from tests.model.labelling.dressed import dressed

QUICK = {"steps": 5, "behaviour.steps": 5, "search": False}


def test_a_folder_is_trained_on_with_ranges_actions_and_points(user, tmp_path):
    shutil.copytree(ASSETS / "motions", tmp_path / "clips")
    dialog = user.choose("Train a model…")
    dialog.go.click()
    assert "at least one clip" in dialog.message.text()
    dialog.add_paths([tmp_path / "clips"])
    user.until(dialog.points.count)
    for line, action in enumerate(("jack", "<b>x</b>")):
        dialog.table.item(line, 2).setText("many")
        dialog.table.item(line, 3).setText(action)
    dialog.go.click()
    assert "0 to many is no range" in dialog.message.text()

    for line in range(2):
        dialog.table.item(line, 2).setText("60")
    dialog.points.item(0).setCheckState(Qt.CheckState.Unchecked)
    dialog.form.set(dialog.form.settings.changed(QUICK))
    dialog.go.click()
    user.pick(tmp_path / "mine")
    user.until(lambda: user.session.settings.model == str(tmp_path / "mine.safetensors"))
    model = user.session.model
    assert (model.points, model.actions) == (JOINTS[1:], ("jack", "<b>x</b>"))
    np.testing.assert_allclose(dialog.plot.curves["posture"].yData, model.losses["posture"], rtol=1e-6)


def test_training_goes_on_behind_a_closed_dialog_and_a_cancel_leaves_no_file(user, tmp_path):
    dialog = user.choose("Train a model…")
    dialog.table.add([ClipSettings()])
    user.type(dialog.form, steps=1_000_000)
    dialog.go.click()
    user.pick(tmp_path / "mine")
    dialog.close()
    user.until(lambda: dialog.plot.curves)
    assert user.choose("Train a model…") is dialog
    dialog.stop.click()
    user.wait()
    assert (dialog.message.text(), user.session.settings.model) == ("Cancelled.", "actions")
    assert dialog.go.isEnabled()
    assert not list(tmp_path.iterdir())


def test_quitting_during_training_asks_first(user, tmp_path):
    dialog = user.choose("Train a model…")
    dialog.table.add([ClipSettings()])
    user.type(dialog.form, steps=1_000_000)
    dialog.go.click()
    user.pick(tmp_path / "mine")
    user.choose("Quit")
    assert "“Training” is still under way" in user.answer("No")
    assert user.window.isVisible() and not dialog.task.cancelled
    user.choose("Quit")
    user.answer("Yes")
    assert not user.window.isVisible() and not user.session.tasks.running
    assert not list(tmp_path.iterdir())


def test_a_model_that_finds_the_disk_full_can_be_saved_elsewhere(user, tmp_path, monkeypatch):
    def refuse(path, content):
        raise FileError(path, "cannot be written: No space left on device")

    dialog = user.choose("Train a model…")
    dialog.table.add([ClipSettings(stop=40)])
    dialog.form.set(dialog.form.settings.changed(QUICK))
    dialog.switch.setChecked(False)
    with monkeypatch.context() as patch:
        patch.setattr("model.gestalt.files.write_bytes", refuse)
        dialog.go.click()
        user.pick(tmp_path / "mine")
        user.until(lambda: "No space" in dialog.message.text())
    user.choose("Quit")
    assert "The trained model is not saved" in user.answer("No")
    assert dialog.save.isVisible()
    dialog.save.click()
    user.pick(tmp_path / "other")
    user.wait()
    assert [path.name for path in tmp_path.iterdir()] == ["other.safetensors"]
    assert user.window.close()


def test_markers_are_labelled_and_saved(user, tmp_path):
    walk = load_clip(ClipSettings(stop=40)).select(JOINTS)
    ghost = np.full((len(walk), 1, 3), 150.0)
    raw = replace(walk, points=tuple(f"m{k}" for k in range(16)), bones=())
    save_motion(tmp_path / "raw.trc", replace(raw, positions=np.hstack([ghost, walk.positions[:, ::-1]])))
    user.window.opener.open_clips([ClipSettings(file=str(tmp_path / "raw.trc"), stop=10)])
    user.wait()

    dialog = user.choose("Label markers…")
    dialog.model.line.setText(str(ASSETS / "models" / "actions.safetensors"))
    dialog.go.click()
    user.wait()
    dialog.view.grab()
    assert "left_knee" in [label.text for label in dialog.view.scene.labels]
    assert dialog.doubts.item(0).text().startswith("m0, frames 0 to 39")

    user.choose("Quit")
    assert "The labelling of raw.trc is not saved" in user.answer("No")
    dialog.go.click()
    assert "Start anew" in user.answer("No")

    dialog.save.click()
    user.pick(tmp_path / "raw")
    assert "input" in user.answer("Ok")
    dialog.save.click()
    user.pick(tmp_path / "named")
    user.wait()
    np.testing.assert_allclose(load_motion(tmp_path / "named.trc").positions, walk.positions, atol=0.01)
    user.until(lambda: user.session.clips[0].name == "named")
    assert user.session.settings.model == dialog.model.line.text()
    assert user.window.close()


def test_without_a_model_mirrored_markers_are_asked_about_and_then_named(user, tmp_path):
    walker = dressed(stop=40)
    save_motion(tmp_path / "raw.csv", replace(walker, positions=walker.positions * [-1, 1, 1]))
    dialog = user.choose("Label markers…")
    dialog.recording.line.setText(str(tmp_path / "raw.csv"))
    dialog.go.click()
    user.until(lambda: user.window.findChild(ImportDialog))
    question = user.window.findChild(ImportDialog)
    user.until(lambda: "mirror image" in question.doubts.text())
    question.go.click()
    user.until(lambda: dialog.labelling)
    assert "Found 41 of 41" in dialog.labelling.summary
    dialog.unsaved = ""


def test_a_typed_folder_is_chosen_and_not_its_parent(window, tmp_path):
    """Under a window manager, Qt's own dialog answers with both."""
    chosen = []
    ask_folder(window, "Train on", chosen.append)
    dialog = window.findChild(QFileDialog)
    dialog.selectedFiles = lambda: [str(tmp_path), str(tmp_path / "walks")]
    dialog.done(QFileDialog.DialogCode.Accepted)
    assert chosen == [tmp_path / "walks"]


def test_the_arrows_of_the_file_dialog_show_in_the_dark(window):
    window.choose_theme("dark")
    ask_folder(window, "Train on", print)
    for name in ("backButton", "forwardButton", "toParentButton"):
        image = window.findChild(QToolButton, name).icon().pixmap(64).toImage()
        centre = image.pixelColor(image.rect().center())
        assert centre.alpha() > 200 and centre.lightness() > 200
