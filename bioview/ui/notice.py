"""A message that floats over the window, and never holds up the stream."""

from PyQt6.QtCore import QEvent, QObject, Qt, QTimer
from PyQt6.QtWidgets import QFrame, QWidget

from bioview.ui import widgets
from bioview.ui.icons import icon

_NEWS_MS = 8000
_WIDTH_PX = 640
_ABOVE_BOTTOM_PX = 104
_LONGEST = 900
_REARRANGING = (QEvent.Type.Resize, QEvent.Type.LayoutRequest, QEvent.Type.Show)


class Notice(QFrame):
    """News goes away by itself. An error stays until it is closed, or no longer holds."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setObjectName("notice")
        self._window = window
        self._text = widgets.label(wrap=True)
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        close = widgets.icon_button(icon("close"), "Dismiss (Esc)", self.hide)
        self.setLayout(widgets.row(self._text, close, margin=10))
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.timeout.connect(self.hide)
        self._message = self._problem = ""
        window.installEventFilter(self)
        self.hide()

    @property
    def text(self) -> str:
        return "" if self.isHidden() else self._message

    def tell(self, message: str) -> None:
        if message:
            self._show(message, "news")
            self._timer.start(_NEWS_MS + 40 * len(message))

    def tell_lasting(self, message: str) -> None:
        """News that must not be missed, such as how a recording ended."""
        self.tell(message)
        self._timer.stop()

    def warn(self, message: str) -> None:
        self._show(message, "error")
        self._timer.stop()

    def show_problem(self, problem: str) -> None:
        """A fault that stands for now, or "" once it has passed."""
        if problem:
            self.warn(problem)
        elif self._message == self._problem:
            self.hide()
        self._problem = problem

    def move_on(self) -> None:
        """What was said of an earlier attempt goes, but a fault that still stands stays."""
        if self._message != self._problem:
            self.hide()

    def _show(self, message: str, role: str) -> None:
        self._message = message
        self._text.ensurePolished()
        self._text.setText(message if len(message) <= _LONGEST else message[:_LONGEST] + "…")
        self.setProperty("role", role)
        if style := self.style():
            style.polish(self)
        self.show()
        self._place()

    def _place(self) -> None:
        one_line_px = self._text.fontMetrics().horizontalAdvance(self._text.text()) + 80
        width = min(one_line_px, _WIDTH_PX, self._window.width() - 40)
        height = self.heightForWidth(width)
        top = self._window.height() - _ABOVE_BOTTOM_PX - height
        self.setGeometry((self._window.width() - width) // 2, top, width, height)
        self.raise_()

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        """A panel that is brought up is put above its siblings, and so above the notice."""
        if event and event.type() in _REARRANGING and not self.isHidden():
            self._place()
        return False
