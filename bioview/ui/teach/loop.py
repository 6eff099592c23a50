"""A short movement that plays over and over in a small box."""

import time

import numpy as np
from PyQt6.QtCore import QEvent, QObject, QRectF, QTimer
from PyQt6.QtGui import QColor, QPainter
from PyQt6.QtWidgets import QWidget

from bioview.core.body import BONES
from bioview.core.recording import Recording
from bioview.ui import figure
from bioview.ui.orbit import Orbit

_PAUSE_S = 0.5
_FRAME_MS = 50


class Loop:
    """Projected once, and framed so that the whole movement fits."""

    def __init__(self, clip: Recording, yaw_deg: float = 18, mirrored: bool = True) -> None:
        seen = np.isfinite(clip.body_m).any(axis=(1, 2))
        self._time_s, joints_m = clip.time_s[seen], clip.body_m[seen]
        self._points = joints_m
        if len(joints_m):
            orbit = Orbit(yaw_deg=yaw_deg, pitch_deg=6, mirrored=mirrored)
            orbit.follow(joints_m[0], None)
            self._points = orbit.project(joints_m, 1, 1)
            flat = self._points[..., :2].reshape(-1, 2)
            low, high = np.nanmin(flat, axis=0) - 0.06, np.nanmax(flat, axis=0) + 0.06
            self._size = np.maximum(high - low, (0, 0.8))
            self._points[..., :2] -= ((low[0] + high[0]) / 2, high[1])

    def draw(
        self, painter: QPainter, area: QRectF, colour: QColor, at_s: float | None = None
    ) -> None:
        """The moment `at_s` of the clip, or by default wherever the loop has got to."""
        if not len(self._time_s):
            return
        if at_s is None:
            first_s, last_s = self._time_s[[0, -1]]
            at_s = first_s + time.monotonic() % (last_s - first_s + _PAUSE_S)
        frame = min(int(np.searchsorted(self._time_s, at_s)), len(self._time_s) - 1)
        scale_px = min(area.width() / self._size[0], area.height() / self._size[1])
        body = self._points[frame] * scale_px + (area.center().x(), area.bottom(), 0)
        figure.draw_body(painter, body, [colour] * len(BONES))


class Animation(QObject):
    """Repaints a widget steadily, but only while it is shown."""

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self._timer = QTimer(self)
        self._timer.timeout.connect(widget.update)
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        if event and event.type() == QEvent.Type.Show:
            self._timer.start(_FRAME_MS)
        elif event and event.type() == QEvent.Type.Hide:
            self._timer.stop()
        return False
