"""Each fault of a live run, in the real window: it says what is wrong, and closes cleanly.

The camera is the real one on the loopback address, and the Kinect is the real adapter on a fake.
"""

import math
import threading
import time
from dataclasses import replace

import pytest

from bioview.live import observing, pipeline, session, worker
from bioview.sources import cameras, kinect, kinect_bindings, webcam
from bioview.sources.opening import open_source
from tests.live.fakes import Device, our_threads
from tests.sources.fake_kinect import FakeKinect
from tests.sources.kinect_scenes import moment
from tests.sources.mjpeg_server import MjpegServer, camera_processes


@pytest.fixture(autouse=True)
def only_closing_ends_a_wait(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(session, "CLOSE_WITHIN_S", 20)
    monkeypatch.setattr(webcam, "OPEN_LIMIT_S", math.inf)
    monkeypatch.setattr(webcam, "SILENCE_LIMIT_S", math.inf)
    monkeypatch.setattr(kinect, "RESTART_AFTER_S", math.inf)
    monkeypatch.setattr("bioview.video.eyes.new_tracker", lambda _: None)


@pytest.fixture
def server():
    with MjpegServer() as server:
        yield server


def says(user, words):
    window = user.window
    user.until(lambda: words in f"{window.notice.text} {window.verdict.verdict.hint}")


def closes_cleanly(user):
    user.window.close()
    assert not our_threads() and not camera_processes()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("camera")]


def test_a_missing_camera(user, monkeypatch):
    monkeypatch.setattr(cameras, "list_cameras", list)
    user.window.opener.use_source(open_source("webcam"))
    says(user, "No camera was found")
    closes_cleanly(user)


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("busy", "is busy"),
        ("denied", "refused the user name or password"),
        ("slow", "slow to open"),
        ("frozen", "not changing"),
    ],
)
def test_a_camera_that_starts_badly(user, server, monkeypatch, fault, words):
    monkeypatch.setattr(webcam, "SLOW_AFTER_S", 0.5)
    monkeypatch.setattr(webcam, "FROZEN_AFTER_S", 0.1)
    server.fault = fault
    url = server.url.replace("//", "//ada:s3cret@") + "?key=s3cret"
    user.window.opener.use_source(open_source(url))
    user.until(lambda: server.connections)
    says(user, words)
    assert "s3cret" not in f"{user.window.windowTitle()} {user.shown}"
    closes_cleanly(user)


@pytest.mark.parametrize(
    ("fault", "words"), [("stalled", "has stopped sending"), ("unplugged", "does not answer")]
)
def test_a_camera_that_fails_comes_back_and_fails_again(user, server, monkeypatch, fault, words):
    monkeypatch.setattr(pipeline, "SILENCE_S", 0.3)
    user.window.opener.use_source(open_source(server.url))
    for _ in range(2):
        server.fault = None
        user.until(lambda: user.shown.frame and not user.window.notice.text)
        server.fault = fault
        says(user, words)
    closes_cleanly(user)


def test_a_kinect_that_keeps_reconnecting(user, monkeypatch):
    monkeypatch.setattr(kinect_bindings, "load", (sensor := FakeKinect()).bindings)
    monkeypatch.setattr(kinect, "SILENT_AFTER_S", 0.05)
    user.window.opener.use_source(source := open_source("kinect"))
    for number in range(4):
        before = user.shown.frame
        sensor.moments.append(moment(number, {number + 1: (0.0, 2.5)}))
        sensor.IsAvailable = True
        user.until(lambda before=before: user.shown.frame is not before)
        assert math.isfinite(user.shown.frame.joints_m.sum()), "the performer was not known again"
        sensor.IsAvailable = False
        user.until(lambda: "disconnected" in source.hint or "reconnecting" in source.hint)
    says(user, "keeps reconnecting")
    closes_cleanly(user)
    assert not sensor.is_open


@pytest.fixture
def send(user, performance):
    user.window.opener.use_source(device := Device())

    def send(stamps_s):
        for frame, stamp_s in zip(performance[0].frames(), stamps_s, strict=False):
            device.script.put(replace(frame, time_s=stamp_s))

    return send


def test_timestamps_that_jump_and_repeat(user, send):
    send([5.0, 5.0, 5.0, 9e9, 0.0, math.nan] * 5)
    user.until(lambda: user.shown.analysis and user.shown.recent[1:])
    assert not user.window.notice.text and user.shown.frame.time_s < 1000
    closes_cleanly(user)


def test_a_worker_that_raises(user, send, monkeypatch):
    monkeypatch.setattr(worker, "analyse_window", lambda *_: 1 / 0)
    send([0.0])
    says(user, "Recognition failed")
    closes_cleanly(user)


def test_a_worker_that_falls_behind(user, send, monkeypatch):
    def slow(*arguments):
        while not user.window.isHidden():
            time.sleep(0.01)
        return analyse_window(*arguments)

    send([0.0])
    user.until(lambda: user.shown.analysis)
    analyse_window = worker.analyse_window
    monkeypatch.setattr(worker, "analyse_window", slow)
    monkeypatch.setattr(observing, "_BEHIND_S", 0.05)
    send([0.1, 0.2, 0.3])
    says(user, "falling behind")
    user.until(lambda: user.shown.frame.time_s == pytest.approx(0.3))
    closes_cleanly(user)
