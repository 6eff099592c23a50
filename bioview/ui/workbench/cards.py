"""The two things that the workbench's pages are made of: titled cards, and tables of text."""

from collections.abc import Sequence
from dataclasses import dataclass

from PyQt6.QtCore import QAbstractTableModel, QModelIndex, QSize, Qt, pyqtSignal
from PyQt6.QtGui import QColor
from PyQt6.QtWidgets import QHeaderView, QLayout, QTableView, QWidget

from bioview.ui import widgets
from bioview.ui.export import export_panel
from bioview.ui.icons import icon

_ROW_PX = 23
_ROWS_MEASURED = 200

Rows = Sequence[Sequence[object]]


@dataclass(frozen=True)
class Cell:
    """Text for a table, after a patch of colour or in a colour of its own."""

    text: str
    patch: QColor | None = None
    ink: QColor | None = None

    def __str__(self) -> str:
        return self.text


class Card(QWidget):
    """A title over some content, with a button that exports the content as a figure."""

    def __init__(
        self,
        title: str,
        content: QWidget | QLayout,
        *controls: QWidget,
        scrolls: bool = False,
        before: Sequence[QWidget] = (),
    ) -> None:
        super().__init__()
        self.content = content if isinstance(content, QWidget) else widgets.holding(content)
        self.title = widgets.ElidedLabel(title, "heading")
        self.export_button = widgets.icon_button(
            icon("save"), "Export as PNG or SVG…", lambda: export_panel(self.content, title)
        )
        header = widgets.row(*before, self.title, None, *controls, self.export_button)
        header.setContentsMargins(10, 5, 4, 1)
        layout = widgets.column(header, spacing=2)
        layout.addWidget(widgets.scrolling(self.content) if scrolls else self.content, 1)
        self.setLayout(layout)
        self.setAutoFillBackground(True)


class TextTable(QTableView):
    """Rows to pick from. A cell too long for its column is whole in its tooltip."""

    row_changed = pyqtSignal(int)

    def __init__(self) -> None:
        super().__init__()
        self.texts = _Texts()
        self.setModel(self.texts)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setIconSize(QSize(10, 10))
        self.setStyleSheet("QTableView { padding-left: 5px; } QTableView::item { padding: 0 2px; }")
        self._columns = QHeaderView(Qt.Orientation.Horizontal)
        self._columns.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self._columns.setStretchLastSection(True)
        self._columns.setDefaultSectionSize(32)
        self._columns.setResizeContentsPrecision(_ROWS_MEASURED)
        self._columns.setMinimumSectionSize(32)
        self._columns.setHighlightSections(False)
        self.setHorizontalHeader(self._columns)
        if (rows := self.verticalHeader()) is not None:
            rows.setDefaultSectionSize(_ROW_PX)
            rows.hide()

    def show_rows(self, header: Sequence[str], rows: Rows, widest_px: int = 240) -> None:
        """Only the last column grows past `widest_px`."""
        self.texts.beginResetModel()
        self.texts.header, self.texts.rows = header, list(rows)
        self.texts.endResetModel()
        for column in range(len(header) - 1):
            width_px = max(self.sizeHintForColumn(column), self._columns.sectionSizeHint(column))
            self.setColumnWidth(column, min(width_px + 6, widest_px))

    def show_row(self, row: int, cells: Sequence[object]) -> None:
        self.texts.rows[row] = cells
        self.texts.dataChanged.emit(self.texts.index(row, 0), self.texts.index(row, len(cells) - 1))

    def fit_rows(self) -> None:
        """Take just the height that the rows need."""
        self.setFixedHeight(_ROW_PX * len(self.texts.rows) + self._columns.sizeHint().height() + 4)

    def pick(self, row: int) -> None:
        self.setCurrentIndex(self.texts.index(row, 0))

    def picked_rows(self) -> list[int]:
        return sorted({index.row() for index in self.selectedIndexes()})

    def currentChanged(self, current: QModelIndex, previous: QModelIndex) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and current.row() != previous.row():
            self.row_changed.emit(current.row())


class _Texts(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.header: Sequence[str] = ()
        self.rows: list[Sequence[object]] = []

    def rowCount(self, parent: QModelIndex | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: QModelIndex | None = None) -> int:
        return len(self.header)

    def data(self, index: QModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        cell = self.rows[index.row()][index.column()]
        if role == Qt.ItemDataRole.DisplayRole:
            return str(cell)
        if role == Qt.ItemDataRole.ToolTipRole:
            return widgets.tip(str(cell))
        if not isinstance(cell, Cell):
            return None
        roles = Qt.ItemDataRole
        return {roles.DecorationRole: cell.patch, roles.ForegroundRole: cell.ink}.get(roles(role))

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> str | None:
        named = orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return self.header[section] if named else None
