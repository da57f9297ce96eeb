"""What the window says of a newly opened recording, where it shows something else than the file holds."""

from pathlib import Path

from model.gestalt.model import GestaltModel
from model.motion.joints import JOINTS
from model.motion.motion import Motion
from model.motion.skin import with_derived_joints
from model.settings.source import ClipSettings

MOST_JOINT_DOTS = 2 * len(JOINTS)  # more points than these are rather markers


def remark(clip: ClipSettings, motion: Motion, model: GestaltModel) -> str:
    """Empty if there is nothing to say."""
    name = Path(clip.file).name
    if Path(name).suffix.lower() == ".amc":
        return f"{name}: {motion.posing}"
    if shows_derived_joints(motion, model):
        return (
            f"{name}: the dots are joints that follow from its markers. Under Clips, you can show the markers"
        )
    is_unknown = not (motion.bones or motion.names_most_of(model.points) or clip.beside)
    if is_unknown and set(model.points) == set(JOINTS) and motion.dims == 3 and _is_crowded(motion):
        advice = "File > Assign joints picks some, and the Model menu labels markers or learns them"
        return f"{name}: its points have the names of no known body, so the observer gets them all. {advice}"
    return ""


def shows_derived_joints(motion: Motion, model: GestaltModel) -> bool:
    first_frames = motion.cut(0, 300)
    return with_derived_joints(first_frames, model.points) is not first_frames


def _is_crowded(motion: Motion) -> bool:
    middle = len(motion) // 2
    return bool(motion.cut(middle, middle + 1).visible.sum() > MOST_JOINT_DOTS)
