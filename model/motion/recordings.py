"""The trials that the models are trained and tested on, listed in assets/recordings.toml."""

import os
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from threading import Lock

from platformdirs import user_cache_path

from model.assets import ASSETS
from model.errors import FileError, GestaltError
from model.motion import hdm05
from model.motion.download import DownloadError, ServerFault, download
from model.motion.files import load_motion
from model.motion.formats.text import quoted
from model.motion.motion import Motion
from model.progress import Progress, part, silent
from model.settings.source import ClipSettings

CMU_URL = "http://mocap.cs.cmu.edu/subjects"  # GESTALT_CMU_URL names a mirror
MOST_SERVER_FAULTS = 2  # files in a row, after which the others are not tried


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


def trials(split: str | None = None, action: str | None = None) -> list[str]:
    return list(dict.fromkeys(entry.trial for entry in _chosen(split, action)))


def subject(trial: str) -> str:
    """The person, as the databases name them: 35 or HDM_bd."""
    words = trial.split("_")
    return "_".join(words[:2]) if _is_hdm05(trial) else words[0]


class Recordings:
    """Trials from the given folder, or else GESTALT_DATA, or else the user's cache. Threads may share it.

    Missing CMU trials are downloaded into the folder. If anything is still missing, the error names all
    of it, along with what is missing of the `planned` trials, which will be asked for later.
    """

    def __init__(
        self, folder: Path | str | None = None, progress: Progress = silent, planned: Sequence[str] = ()
    ) -> None:
        self.folder = Path(folder or os.environ.get("GESTALT_DATA") or _cache()).expanduser()
        self._progress = progress
        self._planned = planned
        self._loaded: dict[str, Motion] = {}
        self._failures: dict[Path, str] = {}  # why each was not downloaded
        self._server_faults = 0  # files in a row
        self._fetching = Lock()

    def clips(self, split: str, action: str | None = None) -> list[Motion]:
        """The clips of "train" or "test": all, or those of one action."""
        self.fetch(trials(split, action))
        chosen = _chosen(split, action)
        clips = []
        for index, entry in enumerate(chosen):
            progress = part(self._progress, index / len(chosen), (index + 1) / len(chosen))
            motion = self._load(entry.trial, progress)
            clips.append(replace(motion.cut(entry.start, entry.stop), action=entry.action))
        return clips

    def trial(self, name: str) -> Motion:
        """A whole trial, such as "35_07"."""
        return self._load(name, self._progress)

    def path(self, name: str) -> Path:
        """The trial's AMC file."""
        return self.paths(name)[1]

    def paths(self, name: str) -> list[Path]:
        """The skeleton and the motion."""
        self.fetch([name])
        if _is_hdm05(name):
            return [self._cuts.path(file) for file in _file_names(name)]
        return _cmu_paths(self.folder, name)

    def capture(self, name: str) -> Path:
        """The skin markers of one of CMU's trials, such as "02_01.c3d"."""
        self.fetch([name])
        return _cmu_paths(self.folder, name)[0]

    def fetch(self, names: Sequence[str]) -> None:
        """Makes sure that these trials and captures are there."""
        with self._fetching:
            absent = self._absent_cmu(names)
            for index, path in enumerate(absent):
                self._download(path, part(self._progress, index / len(absent), (index + 1) / len(absent)))
            if self._absent_cmu(names) or self._absent_hdm05(names):
                raise FileError(self.folder, self._all_missing([*names, *self._planned]))

    @cached_property
    def _cuts(self) -> hdm05.Cuts:
        return hdm05.Cuts(self.folder, _cache() / "unzipped")

    @property
    def _server_is_down(self) -> bool:
        return self._server_faults >= MOST_SERVER_FAULTS

    def _load(self, name: str, progress: Progress) -> Motion:
        if name not in self._loaded:
            skeleton, motion = self.paths(name)
            self._loaded[name] = load_motion(motion, ClipSettings(skeleton=str(skeleton)), progress)
        return self._loaded[name]

    def _download(self, path: Path, progress: Progress) -> None:
        if path in self._failures or self._server_is_down:
            return
        try:
            download(_url(path), path, progress)
            self._server_faults = 0
        except DownloadError as error:
            self._failures[path] = error.cause
            self._server_faults = self._server_faults + 1 if isinstance(error, ServerFault) else 0

    def _absent_cmu(self, names: Sequence[str]) -> list[Path]:
        paths = {path for name in names if not _is_hdm05(name) for path in _cmu_paths(self.folder, name)}
        return sorted(path for path in paths if not path.is_file())

    def _absent_hdm05(self, names: Sequence[str]) -> list[str]:
        files = {file for name in names if _is_hdm05(name) for file in _file_names(name)}
        return sorted(file for file in files if file not in self._cuts)

    def _all_missing(self, names: Sequence[str]) -> str:
        sentences = ["recordings are missing."]
        cmu = [path for path in self._absent_cmu(names) if path in self._failures or self._server_is_down]
        if cmu:
            causes = "; ".join(sorted(set(self._failures.values())))
            sentences.append(f"From CMU: {', '.join(path.name for path in cmu)} ({causes}).")
            sentences.append(f"Try again, or get each like {_url(cmu[0])} and put it in {cmu[0].parent}.")
        if cuts := self._absent_hdm05(names):
            lacks_all = not any(_is_hdm05(name) and f"{name}.amc" in self._cuts for name in trials())
            listed = f"all {len(cuts)} files" if lacks_all and len(cuts) > 2 else ", ".join(cuts)
            sentences.append(f"From HDM05: {listed}.")
            sentences += [f"{fault}." for fault in self._cuts.faults]
            sentences.append(f"Get {hdm05.ARCHIVE} from {hdm05.URL} and put it in {self.folder}, as it is.")
        return " ".join(sentences)


def cmu_trial(number: str, progress: Progress = silent) -> Path:
    """The AMC file of a trial such as "35_07" or "35 7": from GESTALT_DATA, the cache or else CMU."""
    match = re.fullmatch(r"\s*([0-9]{1,3})[\s_\-./,]+([0-9]{1,3})(\.amc)?\s*", number, re.IGNORECASE)
    if not match:
        raise GestaltError(f"{quoted(number)} is no CMU trial; give subject and trial, as in 35_07")
    name = f"{int(match[1]):02}_{int(match[2]):02}"
    paths = _cmu_paths(Recordings().folder, name)
    if not all(map(Path.is_file, paths)):
        paths = _cmu_paths(_cache(), name)
    for path in paths:
        try:
            if not path.is_file():
                download(_url(path), path, progress)
        except DownloadError as error:
            raise FileError(path, f"cannot be downloaded from {_url(path)}: {error.cause}") from None
    return paths[1]


def _chosen(split: str | None, action: str | None) -> list[Entry]:
    return [entry for entry in entries() if split in (None, entry.split) and action in (None, entry.action)]


def _cache() -> Path:
    return user_cache_path("gestalt-viewer", appauthor=False) / "recordings"


def _is_hdm05(trial: str) -> bool:
    return trial.startswith("HDM")


def _file_names(trial: str) -> tuple[str, str]:
    """Of the skeleton and the motion: 35.asf and 35_07.amc, or HDM_bd.asf and HDM_bd_squat….amc."""
    return f"{subject(trial)}.asf", f"{trial}.amc"


def _cmu_paths(folder: Path, name: str) -> list[Path]:
    """A capture may also be a table, and lie in any folder below."""
    if not name.endswith(".c3d"):
        return [folder / "cmu" / file for file in _file_names(name)]
    files = {path.name.removeprefix("cmu_"): path for path in (*folder.glob("*/*"), *folder.glob("*"))}
    return [files.get(name) or files.get(name.replace(".c3d", ".csv")) or folder / "cmu" / name]


def _url(path: Path) -> str:
    base = os.environ.get("GESTALT_CMU_URL", CMU_URL).rstrip("/")
    return f"{base}/{subject(path.stem)}/{path.name}"
