"""A Kinect v2, as a source of skeletons and pictures."""

import threading
import time
from collections import deque
from contextlib import suppress

import numpy as np

from bioview.core.arrays import Floats, Picture
from bioview.core.body import Joint
from bioview.core.frame import Frame
from bioview.core.sight import Box, Sight
from bioview.sources import kinect_bindings
from bioview.sources.kinect_sensor import INFERRED, NOT_TRACKED, BodyFrame, SensedBody, Sensor
from bioview.sources.people import PerformerLock
from bioview.sources.source import SourceLost

SILENT_AFTER_S = 1.0
RESTART_AFTER_S = 12.0
"""The driver reconnects by itself within a few seconds, and a restart would only delay that."""
NO_SENSOR_FIX = "Connect its power supply and a USB 3 port, or use 'webcam'."

_RECONNECTING = (
    "The Kinect keeps reconnecting. Let Windows use its microphone, "
    "and give it a USB 3 port of its own."
)
_START_UP_S = 4.0
_WAIT_S = 0.2
_POLL_S = 0.003
_FARTHEST_M = 4.2
_FLOOR_EASING = 0.05
_UP = np.array([0.0, 1.0, 0.0])

# The first 20 joints come in bioview's order, but the shoulders meet at SpineShoulder, not Neck.
_JOINTS = [20 if joint is Joint.ShoulderCenter else int(joint) for joint in Joint]
_LEGS = [*range(Joint.KneeLeft, Joint.FootLeft + 1), *range(Joint.KneeRight, Joint.FootRight + 1)]


class Kinect:
    name = "Kinect"
    mirror_view = True

    def __init__(self) -> None:
        self.hint = ""
        self._sensor: Sensor | None = None
        self._errors: tuple[type[Exception], ...] = (OSError,)
        self._interrupted = threading.Event()
        self._lock = PerformerLock()
        self._level = _Level()
        self._people_px: dict[int, Floats] = {}
        self._picture: Picture | None = None
        self._heard_s = self._pictured_s = 0.0
        self._sensor_time_s: float | None = None
        self._dropouts_s: deque[float] = deque(maxlen=3)

    def open(self) -> None:
        bindings = kinect_bindings.load()
        self._errors = (OSError, bindings.error)
        try:
            self._sensor = Sensor(bindings)
            self._sensor.open()
        except self._errors as error:
            raise _driver_failure(error) from None
        self._heard_s = time.monotonic()

    def read(self) -> Frame | None:
        if self._sensor is None:
            return None
        try:
            return self._poll(self._sensor)
        except self._errors as error:
            raise _driver_failure(error) from None

    def close(self) -> None:
        sensor, self._sensor, self.hint = self._sensor, None, ""
        if sensor:
            with suppress(*self._errors):
                sensor.close()

    def interrupt(self) -> None:
        self._interrupted.set()

    def lock_onto(self, other: int) -> None:
        self._lock.lock_onto(other)

    def pick(self, x_px: float, y_px: float) -> None:
        """Follow the person nearest to a point of the picture."""
        gaps_px = {
            who: np.nanmin(np.hypot(*(joints_px - (x_px, y_px)).T))
            for who, joints_px in self._people_px.items()
        }
        if gaps_px:
            self._lock.follow(min(gaps_px, key=gaps_px.__getitem__))

    def _poll(self, sensor: Sensor) -> Frame | None:
        deadline_s = time.monotonic() + _WAIT_S
        while time.monotonic() < deadline_s and not self._interrupted.is_set():
            if (sensed := sensor.bodies()) and sensed.time_s != self._sensor_time_s:
                self._note_arrival(sensed.time_s, sensor.picture())
                return self._frame(sensed)
            time.sleep(_POLL_S)  # On Windows, waiting on an event would take 15 ms.
        self._explain_silence(sensor.available)
        return None

    def _note_arrival(self, sensor_time_s: float, picture: Picture | None) -> None:
        now_s = time.monotonic()
        if self._sensor_time_s is not None and now_s - self._heard_s > SILENT_AFTER_S:
            self._dropouts_s.append(now_s)
        self._heard_s, self._sensor_time_s = now_s, sensor_time_s
        # In dim light colour comes at half the rate of bodies, so a picture may serve twice.
        if picture is not None:
            self._picture, self._pictured_s = picture, now_s
        elif now_s - self._pictured_s > SILENT_AFTER_S:
            self._picture = None

    def _frame(self, sensed: BodyFrame) -> Frame:
        self._level.update(sensed.floor, at_once=not (sensed.bodies and self._people_px))
        people = {who: _seen_joints(body) for who, body in sensed.bodies.items()}
        levelled = {who: self._level.apply(joints_m) for who, (joints_m, _) in people.items()}
        joints_m, others_m = self._lock.split(sensed.time_s, levelled)
        self._people_px = {who: px for who, (_, px) in people.items() if np.isfinite(px).any()}
        self.hint = self._advice(joints_m)
        sight = None if self._picture is None else self._sight()
        return Frame(sensed.time_s, joints_m, self._picture, sight, others_m, self._level.floor)

    def _sight(self) -> Sight:
        who, people_px = self._lock.performer, self._people_px
        others_px = tuple(_box(joints_px) for other, joints_px in people_px.items() if other != who)
        if who is None or who not in people_px:
            return Sight(None, others_px=others_px, sensed=True)
        return Sight(_box(people_px[who]), people_px[who], others_px, sensed=True)

    def _advice(self, joints_m: Floats) -> str:
        if joints_m[Joint.HipCenter, 2] > _FARTHEST_M:
            return "Step closer: the Kinect loses people at 4.5 m"
        return _RECONNECTING if self._keeps_dropping_out() else ""

    def _keeps_dropping_out(self) -> bool:
        return len(self._dropouts_s) == 3 and time.monotonic() - self._dropouts_s[0] < 60

    def _explain_silence(self, available: bool) -> None:
        silence_s = time.monotonic() - self._heard_s
        if self._keeps_dropping_out():
            message = _RECONNECTING
        elif available:
            message = "The Kinect is connected but sends nothing. Try another USB 3 port."
        elif self._sensor_time_s is None:
            message = f"No Kinect answers. {NO_SENSOR_FIX}"
        else:
            message = "The Kinect was disconnected. Waiting for it to come back."
        if silence_s > RESTART_AFTER_S:
            raise SourceLost(message)
        if silence_s > SILENT_AFTER_S:
            starting = self._sensor_time_s is None and silence_s < _START_UP_S
            self.hint = "The Kinect is starting." if starting else message


def _driver_failure(error: Exception) -> SourceLost:
    return SourceLost(f"The Kinect's driver failed: {error}. Unplug it, and plug it back in.")


def _box(joints_px: Floats) -> Box:
    left, top = np.nanmin(joints_px, axis=0).tolist()
    right, bottom = np.nanmax(joints_px, axis=0).tolist()
    return left, top, right - left, bottom - top


def _seen_joints(body: SensedBody) -> tuple[Floats, Floats]:
    """The 20 joints in metres and in pixels, NaN where lost.

    An inferred joint is kept, as it is usually hidden for a moment behind another. But legs below
    the picture or behind a desk are inferred too, and thrash about.
    """
    joints_m, joints_px = body.joints_m[_JOINTS], body.joints_px[_JOINTS]
    states = body.states[_JOINTS]
    lost = (states == NOT_TRACKED) | ~np.isfinite(joints_m).all(axis=1)
    guessed = states[_LEGS] <= INFERRED
    if body.cut_off_below or guessed.all():
        lost[_LEGS] |= guessed
    joints_m[lost] = np.nan
    joints_px[lost | ~np.isfinite(joints_px).all(axis=1)] = np.nan
    return joints_m, joints_px


class _Level:
    """Turns bodies about the sensor, so that y is up however the sensor is tilted."""

    def __init__(self) -> None:
        self.floor: Floats | None = None
        self._normal = _UP
        self._rotation = np.eye(3, dtype=np.float32)

    def update(self, plane: Floats, at_once: bool) -> None:
        """While someone is in view it changes gently, or the change would pass for a movement."""
        length = np.linalg.norm(plane[:3])
        if not (np.isfinite(plane).all() and plane[1] > 0.5 * length):
            return
        normal = self._normal + (1 if at_once else _FLOOR_EASING) * (
            plane[:3] / length - self._normal
        )
        self._normal = normal / np.linalg.norm(normal)
        right = np.cross(self._normal, (0, 0, 1))
        right /= np.linalg.norm(right)
        self._rotation = np.array([right, self._normal, np.cross(right, self._normal)], np.float32)
        self.floor = np.array([*_UP, plane[3] / length], np.float32)

    def apply(self, joints_m: Floats) -> Floats:
        return joints_m @ self._rotation.T
