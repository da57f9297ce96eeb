"""What the window sets by itself when people join the clips, or leave them."""

from collections.abc import Sequence
from typing import Any

from model.settings.observer import MOST_BODIES
from model.settings.run import RunSettings
from model.settings.source import ClipSettings


def bodies_for(clips: Sequence[ClipSettings], settings: RunSettings) -> dict[str, Any]:
    """The changes that go with these clips in place of the present ones."""
    if not is_group(clips):
        return {"observer.bodies": 1, "camera.body": 1} if is_group(settings.clips) else {}
    # No other observer sees several.
    kind = settings.observer.kind if "search" in settings.observer.kinds else "search"
    told = {"observer.binding": "inferred", "observer.perspective": "inferred"}
    return {"observer.kind": kind, "observer.bodies": MOST_BODIES, **told}


def is_group(clips: Sequence[ClipSettings]) -> bool:
    return any(clip.people or clip.beside for clip in clips)
