"""An outline for the views that Tab stops at, and that the style sheet cannot mark."""

from PyQt6.QtCore import QEvent, QObject, Qt
from PyQt6.QtGui import QResizeEvent
from PyQt6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QFrame,
    QLineEdit,
    QSpinBox,
    QTabBar,
    QWidget,
)

_MARKED_BY_STYLE = (QAbstractButton, QComboBox, QLineEdit, QSpinBox, QTabBar)


class FocusOutline(QFrame):
    """Lies over a view until the focus moves on, as it does before any export."""

    def __init__(self, view: QWidget) -> None:
        super().__init__(view)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.resize(view.size())
        view.installEventFilter(self)
        self.show()

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        if isinstance(event, QResizeEvent):
            self.resize(event.size())
        elif event and event.type() == QEvent.Type.FocusOut:
            self.hide()
            self.deleteLater()
        return False


def outline_tabbed_to(left: QWidget | None, reached: QWidget | None) -> None:
    """For `QApplication.focusChanged`. Someone who uses only the mouse sees no outline."""
    if left is None or reached is None or isinstance(reached, _MARKED_BY_STYLE):
        return
    window = reached.window()
    if (
        window is not None
        and window is left.window()
        and window.testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
        and reached is not window
        and QApplication.mouseButtons() == Qt.MouseButton.NoButton
    ):
        FocusOutline(reached)
