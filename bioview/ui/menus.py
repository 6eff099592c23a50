"""The menus, the header's buttons and the list of shortcuts."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtGui import QAction, QKeySequence
from PyQt6.QtWidgets import QDialog, QGridLayout, QMenu, QMenuBar, QMessageBox, QWidget

from bioview import __version__
from bioview.ui import widgets
from bioview.ui.commands import command, tool_button
from bioview.ui.export import export_panel

if TYPE_CHECKING:
    from bioview.ui.main_window import MainWindow

_ABOUT = f"""<h3>bioview {__version__}</h3>
<p>Recognises human actions live, and shows why.</p>
<p>The skeleton pathway follows Chaudhry, Ofli, Kurillo, Bajcsy and Vidal (2013), and the form and
motion pathways follow Yousefi and Loo. The demo's performer is synthetic.</p>"""


def menu_bar(window: "MainWindow") -> QMenuBar:
    opener, saving, transport = window.opener, window.saving, window.transport
    menus: dict[str, Iterable[QAction | QMenu | None]] = {
        "&File": (
            opener.file, opener.camera, opener.demo, None, opener.model, opener.starter,
            None, saving.record, saving.record_video, saving.stretch, saving.stretch_video,
            None, _export_menu(window), None, command(window, "Quit", window.close, "Ctrl+Q"),
        ),
        "&Play": (
            transport.play, transport.back, transport.on, None, *transport.jumps,
            None, *transport.paces, transport.loop, None, transport.rewind,
        ),
        "&View": _view_items(window),
        "&Tools": (window.extras.teach, window.extras.outputs, window.extras.bench),
        "&Help": (
            command(window, "Shortcuts", partial(_show_shortcuts, window), "F1"),
            command(window, "About bioview", lambda: QMessageBox.about(window, "bioview", _ABOUT)),
        ),
    }  # fmt: skip
    bar = QMenuBar()
    for title, items in menus.items():
        bar.addMenu(_menu(bar, title, items))
    return bar


def header_buttons(window: "MainWindow") -> QWidget:
    opener, extras = window.opener, window.extras
    actions = (
        *(opener.file, opener.camera, opener.model, window.saving.record),
        *(extras.teach, extras.bench, window.present),
    )
    buttons = [tool_button(each, Qt.ToolButtonStyle.ToolButtonTextUnderIcon) for each in actions]
    for button in buttons:
        button.setIconSize(QSize(24, 24))
        button.setMinimumSize(56, 58)
        button.setProperty("role", "chip")
    return widgets.holding(widgets.row(*buttons, margin=8, spacing=2))


def _menu(parent: QWidget, title: str, items: Iterable[QAction | QMenu | None]) -> QMenu:
    menu = QMenu(title, parent)
    for item in items:
        if item is None:
            menu.addSeparator()
        elif isinstance(item, QMenu):
            menu.addMenu(item)
        else:
            menu.addAction(item)
    return menu


def _view_items(window: "MainWindow") -> list[QAction | None]:
    explaining = window.panels.explaining
    return [
        *(panel.toggleViewAction() for panel in window.docks.panels.values()),
        command(
            window, "Reset the layout", lambda: window.docks.reset(window.presenter.on), "Ctrl+0"
        ),
        None,
        window.mirror,
        command(window, "Reset the skeleton's view", explaining.skeleton.reset_view, "0"),
        command(window, "Heatmap: live or weights", explaining.heat.switch_quantity, "W"),
        command(window, "Heatmap: image or 3D bars", explaining.heat.bars.toggle, "B"),
        None,
        window.present,
    ]


def _export_menu(window: "MainWindow") -> QMenu:
    def picture_of(name: str, widget: QWidget) -> QAction:
        return command(window, f"{name} as PNG or SVG…", partial(export_panel, widget, name))

    items = (
        *(window.saving.contributions, window.saving.events, None),
        *(picture_of("Timeline", window.transport.timeline), picture_of("Window", window)),
    )
    return _menu(window, "Export", items)


def _show_shortcuts(window: QWidget) -> None:
    grid = QGridLayout()
    grid.setContentsMargins(20, 16, 20, 16)
    grid.setHorizontalSpacing(18)
    keyed = [action for action in window.actions() if not action.shortcut().isEmpty()]
    for index, action in enumerate(keyed):
        column, row = divmod(index, (len(keyed) + 1) // 2)
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        grid.addWidget(widgets.label(keys, "heading"), row, 2 * column)
        grid.addWidget(widgets.label(action.text().rstrip("…"), "muted"), row, 2 * column + 1)
    dialog = QDialog(window)
    dialog.setWindowTitle("Shortcuts")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setLayout(grid)
    dialog.show()
