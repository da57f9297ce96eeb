"""The skeleton of the built-in motions, and its files. It has CMU's bones and unit."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from model.arrays import Array
from model.motion.formats.amc import VICON_LENGTH
from model.motion.formats.kinematics import Link, pose
from model.motion.joints import mirror_order
from model.output import write_text

RATE = 120
UNRECORDED = ("fingers", "thumb")  # CMU had no markers on these
MIRROR = np.diag([-1.0, 1, 1])

Figure = Sequence[Link]
Curves = dict[tuple[str, str], Array]  # (bone, channel) -> (frames,) degrees or lengths; 0 if left out


def average_figure(figures: Sequence[Figure]) -> Figure:
    """The mean of skeletons with the same bones, and of their mirror images."""
    names = [link.name for link in figures[0]]
    kept = [index for index, name in enumerate(names) if not name.endswith(UNRECORDED)]
    twins, links = mirror_order(names), [figures[0][0]]
    for index in kept[1:]:
        own, twin = ([figure[k] for figure in figures] for k in (index, twins[index]))
        bones = [b.direction * b.length for b in own] + [MIRROR @ b.direction * b.length for b in twin]
        length = float(np.linalg.norm(bone := np.mean(bones, axis=0)))
        links.append(
            replace(own[0], parent=kept.index(own[0].parent), direction=bone / length, length=length)
        )
    return links


def columns(figure: Figure) -> list[tuple[str, str]]:
    return [(link.name, channel) for link in figure for channel in link.channels]


def tracks(figure: Figure, curves: Curves) -> dict[str, Array]:
    """(frames, 3) positions, by bone."""
    positions = pose(figure, _values(figure, curves), np.pi / 180)
    return {link.name: positions[:, index] for index, link in enumerate(figure)}


def lowest(figure: Figure, curves: Curves) -> Array:
    """(frames,) the height of the lowest point."""
    return np.min([track[:, 1] for track in tracks(figure, curves).values()], axis=0)


def write_asf(path: Path, figure: Figure) -> None:
    lines = [
        ":version 1.10",
        ":name figure",
        ":units",
        f"  length {VICON_LENGTH}",
        "  angle deg",
        ":documentation",
    ]
    lines += ["  The mean of the training walkers' skeletons (mocap.cs.cmu.edu), made symmetric."]
    lines += [":root", "  order TX TY TZ RX RY RZ", "  axis XYZ", ":bonedata"]
    for index, link in enumerate(figure[1:], 1):
        axes = Rotation.from_matrix(link.axes).as_euler("xyz", degrees=True, suppress_warnings=True)
        fields = [f"id {index}", f"name {link.name}", f"direction {_spelled(link.direction, 5)}"]
        fields += [f"length {link.length:.4f}", f"axis {_spelled(axes, 2)} XYZ"]
        fields += [f"dof {' '.join(link.channels)}"] * bool(link.channels)
        lines += ["  begin", *(f"    {field}" for field in fields), "  end"]
    lines += [
        ":hierarchy",
        "  begin",
        *(f"    {figure[b.parent].name} {b.name}" for b in figure[1:]),
        "  end",
    ]
    write_text(path, "\n".join(lines) + "\n")


def write_amc(path: Path, figure: Figure, curves: Curves, title: str) -> None:
    lines = [f"# {title}", ":FULLY-SPECIFIED", ":DEGREES", f":SAMPLES-PER-SECOND {RATE}"]
    ends = np.cumsum([len(link.channels) for link in figure])
    for number, frame in enumerate(_values(figure, curves), 1):
        bones = zip(figure, np.split(frame, ends[:-1]), strict=True)
        lines += [
            str(number),
            *(f"{link.name} {_spelled(values, 3)}" for link, values in bones if len(values)),
        ]
    write_text(path, "\n".join(lines) + "\n")


def _values(figure: Figure, curves: Curves) -> Array:
    return np.stack(np.broadcast_arrays(*(curves.get(column, 0.0) for column in columns(figure))), axis=1)


def _spelled(values: Array, digits: int) -> str:
    return " ".join(f"{value:g}" for value in values.round(digits) + 0.0)
