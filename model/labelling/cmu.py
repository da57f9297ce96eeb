"""The built-in model: the 41 markers of CMU and HDM05, learned from their training people.

Real captures show how people wear the markers, and markers carried along skeletons add postures.

The shipped model learned six captures from a mirror's tables, so a rebuild from C3D may differ a little.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from model.arrays import Array
from model.assets import ASSETS
from model.labelling.carrying import Bones, Placement
from model.labelling.learning import Spans, learn
from model.labelling.marker_set import MarkerSet, spans_between
from model.labelling.signs import Corners, Orders
from model.labelling.statistics import mean_of_seen
from model.motion.canonical import mirrored
from model.motion.files import load_motion
from model.motion.recordings import Recordings, entries, trials
from model.output import write_text
from model.progress import Progress, silent
from model.settings.source import ClipSettings

NAME = "markers"
FILE = ASSETS / "models" / f"{NAME}.json"
CAPTURES = {
    trial: f"{trial}.c3d"
    for trial in ("01_01", "02_01", "80_10", "127_07", "132_32", "141_04", "141_16", "143_22")
}
READING = ClipSettings(fallback_rate=120)
POSED = ("01_01", "02_01")  # whose skeletons are training trials too

# Each marker and the bone that carries it. * stands for the side.
TRUNK = {"C7": "thorax", "T10": "upperback", "CLAV": "thorax", "STRN": "upperback", "RBAC": "thorax"}
SIDED = {
    "FHD": "head", "BHD": "head", "SHO": "thorax", "UPA": "*humerus", "ELB": "*humerus", "FRM": "*wrist",
    "WRA": "*wrist", "WRB": "*wrist", "FIN": "*hand", "FWT": "root", "BWT": "root", "THI": "*femur",
    "KNE": "*femur", "SHN": "*tibia", "ANK": "*tibia", "HEE": "*foot", "TOE": "*foot", "MT5": "*foot",
}  # fmt: skip
CARRIERS = TRUNK | {
    side + marker: bone.replace("*", side.lower()) for side in "LR" for marker, bone in SIDED.items()
}
POINTS = tuple(CARRIERS)

STRIDE = 30  # of the skeletons' frames
FRAMES = 150  # of each person, real or made up
JITTER_CM = 1.2  # by which a made-up person's markers are moved along each axis
LEAST_PLACEMENT_CM = 1.0
SIGN_POSTURES = 2000  # of each kind


def built_in() -> MarkerSet:
    values = json.loads(FILE.read_text(encoding="utf-8"))
    return MarkerSet(
        points=tuple(values.pop("points")),
        bones=tuple(map(tuple, values.pop("bones"))),
        corners=Corners(**_arrays(values.pop("corners"))),
        orders=Orders(**_arrays(values.pop("orders"))),
        **_arrays(values),
    )


def save(markers: MarkerSet, path: Path) -> None:
    """As JSON, with a line for each field."""
    lines = [f'"{name}": {json.dumps(values, default=_listed)}' for name, values in asdict(markers).items()]
    write_text(path, "{\n" + ",\n".join(lines) + "\n}\n")


def training_trials() -> list[str]:
    return [*CAPTURES.values(), *trials("train")]


def train(recordings: Recordings, progress: Progress = silent) -> MarkerSet:
    files = {trial: recordings.capture(name) for trial, name in CAPTURES.items()}
    captures = {trial: load_motion(path, READING).select(POINTS).positions for trial, path in files.items()}
    placements = [placement_in(captures[trial], carriers(recordings, trial)) for trial in POSED]
    clips = [entry for entry in entries() if entry.split == "train"]
    by_person = defaultdict(list)
    for done, clip in enumerate(clips):
        progress(done / len(clips), "Carrying the markers")
        skeleton, _ = recordings.paths(clip.trial)
        by_person[skeleton].append(carriers(recordings, clip.trial)[clip.start : clip.stop : STRIDE])
    return learn_from(list(captures.values()), placements, list(map(Bones.join, by_person.values())))


def carriers(recordings: Recordings, trial: str) -> Bones:
    """The bone of each marker, in each frame of the trial."""
    asf, amc = recordings.paths(trial)
    return Bones.read(asf, amc, list(CARRIERS.values()))


def placement_in(capture: Array, bones: Bones) -> Placement:
    """CMU's C3D files are turned by a right angle against its AMC files."""
    return Placement.measure(capture[..., ::-1] * [-1, 1, 1], bones)


def learn_from(
    captures: Sequence[Array], placements: Sequence[Placement], skeletons: Sequence[Bones]
) -> MarkerSet:
    """Real and made-up people count alike, and the kind that varies more gives the spread."""
    rng = np.random.default_rng(0)
    real = [capture[np.linspace(0, len(capture) - 1, FRAMES).astype(int)] for capture in captures]
    made_up = list(_made_up(placements, skeletons, rng))
    kinds = [np.array([*people, *map(_mirror_image, people)], np.float32) for people in (real, made_up)]
    means, within, between = zip(*map(_moments, kinds), strict=True)
    mean = np.mean(means, axis=0)
    posture = np.sqrt(np.max(within, axis=0))
    placement = np.sqrt(
        np.max(between, axis=0) + np.var(means, axis=0) + (LEAST_PLACEMENT_CM / np.exp(mean)) ** 2
    )
    postures = [rng.choice(np.concatenate(people), SIGN_POSTURES) for people in kinds]
    return learn(POINTS, (), Spans(mean, posture, placement), np.concatenate(postures), 1.0)


def _made_up(
    placements: Sequence[Placement], skeletons: Sequence[Bones], rng: np.random.Generator
) -> Iterator[Array]:
    """(frames, markers, 3) of each person. A skeleton with more frames gives more people."""
    for bones in skeletons:
        for _ in range(0, len(bones.ends), FRAMES):
            placement = placements[int(rng.integers(len(placements)))].moved(JITTER_CM, rng)
            yield rng.choice(placement.carried(bones), FRAMES)


def _mirror_image(postures: Array) -> Array:
    """Without RBAC, which nobody wears on the left."""
    image = mirrored(postures, POINTS)
    image[:, POINTS.index("RBAC")] = np.nan
    return image


def _moments(people: Array) -> tuple[Array, Array, Array]:
    """Of the spans in (people, frames, markers, 3): the mean, and the variances within and between people."""
    spans = spans_between(people)
    strays = spans - mean_of_seen(spans, 1)[:, None]
    within = np.nanmean(strays**2, axis=(0, 1))
    return np.nanmean(spans, axis=(0, 1)), within, np.nanvar(spans, axis=(0, 1)) - within


def _arrays(values: dict[str, list]) -> dict[str, Array]:
    return {name: np.array(numbers) for name, numbers in values.items()}


def _listed(values: Array) -> list:
    return [float(f"{value:.4g}") for value in values] if values.dtype.kind == "f" else values.tolist()
