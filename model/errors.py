"""Errors whose message is meant for the user."""

from pathlib import Path


class GestaltError(Exception):
    """Something that the user can put right. The message is one line."""


class FileError(GestaltError):
    """A file that cannot be read or written: names the file, the line if known, and the cause."""

    def __init__(self, path: Path | str, cause: str, line: int | None = None) -> None:
        super().__init__(path, cause, line)
        self.path, self.cause, self.line = Path(path), cause, line

    def __str__(self) -> str:
        where = "" if self.line is None else f", line {self.line}"
        return f"{self.path}{where}: {self.cause}"
