"""Writing files: never half, never over another unasked, and with text that stays text."""

import csv
import io
import math
import os
import re
import secrets
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from model.errors import FileError

# A spreadsheet takes these for a formula. Apostrophes before them count too, so that escaping can be undone.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_DRAFT = re.compile(r"\.draft-[0-9a-f]{8}-")  # how a draft's name begins; the digits stand for its target

Rows = Iterable[Iterable[Any]]

open_drafts: set[Path] = set()  # of this process


def check_targets(paths: Iterable[Path], force: bool = False, inputs: Iterable[Path | str] = ()) -> None:
    """Refuses to replace an input, or any other file unless forced. Call it before the work begins."""
    existing = [path for path in paths if path.exists()]
    if not existing:
        return  # finding the inputs may take a while
    protected = {_identity(Path(source)) for source in inputs if Path(source).is_file()}
    for path in existing:
        if path.is_dir():
            raise FileError(path, "this is a folder; name a file")
        if not path.is_file():
            raise FileError(path, "this is a device or a pipe, which writing would replace; name a file")
        if _identity(path) in protected:
            raise FileError(path, "this is an input, and is never replaced; choose another name")
    if not force:
        raise FileError(existing[0], "the file exists; choose another name, or replace it with --force")


def check_folder(path: Path) -> None:
    """Finds out before long work, not after it, that its result cannot be saved."""
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise FileError(path, f"cannot be written: {folder} is no folder that you may write to")


def _identity(path: Path) -> tuple[int, ...]:
    """The same through any link, and in any letter case that the disk ignores."""
    status = path.stat()
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns  # some shares number no files


@contextmanager
def atomic(path: Path | str, suffix: str = "") -> Iterator[Path]:
    """Yields a draft with that suffix or the same, which becomes `path` if the block ends well.

    The draft may be handed to any writer.
    """
    target = Path(path).resolve()
    draft = target.with_name(f"{_draft_prefix(target)}{secrets.token_hex(4)}{suffix or Path(path).suffix}")
    try:
        open_drafts.add(draft)
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.touch()
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file)  # some disks report only now that they are full
        if target.exists():
            draft.chmod(target.stat().st_mode)  # a private file stays private
        draft.replace(target)
    except OSError as error:
        raise FileError(path, f"cannot be written: {error.strerror or error}") from None
    except FileError as error:
        if error.path == draft:
            raise FileError(path, error.cause) from None
        raise
    finally:
        with suppress(OSError):
            draft.unlink()
        open_drafts.discard(draft)


@contextmanager
def all_or_none(paths: Iterable[Path]) -> Iterator[dict[Path, Path]]:
    """Yields a draft for each of the files that belong together, so that old and new are never mixed."""
    with ExitStack() as stack:
        yield {path: stack.enter_context(atomic(path)) for path in paths}


def discard_drafts(paths: Iterable[Path]) -> None:
    """Removes what killed processes have left of their attempts at these files."""
    prefixes = defaultdict(set)
    for target in map(Path.resolve, paths):
        prefixes[target.parent].add(_draft_prefix(target))
    for folder, wanted in prefixes.items():
        with suppress(OSError):
            for draft in folder.glob(".draft-*"):
                if _draft_prefix(draft) in wanted:
                    draft.unlink(missing_ok=True)


def _draft_prefix(target: Path) -> str:
    if nested := _DRAFT.match(target.name):
        return nested[0]
    return f".draft-{zlib.crc32(os.fsencode(target.name)):08x}-"


def write_bytes(path: Path | str, content: bytes) -> None:
    with atomic(path) as draft:
        draft.write_bytes(content)


def write_text(path: Path | str, text: str) -> None:
    write_bytes(path, text.encode())


def write_csv(path: Path | str, header: Sequence[str], rows: Rows, delimiter: str = ",") -> None:
    """Text is escaped, None and NaN leave the cell empty, and numbers keep every digit."""
    with csv_file(path, header, delimiter) as add:
        add(rows)


@contextmanager
def csv_file(
    path: Path | str, header: Sequence[str], delimiter: str = ","
) -> Iterator[Callable[[Rows], None]]:
    """The same table, with a function that adds rows to it."""
    with atomic(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        _write_rows(file, [header], delimiter)
        yield lambda rows: _write_rows(file, rows, delimiter)


def csv_bytes(header: Sequence[str], rows: Rows) -> bytes:
    """The same table, in memory."""
    _write_rows(file := io.StringIO(), chain([header], rows))
    return file.getvalue().encode()


def escape(text: str) -> str:
    """The cell that a spreadsheet shows as this text, and does not compute."""
    return f"'{text}" if _FORMULA.match(text) else text


def unescape(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _write_rows(file: TextIO, rows: Rows, delimiter: str = ",") -> None:
    writer = csv.writer(file, delimiter=delimiter, lineterminator="\n")
    for row in rows:
        if isinstance(row, np.ndarray) and row.dtype == float and len(row) > 1:  # three times as fast
            file.write(delimiter.join(map(repr, row.tolist())).replace("nan", "") + "\n")
        else:
            writer.writerow(map(_cell, row))


def _cell(value: Any) -> Any:
    if isinstance(value, float | np.floating):
        return "" if math.isnan(value) else value
    return escape(value) if isinstance(value, str) else value
