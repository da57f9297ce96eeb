"""The neural field and the pattern network, against real time. bench_window has their pages' frame rates."""

from functools import partial

from model.experiments.patterns.protocol import shown, watch
from model.field.follower import FieldFollower
from model.field.stability import locked_pulse
from model.motion.files import load_clip
from model.motion.joints import JOINTS
from model.patterns.follower import PatternFollower
from model.settings.field import FieldSettings
from model.settings.patterns import PatternSettings
from model.settings.run import RunSettings
from model.settings.source import ClipSettings
from tests.benchmarks.bench_window import beats_during, open_window, settle, stall_text
from tests.benchmarks.timing import Row, duration, seconds

TARGET = "50× real time"


def follow(follower, frames, settings):
    for dots, _ in frames:
        follower.step(dots, None, settings)


def measure():
    walk = load_clip(ClipSettings())
    frames = shown(walk, rotation_y=45)
    for size, changes, target in (
        ("2D, idealised input", {"field.drive": "idealised"}, TARGET),
        ("2D, 15 dots at 120 a second", {}, TARGET),
        ("1D, idealised input", {"field.drive": "idealised", "field.dimensions": "1D"}, ""),
    ):
        settings = RunSettings().changed(changes)
        spent = seconds(partial(follow, FieldFollower([walk], JOINTS, settings), frames, settings), 5)
        yield Row("Neural field", "Python", size, f"{walk.time[-1] / spent:.0f}× real time", target=target)

    learning = seconds(partial(FieldFollower, [walk], JOINTS, RunSettings()))
    yield Row("Learning the snapshot neurons", "Python", "960 neurons", duration(learning))
    for dimensions in ("1D", "2D"):
        analysis = seconds(partial(locked_pulse, FieldSettings(dimensions=dimensions)))
        yield Row("Stability analysis", "Python", dimensions, duration(analysis))

    for threshold in (0.8, 0.97):
        follower = PatternFollower(len(JOINTS), PatternSettings(threshold=threshold))
        speed = 10 / seconds(partial(watch, follower, frames, 10))
        size = f"{len(follower.network.patterns)} patterns"
        yield Row("Pattern network", "Python", size, f"{speed:.0f}× real time")

    with open_window() as window:
        window.show_page("Neural field")
        settle(window)
        changes = [partial(window.session.change, {"field.excitation": value}) for value in (7.0, 9.0, 13.0)]
        stall = stall_text(*(beats_during(window, change) for change in changes))
        idle = f"{stall_text(*(beats_during(window, lambda: None) for _ in changes))} without one"
        yield Row("Longest stall of drawing", "window", "stability analysis", stall, idle, "under 100 ms")
