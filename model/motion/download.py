"""Fetches one of CMU's files: checked, tried again after a fault, and with progress that can cancel it."""

import hashlib
import time
import tomllib
from functools import cache
from pathlib import Path

from model.assets import ASSETS
from model.errors import FileError
from model.motion.limits import MAX_BYTES
from model.output import write_bytes
from model.progress import Progress

TIMEOUT_SECONDS = 10
PAUSES = (0.5, 2.0)  # seconds before the second attempt, and before the third
CHUNK_BYTES = 1 << 16


class DownloadError(FileError):
    """This file cannot be had, though others may."""


class NoSuchTrial(DownloadError):
    """Trying again is of no use."""


class ServerFault(DownloadError):
    """Other files will probably fail too."""


def download(url: str, path: Path, progress: Progress) -> None:
    for pause in (*PAUSES, None):
        try:
            content = _fetch(url, path, progress)
            _check(content, path)
            write_bytes(path, content)
            return
        except DownloadError as error:
            if pause is None or isinstance(error, NoSuchTrial):
                raise
            progress(0, f"Trying {path.name} again")
            time.sleep(pause)


def content_hash(content: bytes, suffix: str) -> str:
    """SHA-256 of the words. Copies of a trial differ in line ends, comments and an AMC's header lines."""
    ignored = (b"#", b":") if suffix == ".amc" else (b"#",)
    digest = hashlib.sha256()
    for line in content.splitlines():
        words = line.split()
        if words and not words[0].startswith(ignored):
            digest.update(b" ".join(words) + b"\n")
    return digest.hexdigest()


@cache
def known_hashes() -> dict[str, str]:
    return tomllib.loads((ASSETS / "cmu_hashes.toml").read_text(encoding="utf-8"))


def _fetch(url: str, path: Path, progress: Progress) -> bytes:
    import requests

    content = bytearray()
    try:
        with requests.get(url, stream=True, timeout=TIMEOUT_SECONDS) as response:
            if response.status_code == requests.codes.not_found:
                raise NoSuchTrial(path, "the server has no such trial")
            if not response.ok:
                raise ServerFault(path, f"the server answers with error {response.status_code}")
            stated = response.headers.get("Content-Length", "")
            total = int(stated) if stated.isdecimal() else 0
            for chunk in response.iter_content(CHUNK_BYTES):
                content += chunk
                total = max(total, len(content))
                if total > MAX_BYTES:
                    raise NoSuchTrial(path, f"the download is over the limit of {MAX_BYTES / 1e6:,.0f} MB")
                progress(len(content) / total, f"Downloading {path.name}")
    except requests.RequestException:
        raise ServerFault(path, "the server cannot be reached, or breaks off") from None
    return bytes(content)


def _check(content: bytes, path: Path) -> None:
    """A login page or a damaged file, once kept, would spoil the trial for good."""
    has_its_mark = content[1:2] == b"P" if path.suffix == ".c3d" else b"root" in content
    if not has_its_mark or content.lstrip().startswith(b"<"):
        raise ServerFault(path, "the server sends something other than the recording")
    if known_hashes().get(path.name) not in (None, content_hash(content, path.suffix)):
        raise DownloadError(path, "the download does not match its hash")
