"""The files that are read for a recording. No output may replace one."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from model.assets import ASSETS
from model.errors import FileError
from model.motion.files import BUILT_IN
from model.motion.formats.exporters import openpose
from model.motion.formats.skeleton_files import find_skeleton
from model.settings.run import RunSettings
from model.settings.source import ClipSettings


def run_inputs(settings: RunSettings) -> Iterator[Path]:
    yield Path(settings.model).expanduser()
    yield from clip_inputs(settings.clips)


def clip_inputs(clips: Iterable[ClipSettings]) -> Iterator[Path]:
    """Those that are named, and those that the readers find: a skeleton, or the files of a folder."""
    for clip in clips:
        if clip.skeleton:
            yield Path(clip.skeleton)
        first = ASSETS / "motions" / f"{clip.file}.amc" if clip.file in BUILT_IN else Path(clip.file)
        for path in (first, *map(Path, (*clip.beside, *clip.people))):
            yield path
            with suppress(FileError, OSError):  # reading will report it
                if path.is_dir() or path.suffix.lower() == openpose.SUFFIX:
                    yield from openpose.frame_files(path).values()
                elif path.suffix.lower() == ".amc":
                    yield find_skeleton(path)
