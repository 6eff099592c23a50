"""What the user can ask for, from a menu, a button or the keyboard."""

from collections.abc import Callable

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QAction, QKeySequence
from PyQt6.QtWidgets import QToolButton, QWidget

from bioview.ui.icons import icon as named_icon


def command(
    owner: QWidget,
    text: str,
    run: Callable[[], object],
    keys: str = "",
    *,
    icon: str = "",
    short: str = "",
    about: str = "",
    checkable: bool = False,
) -> QAction:
    """`short` is the text on its button, and `about` its tooltip."""
    action = QAction(text, owner)
    action.setShortcut(QKeySequence(keys))
    action.setCheckable(checkable)
    action.setIconText(short)
    action.setIconVisibleInMenu(False)
    if icon:
        action.setIcon(named_icon(icon))
    shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    action.setToolTip((about or text.rstrip("…")) + (f" ({shortcut})" if keys else ""))
    action.triggered.connect(lambda: run())
    # As the window's own, it keeps its shortcut while the menus are hidden.
    owner.addAction(action)
    return action


def tool_button(
    action: QAction, style: Qt.ToolButtonStyle = Qt.ToolButtonStyle.ToolButtonIconOnly
) -> QToolButton:
    button = QToolButton()
    button.setDefaultAction(action)
    button.setToolButtonStyle(style)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return button
