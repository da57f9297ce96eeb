import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from model.experiments.job_cache import JobCache
from model.progress import silent


def test_workers_make_each_file_once_and_keep_the_order(tmp_path):
    def write(path, word):
        path.write_text(f"{word} {os.getpid()}")

    with JobCache(tmp_path, workers=2) as cache:
        paths = cache.files(write, ".txt", [("a",), ("b",), ("a",)], silent)
    words, writers = zip(*(path.read_text().split() for path in paths), strict=True)
    assert words == ("a", "b", "a") and str(os.getpid()) not in writers
    assert len(list(tmp_path.iterdir())) == 2


def test_leaving_stops_the_workers_and_keeps_no_half_made_file(tmp_path):
    def write_for_ever(path, number):
        path.write_text("half")
        time.sleep(600)

    with ThreadPoolExecutor() as threads:
        with JobCache(tmp_path, workers=1) as cache:
            waiting = threads.submit(cache.files, write_for_ever, ".txt", [(n,) for n in range(9)], silent)
            while not any(tmp_path.iterdir()) and not waiting.done():
                time.sleep(0.02)
        with pytest.raises(RuntimeError, match="shutdown"):
            waiting.result(timeout=60)

    (path,) = JobCache(tmp_path).files(lambda path, _: path.write_text("whole"), ".txt", [(0,)], silent)
    assert path.read_text() == "whole"
