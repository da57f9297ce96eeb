"""The output folder. It knows which files in it are ours, and touches no others."""

import hashlib
import json
import re
import shutil
from collections.abc import Iterable, Mapping
from importlib.metadata import version
from pathlib import Path

from model.errors import FileError
from model.output import write_bytes

ROOT = Path(__file__).parents[2]
NUMERIC_LIBRARIES = ("numpy", "scipy", "torch")
STATE = ".gestalt"


class Occupied(FileError):
    """Writing would replace something that the user may want to keep."""


class OutputFolder:
    """`request` tells runs apart. A finished run's files give way only to the same request, or to `force`."""

    def __init__(self, path: Path, request: object, force: bool = False) -> None:
        self.path = path.resolve()
        self._force = force
        if self.path.exists() and not self.path.is_dir():
            raise FileError(path, "is a file; name a folder")
        code = code_fingerprint()
        self.steps = self.path / STATE / f"steps-{code}"
        self._request = _digest(f"{code} {request}".encode())
        self._manifest = self.path / STATE / "written.json"
        finished, self._written = self._read_manifest()
        if finished not in ("", self._request) and self._ours() and not force:
            raise Occupied(path, "holds the results of another run; choose another folder, or use --force")

    def reserve(self, names: Iterable[str]) -> None:
        """Refuses if one of those names is taken by a file that we did not write, or that was edited."""
        ours = self._ours()
        for name in names:
            if (self.path / name).exists() and name not in ours and not self._force:
                raise Occupied(self.path / name, "was not written by this command; --force replaces it")

    def begin(self) -> None:
        """Makes the folder, and drops the steps that other code left."""
        self.steps.mkdir(parents=True, exist_ok=True)
        for other in self.steps.parent.iterdir():
            if other != self.steps and re.fullmatch("steps-[0-9a-f]{16}", other.name):
                shutil.rmtree(other)

    def publish(self, files: Mapping[str, bytes], finished: bool = True) -> None:
        """Writes the files, and removes those of ours that they supersede."""
        self.reserve(files)
        stale = self._ours() - set(files)
        written = {(name, _digest(content)) for name, content in files.items()}
        self._write_manifest("", self._written | written)  # so that an interruption disowns nothing
        for name, content in files.items():
            write_bytes(self.path / name, content)
        for name in stale:
            (self.path / name).unlink()
        self._write_manifest(self._request if finished else "", written)

    def _ours(self) -> set[str]:
        paths = {(name, digest): (self.path / name).resolve() for name, digest in self._written}
        return {
            name
            for (name, digest), path in paths.items()
            if path.is_relative_to(self.path) and path.is_file() and _digest(path.read_bytes()) == digest
        }

    def _read_manifest(self) -> tuple[str, set[tuple[str, str]]]:
        try:
            manifest = json.loads(self._manifest.read_bytes())
            return manifest["finished"], {(str(name), str(digest)) for name, digest in manifest["files"]}
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return "", set()  # then nothing in the folder is ours

    def _write_manifest(self, finished: str, written: set[tuple[str, str]]) -> None:
        write_bytes(self._manifest, json.dumps({"finished": finished, "files": sorted(written)}).encode())
        self._written = written


def code_fingerprint() -> str:
    """Changes with the model's code, the built-in models and motions, and the libraries that compute."""
    paths = sorted([*(ROOT / "model").rglob("*.py"), *(ROOT / "assets").rglob("*.*")])
    digests = [_digest(path.read_bytes()) for path in paths if path.is_file() and path.suffix != ".pyc"]
    return _digest(" ".join([*digests, *map(version, NUMERIC_LIBRARIES)]).encode())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
