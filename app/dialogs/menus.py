"""The menu entries that lead to dialogs. A dialog is imported when it is first asked for."""

from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from model.motion.joints import JOINTS
from model.motion.rigs import recognise
from model.settings.files import SUFFIX

if TYPE_CHECKING:
    from app.window import MainWindow

# Menu, text, the dialog or the function that takes the window, and the key.
ENTRIES = (
    ("File", "Open a &CMU trial…", "cmu.CmuDialog.present", ""),
    ("File", "Recording o&ptions…", "recording.RecordingDialog.present", "Ctrl+I"),
    ("File", "Assign &joints…", "joints.JointsDialog.present", "Ctrl+J"),
    ("File", "", "", ""),
    ("File", "Open se&ttings…", "saving.open_settings", ""),
    ("File", "&Save settings…", "saving.save_settings_as", "Ctrl+S"),
    ("Export", "&Picture…", "exports.PictureDialog.present", "Ctrl+P"),
    ("Export", "&Video…", "exports.VideoDialog.present", "Ctrl+E"),
    ("Export", "&Dots as a stimulus…", "exports.StimulusDialog.present", ""),
    ("Export", "Plotted &series…", "saving.export_series", ""),
    ("Export", "&Codes and binding…", "saving.export_codes", ""),
    ("Model", "&Save the model…", "saving.save_model_as", ""),
    ("Model", "", "", ""),
    ("Model", "&Train a model…", "training.TrainingDialog.present", "Ctrl+T"),
    ("Model", "Label &markers…", "labelling.LabellingDialog.present", "Ctrl+L"),
    ("Experiments", "&Run experiments…", "experiments.ExperimentsDialog.present", ""),
    ("Experiments", "&Sweep a setting…", "sweep.SweepDialog.present", ""),
)


def add_actions(window: "MainWindow") -> None:
    for menu, text, target, key in ENTRIES:
        if text:
            window.add_action(menu, text, partial(_call, target, window), key)
        else:
            window.menus.by_title[menu].addSeparator()
    window.openers[SUFFIX] = partial(_call, "saving.open_settings", window)
    window.session.loaded.connect(partial(_ask_about_new_rig, window, set()))


def _call(target: str, *arguments: object) -> Any:
    return resolve_name(f"app.dialogs.{target}")(*arguments)


def _ask_about_new_rig(window: "MainWindow", asked: set[tuple[str, ...]]) -> None:
    """Once for each skeleton whose joints have names that neither the model nor any known rig has."""
    model = window.session.model
    if model is None or set(model.points) != set(JOINTS):
        return
    for index, clip in enumerate(window.session.clips):
        unknown = clip.dims == 3 and clip.bones and not clip.joints and not recognise(clip.points)
        if unknown and clip.points not in asked and (dialog := _call("joints.JointsDialog.present", window)):
            asked.add(clip.points)
            dialog.list_clips(index)
