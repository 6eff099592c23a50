"""The part or cell that the user has picked, shared by the views that highlight it."""

from PyQt6.QtCore import QObject, pyqtSignal


class Selection(QObject):
    """`part` indexes `PARTS`, and `span` the spans of the explanation on show."""

    changed = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self.part: int | None = None
        self.span: int | None = None

    def select(self, part: int | None, span: int | None = None) -> None:
        if (part, span) != (self.part, self.span):
            self.part, self.span = part, span
            self.changed.emit()

    def toggle(self, part: int | None, span: int | None = None) -> None:
        """What a click does: a second one on the same thing lets go of it."""
        if (part, span) == (self.part, self.span):
            self.clear()
        else:
            self.select(part, span)

    def clear(self) -> None:
        self.select(None)
