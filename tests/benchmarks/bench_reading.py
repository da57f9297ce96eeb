"""Reading recordings, beside other readers, and at ten times the length.

GESTALT_CHECK names a folder whose recordings.py has `bone_ends(asf, amc)`, an independent AMC reader.
"""

import json
import os
import re
import runpy
import tempfile
import tracemalloc
from dataclasses import replace
from functools import partial
from pathlib import Path

import ezc3d
import numpy as np
import pybvh

from model.assets import ASSETS
from model.motion.files import load_motion, save_motion
from model.motion.joints import JOINTS
from model.settings.source import ClipSettings
from tests.benchmarks.timing import DATA, Row, command_times, duration, seconds

READING = ClipSettings(fallback_rate=120)


def measure():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        amc = DATA / "cmu" / "55_02.amc" if DATA else ASSETS / "motions" / "walk.amc"
        asf = folder / "skeleton.asf"
        asf.write_bytes(amc.with_name("55.asf" if DATA else "figure.asf").read_bytes())
        amcs = [_longer_amc(amc, times, folder) for times in (1, 10)]
        yield from _rows("AMC", amcs, _independent_reader(asf), "independent reader", "twice as fast")
        if DATA:
            bvhs = [_longer_bvh(DATA / "formats" / "cmu_05_20-daz.bvh", times, folder) for times in (1, 10)]
            yield from _rows("BVH", bvhs, _pybvh, "pybvh", "no slower")
        motion = load_motion(amcs[0])
        for suffix, other, name in ((".c3d", _ezc3d, "ezc3d"), (".trc", None, ""), (".csv", None, "")):
            paths = [folder / f"{times}{suffix}" for times in (1, 10)]
            for times, path in zip((1, 10), paths, strict=True):
                positions = np.tile(motion.positions, (times, 1, 1))
                save_motion(path, replace(motion, positions=positions, time=np.arange(len(positions)) / 120))
            yield from _rows(suffix[1:].upper(), paths, other, name)
        for kind, write in EXPORTS.items():
            paths = [
                write(folder / f"{kind}{times}", np.tile(motion.positions, (times, 1, 1)))
                for times in (1, 10)
            ]
            yield from _rows(kind, paths, None, "")
        save_motion(small := folder / "small.csv", motion.select(JOINTS).cut(0, 120))
        yield Row(
            "Read CSV",
            "Python",
            "120 frames of 15 points",
            duration(seconds(partial(load_motion, small), 20)),
        )
        for path in amcs:
            took = command_times("convert", path, folder / "out.csv", "--force")
            yield Row("Convert AMC", "command", f"{len(load_motion(path)):,} frames", took)


def _rows(kind, paths, other, name, target=""):
    for path in paths:
        own = seconds(partial(load_motion, path, READING))
        tracemalloc.start()
        frames = len(load_motion(path, READING))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        baseline = ""
        if other:
            theirs = seconds(partial(other, path))
            baseline = f"{name}: {duration(theirs)}, {theirs / own:.1f} times as long"
        figure = f"{duration(own)}, {peak / 1e6:.0f} MB"
        yield Row(f"Read {kind}", "Python", f"{frames:,} frames", figure, baseline, target if other else "")


def _independent_reader(asf):
    if not os.environ.get("GESTALT_CHECK"):
        return None
    cached = runpy.run_path(Path(os.environ["GESTALT_CHECK"]) / "recordings.py")["bone_ends"]
    return partial(cached.__wrapped__, asf)


def _pybvh(path):
    return pybvh.read_bvh_file(path, world_up="+y").node_positions()


def _ezc3d(path):
    return ezc3d.c3d(str(path))


def _longer_amc(source, times, folder):
    header, *frames = re.split(r"^\d+\n", source.read_text(), flags=re.MULTILINE)
    path = folder / f"{times}.amc"
    path.write_text(header + "".join(f"{number}\n{frame}" for number, frame in enumerate(frames * times, 1)))
    return path


def _longer_bvh(source, times, folder):
    header, count, seconds_line, frames = re.split(r"Frames:\s*(\d+)\n(.*\n)", source.read_text())
    path = folder / f"{times}.bvh"
    path.write_text(f"{header}Frames: {int(count) * times}\n{seconds_line}{frames * times}")
    return path


def _table(path, head, *columns, delimiter=","):
    header = "\n".join(delimiter.join(map(str, row)) for row in head)
    np.savetxt(path, np.column_stack(columns), "%.8g", delimiter, header=header, comments="")
    return path


def _wide(positions):
    """Each column's name and axis, then frame numbers, times and coordinates."""
    frames, points, _ = positions.shape
    names = [f"m{point}" for point in range(points) for _ in "xyz"]
    return (
        names,
        list("XYZ" * points),
        np.arange(frames),
        np.arange(frames) / 120,
        positions.reshape(frames, -1),
    )


def _nexus(path, positions):
    names, axes, frames, _, values = _wide(positions)
    head = [["Trajectories"], [120], ["", "", *names], ["Frame", "Sub Frame", *axes]]
    return _table(path, [*head, ["", "", *["cm"] * len(axes)]], frames, 0 * frames, values)


def _motive(path, positions):
    names, axes, *columns = _wide(positions)
    head = [["Format Version", 1.23], ["", "Type", *["Marker"] * len(axes)], ["", "Name", *names]]
    return _table(path, [*head, ["", "", *["Position"] * len(axes)], ["Frame", "Time", *axes]], *columns)


def _qualisys(path, positions):
    names, _, *columns = _wide(positions)
    head = [["NO_OF_FRAMES", len(positions)], ["FREQUENCY", 120], ["MARKER_NAMES", *names[::3]]]
    return _table(path, head, *columns, delimiter="\t")


def _deeplabcut(path, positions):
    names, _, frames, _, values = _wide(np.abs(positions))
    head = [["bodyparts", *names], ["coords", *["x", "y", "likelihood"] * positions.shape[1]]]
    return _table(path, head, frames, values)


def _long(path, positions):
    numbers = np.indices(positions.shape[:2]).reshape(2, -1)
    return _table(path, [["frame", "marker", *"xyz"]], *numbers, positions.reshape(-1, 3))


def _bare(path, positions):
    return _table(path, [], positions.reshape(len(positions), -1))


def _openpose(folder, positions):
    folder.mkdir()
    for number, frame in enumerate(np.abs(positions[:, :25]).round(3)):
        people = [{"pose_keypoints_2d": (frame + apart).ravel().tolist()} for apart in (0, 900)]
        (folder / f"video_{number}_keypoints.json").write_text(json.dumps({"people": people}))
    return folder


EXPORTS = {
    "Nexus CSV": _nexus,
    "Motive CSV": _motive,
    "Qualisys TSV": _qualisys,
    "DeepLabCut CSV": _deeplabcut,
    "long table": _long,
    "bare numbers": _bare,
    "OpenPose, two people": _openpose,
}
