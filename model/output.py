"""Writing files: never half, never over another unasked, and with text that stays text."""

import csv
import io
import math
import re
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from model.errors import FileError

# A spreadsheet takes these for a formula. Apostrophes before them count too, so that escaping can be undone.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def check_target(path: Path, force: bool = False, inputs: Iterable[Path | str] = ()) -> None:
    """Refuses to replace an input, or any other file unless forced. Call it before the work begins."""
    if path.is_dir():
        raise FileError(path, "this is a folder; name a file")
    if not path.exists():
        return
    if not path.is_file():
        raise FileError(path, "this is a device or a pipe, which writing would replace; name a file")
    if any(Path(source).is_file() and path.samefile(source) for source in inputs):
        raise FileError(path, "this is an input, and is never replaced; choose another name")
    if not force:
        raise FileError(path, "the file exists; choose another name, or replace it with --force")


@contextmanager
def atomic(path: Path | str, suffix: str = "") -> Iterator[Path]:
    """Yields a draft with that suffix or the same, which becomes `path` if the block ends well."""
    target = Path(path).resolve()
    draft = target.with_name(f".{secrets.token_hex(6)}{suffix or target.suffix}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.touch()
        yield draft
        if target.exists():
            draft.chmod(target.stat().st_mode)  # a private file stays private
        draft.replace(target)
    except OSError as error:
        raise FileError(path, f"cannot be written: {error.strerror or error}") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write_bytes(path: Path | str, content: bytes) -> None:
    with atomic(path) as draft:
        draft.write_bytes(content)


def write_text(path: Path | str, text: str) -> None:
    write_bytes(path, text.encode())


def write_csv(
    path: Path | str, header: Sequence[str], rows: Iterable[Iterable[Any]], delimiter: str = ","
) -> None:
    """Text is escaped, None and NaN leave the cell empty, and numbers keep every digit."""
    with atomic(path) as draft, draft.open("w", encoding=_encoding("".join(header)), newline="") as file:
        _write_rows(file, header, rows, delimiter)


def csv_bytes(header: Sequence[str], rows: Iterable[Iterable[Any]]) -> bytes:
    """The same table, in memory."""
    _write_rows(file := io.StringIO(), header, rows)
    return file.getvalue().encode(_encoding(file.getvalue()))


def escape(text: str) -> str:
    """The cell that a spreadsheet shows as this text, and does not compute."""
    return f"'{text}" if _FORMULA.match(text) else text


def unescape(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _encoding(text: str) -> str:
    """Excel reads UTF-8 only after a byte-order mark, which in turn trips simple readers of plain names."""
    return "utf-8" if text.isascii() else "utf-8-sig"


def _write_rows(
    file: TextIO, header: Sequence[str], rows: Iterable[Iterable[Any]], delimiter: str = ","
) -> None:
    writer = csv.writer(file, delimiter=delimiter, lineterminator="\n")
    writer.writerow(map(escape, header))
    for row in rows:
        if isinstance(row, np.ndarray) and row.dtype == float and len(row) > 1:  # three times as fast
            file.write(delimiter.join(map(repr, row.tolist())).replace("nan", "") + "\n")
        else:
            writer.writerow(map(_cell, row))


def _cell(value: Any) -> Any:
    if isinstance(value, float | np.floating):
        return "" if math.isnan(value) else value
    return escape(value) if isinstance(value, str) else value
