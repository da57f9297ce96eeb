"""The settings file: a whole run as TOML, with a format version."""

import os
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import tomli_w

from model.errors import FileError, GestaltError
from model.settings.run import RunSettings
from model.settings.task import TaskSettings

SUFFIX, MODEL_SUFFIX = ".toml", ".safetensors"
FORMAT_VERSION = 2
MAX_BYTES = 10_000_000

S = TypeVar("S", RunSettings, TaskSettings)


def save_settings(settings: S, path: Path | str) -> None:
    from model.output import write_text  # brings numpy, which reading and help do without

    write_text(path, tomli_w.dumps(settings_values(settings, Path(path).parent)))


def load_settings(path: Path | str) -> RunSettings:
    return load_settings_as(RunSettings, Path(path))


def load_settings_as(kind: type[S], path: Path) -> S:
    return parse_settings(kind, read_values(path), path)


def settings_values(settings: S, folder: Path) -> dict[str, Any]:
    """Every value, so that the run stays the same when a later release changes a default."""
    moved = _with_paths(settings, lambda name: portable(name, folder))
    return {"version": FORMAT_VERSION, **moved.model_dump(mode="json")}


def read_values(path: Path) -> dict[str, Any]:
    """The file's tables, without its version, and brought up to the present format."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise FileError(path, f"is too large for a settings file (over {MAX_BYTES // 10**6} MB)")
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise FileError(path, error.strerror or "cannot be read") from None
    except UnicodeDecodeError:
        raise FileError(path, "is not a settings file: it is not UTF-8 text") from None
    except (ValueError, RecursionError) as error:
        raise FileError(path, f"is not valid TOML: {error}") from None

    version = values.pop("version", None)
    if version is None:
        raise FileError(path, f"is not a settings file: it lacks the line 'version = {FORMAT_VERSION}'")
    if type(version) is not int or version < 1:
        cause = f"its version must be a whole number without quotes, as in 'version = {FORMAT_VERSION}'"
        raise FileError(path, cause)
    if version > FORMAT_VERSION:
        raise FileError(path, f"has format version {version}, and needs a newer Gestalt Viewer")
    if version == 1:
        _upgrade_version_1(values)
    return values


def _upgrade_version_1(values: dict[str, Any]) -> None:
    """Release 1.0 played a file that states no rate at 120 Hz, and kept distractors about the body."""
    stimulus = values.setdefault("stimulus", {})
    if isinstance(stimulus, dict) and (stimulus.get("distractors") or "grid" in values):
        stimulus.setdefault("distractor_spread", "body")
    if "grid" in values:  # a sweep may name its files elsewhere, and reads them as it does its clip
        values.setdefault("clips", [{}])
    clips = values.get("clips")
    for clip in clips if isinstance(clips, list) else []:
        if isinstance(clip, dict):
            clip.setdefault("fallback_rate", 120.0)


def parse_settings(kind: type[S], values: dict[str, Any], path: Path) -> S:
    """What the file at `path` leaves out takes its default."""
    try:
        settings = kind.parse(values)
    except GestaltError as error:
        raise FileError(path, str(error)) from None
    return with_absolute_paths(settings, path.parent)


def with_absolute_paths(settings: S, folder: Path) -> S:
    return _with_paths(settings, lambda name: absolute(name, folder))


def is_path(name: str) -> bool:
    """Built-in motions and models have bare names."""
    return bool(set(name) & {".", "/", os.sep})


def absolute(name: str, folder: Path) -> str:
    return os.path.normpath(folder.resolve() / name) if is_path(name) else name


def portable(name: str, folder: Path) -> str:
    """Relative to the folder, unless the two share no more than the home folder or the root."""
    if not is_path(name):
        return name
    file, folder, home = Path(name).parent.resolve() / Path(name).name, folder.resolve(), Path.home()
    shared = next((parent for parent in (folder, *folder.parents) if parent in file.parents), None)
    if shared == folder:
        return f"./{file.relative_to(folder).as_posix()}"
    if shared is None or shared in (home, *home.parents):
        return file.as_posix()
    return Path(os.path.relpath(file, folder)).as_posix()


def _with_paths(settings: S, change: Callable[[str], str]) -> S:
    clips = [
        clip.changed(
            {
                "file": change(clip.file),
                "skeleton": change(clip.skeleton),
                "beside": map(change, clip.beside),
                "people": map(change, clip.people),
            }
        )
        for clip in settings.clips
    ]
    return settings.changed({"clips": clips, "model": change(settings.model)})
