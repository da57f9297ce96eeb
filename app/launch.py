"""Starts the application."""

import gc
import signal
from collections.abc import Sequence
from pathlib import Path

from model.settings.run import RunSettings


def launch(settings: RunSettings | None = None, files: Sequence[Path] = ()) -> int:
    """Shows the window until it is closed, and returns the exit status."""
    gc.disable()  # the libraries make a million objects and no garbage
    import torch  # noqa: F401  (on Windows it can fail to load after Qt)
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from app.window import NAME, MainWindow

    application = QApplication.instance() or QApplication([NAME])
    gc.freeze()  # or each full collection would stop the drawing to look at them all
    window = MainWindow()
    signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, window.close))  # not in mid-paint
    application.aboutToQuit.connect(window.session.close)
    window.start(settings, files)
    window.show()
    return application.exec()
