"""The confusion matrix, whose cells can be clicked."""

from collections.abc import Sequence

import numpy as np
from PyQt6.QtCore import QPointF, QRectF, Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen

from bioview.core.arrays import Ints
from bioview.ui import theme
from bioview.ui.canvas import CENTRE, RIGHT, Canvas, draw_text

_LARGEST_CELL_PX = 72
_TITLE_PX = 22
_MARGIN_PX = 10
_STEPS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
}


class MatrixView(Canvas):
    clicked = pyqtSignal(int, int)

    def __init__(self) -> None:
        super().__init__()
        self.selected: tuple[int, int] | None = None
        self.setMinimumSize(320, 320)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.show_counts(np.zeros((1, 1), int), [""], [""])

    def show_counts(self, counts: Ints, actions: Sequence[str], answers: Sequence[str]) -> None:
        """`counts` is true actions x answers."""
        self.counts, self._actions, self._answers = counts, actions, answers
        self.select(None)

    def select(self, cell: tuple[int, int] | None) -> None:
        self.selected = cell
        self.update()

    def _grid(self) -> tuple[QPointF, float, float]:
        """The first cell's corner, a cell's side, and the room for names."""
        longest_px = max(map(self.fontMetrics().horizontalAdvance, self._answers))
        names_px = min(longest_px + 10, min(self.width(), self.height()) / 4)
        taken_px = names_px + _TITLE_PX + _MARGIN_PX
        width, height = self.width() - taken_px, self.height() - taken_px
        rows, columns = self.counts.shape
        side_px = min(width / columns, height / rows, _LARGEST_CELL_PX)
        left = _TITLE_PX + names_px + (width - columns * side_px) / 2
        return (
            QPointF(left, _TITLE_PX + names_px + (height - rows * side_px) / 2),
            side_px,
            names_px,
        )

    def cell_rect(self, row: int, column: int) -> QRectF:
        corner, side_px, _ = self._grid()
        return QRectF(corner.x() + column * side_px, corner.y() + row * side_px, side_px, side_px)

    def cell_at(self, point: QPointF) -> tuple[int, int] | None:
        corner, side_px, _ = self._grid()
        offset = point - corner
        return self._inside(int(offset.y() // side_px), int(offset.x() // side_px))

    def _inside(self, row: int, column: int) -> tuple[int, int] | None:
        rows, columns = self.counts.shape
        return (row, column) if 0 <= row < rows and 0 <= column < columns else None

    def draw(self, painter: QPainter) -> None:
        corner, side_px, names_px = self._grid()
        painter.setFont(theme.font(round(min(max(0.62 * side_px, 7), 13))))
        painter.save()
        painter.translate(corner)
        self._draw_cells(painter, side_px)
        row, column = self.selected or (None, None)
        _draw_names(painter, self._actions, row, side_px, names_px, across=False)
        _draw_names(painter, self._answers, column, side_px, names_px, across=True)
        painter.restore()
        if self.selected:
            painter.setPen(QPen(theme.SELECTED, 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(self.cell_rect(*self.selected).adjusted(0.5, 0.5, 0.5, 0.5))

    def _draw_cells(self, painter: QPainter, side_px: float) -> None:
        totals = self.counts.sum(axis=1)
        rows, columns = self.counts.shape
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.fillRect(QRectF(0, 0, columns * side_px, rows * side_px), theme.RAISED)
        for row, column in np.argwhere(self.counts).tolist():
            count = self.counts[row, column]
            area = QRectF(column * side_px, row * side_px, side_px, side_px)
            strength = 0.35 + 0.65 * count / totals[row]
            hue = theme.ACCENT if row == column else theme.DANGER
            painter.fillRect(area, theme.mixed(theme.RAISED, hue, strength))
            if side_px >= painter.fontMetrics().horizontalAdvance(str(count)) + 2:
                ink = theme.BACKGROUND if strength > 0.65 else theme.TEXT
                draw_text(painter, area, str(count), ink, CENTRE)
        for line in range(columns + 1) if side_px > 4 else ():
            painter.fillRect(QRectF(line * side_px, 0, 1, rows * side_px), theme.PANEL)
            painter.fillRect(QRectF(0, line * side_px, columns * side_px, 1), theme.PANEL)

    def tooltip_at(self, point: QPointF) -> str:
        if (cell := self.cell_at(point)) is None:
            return ""
        row, column = cell
        return (
            f"{self._actions[row]} taken for {self._answers[column]}: "
            f"{self.counts[cell]} of {self.counts[row].sum()}"
        )

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        pressed = event and event.button() == Qt.MouseButton.LeftButton and not self.message
        if event and pressed and (cell := self.cell_at(event.position())):
            self.clicked.emit(*cell)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event and self.selected and (step := _STEPS.get(event.key())):
            if cell := self._inside(self.selected[0] + step[0], self.selected[1] + step[1]):
                self.clicked.emit(*cell)
        else:
            super().keyPressEvent(event)


def _draw_names(
    painter: QPainter,
    names: Sequence[str],
    selected: int | None,
    side_px: float,
    names_px: float,
    across: bool,
) -> None:
    """Beside the rows or, turned on end, above the columns. The origin is the first cell's."""
    length_px = len(names) * side_px
    for index, name in enumerate(names):
        colour = theme.SELECTED if index == selected else theme.MUTED
        if across:
            painter.rotate(-90)
            draw_text(painter, QRectF(6, index * side_px, names_px - 6, side_px), name, colour)
            painter.rotate(90)
        else:
            area = QRectF(-names_px, index * side_px, names_px - 6, side_px)
            draw_text(painter, area, name, colour, RIGHT)
    painter.save()
    painter.setFont(theme.font(12, bold=True))
    painter.rotate(0 if across else -90)
    title = QRectF(0 if across else -length_px, -names_px - _TITLE_PX, length_px, _TITLE_PX)
    draw_text(painter, title, "Taken for" if across else "True action", theme.FAINT, CENTRE)
    painter.restore()
