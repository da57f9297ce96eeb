"""Population codes, latent codes and the binding matrix over time, as one NPZ file."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO
from zipfile import ZipFile

import numpy as np
from numpy.lib import format as npy

from model.arrays import Array
from model.export.series import series_prefix
from model.gestalt.model import GestaltModel
from model.output import atomic
from model.snapshot import Snapshot


@contextmanager
def codes_file(
    path: Path, model: GestaltModel, labels: Sequence[str]
) -> Iterator[Callable[[Snapshot], None]]:
    """Gives a function that adds one trial's step. Steps wait on disk, as an hour of them takes gigabytes."""
    first_steps: dict[str, Array] = {}
    buffers: dict[str, IO[bytes]] = {}  # the bytes of all steps
    with atomic(path) as draft, ExitStack() as stack:

        def add(snapshot: Snapshot) -> None:
            for name, value in _arrays(snapshot, len(labels)).items():
                if name not in buffers:
                    first_steps[name] = value
                    buffers[name] = stack.enter_context(TemporaryFile(dir=draft.parent))
                buffers[name].write(value.tobytes())

        yield add
        with ZipFile(draft, "w") as archive:
            for name, texts in (("joints", model.points), ("dots", labels), ("actions", model.actions)):
                with archive.open(f"{name}.npy", "w") as member:
                    np.save(member, np.array(texts, dtype=str))
            for name, buffer in buffers.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    _write_npy(member, first_steps[name], buffer)


def _write_npy(file: IO[bytes], first_step: Array, buffer: IO[bytes]) -> None:
    """All the buffer's steps as one array, which is never in memory."""
    steps = buffer.tell() // first_step.nbytes
    header = npy.header_data_from_array_1_0(first_step)
    header["shape"] = (steps, *first_step.shape)
    npy.write_array_header_1_0(file, header)
    buffer.seek(0)
    shutil.copyfileobj(buffer, file)


def _arrays(snapshot: Snapshot, labels: int) -> dict[str, Array]:
    """Dots are sorted back into the order of the labels, so that a column stays one dot when they shuffle."""
    sorting = snapshot.truth.columns(labels)  # (slots, labels)
    position = np.full((labels, snapshot.dots.position.shape[-1]), np.nan)
    slots, columns = np.nonzero(sorting)
    position[columns] = snapshot.dots.position[slots]
    values = {"seconds": snapshot.dots.seconds, "position": position}
    bodies = {
        series_prefix(kind, place): body
        for kind, percept in snapshot.percepts.items()
        for place, body in enumerate(percept.bodies)
    }
    for prefix, body in bodies.items():
        reading = body.reading
        values[f"{prefix}.binding"] = body.binding @ sorting
        values[f"{prefix}.belief"] = reading.belief
        groups = {"seen": reading.seen, "expected": reading.expected, "latent": reading.latent}
        for group, codes in groups.items():
            for name, code in codes.items():
                values[f"{prefix}.{group}.{name}"] = code
    floats = {name: np.array(value, np.float32, order="C") for name, value in values.items() if value.size}
    return {"step": np.asarray(snapshot.step), "frame": np.asarray(snapshot.frame), **floats}
