"""Asking for files and folders. The run goes on behind these dialogs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLineEdit, QMessageBox, QToolButton, QWidget

from app.controls.widgets import packed
from app.dialogs.parts import button, named, row
from app.icons import icon
from app.preferences import preferences
from model.errors import FileError
from model.output import check_targets

ARROWS = {"backButton": "left", "forwardButton": "right", "toParentButton": "up"}


class PathField(QWidget):
    """A path, typed or chosen: of a file with one of the suffixes, or without any, of a folder."""

    def __init__(self, title: str, text: str = "", hint: str = "", suffixes: Sequence[str] = ()) -> None:
        super().__init__()
        self.title = title
        self.suffixes = suffixes
        self._offered = ""
        self.line = named(QLineEdit(text, placeholderText=hint), title)
        self.setLayout(packed(row(self.line, button("Choose…", self._ask), stretch=0)))

    def path(self) -> Path | None:
        text = self.line.text().strip()
        return Path(text).expanduser().absolute() if text else None

    def offer(self, text: str) -> None:
        """Fills the field, unless the user has."""
        if self.line.text() in ("", self._offered):
            self.line.setText(text)
        self._offered = text

    def _ask(self) -> None:
        if self.suffixes:
            ask_files(self, self.title, self.title, self.suffixes, lambda paths: self._fill(paths[0]))
        else:
            ask_folder(self, self.title, self._fill)

    def _fill(self, path: Path) -> None:
        self.line.setText(str(path))


def ask_files(
    parent: QWidget,
    title: str,
    kind: str,
    suffixes: Sequence[str],
    chosen: Callable[[list[Path]], None],
    several: bool = False,
    folder: Path | None = None,
) -> None:
    patterns = " ".join(f"*{suffix}" for suffix in suffixes)
    dialog = _file_dialog(parent, title, chosen, folder)
    dialog.setNameFilters([f"{kind} ({patterns})", "All files (*)"])
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles if several else QFileDialog.FileMode.ExistingFile)
    dialog.open()


def ask_folder(parent: QWidget, title: str, chosen: Callable[[Path], None]) -> None:
    dialog = _file_dialog(parent, title, lambda paths: chosen(paths[0]))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.open()


def ask_target(
    parent: QWidget,
    title: str,
    stem: str,
    kinds: Mapping[str, str],
    chosen: Callable[[Path], None],
    inputs: Iterable[Path] = (),
    outputs: Callable[[Path], Sequence[Path]] = lambda path: [path],
) -> None:
    """`kinds` names each suffix, and `outputs` gives all the files that go with the chosen one."""
    filters = {f"{kind} (*{suffix})": suffix for suffix, kind in kinds.items()}
    default_suffix = next(iter(kinds))

    def check(paths: list[Path]) -> None:
        typed = path = paths[0]
        if path.suffix.lower() not in kinds:
            suffix = filters.get(dialog.selectedNameFilter(), default_suffix)
            path = path.with_name(path.name + suffix)
        try:
            check_targets(outputs(path), force=True, inputs=inputs)
        except FileError as error:
            _message(parent, str(error), QMessageBox.StandardButton.Ok).open()
            return
        # The file dialog has asked about the typed name, and knows of no other.
        if others := [output.name for output in outputs(path) if output != typed and output.exists()]:
            confirm(parent, f"Replace {' and '.join(others)}?", lambda: chosen(path))
        else:
            chosen(path)

    dialog = _file_dialog(parent, title, check)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(filters))
    dialog.selectFile(stem + default_suffix)
    dialog.open()


def confirm(parent: QWidget, question: str, agreed: Callable[[], None]) -> None:
    box = _message(parent, question, QMessageBox.StandardButton.Yes | QMessageBox.StandardButton.No)
    box.setDefaultButton(QMessageBox.StandardButton.No)
    box.accepted.connect(agreed)
    box.open()


def _message(parent: QWidget, text: str, buttons: QMessageBox.StandardButton) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.Warning, "Gestalt Viewer", text, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.finished.connect(box.deleteLater)
    return box


def _file_dialog(
    parent: QWidget, title: str, chosen: Callable[[list[Path]], None], folder: Path | None = None
) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(folder or preferences().text("folder")))
    for name, direction in ARROWS.items():  # Qt's own are black in any theme; a native dialog has none
        if arrow := dialog.findChild(QToolButton, name):
            arrow.setIcon(icon(direction))

    def accept() -> None:
        paths = [Path(name) for name in dialog.selectedFiles()]
        if dialog.fileMode() == QFileDialog.FileMode.Directory:
            # While a path is typed, Qt's own dialog also selects the parents that it passes through.
            paths = [max(paths, key=lambda path: len(path.parts))]
        preferences().setValue("folder", str(paths[0].parent))
        chosen(paths)

    dialog.accepted.connect(accept)
    dialog.finished.connect(dialog.deleteLater)
    return dialog
