import csv
import os
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from model.errors import FileError
from model.output import atomic, check_targets, escape, unescape, write_csv, write_text


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (path := tmp_path / "a.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX links and modes")
def test_a_replaced_file_keeps_its_link_and_its_privacy(tmp_path):
    (path := tmp_path / "a.txt").touch(0o600)
    (link := tmp_path / "link.txt").symlink_to(path)
    write_text(link, "new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


def test_a_place_that_cannot_be_written_gets_a_message(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(FileError, match="cannot be written"):
        write_text(tmp_path / "file" / "a.txt", "text")


def test_only_force_replaces_a_file_and_nothing_an_input(tmp_path):
    check_targets([path := tmp_path / "a.csv"])
    path.touch()
    check_targets([path], force=True, inputs=["walk", ""])
    with pytest.raises(FileError, match="--force"):
        check_targets([path])
    with pytest.raises(FileError, match="input"):
        check_targets([path], force=True, inputs=[tmp_path / "." / "a.csv"])


@pytest.mark.skipif(sys.platform == "win32", reason="needs a named pipe")
def test_not_even_force_replaces_a_pipe(tmp_path):
    os.mkfifo(path := tmp_path / "a.csv")
    with pytest.raises(FileError, match="pipe"):
        check_targets([path], force=True)


def test_text_stays_text_and_numbers_stay_numbers(tmp_path):
    write_csv(tmp_path / "a.csv", ["=1+1", "b"], [["-x", -1.5], [None, np.nan], ["@a", np.float32(0.25)]])
    rows = list(csv.reader((tmp_path / "a.csv").read_text().splitlines()))
    assert rows == [["'=1+1", "b"], ["'-x", "-1.5"], ["", ""], ["'@a", "0.25"]]


@given(st.text("'=+-@a", max_size=4))
def test_escaping_can_be_undone(text):
    assert not escape(text).startswith(("=", "+", "-", "@"))
    assert unescape(escape(text)) == text
