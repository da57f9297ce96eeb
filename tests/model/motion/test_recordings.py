import itertools
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from model.errors import FileError, GestaltError
from model.motion.download import content_hash, known_hashes
from model.motion.recordings import Recordings, cmu_trial, entries, trials
from model.progress import Cancelled
from tests.model.motion.samples import AMC, ASF

SQUAT = "HDM_bd_squat1Reps_001_120"
HDM05 = {"HDM05_cut_amc/HDM_bd.asf": ASF, f"HDM05_cut_amc/squat1Reps/{SQUAT}.amc": AMC}


@pytest.fixture
def cmu(tmp_path, monkeypatch):
    """A server on loopback. Each file has a list of answers, of which the last repeats."""
    site = SimpleNamespace(answers={"35.asf": [ASF], "35_07.amc": [AMC]}, calls=Counter())

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            name = Path(self.path).name
            answers = site.answers.get(name, [404])
            answer = answers[min(site.calls[name], len(answers) - 1)]
            site.calls[name] += 1
            if isinstance(answer, int):
                self.send_error(answer)
                return
            text, _, withheld = answer.partition("✂")
            self.send_response(200)
            self.send_header("Content-Length", len(text + withheld))
            self.end_headers()
            self.wfile.write(text.encode())

    hashes = {"35.asf": content_hash(ASF.encode(), ".asf"), "35_07.amc": content_hash(AMC.encode(), ".amc")}
    monkeypatch.setattr("model.motion.download.known_hashes", lambda: hashes)
    monkeypatch.delenv("GESTALT_DATA", raising=False)
    monkeypatch.setattr("model.motion.recordings.user_cache_path", lambda *args, **kwargs: tmp_path / "cache")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        monkeypatch.setenv("GESTALT_CMU_URL", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield site
        server.shutdown()


def files_in(folder):
    return sorted(path.name for path in folder.rglob("*") if path.is_file())


def complaint(recordings, names):
    with pytest.raises(FileError) as caught:
        recordings.fetch(names)
    assert "\n" not in str(caught.value)
    return str(caught.value)


def zipped(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def test_no_training_frame_is_a_test_frame():
    for first, second in itertools.combinations(entries(), 2):
        if first.trial == second.trial:
            assert max(first.start, second.start) >= min(first.stop or 10**9, second.stop or 10**9)


def test_a_trial_is_downloaded_once(cmu):
    assert len(Recordings().trial("35_07")) == 2
    assert cmu_trial("35 7") == Recordings().path("35_07")
    assert cmu.calls == {"35.asf": 1, "35_07.amc": 1}


def test_a_named_folder_gets_only_what_it_lacks(cmu, tmp_path):
    (tmp_path / "cmu").mkdir()
    (tmp_path / "cmu" / "35.asf").write_text(ASF)
    assert Recordings(tmp_path).path("35_07").read_text() == AMC
    assert (files_in(tmp_path / "cmu"), list(cmu.calls)) == (["35.asf", "35_07.amc"], ["35_07.amc"])


def test_other_line_ends_and_header_lines_are_the_same_trial(cmu):
    cmu.answers["35.asf"] = [ASF.replace("\n", "\r\n")]
    cmu.answers["35_07.amc"] = ["#!OML:ASF F:\\a.ASF\r\n:FULLY-SPECIFIED\r\n" + AMC.replace("\n", " \r\n")]
    assert len(Recordings().trial("35_07")) == 2


FAULTS = {
    "error 503": 503,
    "breaks off": AMC.replace("root", "root✂", 1),
    "something other": "<html>root login</html>",
    "match its hash": AMC.replace("root 1", "root 7"),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_fault_is_tried_again_and_never_kept(cmu, tmp_path, cause):
    cmu.answers["35_07.amc"] = [FAULTS[cause]] * 5 + [AMC]
    assert cause in complaint(Recordings(tmp_path), ["35_07"])
    assert (files_in(tmp_path), cmu.calls["35_07.amc"]) == (["35.asf"], 3)
    assert Recordings(tmp_path).path("35_07").read_text() == AMC


def test_everything_that_is_still_missing_is_named_at_once(cmu, tmp_path):
    zipped(tmp_path / "HDM05_cut_amc.zip", HDM05)
    other = "HDM_dg_squat1Reps_025_120"
    message = complaint(Recordings(tmp_path, planned=[other]), ["35_01", "35_02", "35_07", "35_30", SQUAT])
    assert "From CMU: 35_01.amc, 35_02.amc, 35_30.amc (the server has no such trial)" in message
    assert f"From HDM05: HDM_dg.asf, {other}.amc." in message
    assert set(cmu.calls.values()) == {1}
    assert files_in(tmp_path / "cmu") == ["35.asf", "35_07.amc"]


def test_a_server_that_is_down_is_soon_left_alone(cmu, tmp_path):
    cmu.answers = {name: [503] for name in known_hashes()}
    recordings = Recordings(tmp_path, planned=trials())
    message = complaint(recordings, trials("train"))
    assert all(f"{trial}.amc" in message for trial in trials() if not trial.startswith("HDM"))
    assert complaint(recordings, ["35_07"]) == message
    assert cmu.calls.total() == 6


def test_rebuilding_names_what_any_of_the_models_lacks_before_it_trains(gestalt, tmp_path):
    status, _, err = gestalt("train", "--built-in", "chase", "actions", "--data", tmp_path, "--out", tmp_path)
    assert (status, err.count("\n"), files_in(tmp_path)) == (1, 1, [])
    assert all(part in err for part in ("35_07.amc", "13_29.amc", "cannot be reached", "HDM05_cut_amc.zip"))


def test_a_failed_or_cancelled_trial_by_number_leaves_nothing(cmu, tmp_path):
    def cancel(share, doing):
        raise Cancelled

    with pytest.raises(FileError, match="no such trial"):
        cmu_trial("35_99")
    with pytest.raises(Cancelled):
        cmu_trial("35_07", cancel)
    with pytest.raises(GestaltError, match="as in 35_07"):
        cmu_trial("../walk")
    assert files_in(tmp_path) == ["35.asf"]


@pytest.mark.parametrize(
    "files",
    [
        HDM05,
        {f"hdm05/{name}": text for name, text in HDM05.items()},
        {"hdm05/HDM_bd.asf": ASF, f"hdm05/{SQUAT}.amc": AMC},
        {"hdm05/squat1Reps/HDM_bd.ASF": ASF, f"hdm05/squat1Reps/{SQUAT}.AMC": AMC},
    ],
)
@pytest.mark.parametrize("archive", ["", "HDM05_cut_amc.zip", "hdm05/HDM05_cut_amc (1).zip"])
def test_hdm05_is_taken_as_it_comes(cmu, tmp_path, files, archive):
    data = tmp_path / "data"
    if archive:
        zipped(data / archive, files)
    else:
        with ZipFile(zipped(tmp_path / "a.zip", files)) as unpacked:
            unpacked.extractall(data)
    before = files_in(data)
    motion = Recordings(data).trial(SQUAT)
    assert (motion.name, len(motion), files_in(data), cmu.calls) == (SQUAT, 2, before, {})


def test_an_archive_that_is_cut_short_is_named(tmp_path):
    archive = zipped(tmp_path / "HDM05_cut_amc.zip", HDM05)
    archive.write_bytes(archive.read_bytes()[:200])
    assert f"{archive}: the archive is cut short" in complaint(Recordings(tmp_path), [SQUAT])


def test_the_hashes_are_those_of_the_listed_trials(data):
    without = {"07_05.amc", "131_04.amc", "135_06.amc"}
    listed = {f"{trial}.amc" for trial in trials() if not trial.startswith("HDM")}
    assert listed - known_hashes().keys() == without
    for name, expected in known_hashes().items():
        if name.endswith(".asf") or name in listed:
            assert content_hash((data / "cmu" / name).read_bytes(), Path(name).suffix) == expected, name


def test_every_listed_clip_opens(data):
    recordings = Recordings(data)
    clips = recordings.clips("train") + recordings.clips("test")
    assert [clip.action for clip in clips] == [entry.action for entry in entries()]
    assert all(len(clip.joints) == 15 for clip in clips)
    assert [len(clip) for clip in recordings.clips("test", "dance")] == [1180]


def test_markers_are_found_or_downloaded_and_the_rest_is_named(cmu, tmp_path):
    cmu.answers |= {"35_07.c3d": ["\x02P markers"], "35_08.c3d": ["Please log in"]}
    (tmp_path / "markers").mkdir()
    (table := tmp_path / "markers" / "cmu_80_10.csv").touch()
    assert Recordings(tmp_path).capture("80_10.c3d") == table
    assert Recordings(tmp_path).capture("35_07.c3d") == tmp_path / "cmu" / "35_07.c3d"
    with pytest.raises(FileError, match=r"From CMU: 35_08\.c3d .*From HDM05: .*HDM_bd_01\.amc"):
        Recordings(tmp_path).fetch(["35_07.c3d", "35_08.c3d", "HDM_bd_01"])
    assert files_in(tmp_path) == ["35_07.c3d", "cmu_80_10.csv"]
