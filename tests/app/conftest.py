"""Keeps the window's tests off the user's settings, and catches threads that they leave running."""

import threading

import pytest
from PySide6.QtCore import QSettings, QThread

from app.session import Session
from model.settings.run import RunSettings

PATIENCE_MS = 60_000  # only a failing test waits this long


@pytest.fixture(autouse=True)
def redirected_settings(tmp_path_factory):
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    folder = tmp_path_factory.mktemp("preferences")
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))


@pytest.fixture(autouse=True)
def started_threads(monkeypatch):
    """Every QThread that the test starts. None may run on after it."""
    started, start, before = [], QThread.start, set(threading.enumerate())

    def recording_start(thread, *arguments):
        started.append(thread)
        start(thread, *arguments)

    monkeypatch.setattr(QThread, "start", recording_start)
    yield started
    assert not [thread for thread in started if thread.isRunning()]
    assert not [thread for thread in set(threading.enumerate()) - before if not thread.daemon]


@pytest.fixture
def until(qtbot):
    """Waits for a condition, however loaded the machine is."""
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)


@pytest.fixture
def session(until, started_threads):
    """The default run, loaded and paused, with no window."""
    session = Session()
    session.apply(RunSettings())
    until(lambda: session.latest)
    yield session
    session.close()


@pytest.fixture
def window(qtbot, until, started_threads):
    """The main window on the default run, playing at full speed."""
    from app.window import MainWindow

    window = MainWindow()
    qtbot.addWidget(window)
    window.session.set_pace(1.0, slow_start=False)
    window.start()
    with qtbot.waitExposed(window, timeout=PATIENCE_MS):
        window.show()
    until(lambda: window.session.latest)
    yield window
    window.session.close()
