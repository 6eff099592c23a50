"""Small Qt widgets, set up so that users' text stays text and never widens a panel."""

import html
from collections.abc import Callable

from PyQt6.QtCore import QEvent, QSize, Qt
from PyQt6.QtGui import QIcon, QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PyQt6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMessageBox,
    QPushButton,
    QScrollArea,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

_ERASE_LINE = QKeySequence.StandardKey.DeleteCompleteLine


def tip(text: str) -> str:
    """Plain text as a tooltip, which Qt would otherwise read as markup."""
    return "<qt>" + html.escape(text).replace("\n", "<br>") + "</qt>" if text else ""


def literal(text: str) -> str:
    """Plain text for a button, tab or menu, where Qt would take & for a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Roles: muted, caption, heading, title, warning and error."""
    result = QLabel(text)
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setProperty("role", role)
    result.setWordWrap(wrap)
    return result


class ElidedLabel(QLabel):
    """One line that ends in an ellipsis where it does not fit, and is whole in its tooltip."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setText(text)

    def setText(self, text: str | None) -> None:
        if text != self.text():
            super().setText(text)
            self.setToolTip(tip(text or ""))

    def minimumSizeHint(self) -> QSize:
        return QSize(24, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent | None) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), text)


def button(
    text: str, on_click: Callable[[], object], tooltip: str = "", role: str = ""
) -> QPushButton:
    """The role "primary" marks the one button that leads on."""
    result = QPushButton(literal(text))
    result.setProperty("role", role)
    result.setToolTip(tip(tooltip))
    result.clicked.connect(lambda: on_click())
    return result


class _Entry(QLineEdit):
    def event(self, event: QEvent | None) -> bool:
        """On Linux a field would keep Ctrl+U for erasing its line, though the window has a use."""
        if isinstance(event, QKeyEvent) and event.matches(_ERASE_LINE):
            return False
        return super().event(event)


def entry(placeholder: str, on_enter: Callable[[], object] | None = None) -> QLineEdit:
    result = _Entry()
    result.setPlaceholderText(placeholder)
    result.setAccessibleName(placeholder)
    if on_enter:
        result.returnPressed.connect(on_enter)
    return result


def chip(text: str, tooltip: str, checked: bool = False) -> QToolButton:
    """A small switch for a panel's header."""
    result = QToolButton()
    result.setProperty("role", "chip")
    result.setText(literal(text))
    result.setToolTip(tip(tooltip))
    result.setCheckable(True)
    result.setChecked(checked)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return result


def icon_button(icon: QIcon, tooltip: str, on_click: Callable[[], object]) -> QToolButton:
    result = chip("", tooltip)
    result.setCheckable(False)
    result.setIcon(icon)
    result.setIconSize(QSize(14, 14))
    result.setAccessibleName(tooltip)
    result.clicked.connect(lambda: on_click())
    return result


def row(*items: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    """Items side by side. None is a gap that stretches."""
    return _filled(QHBoxLayout(), items, margin, spacing)


def column(*items: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, margin, spacing)


def _filled(
    layout: QBoxLayout, items: tuple[QWidget | QLayout | None, ...], margin: int, spacing: int
) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(content: QWidget) -> QScrollArea:
    """The content fills the area, and scrolls only where it cannot shrink any further."""
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setWidget(content)
    return area


def in_sight(widget: QWidget) -> bool:
    window = widget.window() or widget
    # A dock behind another's tab counts as visible, but has been moved out of the window.
    inside = widget.mapTo(window, widget.rect().center()).x() >= 0
    return inside and widget.isVisible() and not window.isMinimized()


def show_error(parent: QWidget | None, message: str) -> QMessageBox:
    """Show a message without waiting for it to be read, so that the stream carries on."""
    box = QMessageBox(QMessageBox.Icon.Warning, "bioview", message, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
    return box
