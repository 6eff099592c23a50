"""The 23 parts as a tree, each with a bar for what it contributes."""

from collections.abc import Collection

import numpy as np
from PyQt6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PyQt6.QtGui import QKeyEvent, QMouseEvent, QPainter

from bioview.core.arrays import Floats
from bioview.core.parts import PARTS
from bioview.ui import part_tree, theme
from bioview.ui.canvas import CENTRE, RIGHT, Canvas, draw_text, fill_rounded, round_up
from bioview.ui.part_tree import PARENT_OF, ROWS
from bioview.ui.selection import Selection

_MARGIN_PX = 8
_AXIS_PX = 20
_LEAST_LIMIT = 0.1
"""Of the axis, so that noise is not blown up. A typical example scores about 1."""
_INDENT_PX = 9


class HierarchyView(Canvas):
    def __init__(self, selection: Selection | None = None) -> None:
        super().__init__()
        self.selection = selection or Selection()
        self.selection.changed.connect(self.update)
        self.by_part: Floats | None = None
        self._lost: Collection[int] = ()
        self.setMinimumSize(170, 10 * len(ROWS) + _AXIS_PX)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def sizeHint(self) -> QSize:
        return QSize(240, 400)

    def show_contributions(self, by_part: Floats | None, lost: Collection[int] = ()) -> None:
        self.by_part, self._lost = by_part, lost
        self.update()

    def row_rect(self, part: int) -> QRectF:
        height = min((self.height() - _AXIS_PX - 2) / len(ROWS), 34)
        return QRectF(0, 2 + ROWS.index(part) * height, self.width(), height)

    def part_at(self, point: QPointF) -> int | None:
        return next((part for part in ROWS if self.row_rect(part).contains(point)), None)

    def draw(self, painter: QPainter) -> None:
        rows = {part: self.row_rect(part) for part in ROWS}
        size_px = min(rows[0].height() * 0.78, self.width() / 19, 18)
        painter.setFont(theme.font(max(round(size_px), 9)))
        names_px = painter.fontMetrics().horizontalAdvance("right upper arm") + 4 * _INDENT_PX
        left = _MARGIN_PX + names_px + 8
        bars = QRectF(left, 2, self.width() - left - _MARGIN_PX, rows[0].height() * len(ROWS))
        if self.selection.part is not None:
            painter.fillRect(rows[self.selection.part], theme.LINE)
        self._draw_branches(painter, rows)
        for part, area in rows.items():
            self._draw_name(painter, part, area, left)
        self._draw_bars(painter, rows, bars)

    def _draw_branches(self, painter: QPainter, rows: dict[int, QRectF]) -> None:
        lines = []
        for part, parent in PARENT_OF.items():
            if parent is not None:
                x, y = _indent_px(parent) + 2.5, int(rows[part].center().y()) + 0.5
                lines += [QLineF(x, rows[parent].bottom(), x, y), QLineF(x, y, x + 4, y)]
        painter.setPen(theme.mixed(theme.LINE, theme.FAINT, 0.4))
        painter.drawLines(lines)

    def _draw_name(self, painter: QPainter, part: int, area: QRectF, right: float) -> None:
        selected = self.selection.part
        within = selected is None or PARTS[part].bones <= PARTS[selected].bones
        colour = theme.FAINT if part in self._lost else theme.TEXT if within else theme.MUTED
        area = QRectF(_indent_px(part), area.top(), right - _indent_px(part), area.height())
        draw_text(painter, area, PARTS[part].label, colour)

    def _draw_bars(self, painter: QPainter, rows: dict[int, QRectF], bars: QRectF) -> None:
        zero_x = bars.center().x()
        painter.fillRect(QRectF(int(zero_x), bars.top(), 1, bars.height()), theme.LINE)
        if self.by_part is None:
            return
        limit = round_up(max(float(np.abs(self.by_part).max()), _LEAST_LIMIT))
        painter.setFont(theme.font(self.small_px))
        for part, area in rows.items():
            length = float(self.by_part[part]) / limit * bars.width() / 2
            bar = QRectF(zero_x, area.top() + 0.2 * area.height(), length, 0.6 * area.height())
            if part in self._lost:
                cell = QRectF(bars.left(), area.top(), bars.width(), area.height())
                draw_text(painter, cell, "left out", theme.FAINT, RIGHT)
            elif abs(length) > 0.3:
                fill_rounded(
                    painter, bar.normalized(), theme.FOR if length > 0 else theme.AGAINST, 2
                )
        axis = QRectF(bars.left(), bars.bottom(), bars.width(), _AXIS_PX)
        draw_text(painter, axis, f"\N{MINUS SIGN}{limit:g}", theme.AGAINST)
        draw_text(painter, axis, "0" if axis.width() > 90 else "", theme.MUTED, CENTRE)
        draw_text(painter, axis, f"+{limit:g}", theme.FOR, RIGHT)
        caption = QRectF(_MARGIN_PX, axis.top(), bars.left() - 2 * _MARGIN_PX, _AXIS_PX)
        draw_text(painter, caption, "contribution to score", theme.MUTED)

    def tooltip_at(self, point: QPointF) -> str:
        if (part := self.part_at(point)) is None:
            return ""
        lines = [part_tree.title(part)]
        if parents := [each.label for each in PARTS if PARTS[part].name in each.children]:
            lines.append("Part of the " + ", and of the ".join(parents))
        if part in self._lost:
            lines.append("It is out of view or switched off, and so has no say.")
        elif self.by_part is not None:
            lines.append(f"Adds {self.by_part[part]:+.3f} to the score, apart from its children.")
        return "\n".join(lines)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event and event.button() == Qt.MouseButton.LeftButton:
            self.selection.toggle(self.part_at(event.position()))

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        steps: dict[int, int] = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}
        if event and event.key() in steps:
            part = self.selection.part
            row = 0 if part is None else ROWS.index(part) + steps[event.key()]
            self.selection.select(ROWS[row % len(ROWS)])
        else:
            super().keyPressEvent(event)


def _indent_px(part: int) -> int:
    return _MARGIN_PX + _INDENT_PX * part_tree.depth(part)
