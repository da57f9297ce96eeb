"""Writes docs/settings.md from the declarations: `make docs`. A test checks that the page is current."""

import json
from pathlib import Path

from app.cli.options import value_range
from model.settings.run import RunSettings
from model.settings.source import ClipSettings
from model.settings.sweep import SweepSettings
from model.settings.training import TrainingSettings

PAGE = Path(__file__).parents[1] / "docs" / "settings.md"
INTRODUCTION = """\
# Settings

<!-- Made by `make docs`. -->

These are the keys of a [settings file](commands.md#the-settings-file), with their defaults and ranges. Most
are options too: `stimulus.rotation_y` is `--rotation-y`, and `observer.kind` is `--observer`. The sizes of
pictures and stimuli are only options, which `gestalt render --help` and `gestalt stimulus --help` list.
"""
# Tables whose meanings are left to the help of a command.
EXPLAINED_BY = {"training": "train"}


def page():
    declarations = [
        *RunSettings.declarations(),
        *ClipSettings.declarations("[clips]."),
        *TrainingSettings.declarations("training."),
        *SweepSettings.declarations("sweep."),
    ]
    tables = {}
    for one in declarations:
        if one.path != "clips":
            tables.setdefault(one.path.rpartition(".")[0], []).append(one)
    return "\n".join([INTRODUCTION, *(section(*table) for table in tables.items())])


def section(table, declarations):
    group, _, inner = table.partition(".")
    command = EXPLAINED_BY.get(group)
    lines = [f"{'###' if inner else '##'} `[{table}]`\n"] if table else []
    if command and not inner:
        lines.append(f"`gestalt {command} --help` explains these.\n")
    for one in declarations:
        lines.append(f"- {entry(one)}" if command else f"- {entry(one)}: {one.meaning}")
    return "\n".join(lines) + "\n"


def entry(declaration):
    name = declaration.path.rpartition(".")[2]
    others = [f"`{choice}`" for choice in declaration.choices if choice != declaration.default]
    values = f"or {', '.join(others)}" if others else value_range(declaration)
    default = json.dumps(declaration.default, ensure_ascii=False)
    return f"`{name}={default}`" + (f" ({values})" if values else "")


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
