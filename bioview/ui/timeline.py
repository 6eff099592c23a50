"""True and recognised actions along time, with a playhead to drag."""

import math
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from PyQt6.QtCore import QPoint, QPointF, QRectF, QSize, Qt, pyqtSignal
from PyQt6.QtGui import QContextMenuEvent, QMouseEvent, QPainter, QResizeEvent, QWheelEvent

from bioview.core.events import Event, Label
from bioview.ui import theme
from bioview.ui.canvas import CENTRE, RIGHT, Canvas, clock, draw_text, fill_rounded
from bioview.ui.verdict import sentence

_MARGIN_PX = 12
_SLIVER_PX = 3
"""The least width of a label or an event."""
_TICKS_S = (0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200, 36000)
_SHORTEST_VIEW_S = 1.0


class Timeline(Canvas):
    scrubbed = pyqtSignal(float)
    event_clicked = pyqtSignal(object)
    menu_requested = pyqtSignal(object, float, QPoint)
    """The label or event under the pointer (or None), the time there, and where on the screen."""

    lane_names = ("true", "recognised")

    def __init__(self) -> None:
        super().__init__()
        self.labels: Sequence[Label] = ()
        self.events: Sequence[Event] = ()
        self.playhead_s = 0.0
        self.range_s = self.view_s = (0.0, 1.0)
        """All that there is, and the stretch that is zoomed in on."""
        self.highlight_s: tuple[float, float] | None = None
        self.keeps_empty_lane = True
        """Whether the true actions have their lane even when there are none."""
        self._colours = theme.action_colours(())
        self._names_px, self._ruler_px = 72, 16
        self._pressed: tuple[Event, QPoint] | None = None
        self.setMinimumSize(240, 56)

    def sizeHint(self) -> QSize:
        return QSize(600, 60)

    def set_range(self, start_s: float, end_s: float) -> None:
        range_s = (start_s, max(end_s, start_s + 1e-3))
        if range_s != self.range_s:
            self.range_s = self.view_s = range_s
            self.update()

    def set_actions(self, actions: Sequence[str]) -> None:
        self._colours = theme.action_colours(actions)
        self.update()

    def show_labels(self, labels: Sequence[Label]) -> None:
        self.labels = labels
        self.update()

    def show_events(self, events: Sequence[Event]) -> None:
        """Only the stretch that differs is painted again, since a long file gains one at a time."""
        pairs = zip_longest(self.events, events)
        changed = [each for pair in pairs if pair[0] is not pair[1] for each in pair if each]
        self.events = events
        if changed:
            self._update_between(min(e.start_s for e in changed), max(e.end_s for e in changed))

    def set_playhead(self, time_s: float) -> None:
        before_s, self.playhead_s = self.playhead_s, time_s
        start_s, end_s = self.view_s
        if start_s <= before_s <= end_s and not start_s <= time_s <= end_s:
            self._look_at(time_s - 0.1 * (end_s - start_s), end_s - start_s)
        self._update_between(before_s, time_s)

    def set_highlight(self, stretch_s: tuple[float, float] | None) -> None:
        for each in (self.highlight_s, stretch_s):
            if each and stretch_s != self.highlight_s:
                self._update_between(*each)
        self.highlight_s = stretch_s

    def _update_between(self, first_s: float, second_s: float) -> None:
        """Repaint only a strip, since the playhead moves with every frame."""
        left, right = sorted(min(max(self.x_of(s), 0), self.width()) for s in (first_s, second_s))
        self.update(int(left) - 6, 0, int(right - left) + 13, self.height())

    def _look_at(self, start_s: float, length_s: float) -> None:
        first_s, last_s = self.range_s
        length_s = min(max(length_s, _SHORTEST_VIEW_S), last_s - first_s)
        start_s = min(max(start_s, first_s), last_s - length_s)
        self.view_s = (start_s, start_s + length_s)
        self.update()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._names_px, self._ruler_px = 7 * self.small_px, self.small_px + 5

    def _px_per_s(self) -> float:
        return (self.width() - self._names_px - _MARGIN_PX) / (self.view_s[1] - self.view_s[0])

    def x_of(self, time_s: float) -> float:
        return self._names_px + (time_s - self.view_s[0]) * self._px_per_s()

    def time_at(self, x: float) -> float:
        time_s = self.view_s[0] + (x - self._names_px) / self._px_per_s()
        return min(max(time_s, self.range_s[0]), self.range_s[1])

    def lane_rect(self, lane: int) -> QRectF:
        """Lane 0 holds the true actions, and lane 1 the recognised ones."""
        lanes = self._lanes()
        height = (self.height() - self._ruler_px - 3) / len(lanes)
        width = self.width() - self._names_px - _MARGIN_PX
        return QRectF(
            self._names_px, self._ruler_px + max(lane - lanes[0], 0) * height, width, height - 2
        )

    def _lanes(self) -> range:
        return range(0 if self.labels or self.keeps_empty_lane else 1, 2)

    def label_rect(self, item: Label | Event) -> QRectF:
        lane = self.lane_rect(isinstance(item, Event))
        left = self.x_of(item.start_s)
        return QRectF(
            left, lane.top(), max(self.x_of(item.end_s) - left, _SLIVER_PX), lane.height()
        )

    def item_at(self, point: QPointF) -> Label | Event | None:
        items: list[Label | Event] = [*self.labels, *self.events]
        return next(
            (item for item in reversed(items) if self.label_rect(item).contains(point)), None
        )

    def draw(self, painter: QPainter) -> None:
        painter.setFont(theme.font(self.small_px))
        self._draw_ruler(painter)
        for lane in self._lanes():
            area, items = self.lane_rect(lane), self.events if lane else self.labels
            names = QRectF(0, area.top(), self._names_px - 8, area.height())
            draw_text(painter, names, self.lane_names[lane], theme.MUTED, RIGHT)
            painter.fillRect(area, theme.RAISED)
            for item in self._to_paint(items):
                self._draw_item(painter, item, self.label_rect(item) & area)
        self._draw_playhead(painter)

    def _to_paint(self, items: Sequence[Label | Event]) -> Iterator[Label | Event]:
        """Those that are exposed. Of the many that share a sliver of a long file, the first."""
        first_s, last_s = (
            self.time_at(x) for x in (self.exposed.left() - 8, self.exposed.right() + 8)
        )
        sliver_s, taken = _SLIVER_PX / self._px_per_s(), None
        for item in items:
            if item.end_s >= first_s and item.start_s <= last_s:
                sliver = item.start_s // sliver_s
                if sliver != taken or item.end_s - item.start_s > sliver_s:
                    yield item
                taken = sliver

    def _draw_ruler(self, painter: QPainter) -> None:
        step_s = next((s for s in _TICKS_S if s * self._px_per_s() >= 70), self.view_s[1])
        first, last = (
            self.time_at(x) / step_s for x in (self.exposed.left() - 70, self.exposed.right())
        )
        for tick in range(math.ceil(max(first, self.view_s[0] / step_s)), math.floor(last) + 1):
            x = self.x_of(tick * step_s)
            if x < self.width() - 5 * self.small_px:
                painter.fillRect(QRectF(int(x), 4, 1, self._ruler_px - 4), theme.LINE)
                text = clock(tick * step_s, decimals=int(step_s < 1))
                draw_text(painter, QRectF(x + 4, 1, 66, self._ruler_px - 2), text, theme.MUTED)

    def _draw_item(self, painter: QPainter, item: Label | Event, area: QRectF) -> None:
        colour = self._colours.get(item.action, theme.BONE)
        is_event = isinstance(item, Event)
        fill = colour if is_event else theme.mixed(colour, theme.PANEL, 0.58)
        if area.width() < 8:
            painter.fillRect(area.toRect(), fill)
            return
        fill_rounded(painter, area.adjusted(0.5, 0, -0.5, 0), fill)
        if isinstance(item, Event):
            notch = QRectF(self.x_of(item.decided_s) - 1, area.bottom() - 3, 2, 3)
            painter.fillRect(notch & area, theme.BACKGROUND)
        if area.width() > 24:
            ink = theme.BACKGROUND if is_event else theme.TEXT
            draw_text(painter, area.adjusted(2, 0, -2, 0), item.action, ink, CENTRE)

    def _draw_playhead(self, painter: QPainter) -> None:
        lanes = self.lane_rect(0) | self.lane_rect(1)
        if self.highlight_s:
            left, right = (self.x_of(time_s) for time_s in self.highlight_s)
            band = QRectF(left, lanes.top(), right - left, lanes.height()) & lanes
            painter.fillRect(band, theme.faded(theme.SELECTED, 0.3))
        if self.view_s[0] <= self.playhead_s <= self.view_s[1]:
            x = self.x_of(self.playhead_s)
            painter.fillRect(QRectF(x - 1, 8, 2, self.height() - 10), theme.SELECTED)
            fill_rounded(painter, QRectF(x - 4, 4, 8, 8), theme.SELECTED, 4)

    def tooltip_at(self, point: QPointF) -> str:
        item = self.item_at(point)
        if item is None:
            return "Drag to scrub. Scroll to zoom, and add Shift to move along."
        text = f"{item.action}, {clock(item.start_s)} to {clock(item.end_s)}"
        if isinstance(item, Event):
            text += f"\n{sentence(item)}"
        return text

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event and event.button() == Qt.MouseButton.LeftButton:
            item = self.item_at(event.position())
            self._pressed = (item, event.pos()) if isinstance(item, Event) else None
        self.mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        pressed, self._pressed = self._pressed, None
        if event and pressed and (event.pos() - pressed[1]).manhattanLength() <= _SLIVER_PX:
            self.event_clicked.emit(pressed[0])

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        if event and event.buttons() & Qt.MouseButton.LeftButton:
            self.scrubbed.emit(self.time_at(event.position().x()))

    def contextMenuEvent(self, event: QContextMenuEvent | None) -> None:
        if event:
            point = QPointF(event.pos())
            self.menu_requested.emit(
                self.item_at(point), self.time_at(point.x()), event.globalPos()
            )

    def wheelEvent(self, event: QWheelEvent | None) -> None:
        if not event:
            return
        (start_s, end_s), turned = self.view_s, event.angleDelta()
        if turned.x() or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            along = (turned.x() + turned.y()) / 1200
            self._look_at(start_s - along * (end_s - start_s), end_s - start_s)
        else:
            pivot_s, factor = self.time_at(event.position().x()), 0.998 ** turned.y()
            self._look_at(pivot_s - (pivot_s - start_s) * factor, (end_s - start_s) * factor)
