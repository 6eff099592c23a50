"""A webcam or a network camera, as a source of pictures."""

import sys
import threading
import time

import numpy as np

from bioview.core.arrays import Picture
from bioview.core.errors import BioviewError
from bioview.core.frame import Frame
from bioview.sources import cameras
from bioview.sources.camera_link import CameraLink, Cause
from bioview.sources.cameras import Camera
from bioview.sources.source import SourceLost

SLOW_AFTER_S = 3.0
OPEN_LIMIT_S = 30.0
SILENCE_LIMIT_S = 4.0
FROZEN_AFTER_S = 4.0
_WAIT_S = 0.1
_BLACK_LEVEL = 20

_PRIVACY = {
    "win32": "in Settings > Privacy & security > Camera, let desktop apps use it",
    "darwin": "in System Settings > Privacy & Security > Camera, allow your terminal",
}
_EXPLANATIONS = {
    Cause.PASSWORD: "refused the user name or password. Put them in the URL, as in "
    "rtsp://user:password@host/path.",
    Cause.WRONG_PATH: "has no stream at that path. Look up its stream URL in the camera's manual.",
    Cause.BUSY: "is busy. Close the other program that is using it.",
    Cause.NOT_ALLOWED: f"may not be used yet: {_PRIVACY['darwin']}.",
    Cause.UNREACHABLE: "does not answer. Check its address, its power and the network.",
    Cause.NOT_LIVE: "holds a video file, not a live camera. Download the file, and open that.",
    Cause.CRASHED: "made OpenCV fail. If that goes on, reinstall opencv-python-headless.",
}


class Webcam:
    """The first camera, one with a given number or name, or one at a URL."""

    mirror_view = True

    def __init__(self, which: int | str | None = None) -> None:
        self._url = ""
        if isinstance(which, str) and cameras.is_camera_url(which):
            self._url = cameras.stream_url(which)
        self.name = cameras.shown(self._url) or ("webcam" if which is None else f"webcam:{which}")
        self.hint = ""
        self._which = which
        self._camera: Camera | None = None
        self._other_cameras: list[Camera] = []
        self._link: CameraLink | None = None
        self._first: Frame | None = None
        self._interrupted = threading.Event()
        self._heard_s = 0.0
        self._stillness = _Stillness()

    def open(self) -> None:
        """Return once the first picture has come, since a busy camera may open and send none."""
        if self._interrupted.is_set():
            return
        self._link = link = CameraLink(self._url) if self._url else self._link_to_device()
        started_s = time.perf_counter()
        while not self._interrupted.is_set():
            self._first, self._heard_s = link.take(_WAIT_S), time.perf_counter()
            if self._first:
                return
            if link.ended or self._heard_s - started_s > OPEN_LIMIT_S:
                raise self._refusal(link.cause)
            if self._heard_s - started_s > SLOW_AFTER_S:
                self.hint = f"{self.name} is slow to open. Still trying."

    def read(self) -> Frame | None:
        if self._link is None or self._interrupted.is_set():
            return None
        frame, self._first = self._link.take(0 if self._first else _WAIT_S) or self._first, None
        if frame and frame.picture is not None:
            self._heard_s = time.perf_counter()
            self._watch(frame.time_s, frame.picture)
        elif self._link.ended:
            raise SourceLost(f"{self.name} was disconnected. Check its cable or its network.")
        elif time.perf_counter() - self._heard_s > SILENCE_LIMIT_S:
            raise SourceLost(f"{self.name} has stopped sending pictures, and is being restarted.")
        return frame

    def close(self) -> None:
        if self._link:
            self._link.close()
        self._link, self._first, self.hint = None, None, ""

    def interrupt(self) -> None:
        self._interrupted.set()

    def lock_onto(self, other: int) -> None:
        """A camera gives only pictures: the people in them are told apart where they are seen."""

    def pick(self, x_px: float, y_px: float) -> None:
        """As for `lock_onto`."""

    def _link_to_device(self) -> CameraLink:
        attached = cameras.list_cameras()
        if self._camera:
            camera = cameras.find_again(attached, self._camera, self._other_cameras)
        else:
            camera = cameras.choose(attached, self._which)
        self._camera, self.name = camera, camera.name
        self._other_cameras = [other for other in attached if other != camera]
        if fix := cameras.access_fix(camera):
            raise SourceLost(f"You may not use {self.name}. {fix}")
        return CameraLink(camera.index, camera.backend)

    def _refusal(self, cause: Cause | None) -> BioviewError:
        if cause:
            # Trying a wrong password again and again makes many cameras lock the account.
            error = BioviewError if cause in (Cause.PASSWORD, Cause.NOT_LIVE) else SourceLost
            return error(f"{self.name} {_EXPLANATIONS[cause]}")
        if self._url:
            return SourceLost(
                f"{self.name} sends no video. Give the URL of its stream, not of its web page."
            )
        privacy = f", or {_PRIVACY[sys.platform]}" if sys.platform in _PRIVACY else ""
        return SourceLost(
            f"{self.name} is busy or blocked. Close any other program that is using it{privacy}."
        )

    def _watch(self, time_s: float, picture: Picture) -> None:
        """Restart a frozen camera once. If that changes nothing, its picture is truly still."""
        stillness = self._stillness
        stillness.update(time_s, picture)
        frozen = stillness.duration_s > FROZEN_AFTER_S
        if frozen and not stillness.restarted:
            stillness.restarted = True
            raise SourceLost(f"{self.name}'s picture has frozen, and it is being restarted.")
        if stillness.sample.max() < _BLACK_LEVEL:
            self.hint = "The picture is black. Uncover the camera, or switch on a light."
        else:
            self.hint = "The picture is not changing. Check the camera." if frozen else ""


class _Stillness:
    """For how long the picture has been exactly the same, which a sensor's noise never allows."""

    def __init__(self) -> None:
        self.sample: Picture = np.zeros(0, np.uint8)
        self.duration_s = 0.0
        self.restarted = False
        self._changed_s = 0.0

    def update(self, time_s: float, picture: Picture) -> None:
        sample = picture[::8, ::8]
        if not np.array_equal(sample, self.sample):
            self.sample, self._changed_s, self.restarted = sample.copy(), time_s, False
        self.duration_s = time_s - self._changed_s
