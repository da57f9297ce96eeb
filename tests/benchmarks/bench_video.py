"""How exactly and how fast the dots of videos are found, and whether they bind as their tables do."""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from model.export.display import write_display
from model.gestalt.files import load_model
from model.motion.files import load_clip, load_motion
from model.motion.joints import JOINTS, mirror_order
from model.run import Run
from model.settings.export import DisplaySettings
from model.settings.run import RunSettings
from model.settings.source import ClipSettings
from tests.benchmarks.timing import Row, duration
from tests.model.motion.films import STYLES, compare, film, walker

SAME_CM = 4  # dots that lie so near in a flat picture count as one
STIMULI = (  # the file, the picture, and the perturbation
    ("oblique.mp4", {}, {"rotation_y": 50}),
    ("profile.mp4", {}, {"rotation_y": 90}),
    ("front.gif", {}, {}),
    ("masked.mp4", {}, {"rotation_y": 60, "distractors": 30}),
    ("large.mp4", {"width": 1920, "height": 1080, "dot": 16}, {"rotation_y": -70}),
)


def measure():
    with tempfile.TemporaryDirectory() as folder:
        yield _exactness(Path(folder))
        for name, picture, perturbation in STIMULI:
            yield from _against_the_table(Path(folder, name), picture, perturbation)


def _exactness(folder):
    errors, strays = [], 0
    for style in STYLES.values():
        for turn in (20, 80):
            dots = walker(style.size, 30, turn)
            missed, extra = compare(load_motion(film(folder / "a", dots, style)), dots, style.radius)
            errors += missed.tolist()
            strays += extra
    figure = (
        f"median {np.median(errors):.2f} px, {np.mean(np.less(errors, 0.5)):.1%} within 0.5 px, "
        f"{strays / len(errors):.2%} more that are none"
    )
    return Row("Finding dots", "Python", f"{len(errors):,} dots in {len(STYLES)} styles", figure)


def _against_the_table(path, picture, perturbation):
    model = load_model("actions")
    display = DisplaySettings(seconds=4, **picture)
    settings = RunSettings().changed({"stimulus": {"flat": True, **perturbation}})
    write_display(path, model, [load_clip(ClipSettings())], settings, display)
    start = time.process_time()
    video = load_motion(path)
    read = time.process_time() - start
    in_video = _bound(model, video)
    spent = time.process_time() - start
    size = f"{path.name}, {display.width} × {display.height} at {video.rate:.0f} Hz"
    figure = f"{duration(spent)}, of which {duration(read)} to find the dots"
    yield Row("Perceiving a video", "Python", size, figure, "", f"under {display.seconds:g} s")

    screen = pd.read_csv(path.with_suffix(".truth.csv")).iloc[0]
    in_video = (in_video - np.multiply(display.size, [0.5, -0.5])) / screen.pixels_per_cm
    in_video += [screen.centre_x, screen.centre_y]
    in_table = _bound(model, load_motion(path.with_suffix(".dots.csv")))
    readings = np.array([in_video, in_video[:, mirror_order(JOINTS)]])  # of flat dots
    same = (np.linalg.norm(readings - in_table, axis=-1) < SAME_CM).mean(axis=2).max(axis=0)
    yield Row("Joints bound as in the table", "Python", size, f"{same[len(same) // 3 :].mean():.1%}")


def _bound(model, motion):
    """(frames, joints, 2) where the dot of each joint is."""
    run = Run.single(model, [motion], RunSettings().changed({"stimulus.travel": True}))
    places = []
    for step in (step[0] for step in run.steps()):
        slots = step.percept.assignment
        places.append(np.where(slots[:, None] >= 0, step.dots.position[slots, :2], np.nan))
    return np.array(places)
