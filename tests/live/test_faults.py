"""Sources and workers that misbehave, and closing while they do."""

import subprocess
import sys
import threading
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from bioview.core.errors import BioviewError
from bioview.formats.recording_file import read_bvrec
from bioview.live import headless, observing, pipeline, worker
from bioview.recognition.deciding import analyse_window
from bioview.sources.source import SourceLost
from tests.live.fakes import HANG, Device, feed, is_at, our_threads, shown, until


def test_a_lost_device_is_reported_and_opened_again(session, stream):
    session.open(device := Device(SourceLost("It is unplugged.")))
    snapshot = shown(session, lambda now: now.problem)
    assert (snapshot.problem, snapshot.status) == ("It is unplugged.", "Trying Test device again…")
    feed(session, device, islice(stream.frames(), 3))
    assert session.snapshot().problem == "" and (device.opened, device.closed) == (2, 1)


def test_a_drivers_own_error_is_survived(session, device, stream):
    device.script.put(OSError("the driver fell over"))
    assert "the driver fell over" in shown(session, lambda now: now.problem).problem
    feed(session, device, islice(stream.frames(), 3))
    assert session.snapshot().problem == ""


def test_a_device_that_cannot_work_is_not_tried_again(session):
    session.open(device := Device(BioviewError("There is no Kinect on this system.")))
    with pytest.raises(BioviewError, match="no Kinect"):
        session.settle(1.0)
    assert shown(session, lambda now: now.ended).status == "Cannot read Test device."
    assert (device.opened, device.closed) == (1, 1)


def test_timestamps_that_jump_and_repeat_do_not_stop_recognition(session, device, stream):
    stamps_s = [100.0, 100.1, 100.1, 100.1, 4000.0, 4000.1, 0.0, 0.1, np.nan, 0.3, 0.4, 0.5]
    times_s = []
    session.listen(on_frame=lambda frame: times_s.append(frame.time_s))
    for frame, stamp_s in zip(stream.frames(), stamps_s, strict=False):
        device.script.put(replace(frame, time_s=stamp_s))
    until(lambda: len(times_s) == len(stamps_s))
    shown(session, lambda now: now.analysis and now.analysis.time_s > times_s[-1] - 0.1)
    assert times_s[0] == 0 and (np.diff(times_s) > 0).all() and times_s[-1] < 100


@pytest.mark.parametrize("reading", [None, HANG], ids=["silent", "hung"])
def test_a_silent_device_shows_no_action_and_its_event_ends(
    session, device, stream, expected, monkeypatch, reading
):
    feed(session, device, stream.between(0, expected[0].decided_s).frames())
    assert session.snapshot().current
    device.script.put(reading)
    monkeypatch.setattr(pipeline, "SILENCE_S", 0.0)
    snapshot = shown(session, lambda now: not now.events[-1].ongoing)
    assert snapshot.analysis is snapshot.current is None
    assert "has stopped sending" in snapshot.problem


def test_a_worker_that_raises_says_so_and_recovers(session, device, stream, monkeypatch):
    frames = list(stream.frames())
    with monkeypatch.context() as patch:
        patch.setattr(worker, "analyse_window", lambda *_: 1 / 0)
        device.script.put(frames[0])
        snapshot = shown(session, lambda now: now.problem)
    assert "Recognition failed (ZeroDivisionError" in snapshot.problem and snapshot.frame
    feed(session, device, frames[1:10], previous_s=0.0)
    assert session.snapshot().problem == ""


@pytest.fixture
def slow_worker(monkeypatch):
    """Call it to hold up the next decision. It gives the events `begun` and `may_end`."""
    begun, may_end = threading.Event(), threading.Event()

    def held_up(*arguments):
        begun.set()
        may_end.wait()
        return analyse_window(*arguments)

    def hold():
        monkeypatch.setattr(worker, "analyse_window", held_up)
        return begun, may_end

    yield hold
    may_end.set()


@pytest.mark.parametrize(
    ("catch_up_s", "decided"), [(0, [0, 1, 11]), (99, range(12))], ids=["slow", "a hiccup"]
)
def test_a_worker_that_was_held_up_catches_up_or_skips_and_counts(
    session, device, stream, slow_worker, monkeypatch, catch_up_s, decided
):
    monkeypatch.setattr(worker, "CATCH_UP_S", catch_up_s)
    frames = [replace(frame, time_s=i / 10) for i, frame in enumerate(islice(stream.frames(), 12))]
    feed(session, device, frames[:1])
    begun, may_end = slow_worker()
    device.script.put(frames[1])
    begun.wait()
    for frame in frames[2:]:
        device.script.put(frame)
    monkeypatch.setattr(observing, "_BEHIND_S", 0.0)
    behind = shown(session, lambda now: is_at(now.frame, 1.1))
    assert behind.analysis.time_s == 0 and "falling behind" in behind.problem
    may_end.set()
    caught_up = shown(session, lambda now: is_at(now.analysis, 1.1))
    assert caught_up.rates.skipped_windows == 12 - len(decided)
    assert caught_up.history.time_s.tolist() == [tick / 10 for tick in decided]


@pytest.mark.parametrize(
    ("opening", "reading"),
    [(HANG, None), (None, HANG), (SourceLost("Busy."), None), (None, SourceLost("Unplugged."))],
    ids=["slow to open", "hung", "busy", "unplugged"],
)
def test_closing_during_a_fault_leaves_no_thread(session, stream, tmp_path, opening, reading):
    session.open(device := Device(opening))
    session.start_recording(tmp_path / "run.bvrec")
    if opening is None:
        feed(session, device, islice(stream.frames(), 5))
        session.rewind()
        device.script.put(reading)
    until(lambda: device.hanging.is_set() or session.snapshot().problem)
    session.close()
    assert our_threads() == [] and device.closed == device.opened
    assert (tmp_path / "run.bvrec").exists() == (opening is None)


def test_closing_does_not_wait_for_a_stuck_worker(
    session, device, stream, slow_worker, tmp_path, monkeypatch
):
    monkeypatch.setattr("bioview.live.session.CLOSE_WITHIN_S", 0.05)
    session.start_recording(tmp_path / "run.bvrec")
    begun, _ = slow_worker()
    device.script.put(next(stream.frames()))
    begun.wait()
    session.close()
    until(lambda: our_threads() == ["bioview-worker"])
    assert len(read_bvrec(tmp_path / "run.bvrec")) == 1


def test_a_recording_that_is_stopped_waits_for_the_event_on_its_last_frame(
    session, device, stream, expected, slow_worker, tmp_path
):
    *earlier, last = stream.between(0, expected[0].decided_s).frames()
    recorder = session.start_recording(tmp_path / "run.bvrec")
    feed(session, device, earlier)
    begun, may_end = slow_worker()
    device.script.put(last)
    begun.wait()
    session.stop_recording()
    may_end.set()
    recorder.thread.join()
    assert [event.decided_s for event in read_bvrec(recorder.path).events] == [last.time_s]


STUCK_IN_A_DRIVER = """
import sys
from pathlib import Path
from bioview.core.body import nobody
from bioview.core.frame import Frame
from bioview.live.session import Session
from tests.live.fakes import HANG, Device

for name in ("closed", "never closed"):
    session, device = Session(), Device()
    device.interrupt = lambda: None
    for step in (*(Frame(index / 30, nobody()) for index in range(9)), HANG):
        device.script.put(step)
    session.open_recording(device, Path(sys.argv[1], name), video=False, force=False)
    device.hanging.wait()
    if name == "closed":
        session.close()
"""


def test_the_program_ends_with_whole_files_though_a_driver_never_returns(pytestconfig, tmp_path):
    command = [sys.executable, "-c", STUCK_IN_A_DRIVER, tmp_path]
    ended = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, timeout=120)
    assert (ended.returncode, ended.stderr) == (0, b"")
    assert [len(read_bvrec(path)) for path in tmp_path.iterdir()] == [9, 9]


def test_without_a_window_a_missing_device_is_an_error(monkeypatch, tmp_path):
    monkeypatch.setattr(headless, "_PATIENCE_S", 0.0)
    with pytest.raises(BioviewError, match="No camera"):
        headless.run(Device(*[SourceLost("No camera.")] * 99), record_to=tmp_path / "run.bvrec")
    assert list(tmp_path.iterdir()) == []


def test_ctrl_c_still_reports_the_open_event(model, stream, expected, patient, monkeypatch):
    device, heard = Device(), []

    def interrupted(_, session, duration_s):
        feed(session, device, stream.between(0, expected[0].decided_s).frames())
        raise KeyboardInterrupt

    monkeypatch.setattr(headless._Watch, "follow", interrupted)
    headless.run(device, model, on_event=heard.append)
    assert [(e.action, e.ongoing) for e in heard] == [
        (expected[0].action, b) for b in (True, False)
    ]
