"""The sweep file: a settings file with the further tables [sweep], [grid] and [training]."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import tomli_w
from pydantic import TypeAdapter, ValidationError

from model.errors import FileError, GestaltError
from model.settings import files
from model.settings.base import Declaration, Settings
from model.settings.run import RunSettings
from model.settings.source import ClipSettings
from model.settings.sweep import SweepSettings
from model.settings.training import TrainingSettings

MAX_TRIALS = 100_000
CLIP, TRAINING = "clip.", "training."
FILES = ("model", "clip.file", "clip.skeleton")
WITHOUT_EFFECT = ("patterns.", "field.", "camera.", "clips", "clip.beside", "seed", "training.seed")


class _Tables(Settings):
    sweep: SweepSettings = SweepSettings()
    training: TrainingSettings = TrainingSettings()


@dataclass(frozen=True)
class Cell:
    """One point of the grid."""

    values: Mapping[str, Any]  # by dotted path
    run: RunSettings
    training: TrainingSettings


@dataclass(frozen=True)
class Plan:
    run: RunSettings
    training: TrainingSettings
    sweep: SweepSettings
    grid: Mapping[str, list[Any]]  # dotted path -> values; files are absolute

    def cells(self, only: Collection[str] = ()) -> Iterator[Cell]:
        """Of the whole grid, or of its part that varies those settings."""
        grid = {path: values for path, values in self.grid.items() if path in only or not only}
        for point in product(*grid.values()):
            yield self.cell(dict(zip(grid, point, strict=True)))

    def cell(self, values: Mapping[str, Any]) -> Cell:
        def under(prefix: str) -> dict[str, Any]:
            return {
                path.removeprefix(prefix): value for path, value in values.items() if path.startswith(prefix)
            }

        clips = [clip.changed(under(CLIP)).model_dump() for clip in self.run.clips]
        rest = {path: value for path, value in values.items() if not path.startswith((CLIP, TRAINING))}
        return Cell(
            values, self.run.changed({**rest, "clips": clips}), self.training.changed(under(TRAINING))
        )

    def text(self, folder: Path) -> str:
        """A sweep file for that folder, with every default spelled out."""
        moved = self.with_files(lambda name: files.portable(name, folder))
        run = files.settings_values(self.run, folder)
        values = {"sweep": moved.sweep.model_dump(), "grid": moved.grid}
        values |= {name: value for name, value in run.items() if f"{name}." not in WITHOUT_EFFECT}
        return tomli_w.dumps(
            values | ({"training": self.training.model_dump()} if self.sweep.train_on else {})
        )

    def with_files(self, change: Callable[[str], str]) -> "Plan":
        """With other names for the files of the grid and of the training."""
        grid = {
            path: [change(v) if path in FILES else v for v in values] for path, values in self.grid.items()
        }
        # A folder's bare name is a path too.
        sources = [change(name if files.is_path(name) else f"./{name}") for name in self.sweep.train_on]
        return Plan(self.run, self.training, self.sweep.changed({"train_on": sources}), grid)


def sweepable() -> dict[str, Declaration]:
    groups = (
        RunSettings.declarations(),
        ClipSettings.declarations(CLIP),
        TrainingSettings.declarations(TRAINING),
    )
    return {one.path: one for group in groups for one in group if not one.path.startswith(WITHOUT_EFFECT)}


def typed_values(path: str, text: str) -> list[Any]:
    """A setting's values, as somebody has typed them with commas between."""
    if path not in sweepable():
        raise GestaltError(f"{path}: no such setting")
    parse = TypeAdapter(sweepable()[path].kind).validate_python
    try:
        values = [parse(each.strip()) for each in text.split(",") if each.strip()]
    except ValidationError as error:
        fault = error.errors()[0]
        raise GestaltError(f"{path} = {fault['input']}: {fault['msg']}") from None
    if not values:
        raise GestaltError(f"{path}: give its values, with commas between")
    return values


def read_plan(path: Path) -> Plan:
    """Checks every value of the grid, so that a slip shows before any work is done."""
    values = files.read_values(path)
    grid = values.pop("grid", None)
    own = {name: values.pop(name) for name in _Tables.model_fields if name in values}
    run = files.parse_settings(RunSettings, values, path)
    try:
        tables = _Tables.parse(own)
        plan = Plan(run, tables.training, tables.sweep, _grid(grid, run))
        trains = "training" in own or any(name.startswith(TRAINING) for name in plan.grid)
        if trains and not plan.sweep.train_on:
            raise GestaltError("training settings need recordings to train on; name them in sweep.train_on")
        check_plan(plan)
    except GestaltError as error:
        raise FileError(path, str(error)) from None
    return plan.with_files(lambda name: files.absolute(name, path.parent))


def _grid(table: Any, run: RunSettings) -> dict[str, list[Any]]:
    grid = dict(_flattened(table)) if isinstance(table, dict) else {}
    if not grid:
        raise GestaltError(
            "there is nothing to sweep; add a [grid] with a line like stimulus.noise = [0, 1, 2]"
        )
    known = sweepable()
    for path, values in grid.items():
        if path not in known:
            cause = "a sweep cannot vary this" if path.startswith(WITHOUT_EFFECT) else "no such setting"
            raise GestaltError(f"grid: {path}: {cause}")
        if not isinstance(values, list) or not values:
            raise GestaltError(f"grid: {path}: give a list of values, in square brackets")
    sets = [run.observer.changed({"kind": kind}) for kind in grid.get("observer.kind", [run.observer.kind])]
    if any(len(each.kinds) > 1 for each in sets):  # each observer gets its own rows
        grid["observer.kind"] = list(dict.fromkeys(kind for each in sets for kind in each.kinds))
    return grid


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def check_plan(plan: Plan, most: int = MAX_TRIALS) -> None:
    if (trials := plan.sweep.seeds * math.prod(map(len, plan.grid.values()))) > most:
        raise GestaltError(f"{trials:,} trials are over the limit of {most:,}")
    if plan.sweep.train_on and "model" in plan.grid:
        raise GestaltError("grid: model: the models come from sweep.train_on; leave out one of the two")
    if not plan.sweep.draw:
        raise GestaltError("sweep.draw: name at least one measure")
    for path, values in plan.grid.items():
        for value in values:
            try:
                plan.cell({path: value})
            except GestaltError as error:
                raise GestaltError(f"grid: {path} = {value!r}: {str(error).partition(': ')[2]}") from None
