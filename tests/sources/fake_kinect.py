"""The objects that comtypes would hand to the Kinect adapter, playing back known moments."""

import ctypes
import weakref
from collections import deque
from types import SimpleNamespace

import numpy as np

from bioview.sources.kinect_bindings import Bindings
from tests.sources.kinect_scenes import JOINT, SDK_JOINTS, in_colour_image


class ComError(Exception):
    pass


class FakeKinect:
    """Like the real sensor, it gives no frame while the last one is held."""

    def __init__(self, moments=()):
        self.moments = deque(moments)
        self.IsAvailable = True
        self.is_open = False
        self.has_colour = True
        self.broken = False
        self._held = lambda: None
        self._shown = None
        self.BodyFrameSource = _source(self._body_frame)
        self.ColorFrameSource = _source(self._colour_frame)
        self.ColorFrameSource.FrameDescription = SimpleNamespace(Width=1920, Height=1080)
        self.CoordinateMapper = SimpleNamespace(MapCameraPointsToColorSpace=_map_points)

    def bindings(self):
        byte = ctypes.c_ubyte
        return Bindings(lambda: self, lambda: [None] * 6, byte, byte, byte, ComError)

    def Open(self):
        self.is_open = True

    def Close(self):
        self.is_open = False

    def _body_frame(self):
        if not (self.is_open and self.IsAvailable and self.moments) or self._held():
            raise ComError("E_PENDING")
        self._shown = self.moments.popleft()
        frame = _BodyFrame(self._shown, self.broken)
        self._held = weakref.ref(frame)
        return frame

    def _colour_frame(self):
        if not self.has_colour:
            raise ComError("E_PENDING")
        return SimpleNamespace(CopyConvertedFrameDataToArray=self._paint)

    def _paint(self, capacity, pointer, image_format):
        """A red square on each right hand."""
        assert (capacity, image_format) == (1920 * 1080 * 4, 3)
        image = np.ctypeslib.as_array(pointer, (1080, 1920, 4))
        image.fill(0)
        for body in self._shown["bodies"][self._shown["bodies"]["tracked"] == 1]:
            hand_m = body["joints"]["position"][SDK_JOINTS.index("HandRight")]
            x, y = in_colour_image(hand_m).astype(int)
            image[y - 15 : y + 15, x - 15 : x + 15, 2] = 255


class _BodyFrame:
    def __init__(self, moment, broken):
        self._bodies, self._broken = moment["bodies"], broken
        self.RelativeTime = int(moment["ticks"])
        plane = zip("xyzw", moment["floor"].tolist(), strict=True)
        self.FloorClipPlane = SimpleNamespace(**dict(plane))

    def GetAndRefreshBodyData(self, capacity, slots):
        if self._broken:
            raise ComError("E_FAIL")
        slots[:capacity] = map(_body, self._bodies)


def _body(record):
    def get_joints(count, pointer):
        ctypes.memmove(pointer, record["joints"].tobytes(), count * JOINT.itemsize)

    return SimpleNamespace(
        IsTracked=bool(record["tracked"]),
        TrackingId=int(record["id"]),
        ClippedEdges=int(record["clipped"]),
        GetJoints=get_joints,
    )


def _source(acquire):
    return SimpleNamespace(OpenReader=lambda: SimpleNamespace(AcquireLatestFrame=acquire))


def _map_points(count, points, pixel_count, pixels):
    points_m = np.ctypeslib.as_array(points, (count, 12)).view("<f4")
    np.ctypeslib.as_array(pixels, (pixel_count, 8)).view("<f4")[:] = in_colour_image(points_m)
