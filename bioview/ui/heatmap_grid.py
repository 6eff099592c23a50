"""Where the heatmap's cells and bars lie."""

from collections import Counter
from collections.abc import Sequence

from PyQt6.QtCore import QPointF, QRectF
from PyQt6.QtGui import QPolygonF

from bioview.core.parts import Span
from bioview.ui.part_tree import ROWS

_GAP_PX = 4
_TALLEST = 0.14
"""The share of the height that is kept for the tallest 3D bar."""
_SLANT = 0.2
"""The share of the width by which the farthest row of 3D bars is set to the right."""


class Grid:
    """Parts in rows and spans in columns. For 3D bars, it is a floor that slants away."""

    def __init__(self, area: QRectF, spans: Sequence[Span], bars: bool) -> None:
        self.rise_px = _TALLEST * area.height() if bars else 0.0
        self.slant_px = _SLANT * area.width() if bars else 0.0
        self.area = area.adjusted(0, self.rise_px, -self.slant_px, 0)
        self.row_px = self.area.height() / len(ROWS)
        self.columns = _columns(self.area, spans)
        """The left edge and the width of each span."""

    def shift_px(self, row: float) -> float:
        return self.slant_px * (1 - row / len(ROWS))

    def corner(self, x: float, row: float) -> QPointF:
        return QPointF(x + self.shift_px(row), self.area.top() + row * self.row_px)

    def cell(self, part: int, span: int) -> QRectF:
        (left, width), row = self.columns[span], ROWS.index(part)
        return QRectF(self.corner(left, row), self.corner(left + width, row + 1))

    def patch(self, left: float, right: float, far_row: float, near_row: float) -> QPolygonF:
        corners = (left, far_row), (right, far_row), (right, near_row), (left, near_row)
        return QPolygonF([self.corner(x, row) for x, row in corners])

    def bar(self, part: int, span: int, share: float) -> tuple[QPolygonF, QPolygonF, QPolygonF]:
        """The side, front and top of a bar whose height is a share of the tallest."""
        (left, width), row = self.columns[span], ROWS.index(part)
        inset = max(0.12 * width, (width - 22) / 2)
        foot = self.patch(left + inset, left + width - inset, row + 0.15, row + 0.85)
        top = foot.translated(0, -self.rise_px * share)
        side = QPolygonF([top[1], foot[1], foot[2], top[2]])
        return side, QPolygonF([top[2], foot[2], foot[3], top[3]]), top

    def cell_at(self, point: QPointF) -> tuple[int | None, int | None]:
        """The part and span on the floor at a point. Beside the columns, there is only a part."""
        row = (point.y() - self.area.top()) / self.row_px
        if not 0 <= row < len(ROWS):
            return None, None
        x = point.x() - self.shift_px(row)
        inside = (i for i, (left, width) in enumerate(self.columns) if left <= x < left + width)
        return ROWS[int(row)], next(inside, None)


def _columns(area: QRectF, spans: Sequence[Span]) -> list[tuple[float, float]]:
    """Longer spans get wider columns, so that even 31 of them leave each scale room for a name."""
    counts = Counter(span.scale for span in spans)
    shares = [counts[span.scale] ** -0.6 for span in spans]
    unit_px = (area.width() - _GAP_PX * (len(counts) - 1)) / sum(shares)
    scales = list(counts)
    return [
        (
            area.left() + unit_px * sum(shares[:index]) + _GAP_PX * scales.index(span.scale),
            unit_px * shares[index],
        )
        for index, span in enumerate(spans)
    ]
