"""How often percepts name the right direction, for each action of the test people, played both ways.

GESTALT_SPLIT=train takes the training people, on whom the constants were chosen.
"""

import os
from collections import defaultdict
from dataclasses import replace

import numpy as np

from model.gestalt.files import load_model
from model.motion.canonical import placement
from model.motion.recordings import Recordings
from model.motion.resampling import at_rate
from model.run import Run, Trial
from model.settings.observer import ObserverSettings
from model.settings.stimulus import StimulusSettings
from tests.benchmarks.timing import DATA, Row

RATE = 30
SETTLING, FRAMES = 20, 75  # frames before which nothing counts, and at most
CLIPS = 6  # of each action
TRAVELS, STANDS = 50, 15  # cm/s of the recorded pelvis along its heading, over the last half second


def measure():
    if not DATA:
        return
    actions = defaultdict(list)
    for clip in Recordings(DATA).clips(os.environ.get("GESTALT_SPLIT", "test")):
        actions[clip.action or "other"].append(at_rate(clip, RATE).cut(0, FRAMES))
    model = load_model("actions")
    for kind, flat in (("search", False), ("neural", False), ("search", True)):
        for action, clips in actions.items():
            chosen = clips[:: max(1, len(clips) // CLIPS)][:CLIPS]
            ways = [way for clip in chosen for way in (clip, replace(clip, positions=clip.positions[::-1]))]
            frames = [_judged(model, kind, flat, clip, seed) for seed, clip in enumerate(ways)]
            size = f"{action}, {'flat' if flat else '3D'}, {len(ways)} runs"
            yield Row(f"Direction, {kind}", "Python", size, _figures(*np.concatenate(frames).T))


def _judged(model, kind, flat, clip, seed):
    """For each frame with a body: whether it faces rightly, which way it is said to move, and its speed."""
    turn = np.random.default_rng(seed).uniform(-180, 180)
    stimulus = StimulusSettings(rotation_y=turn, flat=flat, noise=0.3)
    run = Run(model, [Trial([clip], stimulus, seed)], ObserverSettings(kind=kind))
    origin, heading = placement(clip)
    rows = []
    for frame, snapshot in enumerate(step[0] for step in run.steps()):
        direction = snapshot.percept.direction
        if frame >= SETTLING and direction.facing_words:
            truths = snapshot.truth.rotation[2] * [[1, 1, 1], [1, 1, -1 if flat else 1]]
            faces = (truths @ direction.facing).max() > np.cos(np.radians(45))
            speed = 2 * (origin[frame] - origin[frame - RATE // 2]) @ heading[frame, :, 2]
            rows.append((faces, direction.moving, speed))
    return np.reshape(rows, (-1, 3))


def _figures(faces, moving, speed):
    travels, stands = np.abs(speed) > TRAVELS, np.abs(speed) < STANDS
    shares = {
        "faces rightly": faces,
        "travel named": (moving * speed > 0)[travels],
        "named wrongly": (moving * speed < 0)[travels],
        "standing, yet named": (moving != 0)[stands],
    }
    return "; ".join(f"{name} {hits.mean():.0%} of {len(hits)}" for name, hits in shares.items() if len(hits))
