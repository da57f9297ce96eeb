"""Finds HDM05's cuts as people have them: in one folder, in a folder for each action, or still zipped."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from zipfile import BadZipFile, ZipFile, ZipInfo

from model.errors import FileError
from model.motion.limits import MAX_BYTES
from model.output import write_bytes

ARCHIVE = "HDM05_cut_amc.zip"
URL = "https://resources.mpi-inf.mpg.de/HDM05"


class Cuts:
    """Those under every name in the data folder that begins with "hdm05", in any letter case."""

    def __init__(self, data: Path, cache: Path) -> None:
        self._cache = cache
        self._loose: dict[str, Path] = {}
        self._zipped: dict[str, tuple[Path, ZipInfo]] = {}
        self.faults: list[str] = []  # of archives that cannot be read
        for path in _files_under(data):
            if path.suffix.lower() == ".zip" and not path.name.startswith("."):
                self._list_archive(path)
            else:
                self._loose.setdefault(path.name.lower(), path)

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._loose or name.lower() in self._zipped

    def path(self, name: str) -> Path:
        """A zipped file is unpacked into the cache, as the data folder may be read-only."""
        if name.lower() in self._loose:
            return self._loose[name.lower()]
        archive_path, member = self._zipped[name.lower()]
        path = self._cache / f"{member.CRC:08x}" / name
        if not path.is_file():
            if member.file_size > MAX_BYTES:
                raise FileError(archive_path, f"{name} is over the limit of {MAX_BYTES / 1e6:,.0f} MB")
            with _opened(archive_path) as archive, archive.open(member) as file:
                content = file.read(member.file_size)
            write_bytes(path, content)
        return path

    def _list_archive(self, path: Path) -> None:
        try:
            with _opened(path) as archive:
                members = archive.infolist()
        except FileError as error:
            self.faults.append(str(error))
            return
        for member in members:
            name = PureWindowsPath(member.filename).name  # knows both kinds of slash
            self._zipped.setdefault(name.lower(), (path, member))


def _files_under(data: Path) -> Iterator[Path]:
    candidates = [data, *sorted(data.glob("*"))]
    for top in candidates:
        if top.name.lower().startswith("hdm05"):
            yield from filter(Path.is_file, [top, *sorted(top.rglob("*"))])


@contextmanager
def _opened(path: Path) -> Iterator[ZipFile]:
    try:
        with ZipFile(path) as archive:
            yield archive
    except (BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as error:
        raise FileError(path, f"the archive is cut short or damaged ({error}); download it again") from None
