"""The trials that the models are trained and tested on, listed in assets/recordings.toml."""

import os
import re
import tomllib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from model.assets import ASSETS
from model.errors import FileError, GestaltError
from model.motion.download import download
from model.motion.files import load_motion
from model.motion.formats.text import quoted
from model.motion.motion import Motion
from model.progress import Progress, part, silent

CMU_URL = "http://mocap.cs.cmu.edu/subjects"  # GESTALT_CMU_URL names a mirror
HDM05_URL = "https://resources.mpi-inf.mpg.de/HDM05"


@dataclass(frozen=True)
class Entry:
    trial: str
    split: str  # train or test
    action: str  # empty for a motion that is none of the named actions
    start: int
    stop: int | None


@cache
def entries() -> tuple[Entry, ...]:
    found = []
    for split, actions in tomllib.loads((ASSETS / "recordings.toml").read_text(encoding="utf-8")).items():
        for action, clips in actions.items():
            for clip in clips:
                trial, _, frames = clip.partition(" ")
                start, _, stop = frames.partition(":")
                name = "" if action == "other" else action
                found.append(Entry(trial, split, name, int(start or 0), int(stop) if stop else None))
    return tuple(found)


class Recordings:
    """Trials from a folder with cmu/ and hdm05/ in it: the given one, or else GESTALT_DATA.

    With neither, the folder is the user's cache, and CMU trials are downloaded into it.
    """

    def __init__(self, folder: Path | str | None = None, progress: Progress = silent) -> None:
        folder = folder or os.environ.get("GESTALT_DATA")
        self.folder = Path(folder) if folder else _cache()
        self._downloads, self._progress = not folder, progress
        self._loaded: dict[str, Motion] = {}

    def clips(self, split: str, action: str | None = None) -> list[Motion]:
        """The clips of "train" or "test": all, or those of one action."""
        chosen = [entry for entry in entries() if entry.split == split and action in (None, entry.action)]
        for entry in chosen:
            if entry.trial.startswith("HDM"):
                self.path(entry.trial)  # what cannot be downloaded is missed before anything is
        clips = []
        for index, entry in enumerate(chosen):
            motion = self._load(
                entry.trial, part(self._progress, index / len(chosen), (index + 1) / len(chosen))
            )
            clips.append(replace(motion.cut(entry.start, entry.stop), action=entry.action))
        return clips

    def trial(self, name: str) -> Motion:
        """A whole trial, such as "35_07"."""
        return self._load(name, self._progress)

    def path(self, name: str, progress: Progress = silent) -> Path:
        """The trial's AMC file, with its skeleton beside it."""
        for path in (files := _files(self.folder, name)):
            if path.is_file():
                continue
            if name.startswith("HDM"):
                raise FileError(
                    path, f"missing; get the HDM05 cuts in AMC format from {HDM05_URL} and put it here"
                )
            if not self._downloads:
                raise FileError(path, f"missing; get it from {_url(path)} and put it here")
            download(_url(path), path, progress)
        return files[-1]

    def _load(self, name: str, progress: Progress) -> Motion:
        if name not in self._loaded:
            self._loaded[name] = load_motion(self.path(name, progress), progress=progress)
        return self._loaded[name]


def cmu_trial(number: str, progress: Progress = silent) -> Path:
    """The AMC file of a trial such as "35_07" or "35 7": from GESTALT_DATA, the cache or else CMU."""
    match = re.fullmatch(r"\s*([0-9]{1,3})[\s_\-./,]+([0-9]{1,3})(\.amc)?\s*", number, re.IGNORECASE)
    if not match:
        raise GestaltError(f"{quoted(number)} is no CMU trial; give subject and trial, as in 35_07")
    name = f"{int(match[1]):02}_{int(match[2]):02}"
    for folder in (Recordings().folder, _cache()):
        if all(path.is_file() for path in _files(folder, name)):
            break
    for path in (files := _files(folder, name)):
        if not path.is_file():
            download(_url(path), path, progress)
    return files[-1]


def _cache() -> Path:
    return user_cache_path("gestalt-viewer", appauthor=False) / "recordings"


def _files(folder: Path, name: str) -> tuple[Path, Path]:
    """The skeleton and the motion."""
    source, words = ("hdm05", 2) if name.startswith("HDM") else ("cmu", 1)
    return folder / source / f"{'_'.join(name.split('_')[:words])}.asf", folder / source / f"{name}.amc"


def _url(path: Path) -> str:
    return f"{os.environ.get('GESTALT_CMU_URL', CMU_URL).rstrip('/')}/{path.stem.split('_')[0]}/{path.name}"
