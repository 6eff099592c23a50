"""What a recording survives: a killed process, a full disk and a slow one."""

import subprocess
import sys
import threading

import numpy as np
import pytest

from bioview.core.errors import BioviewError
from bioview.core.frame import Frame
from bioview.formats.recording_file import read_bvrec
from bioview.formats.recording_file_writer import GrowingFile
from bioview.live import recorder as recorder_module
from bioview.live.recorder import Recorder
from bioview.live.ring import Arrival
from tests.live.fakes import until

RECORD = """
import resource, sys
from pathlib import Path
import numpy as np
from bioview.core.errors import BioviewError
from bioview.core.recording import Recording
from bioview.live.headless import run
from bioview.sources.replay import Replay

joints_m = np.arange(50_000, dtype=np.float32)[:, None, None] + np.zeros((20, 3), np.float32)
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[2]),) * 2)
try:
    run(Replay(Recording(np.arange(50_000) / 300, joints_m)), record_to=Path(sys.argv[1]))
except BioviewError as error:
    sys.exit(str(error))
"""


def recording_process(path, root, most_bytes):
    pytest.importorskip("resource")
    command = [sys.executable, "-B", "-c", RECORD, path, str(most_bytes)]
    return subprocess.Popen(command, cwd=root, stderr=subprocess.PIPE, text=True)


def assert_whole(path, least_frames):
    kept = read_bvrec(path)
    assert len(kept) >= least_frames
    assert np.array_equal(kept.joints_m[:][:, 7, 1], np.arange(len(kept)))


def test_a_killed_process_leaves_all_that_it_had_committed(tmp_path, pytestconfig):
    path = tmp_path / "run.bvrec"
    with recording_process(path, pytestconfig.rootpath, 10**9) as process:
        try:
            until(lambda: path.exists() and path.stat().st_size > 100_000)
            committed = len(read_bvrec(path))
        finally:
            process.kill()
    assert_whole(path, least_frames=committed)


def test_a_full_disk_stops_with_a_message_and_keeps_what_was_written(tmp_path, pytestconfig):
    path = tmp_path / "run.bvrec"
    with recording_process(path, pytestconfig.rootpath, 150_000) as process:
        message = process.communicate(timeout=120)[1]
    assert process.returncode == 1 and len(message.splitlines()) == 1
    assert "run.bvrec could not be written" in message and "are kept" in message
    assert_whole(path, least_frames=1)


def add(recorder, index, joints=True):
    joints_m = np.full((20, 3), index, np.float32) if joints else None
    recorder.add_frame(Arrival(Frame(index / 30, joints_m), 0.0), due=True)


def test_frames_reach_the_disk_while_the_recorder_runs(tmp_path):
    recorder = Recorder(path := tmp_path / "run.bvrec", lambda _: None)
    for index in range(3):
        add(recorder, index)
        until(lambda index=index: path.exists() and len(read_bvrec(path)) == index + 1)
    assert recorder.thread.is_alive() and recorder_module.COMMIT_EVERY_S < 1
    recorder.finish()


def test_a_slow_disk_holds_nobody_up_and_its_losses_are_reported(tmp_path, monkeypatch):
    begun, may_end, append, news = threading.Event(), threading.Event(), GrowingFile.append, []

    def slow_append(*arguments):
        begun.set()
        may_end.wait()
        append(*arguments)

    monkeypatch.setattr(GrowingFile, "append", slow_append)
    monkeypatch.setattr(recorder_module, "MOST_WAITING_FRAMES", 10)
    recorder = Recorder(tmp_path / "run.bvrec", news.append)
    add(recorder, 0)
    begun.wait()
    for index in range(1, 18):
        add(recorder, index)
    may_end.set()
    recorder.finish()
    assert "too slow for 7 frames" in until(lambda: news)[0]
    assert_whole(tmp_path / "run.bvrec", least_frames=11)


def test_nothing_is_overwritten_unasked(tmp_path):
    news = []
    recorder = Recorder(path := tmp_path / "run.bvrec", news.append)
    path.write_text("made meanwhile")
    add(recorder, 0)
    assert "already exists" in until(lambda: news)[0]
    with pytest.raises(BioviewError, match="already exists"):
        Recorder(path, print)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["made meanwhile"]


def test_a_file_to_be_replaced_stays_until_there_is_a_frame(tmp_path):
    (path := tmp_path / "run.bvrec").write_text("earlier")
    news = []
    Recorder(path, news.append, force=True).finish()
    assert "No frame came" in until(lambda: news)[0] and path.read_text() == "earlier"


def test_pictures_alone_are_not_recorded_as_nothing(tmp_path):
    news = []
    add(Recorder(tmp_path / "run.bvrec", news.append), 0, joints=False)
    assert "--video" in until(lambda: news)[0] and list(tmp_path.iterdir()) == []
