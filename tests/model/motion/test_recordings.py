import itertools
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from model.errors import FileError, GestaltError
from model.motion.recordings import Recordings, cmu_trial, entries
from model.progress import Cancelled
from tests.model.motion.samples import AMC, ASF


@pytest.fixture
def cmu(tmp_path, monkeypatch):
    """A server on loopback that has the trial 35_07, and a login page for 35_08."""
    (folder := tmp_path / "site" / "35").mkdir(parents=True)
    for name, text in {"35.asf": ASF, "35_07.amc": AMC, "35_08.amc": "<html>root login</html>"}.items():
        (folder / name).write_text(text)
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder.parent))
    thread = threading.Thread(target=server.serve_forever, args=[0.01])
    thread.start()
    monkeypatch.setenv("GESTALT_CMU_URL", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.delenv("GESTALT_DATA", raising=False)
    monkeypatch.setattr("model.motion.recordings.user_cache_path", lambda *args, **kwargs: tmp_path / "cache")

    def stop():
        server.shutdown()
        server.server_close()
        thread.join()

    yield stop
    stop()


def cached(tmp_path):
    return sorted(path.name for path in (tmp_path / "cache").rglob("*.*"))


def test_no_training_frame_is_a_test_frame():
    for first, second in itertools.combinations(entries(), 2):
        if first.trial == second.trial:
            assert max(first.start, second.start) >= min(first.stop or 10**9, second.stop or 10**9)


def test_a_trial_is_downloaded_once(cmu):
    assert len(Recordings().trial("35_07")) == 2
    cmu()
    assert cmu_trial("35 7") == Recordings().path("35_07")


def test_offline_it_says_what_is_missing_and_where_it_goes(cmu):
    cmu()
    with pytest.raises(FileError, match=r"cmu.35\.asf: missing.* get it from http://127.*/35/35\.asf"):
        Recordings().trial("35_07")


def test_a_failed_or_cancelled_download_leaves_nothing(cmu, tmp_path):
    def cancel(share, doing):
        raise Cancelled

    with pytest.raises(FileError, match="no such trial"):
        cmu_trial("35_99")
    with pytest.raises(FileError, match="something other"):
        cmu_trial("35_08")
    with pytest.raises(Cancelled):
        cmu_trial("35_07", cancel)
    with pytest.raises(GestaltError, match="as in 35_07"):
        cmu_trial("../walk")
    assert cached(tmp_path) == ["35.asf"]


def test_neither_a_given_folder_nor_hdm05_leads_to_a_download(cmu, tmp_path):
    with pytest.raises(FileError, match="missing"):
        Recordings(tmp_path / "mine").trial("35_07")
    with pytest.raises(FileError, match="HDM05"):
        Recordings().clips("train")
    assert cached(tmp_path) == []


def test_every_listed_clip_opens(data):
    recordings = Recordings(data)
    clips = recordings.clips("train") + recordings.clips("test")
    assert [clip.action for clip in clips] == [entry.action for entry in entries()]
    assert all(len(clip.joints) == 15 for clip in clips)
    assert [len(clip) for clip in recordings.clips("test", "dance")] == [1180]
