"""Writes docs/settings.md from the declarations: `make docs`. A test checks that the page is current."""

import json
from itertools import groupby
from pathlib import Path

from app.cli.options import option_name, value_range
from model.settings.export import DisplaySettings, FilmSettings
from model.settings.run import RunSettings
from model.settings.source import ClipSettings
from model.settings.sweep import SweepSettings
from model.settings.training import TrainingSettings

PAGE = Path(__file__).parents[1] / "docs" / "settings.md"

INTRODUCTION = """\
# Settings

<!-- Made from model/settings/ by `make docs`. Change the declarations, not this page. -->

Every setting, by its table in a [settings file](exports.md#the-settings-file). A command that takes a
setting has it as an option: `--rotation-y` for `stimulus.rotation_y`, and `--observer` for `observer.kind`.
`gestalt COMMAND --help` lists them.
"""


def page():
    parts = [INTRODUCTION, "## A run\n", *tables(RunSettings), *tables(ClipSettings, "[clips].")]
    parts += ["## Training and sweeps\n", "`gestalt train` takes the training settings as options.\n"]
    parts += [*tables(TrainingSettings, "training."), *tables(SweepSettings, "sweep.")]
    for command, group in (("render", FilmSettings), ("stimulus", DisplaySettings)):
        parts += [f"## Options of `gestalt {command}`\n", table(group.declarations(), option_name)]
    return "\n".join(parts)


def tables(group, prefix=""):
    def table_name(declaration):
        return declaration.path.rpartition(".")[0]

    declarations = list(group.declarations(prefix))
    names = list(dict.fromkeys(map(table_name, declarations)))
    for name, members in groupby(
        sorted(declarations, key=lambda one: names.index(table_name(one))), table_name
    ):
        if name:
            yield f"### `[{name}]`\n"
        yield table(members, lambda path: path.rpartition(".")[2])


def table(declarations, name):
    lines = ["| Setting | Default | Values | Meaning |", "|---|---|---|---|"]
    for one in declarations:
        cells = (f"`{name(one.path)}`", default(one), values(one), one.meaning.replace("|", "\\|"))
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"


def default(declaration):
    if declaration.path == "clips":
        return "one, as below"
    return f"`{json.dumps(declaration.default, ensure_ascii=False)}`"


def values(declaration):
    if declaration.choices:
        return ", ".join(f"`{choice}`" for choice in declaration.choices)
    return value_range(declaration)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
