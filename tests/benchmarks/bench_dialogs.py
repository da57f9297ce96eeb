"""Exports, training, labelling and a task through the window's dialogs, small and ten times larger."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from model.motion.files import save_motion
from model.settings.source import ClipSettings
from tests.app.strain import pause
from tests.app.user import User
from tests.benchmarks.bench_window import heartbeat, open_window, stall_text
from tests.benchmarks.timing import Row, both_times
from tests.model.labelling.dressed import dressed


def measure():
    with open_window() as window, TemporaryDirectory() as name:
        user = User(window, until)
        user.session.play(False)
        for job in (pictures, tables, films, training, labelling, task):
            for times in (1, 10):
                folder = Path(name, f"{job.__name__}{times}")
                folder.mkdir()
                yield from job(user, folder, times)


def pictures(user, folder, times):
    user.session.change({"stimulus.distractors": 20 * times})
    user.step_to(12 * times)
    for suffix, view in (
        (".png", "The whole window"),
        (".pdf", "Scene and binding"),
        (".svg", "Scene and binding"),
        (".pdf", "Plots"),
    ):
        dialog = user.choose("Picture…")
        dialog.format.setCurrentIndex(dialog.format.findData(suffix))
        dialog.view.setCurrentText(view)
        feature, size = f"{suffix[1:].upper()}, {view.lower()}", f"{20 * times} mask dots, {12 * times} steps"
        yield timed(user, feature, size, dialog.go.click, folder / f"{view}{suffix}")
    user.session.change({"stimulus.distractors": 0})


def tables(user, folder, times):
    user.step_to(60 * times)
    for entry, name in (("Plotted series", "series.csv"), ("Codes and binding", "codes.npz")):
        yield timed(user, entry, f"{60 * times} steps", partial(user.choose, f"{entry}…"), folder / name)


def films(user, folder, times):
    for entry, feature in (("Video…", "Render MP4"), ("Dots as a stimulus…", "Stimulus MP4")):
        dialog = user.choose(entry)
        user.type(dialog.form, seconds=times / 2)
        yield timed(user, feature, f"{times / 2:g} s, 1280x720", dialog.go.click, folder / f"{feature}.mp4")


def training(user, folder, times):
    dialog = user.choose("Train a model…")
    dialog.switch.setChecked(False)
    dialog.table.selectAll()
    dialog.table.remove_selected()
    dialog.table.add([ClipSettings(stop=40 * times)])
    user.wait()
    yield timed(user, "Training", f"{40 * times} frames", dialog.go.click, folder / "model.safetensors")
    dialog.close()


def labelling(user, folder, times):
    save_motion(folder / "raw.csv", dressed(stop=40 * times))
    dialog = user.choose("Label markers…")
    dialog.recording.line.setText(str(folder / "raw.csv"))
    yield timed(user, "Label", f"{40 * times} frames", dialog.go.click)
    assert dialog.labelling and len(dialog.labelling.motion) == 40 * times
    dialog.unsaved = ""
    dialog.close()


def task(user, folder, times):
    dialog = user.choose("You against the model…")
    dialog.kinds.setCurrentIndex(dialog.kinds.findData("neural"))
    dialog.observers_trials.setValue(2 * times)
    dialog.out.line.setText(str(folder))
    yield timed(user, "Task, neural observer", f"{10 * times} trials", dialog.alone.click)
    dialog.results.close()
    dialog.close()


def timed(user, feature, size, start, target=None):
    def work():
        start()
        if target:
            pause(0.01)
            user.pick(target)
        user.wait()

    pause(0.1)
    with heartbeat() as beats:
        figure = both_times(work)
    assert target is None or target.exists()
    return Row(feature, "window", size, f"{figure}; longest stall {stall_text(beats)}")


def until(condition):
    while not condition():
        pause(0.01)
