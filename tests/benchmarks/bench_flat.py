"""The search on flat displays of the test people: how often it is right, how often fooled, and how fast."""

import time
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from model.geometry import euler_matrix
from model.gestalt.files import load_model
from model.motion.canonical import canonical
from model.motion.files import load_clip
from model.motion.joints import JOINTS, mirror_order
from model.motion.motion import Motion
from model.motion.recordings import Recordings
from model.motion.resampling import at_rate
from model.observers.interface import BODY_SEEN
from model.run import Run, Trial
from model.settings.observer import ObserverSettings
from model.settings.source import ClipSettings
from model.settings.stimulus import StimulusSettings
from tests.benchmarks.timing import DATA, Row, duration

TRIALS = 10
SECONDS = 1.5  # of which the last third counts
NEAR_CM = 4  # a dot this near to the true one is as good
FIELD_CM = np.array([100, 110, 0])  # half the mask's extent


class Display(NamedTuple):
    walks: bool = True
    lacking: tuple[str, ...] = ("chest", "pelvis")
    mask: int = 0
    rate: int = 60
    roll: float = 0.0  # the most, in radians
    camera_cm: float = np.inf
    lifetime: float = 0.0
    scramble: float = 0.0


DISPLAYS = {
    "walks": Display(),
    "other actions": Display(walks=False),
    "walks, any roll": Display(roll=np.pi),
    "walks, one hip, no head": Display(lacking=("chest", "head", "left_hip", "right_hip")),
    "walks, camera at 3 m": Display(camera_cm=300),
    "walks, 15 frames a second": Display(rate=15),
    "walks, dots that live 0.2 s": Display(lifetime=0.2),
    "walks, 66 mask dots": Display(mask=66),
    "other actions, 30 mask dots": Display(walks=False, mask=30),
}
NO_BODY = {
    "scrambled walks": Display(scramble=1),
    "scrambled actions": Display(walks=False, scramble=1),
    "30 mask dots alone": Display(lacking=JOINTS, mask=30),
}


def measure():
    model = load_model("actions")
    clips = Recordings(DATA).clips("test") if DATA else [load_clip(ClipSettings())]
    for name, display in DISPLAYS.items():
        right, _, step = _means(model, clips, display)
        without = _means(replace(model, proposer=None), clips, display)[0]
        figure = f"{right:.1%} of joints, {duration(step)} a step"
        target = "at most 8.3 ms" * (display.mask == 66)
        yield Row("Search, flat", "Python", name, figure, f"{without:.1%} without the proposer", target)
    for name, display in NO_BODY.items():
        seen = _means(model, clips, display)[1]
        yield Row("Search, flat", "Python", name, f"a body in {seen:.1%} of frames", "", "under 1%")


def _means(model, clips, display):
    pool = [clip for clip in clips if (clip.action == "walk") == display.walks and clip.time[-1] > SECONDS]
    return np.mean([_trial(model, pool or clips, display, seed) for seed in range(TRIALS)], axis=0)


def _trial(model, clips, display, seed):
    """The share of joints right, the share of all frames that show a body, and the time of a step."""
    clip = _filmed(clips, display, np.random.default_rng(seed))
    settings = StimulusSettings(
        travel=True, flat=True, noise=0.3, lifetime=display.lifetime, spatial_scramble=display.scramble
    )
    run = Run(model, [Trial([clip], settings, seed)], ObserverSettings())
    start = time.process_time()
    snapshots = list(run.steps())
    step = (time.process_time() - start) / len(snapshots)
    right = shown = 0
    for snapshot in snapshots[2 * len(snapshots) // 3 :]:
        position = np.vstack([snapshot.dots.position[0], np.full(3, np.nan)])
        bound, true = position[snapshot.percept.assignment[0]], position[snapshot.truth.assignment[0]]
        misses = np.linalg.norm([bound - true, bound[mirror_order(JOINTS)] - true], axis=2)
        right += (misses < NEAR_CM).sum(axis=1).max()
        shown += np.isfinite(true[:, 0]).sum()
    return right / max(shown, 1), np.mean([each.percept.confidence >= BODY_SEEN for each in snapshots]), step


def _filmed(clips, display, rng):
    """On the spot and from a random side. Each mask dot copies a joint's path from a random moment."""
    whole = at_rate(canonical(rng.choice(clips)).select(JOINTS), display.rate).positions
    whole = whole @ euler_matrix(np.array([0.1, rng.uniform(-np.pi, np.pi), 0])).T
    frames = int(SECONDS * display.rate)
    starts = rng.integers(len(whole) - frames + 1, size=1 + display.mask)
    body = whole[starts[0] : starts[0] + frames].copy()
    body[:, [JOINTS.index(joint) for joint in display.lacking]] = np.nan
    mask = whole[starts[1:] + np.arange(frames)[:, None], rng.integers(len(JOINTS), size=display.mask)]
    mask += rng.uniform(-FIELD_CM, FIELD_CM, (display.mask, 3)) - mask.mean(axis=0)
    dots = np.hstack([body, mask]) @ euler_matrix(np.array([0, 0, display.roll * rng.uniform(-1, 1)])).T
    dots /= 1 - dots[..., 2:] / display.camera_cm
    names = (*JOINTS, *(f"mask {k}" for k in range(display.mask)))
    return Motion("display", names, dots, np.arange(frames) / display.rate)
