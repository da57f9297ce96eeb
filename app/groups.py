"""What the window sets by itself when people join the clips, or leave them."""

from collections.abc import Sequence
from typing import Any

from model.motion.axes import BODY_POINTS
from model.motion.motion import Motion
from model.settings.observer import MOST_BODIES
from model.settings.run import RunSettings
from model.settings.source import ClipSettings

ONE_BODY = {"observer.bodies": 1, "camera.body": 1}


def several_bodies(settings: RunSettings) -> dict[str, Any]:
    """Only the search sees several, and only if it is told nothing."""
    kind = settings.observer.kind if "search" in settings.observer.kinds else "search"
    told = {"observer.binding": "inferred", "observer.perspective": "inferred"}
    return {"observer.kind": kind, "observer.bodies": MOST_BODIES, **told}


def has_company(clips: Sequence[ClipSettings]) -> bool:
    """Whether a clip has further files, of people or of agents."""
    return any(clip.people or clip.beside for clip in clips)


def is_group(clip: ClipSettings, motion: Motion) -> bool:
    """Whether it holds several people. The agents of a chase are a point each."""
    return has_company([clip]) and len(motion.points) >= 2 * BODY_POINTS


def could_be_group(motions: Sequence[Motion]) -> bool:
    """Whether these might be people who were recorded together, with a file for each."""
    bodies = all(motion.dims == 3 and len(motion.points) >= BODY_POINTS for motion in motions)
    return bodies and 1 < len(motions) <= MOST_BODIES
