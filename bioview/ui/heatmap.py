"""Parts by temporal windows, as an image or as 3D bars (Chaudhry et al. 2013, Figure 4)."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby

import numpy as np
from PyQt6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PyQt6.QtGui import (
    QColor,
    QFontMetrics,
    QLinearGradient,
    QMouseEvent,
    QPainter,
    QPen,
    QPolygonF,
)

from bioview.core.arrays import Bools, Floats, Ints
from bioview.core.parts import PARTS, Span
from bioview.core.parts import spans as spans_of
from bioview.ui import part_tree, theme
from bioview.ui.canvas import CENTRE, RIGHT, Canvas, draw_text, round_up
from bioview.ui.heatmap_grid import Grid
from bioview.ui.part_tree import ROWS
from bioview.ui.selection import Selection

_SCALE_NAMES = {1: "whole", 2: "halves", 4: "quarters", 8: "eighths", 16: "sixteenths"}
_MARGIN_PX = 8
_AXIS_LINES, _LEGEND_LINES = 2.45, 2
"""Heights, in sizes of the small print."""
_LEAST_LIMIT = 0.03
"""Of signed colours, so that noise is not blown up. A typical example scores about 1."""
_FLAT = 0.01
"""A 3D bar below this share of the scale is left as floor."""


@cache
def _names_px(font_px: int) -> int:
    width_px = QFontMetrics(theme.font(font_px)).horizontalAdvance
    return max(width_px(part.label) for part in PARTS) + 4


class Heatmap(Canvas):
    def __init__(self, selection: Selection | None = None) -> None:
        super().__init__()
        self.selection = selection or Selection()
        self.selection.changed.connect(self.update)
        self.bars = False
        self.setMinimumSize(260, 8 * len(ROWS) + self._bottom_px())
        self.show_cells(np.zeros((len(PARTS), 7)), spans_of(3), "", signed=False)

    def sizeHint(self) -> QSize:
        return QSize(400, 400)

    def show_cells(
        self,
        cells: Floats,
        spans: Sequence[Span],
        quantity: str,
        signed: bool,
        off: Bools | None = None,
    ) -> None:
        """`cells` is parts x spans, and `off` marks those that are switched off."""
        self.cells, self.spans, self.quantity, self.signed = cells, spans, quantity, signed
        self.limit = round_up(max(float(np.abs(cells).max()), signed * _LEAST_LIMIT))
        self._off = np.zeros(cells.shape, bool) if off is None else off
        self.update()

    def set_bars(self, bars: bool) -> None:
        self.bars = bars
        self.update()

    def grid(self) -> Grid:
        names_px = _names_px(self._font_px())
        bottom_px = self._bottom_px()
        area = QRectF(self.rect()).adjusted(_MARGIN_PX + names_px, 2, -_MARGIN_PX, -bottom_px)
        return Grid(area, self.spans, self.bars)

    def _bottom_px(self) -> int:
        return round((_AXIS_LINES + _LEGEND_LINES) * self.small_px)

    def _font_px(self) -> int:
        row_px = (self.height() - self._bottom_px()) / len(ROWS) * (0.86 if self.bars else 1)
        return max(round(min(0.88 * row_px, self.width() / 30, 17)), 8)

    def _rgb(self, shares: Floats) -> Ints:
        return theme.signed_rgb(shares) if self.signed else theme.weight_rgb(shares)

    def draw(self, painter: QPainter) -> None:
        grid = self.grid()
        self._draw_part_names(painter, grid)
        self._draw_span_names(painter, grid)
        self._draw_legend(painter)
        if self.bars:
            self._draw_floor(painter, grid)
            self._draw_marks(painter, grid)
            self._draw_bars(painter, grid)
        else:
            self._draw_image(painter, grid)
            self._draw_marks(painter, grid)

    def _draw_image(self, painter: QPainter, grid: Grid) -> None:
        colours = self._rgb(self.cells / self.limit).tolist()
        columns = [(round(x), round(x + width) - round(x) - 1) for x, width in grid.columns]
        edges = [round(grid.area.top() + row * grid.row_px) for row in range(len(ROWS) + 1)]
        for row, part in enumerate(ROWS):
            top, height = edges[row], edges[row + 1] - edges[row] - 1
            for (left, width), rgb in zip(columns, colours[part], strict=True):
                painter.fillRect(left, top, width, height, QColor(*rgb))

    def _draw_floor(self, painter: QPainter, grid: Grid) -> None:
        painter.setPen(theme.PANEL)
        painter.setBrush(theme.RAISED)
        for left, width in grid.columns:
            painter.drawConvexPolygon(grid.patch(left, left + width, 0, len(ROWS)))
        left, right = grid.area.left(), grid.area.right()
        rows = range(1, len(ROWS))
        painter.drawLines([QLineF(grid.corner(left, row), grid.corner(right, row)) for row in rows])

    def _standing_bars(self, grid: Grid) -> Iterator[tuple[int, int, Sequence[QPolygonF]]]:
        """From the back to the front. Height is size, and colour gives the sign."""
        shares = np.abs(self.cells) / self.limit
        for part in ROWS:
            for span in np.flatnonzero(shares[part] > _FLAT).tolist():
                yield part, span, grid.bar(part, span, float(shares[part, span]))

    def _draw_bars(self, painter: QPainter, grid: Grid) -> None:
        colours = self._rgb(self.cells / self.limit).tolist()
        for part, span, faces in self._standing_bars(grid):
            picked = part == self.selection.part and self.selection.span in (span, None)
            painter.setPen(QPen(theme.SELECTED) if picked else QPen(Qt.PenStyle.NoPen))
            colour = QColor(*colours[part][span])
            for face, brightness in zip(faces, (62, 88, 125), strict=True):
                painter.setBrush(colour.lighter(brightness))
                painter.drawConvexPolygon(face)

    def _draw_marks(self, painter: QPainter, grid: Grid) -> None:
        painter.setPen(theme.MUTED)
        for off in np.argwhere(self._off).tolist():
            cell = grid.cell(*off)
            painter.drawLine(cell.bottomLeft(), cell.topRight())
        if self.selection.part is None:
            return
        row, span = ROWS.index(self.selection.part), self.selection.span
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(theme.SELECTED if span is None else theme.FAINT)
        painter.drawPolygon(grid.patch(grid.area.left(), grid.area.right(), row, row + 1))
        if span is not None and span < len(self.spans):
            left, width = grid.columns[span]
            painter.setPen(QPen(theme.SELECTED, 2))
            painter.drawPolygon(grid.patch(left, left + width, row, row + 1))

    def _draw_part_names(self, painter: QPainter, grid: Grid) -> None:
        painter.setFont(theme.font(self._font_px()))
        for row, part in enumerate(ROWS):
            right = grid.area.left() + grid.shift_px(row + 0.5) - 5
            area = QRectF(0, grid.area.top() + row * grid.row_px, right, grid.row_px)
            colour = theme.SELECTED if part == self.selection.part else theme.MUTED
            draw_text(painter, area, PARTS[part].label, colour, RIGHT)

    def _draw_span_names(self, painter: QPainter, grid: Grid) -> None:
        top, line_px = grid.area.bottom(), self.small_px + 2
        painter.setFont(theme.font(self.small_px - (len(self.spans) > 15)))
        room = painter.fontMetrics().horizontalAdvance
        columns = zip(self.spans, grid.columns, strict=True)
        for scale, group in groupby(columns, key=lambda column: column[0].scale):
            whole = QRectF()
            for span, (left, width) in group:
                whole |= QRectF(left, top + line_px, width, line_px)
                if scale > 1 and (width > room(str(scale)) + 4 or span.window % 4 == 0):
                    area = QRectF(left + width / 2 - 12, top, 24, line_px)
                    draw_text(painter, area, str(span.window), theme.FAINT, CENTRE)
            name = _SCALE_NAMES[scale]
            if room(name) > whole.width() + 1:
                name = "all" if scale == 1 else f"1/{scale}"
            draw_text(painter, whole.adjusted(-4, 0, 4, 0), name, theme.MUTED, CENTRE)

    def _draw_legend(self, painter: QPainter) -> None:
        painter.setFont(theme.font(self.small_px))
        low = f"\N{MINUS SIGN}{self.limit:g}" if self.signed else "0"
        high = f"{'+' if self.signed else ''}{self.limit:g}"
        text_px = painter.fontMetrics().horizontalAdvance(f"+{self.limit:g}") + 6
        top, width = self.height() - self.small_px - 11, self.width() / 5
        bar = QRectF(self.width() - _MARGIN_PX - text_px - width, top + 6, width, 8)
        gradient = QLinearGradient(bar.topLeft(), bar.topRight())
        for step, rgb in enumerate(self._rgb(np.linspace(-self.signed, 1, 13)).tolist()):
            gradient.setColorAt(step / 12, QColor(*rgb))
        painter.fillRect(bar, gradient)
        draw_text(
            painter, QRectF(bar.left() - text_px - 4, top, text_px, 20), low, theme.MUTED, RIGHT
        )
        draw_text(painter, QRectF(bar.right(), top, text_px, 20), high, theme.MUTED, RIGHT)
        caption = QRectF(_MARGIN_PX, top, bar.left() - text_px - _MARGIN_PX - 4, 20)
        draw_text(painter, caption, self.quantity, theme.TEXT)

    def cell_at(self, point: QPointF) -> tuple[int | None, int | None]:
        grid = self.grid()
        for part, span, faces in reversed(list(self._standing_bars(grid)) if self.bars else []):
            if any(face.containsPoint(point, Qt.FillRule.OddEvenFill) for face in faces):
                return part, span
        return grid.cell_at(point)

    def tooltip_at(self, point: QPointF) -> str:
        part, span = self.cell_at(point)
        if part is None:
            return f"{self.quantity}\nEach column is one stretch of the movement, earliest first."
        value = self.cells[part].sum() if span is None else self.cells[part, span]
        when = "in all" if span is None else self.spans[span].label
        sign = "+" if self.signed else ""
        return f"{part_tree.title(part)}, {when}\n{self.quantity}: {value:{sign}.4f}"

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event and event.button() == Qt.MouseButton.LeftButton and not self.message:
            self.selection.toggle(*self.cell_at(event.position()))
