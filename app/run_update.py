"""What the player hands to the views after each step."""

from dataclasses import dataclass

from app.history import History
from app.run_info import RunInfo
from model.settings.run import RunSettings
from model.snapshot import Snapshot


@dataclass(frozen=True)
class RunUpdate:
    snapshot: Snapshot  # without the axis of trials
    info: RunInfo
    settings: RunSettings  # under which this step was taken
    history: History  # a new object after each reset; it goes on growing
    slowed: bool  # by a slow start
