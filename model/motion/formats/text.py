"""A text file as numbered lines, and lines as numbers. Every fault names its line."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np
from charset_normalizer import from_path

from model.arrays import Array
from model.errors import FileError
from model.motion.limits import MAX_NUMBER, check_file
from model.progress import Progress, silent

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
BLOCK = 1 << 19  # characters between two reports of progress
OPENING_LINES = 100  # a header or the first frame is looked for this far down


class Text:
    def __init__(self, path: Path, progress: Progress = silent) -> None:
        check_file(path)
        self.path, self._progress = path, progress
        # With no sample to judge by its looks, the library takes the first encoding that fits all the bytes.
        match = from_path(path, steps=1, chunk_size=0, cp_isolation=ENCODINGS).best()
        content = str(match)
        if match is None or "\0" in content:
            raise self.error("this is a binary file, or UTF-16 text that lacks its byte-order mark")
        if content.isspace() or not content:
            raise self.error("the file is empty")
        self.content = content.replace("\r\n", "\n").replace("\r", "\n") if "\r" in content else content

    @cached_property
    def unfinished_line(self) -> int | None:
        """The last line, if it has no line end."""
        return None if self.content.endswith("\n") else self.content.count("\n") + 1

    @cached_property
    def opening(self) -> list[tuple[int, str]]:
        return list(islice(self.lines(), OPENING_LINES))

    def above(self, line: int) -> list[str]:
        """The title lines above a header or a first frame."""
        return [title for number, title in self.opening if number < line]

    def blocks(self, after: int = 0) -> Iterator[tuple[int, list[str]]]:
        """The lines after that many, in blocks, each with the number of its first line."""
        start, number = 0, 1
        while start < len(self.content):
            self._progress(start / len(self.content), f"Reading {self.path.name}")
            stop = self.content.find("\n", start + BLOCK) + 1 or len(self.content)
            lines = self.content[start:stop].removesuffix("\n").split("\n")
            skipped = max(after + 1 - number, 0)
            if skipped < len(lines):
                yield number + skipped, lines[skipped:]
            start, number = stop, number + len(lines)

    def lines(self, after: int = 0) -> Iterator[tuple[int, str]]:
        """The lines that are not blank, with their numbers."""
        for first, lines in self.blocks(after):
            yield from ((number, line) for number, line in enumerate(lines, first) if line.strip())

    def error(self, cause: str, line: int | None = None) -> FileError:
        return FileError(self.path, cause, line)

    def numbers(self, words: Sequence[str], count: int, what: str, line: int) -> list[float]:
        """Exactly that many finite numbers."""
        if len(words) != count:
            last = not "".join(self.content.split("\n", line)[line:]).strip()
            hint = "; the file is cut short" if last and len(words) < count else ""
            raise self.error(f"{what} needs {count} values, but has {len(words)}{hint}", line)
        return [self.number(word, what, line) for word in words]

    def number(self, word: str, what: str, line: int) -> float:
        try:
            value = float(word)
        except ValueError:
            raise self.error(f"{quoted(word)} in {what} is not a number", line) from None
        if not abs(value) < MAX_NUMBER:
            raise self.error(f"{quoted(word)} in {what} is not a finite number of a usable size", line)
        return value

    def rate(self, word: str, what: str, line: int) -> float | None:
        """Frames a second. Some exporters write 0 for none."""
        rate = self.number(word.replace(",", "."), what, line)
        return rate if rate > 1e-6 else None

    def matrix(self, rows: Sequence[str], count: int, what: str, lines: Sequence[int]) -> Array:
        """(rows, count) finite numbers, from rows that hold them between spaces."""
        if rows and rows[0].strip():
            with suppress(ValueError):
                values = np.loadtxt(rows, ndmin=2, comments=None)
                if values.shape == (len(rows), count) and np.abs(values).max() < MAX_NUMBER:
                    return values
        # Slowly, to name the fault.
        slow = [self.numbers(row.split(), count, what, line) for row, line in zip(rows, lines, strict=True)]
        return np.reshape(slow, (len(rows), count))


def quoted(text: str) -> str:
    """A piece of the user's file, fit for a message of one line."""
    return repr(text if len(text) <= 40 else f"{text[:40]}…")
