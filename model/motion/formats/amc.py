"""Acclaim motion files."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from model.arrays import Array
from model.motion.formats.asf import AS_SPACES, Skeleton, read_asf
from model.motion.formats.capture import Capture
from model.motion.formats.kinematics import bones_of, pose
from model.motion.formats.skeleton_files import find_skeleton
from model.motion.formats.text import Text, quoted
from model.motion.limits import check_size
from model.motion.motion import DEFAULT_RATE
from model.progress import Progress, part, silent

CM_PER_INCH = 2.54
VICON_LENGTH = 0.45  # the length unit of CMU and HDM05, whose files are in inches times this, with y up


@dataclass(frozen=True)
class Channels:
    values: Array  # (frames, channels) in the order of the skeleton's links
    numbers: Array  # (frames,) as the file counts them
    lines: Array  # (frames,) where each begins
    rate: float | None  # where it is stated
    radians_per_unit: float


def read_amc(path: Path, asf: Path | None = None, progress: Progress = silent) -> Capture:
    text = Text(path, part(progress, 0, 0.7))
    asf = asf or find_skeleton(path)
    skeleton = read_asf(asf)
    channels = read_channels(text, skeleton, asf.name)
    positions = pose(skeleton.links, channels.values, channels.radians_per_unit, part(progress, 0.7, 1))
    if skeleton.position.any() or np.trace(skeleton.orientation) < 3:
        positions = positions @ skeleton.orientation.T + skeleton.position
    is_vicon = skeleton.length == VICON_LENGTH
    return Capture(
        tuple(link.name for link in skeleton.links),
        positions,
        channels.rate or DEFAULT_RATE,
        numbers=channels.numbers,
        lines=channels.lines.tolist(),
        unit_cm=CM_PER_INCH / VICON_LENGTH if is_vicon else None,
        up="y" if is_vicon else None,
        usual_unit_cm=CM_PER_INCH / (skeleton.length or 1),
        bones=bones_of(skeleton.links),
        skeleton=asf,
        rate_by_convention=channels.rate is None,
    )


def read_channels(text: Text, skeleton: Skeleton, skeleton_name: str) -> Channels:
    widths = {link.name.lower(): len(link.channels) for link in skeleton.links}
    found: dict[str, list[tuple[Array, Array]]] = {name: [] for name in widths}  # lines and values, by block
    starts: list[tuple[int, float]] = []
    keywords: dict[str, tuple[int, str]] = {}
    for first, lines in text.blocks():
        for word, (numbers, rests) in _by_first_word(lines, first).items():
            if word in widths:
                values = text.matrix(rests, widths[word], f"{word} (by {skeleton_name})", numbers)
                found[word].append((np.array(numbers), values))
            elif word.isdecimal() and not "".join(rests).strip():
                starts += [(line, text.number(word, "the frame number", line)) for line in numbers]
            elif word.startswith(":"):
                keywords[word] = numbers[0], rests[0]
            elif numbers[0] == first + len(lines) - 1 and not rests[0] and starts:
                raise text.error(f"the file is cut short at {quoted(word)}", numbers[0])
            else:
                raise text.error(f"{quoted(word)} is no bone of the skeleton {skeleton_name}", numbers[0])
        check_size(text.path, len(starts), len(widths))
    if not starts:
        raise text.error("there are no frames")

    table = np.array(sorted(starts))
    frame_lines, frame_numbers = table[:, 0].astype(int), table[:, 1]
    columns = [_column(text, name, found[name], frame_lines) for name, width in widths.items() if width]
    rate = None
    if ":samples-per-second" in keywords:
        line, rest = keywords[":samples-per-second"]
        (rate,) = text.numbers(rest.split(), 1, ":SAMPLES-PER-SECOND", line)
        if rate < 1e-6:
            raise text.error("the rate must be above 0", line)
    stated = 1.0 if ":radians" in keywords else math.pi / 180 if ":degrees" in keywords else None
    return Channels(np.hstack(columns), frame_numbers, frame_lines, rate, stated or skeleton.radians_per_unit)


def _by_first_word(lines: list[str], first: int) -> dict[str, tuple[list[int], list[str]]]:
    """The lines' numbers and their remainders, so that each bone's numbers are parsed in one go."""
    groups: dict[str, tuple[list[int], list[str]]] = {}
    block = "\n".join(lines).lower().translate(AS_SPACES).replace("\t", " ")
    lines = block.split("\n")
    if "#" in block:
        lines = [line.partition("#")[0] for line in lines]
    for number, line in enumerate(lines, first):
        word, _, rest = line.lstrip().partition(" ")
        numbers, rests = groups.get(word) or groups.setdefault(word, ([], []))
        numbers.append(number)
        rests.append(rest)
    groups.pop("", None)
    return groups


def _column(text: Text, bone: str, blocks: list[tuple[Array, Array]], frame_lines: Array) -> Array:
    """(frames, channels) of one bone, which must come once in every frame."""
    lines = np.concatenate([lines for lines, _ in blocks] or [np.zeros(0, int)])
    counts = np.bincount(frame_lines.searchsorted(lines), minlength=len(frame_lines) + 1)
    if counts[0]:
        raise text.error(f"{bone} comes before the first frame number", int(lines[0]))
    if (faults := np.flatnonzero(counts[1:] != 1)).size:
        frame = faults[0]
        cause = f"has {bone} twice" if counts[frame + 1] else f"lacks {bone}"
        if not blocks:
            cause += "; the skeleton may be another recording's"
        elif frame == len(frame_lines) - 1 and not counts[-1]:
            cause += "; the file is cut short"
        raise text.error(f"the frame {cause}", int(frame_lines[frame]))
    return np.concatenate([values for _, values in blocks])
