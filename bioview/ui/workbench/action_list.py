"""The actions to label with: their keys and colours, and adding and renaming them."""

from functools import partial

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtWidgets import QInputDialog, QWidget

from bioview.formats.subjects import plain_name
from bioview.ui import theme
from bioview.ui.commands import command, tool_button
from bioview.ui.widgets import column, entry, label
from bioview.ui.workbench.cards import Card, Cell, TextTable
from bioview.ui.workbench.hotkeys import bind
from bioview.ui.workbench.label_book import LabelBook
from bioview.ui.workbench.label_editor import LabelEditor

_KEYS = "1234567890"
_HELP = (
    "A digit or a double-click gives an action to the selected label. Space plays, the arrows "
    "step, N and P go from label to label, and the wheel zooms. "
    "Changes are saved at once, never in your files."
)


class ActionList(QWidget):
    """Its keys work anywhere on `page`."""

    told = pyqtSignal(str)

    def __init__(self, page: QWidget, book: LabelBook, editor: LabelEditor) -> None:
        super().__init__()
        self._book, self._editor = book, editor
        self.names: list[str] = []
        self.table = TextTable()
        self.table.row_changed.connect(self._choose)
        self.table.activated.connect(lambda index: self._give(index.row()))
        self.new_name = entry("New action, then Enter", self._add)
        editor.action_needed.connect(self.ask_for_one)
        rename = tool_button(
            command(page, "Rename", self._rename, "F2", short="Rename…", about="In every file"),
            Qt.ToolButtonStyle.ToolButtonTextOnly,
        )
        below = column(self.new_name, label(_HELP, "caption", wrap=True), margin=10)
        self.setLayout(column(Card("Actions", column(self.table, below, spacing=0), rename)))
        for index, key in enumerate(_KEYS):
            bind(page, key, partial(self._give, index))

    def refresh(self, *more: str) -> None:
        """New ones go last, so that every action keeps its key and its colour."""
        timeline = self._editor.timeline
        self.names = names = list(dict.fromkeys([*self.names, *self._book.actions(), *more]))
        chosen = more[0] if more else timeline.action
        timeline.set_actions(names)
        timeline.action = ""
        colours = theme.action_colours(names)
        rows = [(_KEYS[n : n + 1], Cell(name, colours[name])) for n, name in enumerate(names)]
        self.table.show_rows(("Key", "Action"), rows)
        self.table.pick(names.index(chosen) if chosen in names else 0)

    def ask_for_one(self) -> None:
        self.told.emit("Name an action first, and press Enter.")
        self.new_name.setFocus()

    def _choose(self, index: int) -> None:
        self._editor.timeline.action = self.names[index]

    def _give(self, index: int) -> None:
        if index < len(self.names):
            self.table.pick(index)
            self._editor.relabel(self.names[index])

    def _add(self) -> None:
        if name := plain_name(self.new_name.text()):
            self.refresh(name)
            self.new_name.clear()
            self._editor.timeline.setFocus()

    def _rename(self) -> None:
        if old := self._editor.timeline.action:
            text, _ = QInputDialog.getText(self, "Rename", "New name, in every file:", text=old)
            if new := plain_name(text):
                self.names = [new if name == old else name for name in self.names]
                self._book.rename(old, new)
                self.refresh(new)
