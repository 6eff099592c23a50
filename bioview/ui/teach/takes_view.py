"""A lesson's takes as a grid of small animations."""

from collections.abc import Callable, Mapping, Sequence

from PyQt6.QtCore import QModelIndex, QRectF, QSize, Qt
from PyQt6.QtGui import QColor, QPainter, QPaintEvent
from PyQt6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from bioview.api.teach_lesson import SavedTake
from bioview.core.errors import BioviewError
from bioview.core.recording import Recording
from bioview.ui import theme
from bioview.ui.canvas import CENTRE, draw_text, fill_rounded, round_pen
from bioview.ui.teach.loop import Animation, Loop
from bioview.ui.widgets import tip

_TILE = QSize(82, 100)
_EMPTY = "Name an action and press Teach. The takes appear here, to keep, trim or drop."


def title_of(action: str | None) -> str:
    return action or "(ignore)"


class TakesView(QListWidget):
    """A take is read when it is first seen, so a long lesson opens at once."""

    def __init__(self, read: Callable[[SavedTake], Recording]) -> None:
        super().__init__()
        self.takes: list[SavedTake] = []
        self.colours: Mapping[str, QColor] = {}
        self._read = read
        self._loops: dict[SavedTake, Loop | None] = {}
        self.setViewMode(QListWidget.ViewMode.IconMode)
        self.setMovement(QListWidget.Movement.Static)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.setUniformItemSizes(True)
        self.setItemDelegate(_Tiles(self))
        self.setMinimumHeight(60)
        if viewport := self.viewport():
            Animation(viewport)

    @property
    def chosen(self) -> list[SavedTake]:
        return [self.takes[index.row()] for index in self.selectedIndexes()]

    def show_takes(self, takes: Sequence[SavedTake]) -> None:
        """Grouped by action, the newest action first."""
        chosen = {take.file for take in self.chosen}
        newest_first = list(dict.fromkeys(take.action for take in takes))[::-1]
        self.clear()
        self.takes = sorted(takes, key=lambda take: newest_first.index(take.action))
        self._loops = {take: self._loops[take] for take in takes if take in self._loops}
        for take in self.takes:
            item = QListWidgetItem(title_of(take.action), self)
            item.setToolTip(tip(f"{title_of(take.action)}\nDouble-click to trim."))
            item.setSelected(take.file in chosen)

    def loop(self, take: SavedTake) -> Loop | None:
        """None if its file cannot be read, which training reports."""
        if take not in self._loops:
            try:
                self._loops[take] = Loop(self._read(take).between(take.start_s, take.end_s))
            except BioviewError:
                self._loops[take] = None
        return self._loops[take]

    def paintEvent(self, event: QPaintEvent | None) -> None:
        super().paintEvent(event)
        if not self.takes and (viewport := self.viewport()):
            with QPainter(viewport) as painter:
                painter.setPen(theme.MUTED)
                area = viewport.rect().adjusted(16, 0, -16, 0)
                painter.drawText(area, CENTRE | Qt.TextFlag.TextWordWrap, _EMPTY)


class _Tiles(QStyledItemDelegate):
    def __init__(self, view: TakesView) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex) -> QSize:
        return _TILE

    def paint(
        self, painter: QPainter | None, option: QStyleOptionViewItem, index: QModelIndex
    ) -> None:
        assert painter
        take, tile = self._view.takes[index.row()], QRectF(option.rect).adjusted(3, 3, -3, -3)
        colour = self._view.colours.get(take.action or "", theme.BONE) if take.kept else theme.LINE
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        fill_rounded(painter, tile, theme.RAISED if take.kept else theme.BACKGROUND, 6)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(round_pen(theme.SELECTED, 2))
            painter.drawRoundedRect(tile, 6, 6)
        if loop := self._view.loop(take):
            loop.draw(painter, tile.adjusted(3, 18, -3, -16), colour)
        status = f"{take.end_s - take.start_s:.1f} s" if loop else "unreadable"
        line = QRectF(tile.left() + 3, tile.top() + 2, tile.width() - 6, 15)
        painter.setFont(theme.font(12, bold=True))
        draw_text(painter, line, title_of(take.action), theme.TEXT, CENTRE)
        painter.setFont(theme.font(11))
        status = status if take.kept else "dropped"
        draw_text(painter, line.translated(0, tile.height() - 19), status, theme.MUTED, CENTRE)
