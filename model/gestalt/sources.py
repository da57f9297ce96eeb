"""Finds the recordings that a user names for training."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from model.errors import FileError
from model.motion.files import SUFFIXES, load_training_clip
from model.motion.motion import Motion
from model.motion.video.kinds import VIDEO_SUFFIXES
from model.motion.worlds import picture
from model.progress import Progress, part, silent
from model.settings.source import ClipSettings

CAPTURES = (".amc", ".bvh", ".c3d", ".trc")
MOST_FILES = 10_000

_SOURCE = re.compile(
    r"(?:(?P<action>[^=/\\]+)=)?(?P<file>.+?)(?::(?P<start>[0-9]*):(?P<stop>[0-9]*))?", re.DOTALL
)


def find_clips(sources: Iterable[str], options: ClipSettings | None = None) -> list[ClipSettings]:
    """Each source is [ACTION=]PATH[:START:STOP], where the path is a file, a folder or a built-in motion."""
    clips = []
    for source in sources:
        values = {"file": source}
        if not Path(source).exists() and (parts := _SOURCE.fullmatch(source)):
            values = {name: text for name, text in parts.groupdict().items() if text}
        path = Path(values["file"]).expanduser()
        for file in recordings_in(path) if path.is_dir() else [path]:
            clips.append((options or ClipSettings()).changed(values | {"file": str(file)}))
    return clips


def recordings_in(folder: Path) -> list[Path]:
    """Those at any depth. Tables count only where there is no capture file, beside which they are notes."""
    files = []
    for path in folder.rglob("*"):
        hidden = any(name.startswith(".") for name in path.relative_to(folder).parts)
        if (
            path.suffix.lower() in set(SUFFIXES) - {*picture.SUFFIXES, *VIDEO_SUFFIXES, ".json"}
            and not hidden
            and path.is_file()
        ):
            files.append(path)
        if len(files) > MOST_FILES:
            raise FileError(folder, f"holds more than {MOST_FILES} recordings; name a folder within it")
    captured = {path.parent for path in files if path.suffix.lower() in CAPTURES}
    found = [path for path in files if path.suffix.lower() in CAPTURES or path.parent not in captured]
    if not found:
        raise FileError(folder, "holds no recording")
    return sorted(found)


def load_clips(clips: Sequence[ClipSettings], progress: Progress = silent) -> list[Motion]:
    return [
        load_training_clip(clip, part(progress, index / len(clips), (index + 1) / len(clips)))
        for index, clip in enumerate(clips)
    ]
