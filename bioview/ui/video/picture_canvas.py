"""The camera's picture, with the people found in it and what the pathways see of them."""

import numpy as np
from PyQt6.QtCore import QLineF, QPointF, QRectF, Qt, pyqtSignal
from PyQt6.QtGui import (
    QColor,
    QImage,
    QMouseEvent,
    QPainter,
    QPen,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)

from bioview.core.arrays import Floats, Picture
from bioview.core.body import BONES
from bioview.core.sight import Box, Sight
from bioview.ui import theme
from bioview.ui.canvas import CENTRE, Canvas, draw_text, fill_rounded
from bioview.ui.video.marks import draw_arrows, draw_strokes
from bioview.video.overlays import NO_ARROWS, NO_STROKES

_CLOSEST = 5
_PANNING = 0.15
"""The share of the way to the performer that a close-up moves with each picture."""
_VEIL = QColor(0, 0, 0, 65)
_FORM, _MOTION = (theme.PATHWAY_COLOURS[name].lighter(118) for name in ("form", "motion"))


class PictureCanvas(Canvas):
    picked = pyqtSignal(float, float)

    def __init__(self, close_up: bool = False) -> None:
        """A close-up zooms by itself, to the performer's height."""
        super().__init__()
        self._close_up = close_up
        self.mirrored = False
        self.veiled = False
        """Darkened, so that thin marks are legible in a bright room."""
        self.zoom = 1.0
        self.sight: Sight | None = None
        self.joints_px: Floats | None = None
        self.strokes: Floats = NO_STROKES
        self.arrows: Floats = NO_ARROWS
        self._picture: Picture | None = None
        self._image = QImage()
        self._centre_px = QPointF()
        """Where in the picture a close-up looks."""
        self.setMinimumSize(120, 90)
        self.setToolTip("Click a person to follow them." + ("" if close_up else " Scroll to zoom."))

    def set_picture(self, picture: Picture) -> None:
        if picture is not self._picture:
            self._picture = picture
            height, width = picture.shape[:2]
            rows = np.ascontiguousarray(picture).data
            image = QImage(rows, width, height, 3 * width, QImage.Format.Format_BGR888)  # type: ignore[call-overload]
            # Qt scales 32-bit pixels several times faster, and this copy owns its memory.
            self._image = image.convertToFormat(QImage.Format.Format_RGB32)

    def aim(self, glide: bool) -> None:
        """Turn towards the performer, which shows once the picture is zoomed."""
        if self.sight is None or self.sight.box_px is None:
            return
        share, region = _PANNING if glide else 1, QRectF(*(self.sight.crop_px or self.sight.box_px))
        self._centre_px += (region.center() - self._centre_px) * share
        if self._close_up:
            wanted = self.height() / max(1.1 * region.height(), 1) / self._fitting_scale()
            self.zoom += (min(max(wanted, 1), _CLOSEST) - self.zoom) * share

    def _fitting_scale(self) -> float:
        return min(self.width() / self._image.width(), self.height() / self._image.height())

    def to_view(self) -> QTransform:
        """From the picture's pixels to the widget's."""
        width, height = self._image.width(), self._image.height()
        scale = self.zoom * self._fitting_scale()
        transform = QTransform.fromTranslate(self.width() / 2, self.height() / 2)
        transform.scale(-scale if self.mirrored else scale, scale)
        return transform.translate(
            -_kept_inside(self._centre_px.x(), self.width() / scale, width),
            -_kept_inside(self._centre_px.y(), self.height() / scale, height),
        )

    def draw(self, painter: QPainter) -> None:
        if self._image.isNull():
            return
        to_view = self.to_view()
        area = to_view.mapRect(QRectF(self._image.rect())) & QRectF(self.rect())
        self._draw_picture(painter, to_view)
        painter.setClipRect(area)
        if self.sight:
            self._draw_people(painter, to_view, self.sight, area)
        weight = max(1.0, area.height() / 320)
        if self.joints_px is not None:
            self._draw_pose(painter, to_view, self.joints_px, weight)
        draw_strokes(painter, self.strokes, to_view, _FORM, 1.8 * weight)
        draw_arrows(painter, self.arrows, to_view, _MOTION, 1.2 * weight)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if not event or event.button() != Qt.MouseButton.LeftButton:
            return
        if not self.message and not self._image.isNull():
            point = self.to_view().inverted()[0].map(event.position())
            if QRectF(self._image.rect()).contains(point):
                self.picked.emit(point.x(), point.y())

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        if not self._image.isNull():
            self.aim(glide=False)

    def wheelEvent(self, event: QWheelEvent | None) -> None:
        if event and not self._close_up and not self._image.isNull():
            self.zoom = min(max(self.zoom * 1.0015 ** event.angleDelta().y(), 1), _CLOSEST)
            self.aim(glide=False)
            self.update()

    def _draw_picture(self, painter: QPainter, to_view: QTransform) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.setTransform(to_view, combine=True)
        painter.drawImage(0, 0, self._image)
        if self.veiled:
            painter.fillRect(self._image.rect(), _VEIL)
        painter.restore()

    def _draw_people(
        self, painter: QPainter, to_view: QTransform, sight: Sight, area: QRectF
    ) -> None:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(theme.faded(theme.TEXT, 0.6), 1, Qt.PenStyle.DashLine))
        for box_px in sight.others_px:
            painter.drawRect(_in_view(box_px, to_view, area))
        if sight.box_px:
            box = _in_view(sight.box_px, to_view, area)
            painter.setPen(QPen(theme.ACCENT, 1.5))
            painter.drawRoundedRect(box, 4, 4)
            if sight.others_px:
                tag = QRectF(box.left(), max(box.top() - 16, area.top()), 62, 16)
                painter.setFont(theme.font(11, bold=True))
                fill_rounded(painter, tag, theme.ACCENT)
                draw_text(painter, tag, "performer", theme.BACKGROUND, CENTRE)

    def _draw_pose(
        self, painter: QPainter, to_view: QTransform, joints_px: Floats, weight: float
    ) -> None:
        ends_px = joints_px[np.array(BONES)].reshape(-1, 4)
        bones = [to_view.map(QLineF(*row)) for row in ends_px[np.isfinite(ends_px).all(1)].tolist()]
        if bones:
            for colour, width in ((theme.faded(theme.BACKGROUND, 0.55), 3.5), (theme.TEXT, 1.5)):
                painter.setPen(QPen(colour, width * weight))
                painter.drawLines(bones)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.ACCENT)
        for x, y in joints_px[np.isfinite(joints_px).all(1)].tolist():
            painter.drawEllipse(to_view.map(QPointF(x, y)), 2 * weight, 2 * weight)


def _kept_inside(centre: float, seen: float, whole: float) -> float:
    """The nearest centre from which nothing is seen beyond an edge, if the whole is not seen."""
    half = min(seen, whole) / 2
    return min(max(centre, half), whole - half)


def _in_view(box_px: Box, to_view: QTransform, area: QRectF) -> QRectF:
    return to_view.mapRect(QRectF(*box_px)).intersected(area.adjusted(1, 1, -1, -1))
