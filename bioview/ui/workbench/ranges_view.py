"""Named values as dots on their ranges: accuracies with intervals, or weights over folds."""

from collections.abc import Sequence
from typing import NamedTuple

from PyQt6.QtCore import QPointF, QRectF
from PyQt6.QtGui import QPainter

from bioview.ui import theme
from bioview.ui.canvas import RIGHT, Canvas, draw_text, fill_rounded

_MARGIN_PX = 10
_AXIS_PX = 18
_VALUE_PX = 64
_ROW_PX = (14, 28)
"""The least and the most."""


class Range(NamedTuple):
    """The figures are shares, from 0 to 1."""

    name: str
    low: float
    value: float
    high: float


class RangesView(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self.show_ranges([])

    def show_ranges(self, ranges: Sequence[Range], limit: float = 1.0) -> None:
        self.ranges, self._limit = ranges, limit
        self.setMinimumSize(200, len(ranges) * _ROW_PX[0] + _AXIS_PX)
        self.update()

    def _row_px(self) -> float:
        return min((self.height() - _AXIS_PX) / max(len(self.ranges), 1), _ROW_PX[1])

    def draw(self, painter: QPainter) -> None:
        row_px = self._row_px()
        painter.setFont(theme.font(round(min(0.8 * row_px, 13))))
        widths = (painter.fontMetrics().horizontalAdvance(each.name) for each in self.ranges)
        names_px = min(max(widths, default=0) + 2, 0.45 * self.width())
        left = names_px + 2 * _MARGIN_PX
        track = QRectF(left, 0, self.width() - left - _VALUE_PX - _MARGIN_PX, row_px)
        for each in self.ranges:
            name = QRectF(_MARGIN_PX, track.top(), names_px, row_px)
            draw_text(painter, name, each.name, theme.TEXT, RIGHT)
            self._draw_range(painter, track, each)
            value = QRectF(track.right(), track.top(), _VALUE_PX, row_px)
            draw_text(painter, value, f"{100 * each.value:.1f} %", theme.MUTED, RIGHT)
            track.translate(0, row_px)
        painter.setFont(theme.font(11))
        track.setHeight(_AXIS_PX)
        draw_text(painter, track, "0", theme.FAINT)
        draw_text(painter, track, f"{100 * self._limit:g} %", theme.FAINT, RIGHT)

    def _draw_range(self, painter: QPainter, track: QRectF, each: Range) -> None:
        low, value, high = (track.left() + track.width() * x / self._limit for x in each[1:])
        middle = track.center().y()
        fill_rounded(painter, QRectF(track.left(), middle - 2, track.width(), 4), theme.RAISED, 2)
        pale = theme.mixed(theme.ACCENT, theme.PANEL, 0.5)
        fill_rounded(painter, QRectF(low, middle - 2, high - low, 4), pale, 2)
        fill_rounded(painter, QRectF(value - 4, middle - 4, 8, 8), theme.ACCENT, 4)

    def tooltip_at(self, point: QPointF) -> str:
        if not 0 <= (index := int(point.y() // max(self._row_px(), 1))) < len(self.ranges):
            return ""
        name, low, value, high = self.ranges[index]
        return f"{name}: {100 * value:.1f} %, from {100 * low:.1f} to {100 * high:.1f}"
