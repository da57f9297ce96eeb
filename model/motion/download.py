"""Fetches one Acclaim file, with progress that can cancel it."""

from pathlib import Path

from model.errors import FileError
from model.motion.limits import MAX_BYTES
from model.output import atomic
from model.progress import Progress

TIMEOUT_SECONDS = 10


def download(url: str, path: Path, progress: Progress) -> None:
    import pooch
    import requests

    fetch = pooch.HTTPDownloader(
        progressbar=_Bar(path, progress), chunk_size=1 << 16, timeout=TIMEOUT_SECONDS
    )
    with atomic(path) as draft:
        try:
            fetch(url, str(draft), None)
        except requests.HTTPError as error:
            status = error.response.status_code if error.response is not None else 0
            cause = "there is no such trial" if status == 404 else f"the server answers with error {status}"
            raise FileError(path, f"cannot be downloaded from {url}: {cause}") from None
        except requests.RequestException:
            raise FileError(
                path, f"missing, and the download failed; get it from {url} and put it here"
            ) from None
        # A login page in the cache would spoil the trial for good.
        if b"root" not in (content := draft.read_bytes()) or content.lstrip().startswith(b"<"):
            raise FileError(path, f"{url} sent something other than the recording; get it, and put it here")


class _Bar:
    """The progress bar that pooch expects."""

    def __init__(self, path: Path, progress: Progress) -> None:
        self.path, self.progress, self.done, self.total = path, progress, 0, 0

    def update(self, count: int) -> None:
        self.done += count
        if max(self.done, self.total) > MAX_BYTES:
            raise FileError(self.path, f"the download is over the limit of {MAX_BYTES / 1e6:,.0f} MB")
        self.progress(self.done / max(self.total, self.done, 1), f"Downloading {self.path.name}")

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        """There is nothing to tidy."""
