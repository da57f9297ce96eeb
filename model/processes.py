"""Ending a process so that it leaves neither workers nor drafts."""

import os
import signal
import time
from contextlib import suppress
from threading import Thread
from typing import NoReturn

import psutil

from model.output import open_drafts

POLL_SECONDS = 0.2
WORKER_LOST = "a worker was stopped, perhaps for lack of memory; try fewer --jobs"


def exit_now(status: int) -> NoReturn:
    """From any thread, without waiting for the others."""
    for draft in list(open_drafts):
        with suppress(OSError):
            draft.unlink()
    os._exit(status)


def prepare_worker(parent_id: int) -> None:
    """A worker leaves Ctrl+C to its parent, and ends with it, even if that is killed outright."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_follow_parent, args=[parent_id], daemon=True).start()


def _follow_parent(parent_id: int) -> None:
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(parent_id)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(POLL_SECONDS)
    exit_now(1)
