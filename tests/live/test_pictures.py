"""Sources with pictures: seeing them live, without lag, and recording them."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from bioview.core.body import JOINT_NAMES
from bioview.core.errors import BioviewError
from bioview.core.frame import Frame
from bioview.core.sight import Sight
from bioview.formats.recording_file import read_bvrec
from bioview.live import headless, worker
from bioview.live.session import Session
from bioview.recognition.deciding import analyse_window
from bioview.recognition.events import find_events
from bioview.recognition.training import train_model
from bioview.sources import synthetic
from bioview.sources.replay import Replay
from bioview.video import eyes, perception
from bioview.video.perception import perceive, seeing_for
from tests.live.fakes import Device, feed, is_at, shown, until
from tests.sources.kinect_scenes import standing

PATHWAYS = ("form", "motion")
SEEING = seeing_for("default", PATHWAYS, box="motion")
GREY = np.full((48, 64, 3), 90, np.uint8)


def filmed(script):
    take = synthetic.stream(script, rate_hz=15, pictures=True)
    pictures = [picture[::2, ::2].copy() for picture in take.recording.pictures(0)]
    film = replace(take.recording, joints_m=None, pictures=lambda first: iter(pictures[first:]))
    return replace(take, recording=film)


@pytest.fixture(scope="module")
def film():
    return filmed(["jumping_jack", "squat"]).recording


@pytest.fixture(scope="module")
def model():
    take = filmed(["jumping_jack", "squat", "jumping_jack", "squat"])
    seen = replace(take, recording=perceive(take.recording, SEEING))
    return train_model([seen], pathways=PATHWAYS)


class SlowEyes:
    """Sees a picture only when it is allowed to."""

    def __init__(self):
        self.begun, self.may_see, self.seen_s = threading.Event(), threading.Event(), []

    def see(self, frame):
        self.begun.set()
        self.may_see.wait()
        self.seen_s.append(frame.time_s)
        return replace(frame, sight=Sight(None))


@pytest.fixture
def slow_eyes(monkeypatch):
    slow = SlowEyes()
    monkeypatch.setattr(eyes, "Eyes", lambda _: slow)
    yield slow
    slow.may_see.set()


def test_slow_seeing_takes_the_newest_picture(session, device, slow_eyes):
    device.script.put(Frame(0.0, picture=GREY))
    slow_eyes.begun.wait()
    for index in range(1, 10):
        device.script.put(Frame(index / 10, picture=GREY))
    shown(session, lambda now: is_at(now.frame, 0.9) and now.rates.dropped_frames == 8)
    slow_eyes.may_see.set()
    shown(session, lambda now: is_at(now.frame, 0.9) and now.frame.sight)
    assert slow_eyes.seen_s == [0.0, 0.9]


@pytest.fixture
def blas_threads():
    """Two at first. Only the first thread to set a limit may change it, so that thread ends."""

    def on_a_thread(work):
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(work).result()

    limits = on_a_thread(lambda: threadpool_limits(2, "blas"))
    yield lambda: {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}
    on_a_thread(limits.restore_original_limits)


def test_blas_gets_its_threads_back_when_the_last_camera_closes(slow_eyes, patient, blas_threads):
    slow_eyes.may_see.set()
    with Session() as first, Session() as second:
        for each in (first, second):
            each.open(camera := Device())
            camera.script.put(Frame(0.0, picture=GREY))
            shown(each, lambda now: now.frame and now.frame.sight)
        first.close()
        assert blas_threads() == {1}
        second.close()
        assert blas_threads() == {2}


def test_a_sensors_skeleton_never_waits_for_its_picture(session, device, slow_eyes, stream):
    frames = [replace(frame, picture=GREY) for frame in islice(stream.frames(), 10)]
    feed(session, device, frames)
    snapshot = session.snapshot()
    assert len(snapshot.recent) == 10 and snapshot.analysis and slow_eyes.seen_s == []
    slow_eyes.may_see.set()
    shown(session, lambda now: now.recent[-1].sight)


def test_seeing_that_fails_leaves_the_picture_and_says_why(session, device, monkeypatch):
    monkeypatch.setattr(eyes.Eyes, "see", lambda *_: 1 / 0)
    device.script.put(Frame(0.0, picture=GREY))
    snapshot = shown(session, lambda now: now.problem)
    assert "Seeing the picture failed" in snapshot.problem and snapshot.frame.picture is GREY


def test_a_listener_that_raises_does_not_end_seeing(session, device, slow_eyes):
    slow_eyes.may_see.set()
    stop = session.listen(on_frame=lambda _: 1 / 0)
    device.script.put(Frame(0.0, picture=GREY))
    shown(session, lambda now: "ZeroDivisionError" in now.problem)
    stop()
    device.script.put(Frame(0.1, picture=GREY))
    shown(session, lambda now: is_at(now.frame, 0.1) and now.frame.sight and not now.problem)


def test_a_filmed_run_gives_the_same_events_again(session, model, film, tmp_path, monkeypatch):
    monkeypatch.setattr(worker, "_SIGHT_WAIT_S", 60)
    session.open_recording(device := Device(), tmp_path / "film.bvrec", video=True, force=False)
    feed(session, device, film.frames())
    session.close()
    recorded = read_bvrec(tmp_path / "film.bvrec")
    assert list(recorded.events) == find_events(model, perceive(recorded, SEEING)) != []


def test_a_filmed_sensor_gives_the_same_decisions(session, model, film, tmp_path, monkeypatch):
    monkeypatch.setattr(worker, "_SIGHT_WAIT_S", 60)
    height, width, _ = next(film.pictures(0)).shape
    joints_m = standing(0, 2.5, JOINT_NAMES).astype(np.float32)
    joints_px = (joints_m[:, :2] + (0, 0.3)) * -0.4 * height + (width / 2, height / 2)
    sight = Sight((0, 0, width, height), joints_px.astype(np.float32), sensed=True)
    session.open_recording(device := Device(), tmp_path / "film.bvrec", video=True, force=False)
    previous_s = -np.inf
    for frame in film.between(0, 3).frames():
        feed(session, device, [replace(frame, joints_m=joints_m, sight=sight)], previous_s)
        live = shown(session, lambda now: now.recent[-1].sight.seeing.features)
        previous_s = frame.time_s
    session.close()
    again = perceive(read_bvrec(tmp_path / "film.bvrec"), model.seeing)
    window = again.between(live.analysis.time_s - model.history_s, live.analysis.time_s)
    assert np.array_equal(again.sights[-1].joints_px, sight.joints_px)
    # BLAS had one thread while the camera was open, and rounds differently with more.
    replayed = analyse_window(model, window).memberships
    assert replayed == pytest.approx(live.analysis.memberships, rel=1e-3, abs=0)


def test_rewind_has_pictures_but_saves_them_only_when_asked(session, device, stream, tmp_path):
    session.set_model(None)
    shades = (np.full_like(GREY, 10 * index) for index in range(20))
    feed(session, device, map(lambda f, p: replace(f, picture=p), stream.frames(), shades))
    session.pause()
    assert session.settle(stream.time_s[7]).frame.picture.mean() == pytest.approx(70, abs=1)
    for video in (False, True):
        session.save_stretch(tmp_path / f"{video}.bvrec", stream.time_s[9] + 0.02, video=video)
    session.close()
    plain, whole = (until(lambda v=v: list(tmp_path.glob(f"{v}.*")))[0] for v in (False, True))
    shades = [round(frame.picture.mean() / 10) for frame in read_bvrec(whole).frames()]
    assert read_bvrec(plain).pictures is None and shades == list(range(20))[-len(shades) :]
    assert 10 <= len(shades) <= 13


def test_without_a_window_a_source_that_feeds_no_pathway_is_an_error(model, stream, monkeypatch):
    monkeypatch.setattr(headless, "_PATIENCE_S", 0.0)
    with pytest.raises(BioviewError, match="has no picture"):
        headless.run(Replay(stream), model)


def test_a_videos_paused_moment_is_that_of_the_whole_file(session, model, film):
    session.open(Replay(film))
    snapshot, seen = session.settle(2.0), perceive(film, SEEING)
    window = seen.between(snapshot.frame.time_s - model.history_s, snapshot.frame.time_s)
    assert np.array_equal(snapshot.analysis.memberships, analyse_window(model, window).memberships)
    assert list(snapshot.events) == find_events(model, seen)
    assert snapshot.frame.picture is not None and snapshot.frame.sight


def test_a_seek_does_not_wait_for_the_whole_video_to_be_seen(session, film, monkeypatch):
    def endless(recording, seeing, progress):
        while not threading.Event().wait(0.01):
            progress("Watching", 0, 1)

    monkeypatch.setattr(perception, "perceive", endless)
    session.open(Replay(film))
    session.pause()
    session.seek(film.labels[0].end_s - 0.5)
    snapshot = shown(session, lambda now: now.settled)
    assert snapshot.playback.surveyed == 0 and len(snapshot.recent) > 10
    assert snapshot.analysis.action == film.labels[0].action
