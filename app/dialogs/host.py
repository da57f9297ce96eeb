"""What a dialog may use of the window that it belongs to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from PySide6.QtWidgets import QWidget

from app.session import Session
from app.workspace import Workspace
from model.settings.source import ClipSettings


class FileOpener(Protocol):
    def open_files(self, paths: Sequence[Path]) -> None: ...

    def open_clips(self, clips: Sequence[ClipSettings], *, model: str | None = None) -> None: ...


@dataclass(frozen=True)
class Host:
    widget: QWidget  # the parent of the dialogs
    session: Session
    opener: FileOpener
    notify: Callable[[str], None]
    workspace: Callable[[], Workspace]  # a change of theme replaces it
