"""Keys that work while their page is on show, unless text is being typed."""

from collections.abc import Callable

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QKeySequence, QShortcut
from PyQt6.QtWidgets import QPushButton, QWidget

from bioview.ui.widgets import button


def bind(owner: QWidget, keys: str, act: Callable[[], object]) -> None:
    QShortcut(QKeySequence(keys), owner).activated.connect(act)


def key_button(
    owner: QWidget, text: str, key: str, act: Callable[[], object], tip: str
) -> QPushButton:
    bind(owner, key, act)
    result = button(f"{text} ({key})", act, tip)
    result.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return result
