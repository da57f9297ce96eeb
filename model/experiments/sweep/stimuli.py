"""A stimulus for each point of a grid and each seed, with a table of these conditions for PsychoPy."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path

from model.errors import GestaltError
from model.experiments.sweep.plan import FILES, Cell, Plan, check_plan
from model.export.display import Display, display_files
from model.gestalt.files import load_model
from model.motion.files import load_clip
from model.motion.inputs import run_inputs
from model.output import all_or_none, check_targets, write_csv
from model.progress import Progress, part, silent
from model.settings.export import DisplaySettings
from model.settings.source import ClipSettings

MOST_STIMULI = 2000


@dataclass(frozen=True)
class Condition:
    path: Path
    cell: Cell
    seed: int


def write_stimuli(
    path: Path, plan: Plan, display: DisplaySettings, force: bool = False, progress: Progress = silent
) -> Path:
    """Numbers the files after `path`, and returns the table. All videos have one scale."""
    conditions = _conditions(path, plan)
    table = path.with_suffix(".conditions.csv")
    files = [file for condition in conditions for file in display_files(condition.path)]
    inputs = (file for cell in plan.cells(FILES) for file in run_inputs(cell.run))
    check_targets([table, *files], force, inputs)
    model = cache(load_model)
    clip = cache(lambda text: load_clip(ClipSettings.model_validate_json(text)))

    def displays(share: Progress) -> Iterator[Display]:
        for done, condition in enumerate(conditions):
            share(done / len(conditions), f"Stimulus {done + 1} of {len(conditions)}")
            run = condition.cell.run.changed({"seed": condition.seed})
            clips = [clip(each.model_dump_json()) for each in run.clips]
            yield Display(condition.path, model(run.model), clips, run, display)

    screens = [each.fit() for each in displays(part(progress, 0, 0.1))]
    scale = min((screen.pixels_per_cm for screen in screens if screen), default=0.0)
    rows = []
    with all_or_none([table, *files]) as drafts:
        for each, screen, condition in zip(
            displays(part(progress, 0.1, 1)), screens, conditions, strict=True
        ):
            shared = screen._replace(pixels_per_cm=scale) if screen and not display.body_degrees else screen
            each.write(drafts, shared)
            values = [
                " ".join(map(str, v)) if isinstance(v, list) else v for v in condition.cell.values.values()
            ]
            rows.append([each.files[0].name, each.files[-1].name, condition.seed, each.count, *values])
        # PsychoPy makes a variable of each column, so none may have a dot, or a name that its scripts use.
        names = [name.replace(".", "_") for name in plan.grid]
        write_csv(
            drafts[table], ["stimulus_file", "truth_file", "stimulus_seed", "frame_count", *names], rows
        )
    return table


def _conditions(path: Path, plan: Plan) -> list[Condition]:
    display_files(path)
    for name in plan.grid:
        if not name.startswith(("stimulus.", "clip.")):
            raise GestaltError(f"grid: {name}: this does not change the dots")
    check_plan(plan, MOST_STIMULI)
    points = list(product(plan.cells(), range(plan.sweep.seeds)))
    digits = len(str(len(points)))
    return [
        Condition(path.with_stem(f"{path.stem}-{number:0{digits}}"), cell, plan.run.seed + offset)
        for number, (cell, offset) in enumerate(points, 1)
    ]
