"""Garbage collection on the window's thread alone."""

import gc

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QObject


class Collector(GarbageCollector):
    """Python collects on whichever thread happens to allocate, and Qt crashes if that one frees a widget."""

    def __init__(self, window: QObject) -> None:
        super().__init__()
        self.timer.setParent(window)

    def catch_up(self) -> None:
        """Looks through what a load has made now, and not some seconds later, in the middle of a drag."""
        gc.collect(1)

    def stop(self) -> None:
        self.timer.stop()
        gc.enable()
