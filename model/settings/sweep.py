"""How a sweep runs each point of its grid."""

from typing import Literal

from model.settings.base import Settings, setting

Outcome = Literal["right", "fbe", "od", "td", "confidence", "lock", "locked"]


class SweepSettings(Settings):
    seeds: int = setting(10, "Trials at each point of the grid, with successive seeds.", 1, 10_000)
    steps: int = setting(0, "Frames in a trial. 0 plays its clips, or its exposure, once.", 0, 1_000_000)
    train_on: tuple[str, ...] = setting(
        (), "Recordings or folders, on which each seed trains a network of its own. Empty uses `model`."
    )
    draw: tuple[Outcome, ...] = setting(("right", "fbe"), "The measures that get a panel in the figure.")
