"""The webcam source, through the real cv2.VideoCapture and a camera on the loopback address."""

import subprocess
import sys
import threading
from contextlib import closing, suppress

import numpy as np
import psutil
import pytest

from bioview.core.errors import BioviewError
from bioview.live.session import Session
from bioview.sources import cameras, webcam
from bioview.sources.camera_link import CameraLink
from bioview.sources.cameras import Camera
from bioview.sources.source import SourceLost
from bioview.sources.webcam import Webcam
from tests.sources.mjpeg_server import MjpegServer, camera_processes, number_in

pytestmark = pytest.mark.timeout(60)


def wait_until(condition):
    while not condition():
        threading.Event().wait(0.005)


@pytest.fixture(autouse=True)
def nothing_left_behind(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("OPENCV_FFMPEG_LOGLEVEL", "-8")  # As once any video file has been read.
    monkeypatch.setattr("bioview.live.session.CLOSE_WITHIN_S", 20)
    before = set(threading.enumerate())
    yield
    assert set(threading.enumerate()) <= before
    assert not camera_processes()


@pytest.fixture
def server():
    with MjpegServer() as server:
        yield server


@pytest.fixture
def camera(server):
    with closing(Webcam(server.url)) as camera:
        yield camera


def next_frame(camera):
    while not (frame := camera.read()):
        pass
    return frame


def read_until(camera, condition):
    while not condition():
        camera.read()


def test_pictures_arrive_in_order_unmirrored_and_in_bgr(server, camera):
    camera.open()
    frames = [next_frame(camera) for _ in range(8)]
    numbers = [number_in(frame.picture) for frame in frames]
    assert numbers == sorted(set(numbers))
    assert all(frame.time_s > server.sent_s[n] for frame, n in zip(frames, numbers, strict=True))
    assert frames[0].picture[-10, 10] == pytest.approx((0, 0, 255), abs=12)
    assert frames[0].joints_m is None


def test_a_slow_reader_gets_a_new_picture_and_not_a_backlog(server, camera):
    camera.open()
    first = number_in(next_frame(camera).picture)
    wait_until(lambda: server.number > first + 40)
    server.fault = "frozen"
    numbers = [first]
    while numbers[-1] != server.number:
        numbers.append(number_in(next_frame(camera).picture))
    assert len(numbers) < 20


def test_large_pictures_are_scaled_down_with_their_shape_kept():
    with MjpegServer(size=(1920, 1080)) as server, closing(Webcam(server.url)) as camera:
        camera.open()
        height, width, _ = next_frame(camera).picture.shape
    assert 0.9 < height * width / (640 * 480) <= 1
    assert width / height == pytest.approx(16 / 9, abs=0.01)


@pytest.mark.parametrize(
    ("fault", "words"), [("busy", "is busy"), ("wrong path", "no stream at that path")]
)
def test_a_refusal_is_explained_and_can_be_tried_again(server, camera, fault, words):
    server.fault = fault
    with pytest.raises(SourceLost, match=words):
        camera.open()
    camera.close()
    server.fault = None
    camera.open()
    assert number_in(next_frame(camera).picture) > 0


def test_a_missing_network_camera_does_not_answer():
    with MjpegServer() as server:
        pass
    with closing(Webcam(server.url)) as camera, pytest.raises(SourceLost, match="does not answer"):
        camera.open()


def test_a_password_is_used_but_never_shown(capfd):
    with MjpegServer(login="ada:s3cret@") as server:
        with closing(Webcam(server.url.replace("//", "//ada:s3cret%40@"))) as camera:
            camera.open()
            (process,) = camera_processes()
            visible = [camera.name, process.cmdline(), process.environ()]
        wrong = Webcam(server.url.replace("//", "//ada:s3cret-not@") + "?pwd=s3cret")
        with closing(wrong), pytest.raises(BioviewError, match="password") as refusal:
            wrong.open()
    assert not isinstance(refusal.value, SourceLost), "retrying would lock the account"
    assert "s3cret" not in str([visible, refusal.value, capfd.readouterr()])


def test_a_slow_camera_says_so_and_then_opens(server, camera, monkeypatch):
    monkeypatch.setattr(webcam, "SLOW_AFTER_S", 0.05)
    server.fault = "slow"
    opening = threading.Thread(target=camera.open)
    opening.start()
    wait_until(lambda: server.connections and "slow to open" in camera.hint)
    server.fault = None
    opening.join()
    next_frame(camera)
    assert camera.hint == ""


def test_a_camera_that_stops_sending_is_given_up(server, camera, monkeypatch):
    camera.open()
    monkeypatch.setattr(webcam, "SILENCE_LIMIT_S", 0.2)
    server.fault = "stalled"
    with pytest.raises(SourceLost, match="stopped sending"):
        read_until(camera, lambda: False)


def test_a_frozen_picture_restarts_the_camera_once(server, camera, monkeypatch):
    monkeypatch.setattr(webcam, "FROZEN_AFTER_S", 0.2)
    server.fault = "frozen"
    camera.open()
    with pytest.raises(SourceLost, match="frozen"):
        read_until(camera, lambda: False)
    camera.close()
    camera.open()
    next_frame(camera)
    assert "not changing" in camera.hint
    server.fault = None
    read_until(camera, lambda: camera.hint == "")


def test_a_covered_camera_gets_a_hint():
    black = [np.zeros((240, 320, 3), np.uint8)]
    with MjpegServer(black) as server, closing(Webcam(server.url)) as camera:
        camera.open()
        next_frame(camera)
        assert "black" in camera.hint


def test_a_session_recovers_when_the_camera_is_plugged_back_in(server, monkeypatch):
    monkeypatch.setattr("bioview.video.eyes.Eyes.see", lambda _, frame: frame)
    with Session() as session:
        session.open(Webcam(server.url))
        wait_until(lambda: session.snapshot().frame)
        server.fault = "unplugged"
        wait_until(lambda: "does not answer" in session.snapshot().problem)
        last, before = server.number, session.snapshot().frame
        server.fault = None
        wait_until(lambda: number_in(session.snapshot().frame.picture) > last)
        assert session.snapshot().frame.time_s > before.time_s
        assert session.snapshot().problem == ""


def test_the_camera_goes_off_when_bioview_is_killed(server):
    server.fault = "slow"
    program = f"from bioview.sources.webcam import Webcam; Webcam({server.url!r}).open()"
    with subprocess.Popen([sys.executable, "-c", program]) as parent:
        wait_until(lambda: server.connections)
        (process,) = camera_processes(parent.pid)
        parent.kill()
    with suppress(psutil.NoSuchProcess):
        wait_until(lambda: process.status() == psutil.STATUS_ZOMBIE)
    assert server.fault == "slow"


class TestAttachedCameras:
    """The list of devices is made up, and each index leads to the loopback camera."""

    @pytest.fixture
    def attached(self, server, monkeypatch, tmp_path):
        (tmp_path / "video2").touch()
        attached, self.opened = [Camera(2, "Desk Cam", str(tmp_path / "video2"), 200, 2)], []

        def link(index, backend):
            self.opened.append(index)
            return CameraLink(server.url)

        monkeypatch.setattr(cameras, "list_cameras", lambda: list(attached))
        monkeypatch.setattr(webcam, "CameraLink", link)
        return attached

    def test_one_that_comes_back_under_another_number_is_found(self, attached):
        with closing(Webcam()) as camera:
            camera.open()
            camera.close()
            unplugged = attached.pop()
            with pytest.raises(SourceLost, match="Desk Cam is unplugged"):
                camera.open()
            attached += [
                Camera(0, "Laptop", "", 200, 0),
                Camera(4, "Desk Cam", unplugged.path, 200, 4),
            ]
            camera.open()
        assert (camera.name, self.opened) == ("Desk Cam", [2, 4])

    def test_one_that_gives_no_picture_is_busy(self, attached, server):
        server.fault = "busy"
        with closing(Webcam("desk")) as camera, pytest.raises(SourceLost, match="Desk Cam is busy"):
            camera.open()

    @pytest.mark.skipif(sys.platform != "linux", reason="elsewhere OpenCV reports the denial")
    def test_one_that_is_denied_names_the_group(self, attached, monkeypatch):
        monkeypatch.setattr(cameras.os, "access", lambda path, mode: False)
        with closing(Webcam(2)) as camera, pytest.raises(SourceLost, match="usermod -aG video"):
            camera.open()
        assert self.opened == []
