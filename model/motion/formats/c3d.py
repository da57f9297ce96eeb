"""C3D files.

ezc3d writes them. They are read here, because ezc3d 1.7 stops silently at a cut and at frame 65,535,
and some damaged files make it crash the whole process.
"""

import itertools
import struct
from pathlib import Path

import numpy as np

from model.arrays import Array
from model.errors import FileError
from model.motion.axes import UNITS_CM, as_recorded, stated_unit
from model.motion.formats.capture import Capture, marker_names, zeros_as_gaps
from model.motion.limits import MAX_VALUE, check_size
from model.motion.motion import Motion
from model.output import atomic

BLOCK = 512
INTEL, DEC, MIPS = 84, 85, 86
FULL = 0xFFFF  # the most frames that the header can count
NOT_MARKERS = ("ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS", "REACTIONS")  # stored as if they were


def read_c3d(path: Path) -> Capture:
    file = _File(path)
    count, analogs, first, last = file.array(2, "u2", 4).tolist()
    (scale,), (block,), (rate,) = file.array(12, "f4"), file.array(16, "u2").tolist(), file.array(20, "f4")
    if not (0 < abs(scale) < MAX_VALUE and 1e-6 < rate < 1e6 and block > 1):
        raise FileError(path, "the C3D header is damaged: its scale, rate or start of data is impossible")
    if not count:
        raise FileError(path, "the file has no markers, only analog data or none")
    kind, start, width = "f4" if scale < 0 else "i2", (block - 1) * BLOCK, 4 * count + analogs
    held = max(len(file.content) - start, 0) // (width * int(kind[1]))
    frames = last - first + 1 if last < FULL else file.long_count() or max(held, last - first + 1)
    check_size(path, frames, count)
    if frames < 1:
        raise FileError(path, "there are no frames")
    if held < frames:
        raise FileError(path, f"the file is cut short: it has {held} of {frames} frames")

    samples = file.array(start, kind, frames * width).reshape(frames, width)[:, : 4 * count]
    samples = samples.reshape(frames, count, 4)  # x, y, z, and a residual that is negative in a gap
    with np.errstate(invalid="ignore"):  # a gap may hold any bits
        positions = samples[..., :3] * np.float64(scale if scale > 0 else 1)
        positions[(samples[..., 3] < 0) | np.isnan(positions).any(axis=-1)] = np.nan
    labels = [*file.texts("POINT:LABELS"), *[""] * count][:count]
    others = {label for name in NOT_MARKERS for label in file.texts(f"POINT:{name}") if label}
    markers = [index for index, label in enumerate(labels) if label not in others]
    if not markers:
        raise FileError(path, "the file has no markers, only angles and forces")
    unit_cm = UNITS_CM.get("".join(file.texts("POINT:UNITS")).lower())
    return Capture(
        marker_names([labels[index] for index in markers]),
        zeros_as_gaps(positions[:, markers]),
        float(rate),
        unit_cm=unit_cm or UNITS_CM["mm"],
        up="z",
        unit_is_sure=unit_cm is not None,
        up_is_sure=False,  # Y_SCREEN would say, but many writers leave it out or at its default
    )


def write_c3d(path: Path | str, motion: Motion) -> None:
    """In the axes and the unit that the motion was recorded in."""
    import ezc3d

    unit, motion = stated_unit(motion)
    file = ezc3d.c3d()
    point = file["parameters"]["POINT"]
    point["RATE"]["value"], point["UNITS"]["value"] = [motion.rate], [unit]
    point["LABELS"]["value"] = list(motion.points)
    if len(motion) >= FULL:
        file.add_parameter("POINT", "LONG_FRAMES", float(len(motion)))
    file["data"]["points"] = as_recorded(motion).T
    with atomic(path, ".c3d") as draft:
        file.write(str(draft))
        if not _is_complete(draft, motion):  # ezc3d reports no fault
            raise FileError(path, "cannot be written in full; the disk may be full")


def _is_complete(path: Path, motion: Motion) -> bool:
    """ezc3d fills whole blocks, and only at the end notes in the header at which one the data start."""
    with path.open("rb") as file:
        block = int.from_bytes(file.read(18)[16:], "little")
    size = path.stat().st_size
    needed = (block - 1) * BLOCK + 16 * len(motion) * len(motion.points)
    return block > 2 and size >= needed and size % BLOCK == 0


class _File:
    def __init__(self, path: Path) -> None:
        self.path, self.content = path, path.read_bytes()
        if self.content[1:2] != b"P" or not self.content[0]:
            raise FileError(path, "this is no C3D file: it lacks the format's signature")
        start = (self.content[0] - 1) * BLOCK
        self.processor = self._bytes(start + 3, 1)[0] or INTEL
        if self.processor not in (INTEL, DEC, MIPS):
            raise FileError(path, "the C3D parameters are damaged: they name no known processor")
        self.order = ">" if self.processor == MIPS else "<"
        self.parameters = self._parameters(start + 4)

    def array(self, start: int, kind: str, count: int = 1) -> Array:
        raw = self._bytes(start, count * int(kind[1]))
        if kind == "f4" and self.processor == DEC:  # its halves are swapped, and its exponent is 2 higher
            with np.errstate(invalid="ignore"):
                return np.frombuffer(raw, "<u2").reshape(-1, 2)[:, ::-1].ravel().view("<f4") / 4
        return np.frombuffer(raw, self.order + kind)

    def texts(self, name: str) -> list[str]:
        """A list of strings, which after 255 goes on in NAME2, NAME3 and so forth."""
        texts: list[str] = []
        for key in itertools.chain([name], (f"{name}{number}" for number in itertools.count(2))):
            if key not in self.parameters:
                break
            start, _, shape = self.parameters[key]
            length, count = [*shape, 1, 1][:2]
            pieces = (bytes(self._bytes(start + length * k, length)) for k in range(count))
            texts += [piece.decode(errors="replace").strip("\0 ") for piece in pieces]
        return texts

    def long_count(self) -> int:
        """The number of frames where the header cannot hold it, in any of the three ways; else 0."""
        ends = [self.parameters.get(f"TRIAL:ACTUAL_{end}_FIELD") for end in ("START", "END")]
        if ends[0] and ends[1]:
            first, last = (self.array(end[0], "u2", 2) @ [1, 1 << 16] for end in (ends[0], ends[1]))
            return int(last - first + 1)
        for name in ("POINT:LONG_FRAMES", "POINT:FRAMES"):
            start, size, _ = self.parameters.get(name, (0, 0, ()))
            if size == 4 and 0 < (frames := float(self.array(start, "f4")[0])) < MAX_VALUE:
                return round(frames)
        return 0

    def _bytes(self, start: int, count: int) -> memoryview:
        if start + count > len(self.content):
            raise FileError(self.path, "the file is cut short, or its parameters are damaged")
        return memoryview(self.content)[start : start + count]

    def _parameters(self, at: int) -> dict[str, tuple[int, int, tuple[int, ...]]]:
        """GROUP:NAME -> where its values start, the bytes of one, and their shape."""
        groups, found, end = {}, {}, at + 255 * BLOCK
        while at < end:
            length, group = struct.unpack("bb", self._bytes(at, 2))
            if not length or not group:
                break
            name = bytes(self._bytes(at + 2, abs(length))).decode("latin-1").upper()
            at += 2 + abs(length)
            if group < 0:
                groups[-group] = name
            else:
                size, dims = struct.unpack("bB", self._bytes(at + 2, 2))
                found[group, name] = at + 4 + dims, size, tuple(self._bytes(at + 4, dims))
            at += int(self.array(at, "u2")[0]) or end  # 0 marks the last
        parameters = {f"{groups.get(group)}:{name}": place for (group, name), place in found.items()}
        if "POINT:USED" not in parameters:
            raise FileError(self.path, "the C3D parameters are damaged: POINT:USED is missing")
        return parameters
