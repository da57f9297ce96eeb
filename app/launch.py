"""Starts the application."""

import gc
from collections.abc import Sequence
from pathlib import Path

from app.signals import on_stop_signal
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
    application.aboutToQuit.connect(window.session.close)
    window.start(settings, files)
    window.show()

    def stop(status: int) -> None:
        window.quit_unasked()
        application.exit(status)

    # Python sees a signal only when its code runs. In a paused window, the collector's timer sees to that.
    with on_stop_signal(lambda status: QTimer.singleShot(0, lambda: stop(status))):  # not in mid-paint
        return application.exec()
