"""The recognised actions, newest first. A click goes back to one."""

from collections.abc import Sequence

from PyQt6.QtCore import QAbstractTableModel, QModelIndex, QSize, Qt, pyqtSignal
from PyQt6.QtGui import QResizeEvent
from PyQt6.QtWidgets import QHeaderView, QTableView, QWidget

from bioview.core.events import Event
from bioview.ui import theme, widgets
from bioview.ui.canvas import clock
from bioview.ui.verdict import sentence

_COLUMNS = ("Start", "End", "Action", "Confidence")
_ACTION = _COLUMNS.index("Action")
_ROOM_FOR_END_PX = 340
"""In less, that column would squeeze out the action's name."""
_Role = Qt.ItemDataRole


class _Events(QAbstractTableModel):
    """Only the rows in sight are ever formatted, so that a day's events cost nothing."""

    def __init__(self) -> None:
        super().__init__()
        self.events: Sequence[Event] = ()
        self.colours = theme.action_colours(())

    def set_events(self, events: Sequence[Event]) -> None:
        added = len(events) - len(self.events)
        if added < 0 or (self.events and events[0].decided_s != self.events[0].decided_s):
            self.beginResetModel()
            self.events = events
            self.endResetModel()
        elif added:
            self.beginInsertRows(QModelIndex(), 0, added - 1)
            self.events = events
            self.endInsertRows()
        self.events = events
        if events:
            self.dataChanged.emit(self.index(0, 0), self.index(len(events) - 1, len(_COLUMNS) - 1))

    def at(self, index: QModelIndex) -> Event:
        return self.events[-1 - index.row()]

    def rowCount(self, parent: QModelIndex | None = None) -> int:
        return len(self.events)

    def columnCount(self, parent: QModelIndex | None = None) -> int:
        return len(_COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        is_title = role == _Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return _COLUMNS[section] if is_title else None

    def data(self, index: QModelIndex, role: int = 0) -> object:
        event = self.at(index)
        if role == _Role.DisplayRole:
            end = "…" if event.ongoing else clock(event.end_s)
            return (clock(event.start_s), end, event.action, f"{event.confidence:.2f}")[
                index.column()
            ]
        if role == _Role.ForegroundRole and index.column() == _ACTION:
            return self.colours.get(event.action)
        if role == _Role.ToolTipRole:
            return widgets.tip(f"{event.action}\n{sentence(event)}")
        return None


class EventLog(QWidget):
    chosen = pyqtSignal(object)

    def __init__(self) -> None:
        super().__init__()
        self.rows = _Events()
        self.table = QTableView()
        self.table.setModel(self.rows)
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.table.setShowGrid(False)
        self.table.setWordWrap(False)
        self.table.setTabKeyNavigation(False)
        self.table.setMinimumHeight(50)
        self._size_table()
        self.table.clicked.connect(self._on_chosen)
        self.table.activated.connect(self._on_chosen)
        self.reason = widgets.label(role="caption", wrap=True)
        self.reason.setMinimumWidth(100)
        self.setLayout(widgets.column(self.table, self.reason, margin=6, spacing=4))
        self.set_actions(())

    def sizeHint(self) -> QSize:
        return QSize(380, 200)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self.table.setColumnHidden(_COLUMNS.index("End"), self.width() < _ROOM_FOR_END_PX)

    def _size_table(self) -> None:
        rows, columns = self.table.verticalHeader(), self.table.horizontalHeader()
        if rows is not None and columns is not None:
            rows.hide()
            rows.setDefaultSectionSize(21)
            columns.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
            columns.setDefaultSectionSize(68)
            columns.setHighlightSections(False)
            columns.setSectionResizeMode(_ACTION, QHeaderView.ResizeMode.Stretch)
            columns.resizeSection(_ACTION + 1, 84)

    def set_actions(self, actions: Sequence[str]) -> None:
        self.rows.colours = theme.action_colours(actions)
        self._advise()

    def show_events(self, events: Sequence[Event]) -> None:
        self.rows.set_events(events)
        if (marked := self.table.currentIndex()).isValid():
            self._explain(self.rows.at(marked))
        else:
            self._advise()

    def follow(self, decided_s: float | None) -> None:
        """Mark the event that is under way, and bring it into view unless the pointer is there."""
        rows = (r for r, e in enumerate(reversed(self.rows.events)) if e.decided_s == decided_s)
        if decided_s is not None and (row := next(rows, None)) is not None:
            self.table.setAutoScroll(not self.table.underMouse())
            self.table.selectRow(row)
            self.table.setAutoScroll(True)
            self._explain(self.rows.events[-1 - row])

    def _advise(self) -> None:
        advice = "Click an event to go back to it, and to see why."
        self.reason.setText(advice if self.rows.events else "No action has been recognised yet.")

    def _explain(self, event: Event) -> None:
        self.reason.setText(f"{event.action}: {event.reason}." if event.reason else sentence(event))

    def _on_chosen(self, index: QModelIndex) -> None:
        self._explain(event := self.rows.at(index))
        self.chosen.emit(event)
