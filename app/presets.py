"""Ready-made runs that each teach one thing."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from model.assets import ASSETS
from model.settings.run import RunSettings


@dataclass(frozen=True)
class Preset:
    title: str
    group: str
    lesson: str  # two sentences on what to watch
    sections: list[str]  # of the sidebar, to open
    page: str = "Perception"
    values: dict[str, Any] = field(default_factory=dict)  # that differ from the defaults

    @property
    def settings(self) -> RunSettings:
        return RunSettings.parse(self.values)


@cache
def presets() -> dict[str, Preset]:
    tables = tomllib.loads((ASSETS / "presets.toml").read_text(encoding="utf-8"))["preset"]
    return {table["title"]: Preset(**table) for table in tables}


def start_settings() -> RunSettings:
    """What the window opens with: the first preset."""
    return next(iter(presets().values())).settings


def world_presets() -> dict[str, Preset]:
    """By the name of their built-in model, which is of no use without its world."""
    return {preset.values["model"]: preset for preset in presets().values() if preset.group == "worlds"}
