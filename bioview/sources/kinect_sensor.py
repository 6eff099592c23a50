"""The Kinect's COM calls: each frame is copied into arrays, and released at once.

The sensor gives no new frame while the last is held. comtypes releases an object when its wrapper
dies, so no wrapper outlives the method that made it.
"""

import ctypes
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from bioview.core.arrays import Floats, Ints, Picture
from bioview.sources.kinect_bindings import BODY_COUNT, Bindings

NOT_TRACKED, INFERRED, TRACKED = range(3)
JOINT_COUNT = 25

_JOINT = np.dtype([("type", "<i4"), ("position_m", "<f4", 3), ("state", "<i4")])
_BGRA = 3
_BOTTOM_EDGE = 8
_TICK_S = 1e-7
_SCALE = 1 / 3  # To 640 x 360. OpenCV averages whole blocks of pixels several times faster.


@dataclass(frozen=True, eq=False)
class SensedBody:
    joints_m: Floats
    """25 x 3, in the sensor's order and axes."""
    states: Ints
    joints_px: Floats
    """25 x 2 in the picture that `Sensor.picture` gives; not finite where there is no mapping."""
    cut_off_below: bool


@dataclass(frozen=True, eq=False)
class BodyFrame:
    time_s: float
    floor: Floats
    """All zeros while the sensor sees no floor."""
    bodies: dict[int, SensedBody]
    """By tracking identity. The slot that a body comes in means nothing."""


class Sensor:
    def __init__(self, bindings: Bindings) -> None:
        self._bindings = bindings
        self._sensor = bindings.default_sensor()
        self._body_reader: Any = None
        self._colour_reader: Any = None
        self._mapper: Any = None

    def open(self) -> None:
        """This succeeds with nothing plugged in, and frames start whenever a sensor appears."""
        self._sensor.Open()
        self._mapper = self._sensor.CoordinateMapper
        self._body_reader = self._sensor.BodyFrameSource.OpenReader()
        self._colour_reader = self._sensor.ColorFrameSource.OpenReader()
        size = self._sensor.ColorFrameSource.FrameDescription
        self._bgra = np.zeros((size.Height, size.Width, 4), np.uint8)

    def close(self) -> None:
        self._body_reader = self._colour_reader = self._mapper = None
        sensor, self._sensor = self._sensor, None
        sensor.Close()

    @property
    def available(self) -> bool:
        return bool(self._sensor.IsAvailable)

    def bodies(self) -> BodyFrame | None:
        if not (frame := self._latest(self._body_reader)):
            return None
        # Reading a slot makes a wrapper that will release it: so fresh slots, each read once.
        slots = self._bindings.body_slots()
        frame.GetAndRefreshBodyData(BODY_COUNT, slots)
        bodies = {body.TrackingId: self._copy(body) for body in slots if body and body.IsTracked}
        plane = frame.FloorClipPlane
        floor = np.array([plane.x, plane.y, plane.z, plane.w])
        return BodyFrame(frame.RelativeTime * _TICK_S, floor, bodies)

    def picture(self) -> Picture | None:
        """The newest colour image, scaled down and with the sensor's mirroring undone."""
        if not (frame := self._latest(self._colour_reader)):
            return None
        buffer = _pointer(self._bgra, ctypes.c_ubyte)
        frame.CopyConvertedFrameDataToArray(self._bgra.size, buffer, _BGRA)
        small = cv2.resize(self._bgra, None, fx=_SCALE, fy=_SCALE, interpolation=cv2.INTER_AREA)
        return np.asarray(cv2.flip(cv2.cvtColor(small, cv2.COLOR_BGRA2BGR), 1), np.uint8)

    def _latest(self, reader: Any) -> Any:
        try:
            return reader.AcquireLatestFrame()
        except self._bindings.error:
            # Nearly always E_PENDING, for "nothing new". Any lasting failure shows as silence.
            return None

    def _copy(self, body: Any) -> SensedBody:
        joints = np.zeros(JOINT_COUNT, _JOINT)
        body.GetJoints(JOINT_COUNT, _pointer(joints, self._bindings.joint))
        joints_m = np.ascontiguousarray(joints["position_m"])
        cut_off_below = bool(body.ClippedEdges & _BOTTOM_EDGE)
        return SensedBody(joints_m, joints["state"], self._in_picture(joints_m), cut_off_below)

    def _in_picture(self, joints_m: Floats) -> Floats:
        joints_px = np.zeros((JOINT_COUNT, 2), np.float32)
        self._mapper.MapCameraPointsToColorSpace(
            JOINT_COUNT,
            _pointer(joints_m, self._bindings.camera_point),
            JOINT_COUNT,
            _pointer(joints_px, self._bindings.colour_point),
        )
        joints_px[:, 0] = self._bgra.shape[1] - joints_px[:, 0]
        return joints_px * _SCALE


def _pointer(array: np.ndarray, element: Any) -> Any:
    return array.ctypes.data_as(ctypes.POINTER(element))
