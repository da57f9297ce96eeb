"""Reads C3D files. ezc3d 1.7 stops silently at a cut, and some damaged files make it crash the process."""

import itertools
import struct
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from model.arrays import Array
from model.errors import FileError
from model.motion.axes import UP_AXES
from model.motion.formats.capture import Capture, marker_names
from model.motion.formats.spelling import length_cm
from model.motion.limits import MAX_VALUE, check_size

BLOCK = 512
INTEL, DEC, MIPS = 84, 85, 86
FULL = 0xFFFF  # the most frames that the header can count
NOT_MARKERS = ("ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS", "REACTIONS")  # stored as if they were
SOFTWARE = "Gestalt Viewer"


@dataclass(frozen=True)
class _Header:
    points: int
    analogs: int  # values in each frame
    analog_samples: int  # of each channel in each frame
    frames: int
    is_full: bool  # whether there may be more frames than it can count
    scale: float  # negative where the samples are floating-point numbers
    rate: float
    start: int  # of the frames, in bytes

    @property
    def kind(self) -> str:
        return "f4" if self.scale < 0 else "i2"

    def frame_bytes(self, analogs: int) -> int:
        return (4 * self.points + analogs) * int(self.kind[1])


def read_c3d(path: Path) -> Capture:
    file = _File(path)
    header = _header(file)
    samples = _samples(file, header)
    with np.errstate(invalid="ignore"):  # a gap may hold any bits
        positions = samples[..., :3] * np.float64(header.scale if header.scale > 0 else 1)
        positions[(samples[..., 3] < 0) | np.isnan(positions).any(axis=-1)] = np.nan
    labels = [*file.texts("POINT:LABELS"), *[""] * header.points][: header.points]
    others = {label for name in NOT_MARKERS for label in file.texts(f"POINT:{name}") if label}
    markers = [index for index, label in enumerate(labels) if label not in others]
    if not markers:
        raise FileError(path, "the file has no markers, only angles and forces")
    points = marker_names([labels[index] for index in markers])
    unit_cm = length_cm("".join(file.texts("POINT:UNITS")))
    capture = Capture(points, positions[:, markers], header.rate, unit_cm=unit_cm, up=_stated_up(file))
    # A residual of 0 marks a computed point, but many writers give every point that.
    residuals = np.fmax.reduce(samples[..., 3])[markers]  # each point's largest
    computed = frozenset(itertools.compress(points, (residuals <= 0) & (residuals > 0).any()))
    return replace(capture, computed=computed).of_a_laboratory("z")


def _header(file: "_File") -> _Header:
    points, analogs, first, last = file.array(2, "u2", 4).tolist()
    block, analog_samples = file.array(16, "u2", 2).tolist()
    scale = float(file.array(12, "f4")[0])
    rate = float(file.array(20, "f4")[0]) or file.number("POINT:RATE")
    if not points:
        raise FileError(file.path, "the file has no markers, only analog data or none")
    if not (0 < abs(scale) < MAX_VALUE and 1e-6 < rate < 1e6 and block > 1):
        raise FileError(
            file.path, "the C3D header is damaged: its scale, rate or start of data is impossible"
        )
    start = (block - 1) * BLOCK
    return _Header(points, analogs, analog_samples, last - first + 1, last == FULL, scale, rate, start)


def _samples(file: "_File", header: _Header) -> Array:
    """(frames, points, 4): x, y, z, and a residual that is negative in a gap."""
    room = max(len(file.content) - header.start, 0)
    analogs = _analogs(file, header, room)
    size = header.frame_bytes(analogs)
    held = room // size
    frames = file.long_count()
    if not (header.is_full or FULL < frames <= held):  # some writers let the header's count wrap around
        frames = header.frames
    elif not frames:
        padding = min(len(file.content) - len(file.content.rstrip(b"\0")), BLOCK)
        frames = max(min(held, -((padding - room) // size)), header.frames)
    check_size(file.path, frames, header.points)
    if frames < 1:
        raise FileError(file.path, "there are no frames")
    if held < frames:
        raise FileError(file.path, f"the file is cut short: it has {held} of {frames} frames")
    rows = file.array(header.start, header.kind, frames * (4 * header.points + analogs)).reshape(frames, -1)
    return rows[:, : 4 * header.points].reshape(frames, header.points, 4)


def _analogs(file: "_File", header: _Header, room: int) -> int:
    """The header and the parameters both count them, and may disagree. The size of the file decides."""
    counted = int(file.number("ANALOG:USED")) * header.analog_samples
    spare = {count: room - header.frames * header.frame_bytes(count) for count in (counted, header.analogs)}
    if counted and (0 <= spare[counted] < BLOCK or 0 <= spare[counted] < spare[header.analogs]):
        return counted
    return counted if spare[header.analogs] < 0 <= spare[counted] < BLOCK else header.analogs


def _stated_up(file: "_File") -> str | None:
    """Most writers leave Y_SCREEN at its default whatever their axes, so only our own is believed."""
    up = "".join(file.texts("POINT:Y_SCREEN")).lower().removeprefix("+")
    return up if up in UP_AXES and file.texts("MANUFACTURER:SOFTWARE") == [SOFTWARE] else None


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

    def number(self, name: str) -> float:
        """0 if it is lacking."""
        start, size, _ = self.parameters.get(name, (0, 0, ()))
        value = float(self.array(start, "f4" if size == 4 else "u2")[0]) if size in (2, 4) else 0
        return value if 0 < value < MAX_VALUE else 0

    def long_count(self) -> int:
        """The number of frames where the header cannot hold it, in any of the three ways; else 0."""
        ends = [self.parameters.get(f"TRIAL:ACTUAL_{end}_FIELD") for end in ("START", "END")]
        if ends[0] and ends[1]:
            first, last = (self.array(end[0], "u2", 2) @ [1, 1 << 16] for end in (ends[0], ends[1]))
            return int(last - first + 1)
        counts = (self.number("POINT:LONG_FRAMES"), self.number("POINT:FRAMES"))
        return next((round(count) for count in counts if count and count != FULL), 0)

    def _bytes(self, start: int, count: int) -> memoryview:
        if start + count > len(self.content):
            raise FileError(self.path, "the file is cut short, or its parameters are damaged")
        return memoryview(self.content)[start : start + count]

    def _parameters(self, at: int) -> dict[str, tuple[int, int, tuple[int, ...]]]:
        """GROUP:NAME -> where its values start, the bytes of one, and their shape."""
        frames_start = (int(self.array(16, "u2")[0]) - 1) * BLOCK
        end = frames_start if frames_start > at else at + 255 * BLOCK
        groups, found = {}, {}
        while at < end:  # some writers' last link leads far beyond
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
        return {f"{groups.get(group)}:{name}": place for (group, name), place in found.items()}
