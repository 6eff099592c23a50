"""A timeline whose labels can be drawn, moved and trimmed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from PyQt6.QtCore import QPointF, QRectF, Qt, pyqtSignal
from PyQt6.QtGui import QMouseEvent, QPainter, QPen

from bioview.core.events import Event, Label
from bioview.ui import theme
from bioview.ui.canvas import RIGHT, draw_text, fill_rounded
from bioview.ui.timeline import Timeline

SHORTEST_LABEL_S = 0.1
_HANDLE_PX = 6
_DRAG_PX = 3
_THIN_LANE_PX = 17


@dataclass(frozen=True)
class _Grip:
    index: int
    label: Label
    """As it was before the drag."""
    edge: str
    """One of start, end and both, or new for a label that is being drawn."""
    x: float


class LabelTimeline(Timeline):
    edited = pyqtSignal(tuple)
    """All the labels, once a drag has ended."""
    picked = pyqtSignal()

    lane_names = ("labels", "recognised")

    def __init__(self) -> None:
        super().__init__()
        self.action = ""
        """What a newly drawn label is called."""
        self.selected: int | None = None
        self._flags: Sequence[tuple[float, float, str]] = ()
        self._grip: _Grip | None = None
        self._before: Sequence[Label] = ()
        self.show_labels(())
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setFixedHeight(106)

    def show_labels(self, labels: Sequence[Label]) -> None:
        self._rows = _rows(labels)
        self._row_count = max(self._rows.values(), default=0) + 1
        super().show_labels(labels)

    def select(self, index: int | None) -> None:
        self.selected = index
        self.update()
        self.picked.emit()

    def show_flags(self, flags: Sequence[tuple[float, float, str]]) -> None:
        """The start, end and description of each doubtful stretch."""
        self._flags = flags
        self.update()

    def lane_rect(self, lane: int) -> QRectF:
        """Under the labels lie the last evaluation's events, and lane 2 holds the flags."""
        area = super().lane_rect(0) | super().lane_rect(1)
        labels = area.adjusted(0, 0, 0, -2 * (_THIN_LANE_PX + 2))
        top = labels.bottom() + 2 + (lane - 1) * (_THIN_LANE_PX + 2)
        return QRectF(area.left(), top, area.width(), _THIN_LANE_PX) if lane else labels

    def label_rect(self, item: Label | Event) -> QRectF:
        """Labels that overlap share the lane's height, so that each can be seen and grabbed."""
        area = super().label_rect(item)
        if isinstance(item, Event):
            return area
        height = area.height() / self._row_count
        top = area.top() + self._rows.get(id(item), 0) * height
        return QRectF(area.left(), top, area.width(), height - 1)

    def draw(self, painter: QPainter) -> None:
        flags = self.lane_rect(2)
        painter.setFont(theme.font(11))
        name = QRectF(0, flags.top(), flags.left() - 8, flags.height())
        draw_text(painter, name, "flags", theme.MUTED, RIGHT)
        painter.fillRect(flags, theme.RAISED)
        super().draw(painter)
        painter.setClipRect((self.lane_rect(0) | flags).adjusted(-3, -2, 3, 0))
        for start_s, end_s, _ in self._flags:
            fill_rounded(painter, self._flag_rect(start_s, end_s), theme.WARNING, 2)
        if self.selected is not None and self.selected < len(self.labels):
            area = self.label_rect(self.labels[self.selected])
            painter.setPen(QPen(theme.SELECTED, 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(area, 3, 3)
            for x in (area.left(), area.right()):
                handle = QRectF(x - 3, area.top() + area.height() / 4, 6, area.height() / 2)
                fill_rounded(painter, handle, theme.SELECTED)

    def _flag_rect(self, start_s: float, end_s: float) -> QRectF:
        lane, left = self.lane_rect(2), self.x_of(start_s)
        return QRectF(left, lane.top() + 3, max(self.x_of(end_s) - left, 3), lane.height() - 6)

    def tooltip_at(self, point: QPointF) -> str:
        for start_s, end_s, text in self._flags:
            if self._flag_rect(start_s, end_s).adjusted(-2, -3, 2, 3).contains(point):
                return text
        return super().tooltip_at(point)

    def _grip_at(self, point: QPointF) -> _Grip | None:
        """Where two labels touch, the selected one has the handle."""
        ranked = sorted(enumerate(self.labels), key=lambda pair: pair[0] != self.selected)
        for index, label in ranked:
            area = self.label_rect(label)
            if area.adjusted(-_HANDLE_PX, 0, _HANDLE_PX, 0).contains(point):
                away_px = {"start": point.x() - area.left(), "end": area.right() - point.x()}
                edge = min(away_px, key=away_px.__getitem__)
                inside = away_px[edge] > min(_HANDLE_PX, area.width() / 4)
                return _Grip(index, label, "both" if inside else edge, point.x())
        return None

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if not event or event.button() != Qt.MouseButton.LeftButton or self.message:
            return
        point, time_s = event.position(), self.time_at(event.position().x())
        self._before, self._grip = self.labels, self._grip_at(point)
        if self.lane_rect(0).contains(point) or self._grip:
            self.select(self._grip.index if self._grip else None)
            new = _Grip(len(self.labels), Label(self.action, time_s, time_s), "new", point.x())
            self._grip = self._grip or new
        self.scrubbed.emit(time_s)

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        if not event or self.message:
            return
        if self._grip:
            self._drag(self._grip, event.position().x())
        elif event.buttons():
            super().mouseMoveEvent(event)
        else:
            grip, shapes = self._grip_at(event.position()), Qt.CursorShape
            moving = shapes.OpenHandCursor if grip and grip.edge == "both" else shapes.SizeHorCursor
            self.setCursor(moving if grip else shapes.ArrowCursor)

    def _drag(self, grip: _Grip, x: float) -> None:
        if abs(x - grip.x) < _DRAG_PX and self.labels is self._before:
            return
        label = _dragged(
            grip, self.time_at(x), self.time_at(x) - self.time_at(grip.x), self.range_s
        )
        self.selected = grip.index
        self.show_labels((*self._before[: grip.index], label, *self._before[grip.index + 1 :]))
        self.scrubbed.emit(label.start_s if grip.edge == "both" else self.time_at(x))

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        grip, self._grip = self._grip, None
        if grip and self.labels is not self._before:
            self.edited.emit(tuple(self.labels))


def _dragged(grip: _Grip, to_s: float, by_s: float, range_s: tuple[float, float]) -> Label:
    label, (first_s, last_s) = grip.label, range_s
    start_s, end_s = label.start_s, label.end_s
    if grip.edge == "both":
        by_s = min(max(by_s, first_s - start_s), last_s - end_s)
        start_s, end_s = start_s + by_s, end_s + by_s
    elif grip.edge == "start" or (grip.edge == "new" and to_s < start_s):
        start_s = min(to_s, end_s - SHORTEST_LABEL_S)
    else:
        end_s = max(to_s, start_s + SHORTEST_LABEL_S)
    return replace(label, start_s=max(start_s, first_s), end_s=min(end_s, last_s))


def _rows(labels: Sequence[Label]) -> dict[int, int]:
    """By each label's identity, the first row in which it overlaps no other."""
    rows, ends_s = {}, [0.0]
    for label in sorted(labels, key=lambda label: label.start_s):
        row = next((n for n, end_s in enumerate(ends_s) if end_s <= label.start_s), len(ends_s))
        ends_s[row : row + 1] = [label.end_s]
        rows[id(label)] = row
    return rows
