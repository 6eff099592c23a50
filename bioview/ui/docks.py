"""Dockable panels, their usual places, and the places where the user left them."""

from collections.abc import Callable

from PyQt6.QtCore import QByteArray, Qt, QTimer
from PyQt6.QtGui import QShowEvent
from PyQt6.QtWidgets import QDockWidget, QMainWindow, QTabWidget, QWidget

from bioview.ui import widgets
from bioview.ui.export import export_panel
from bioview.ui.icons import icon

_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
_TITLE_PX = 26


class Panel(QDockWidget):
    """Its content may be a function that builds it, which is left until it is first needed."""

    def __init__(
        self,
        title: str,
        about: str,
        content: QWidget | Callable[[], QWidget],
        controls: QWidget | None = None,
    ) -> None:
        super().__init__(title)
        self.setObjectName(title)
        self._build = None if isinstance(content, QWidget) else content
        if isinstance(content, QWidget):
            self._hold(content)
        name = widgets.ElidedLabel(title, "heading")
        name.setToolTip(widgets.tip(about))
        export = widgets.icon_button(icon("save"), "Export as PNG or SVG…", self.export)
        close = widgets.icon_button(
            icon("close"), "Close. The View menu brings it back.", self.close
        )
        bar = widgets.row(name, None, controls or QWidget(), export, close, spacing=2)
        bar.setContentsMargins(10, 2, 3, 2)
        title_bar = widgets.holding(bar)
        title_bar.setAutoFillBackground(True)
        self.setTitleBarWidget(title_bar)
        self.setAutoFillBackground(True)
        self.visibilityChanged.connect(self._mind_focus)

    def _mind_focus(self, in_front: bool) -> None:
        """Behind another's tab, a field would go on taking what is typed."""
        window = self.window() or self
        if not in_front and self.isAncestorOf(window.focusWidget()):
            window.setFocus()

    def _hold(self, content: QWidget) -> None:
        content.setAutoFillBackground(True)
        self.setWidget(content)
        content.show()

    def content(self) -> QWidget:
        content = self.widget()
        if content is None and self._build:
            self._hold(content := self._build())
        assert content is not None
        return content

    def showEvent(self, event: QShowEvent | None) -> None:
        self.content()

    def export(self) -> None:
        export_panel(self.content(), self.windowTitle())

    def bring_up(self) -> None:
        self.show()
        self.raise_()


class Docks:
    def __init__(self, window: QMainWindow) -> None:
        self._window = window
        self.panels: dict[str, Panel] = {}
        self._idle: set[str] = set()
        """The panels that have nothing to show for this source and model."""
        self._shelved: set[str] = set()
        """The idle panels that the user wants, and that come back when they have."""
        self._wanted_px: dict[str, int] = {}
        self._growing = QTimer(window)
        self._growing.setSingleShot(True)
        self._growing.timeout.connect(self._grow)
        window.setDockNestingEnabled(True)
        window.setAnimated(False)
        window.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.South)

    def __getitem__(self, title: str) -> Panel:
        return self.panels[title]

    def add(self, panel: Panel) -> None:
        self.panels[panel.windowTitle()] = panel
        self._window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, panel)

    def set_idle(self, title: str, idle: bool) -> None:
        """Only a change counts, so a panel that the user has opened all the same stays open."""
        if idle == (title in self._idle):
            return
        panel = self[title]
        if idle and not panel.isHidden():
            self._shelved.add(title)
            panel.hide()
        elif not idle and title in self._shelved:
            self._shelved.remove(title)
            panel.bring_up()
        (self._idle.add if idle else self._idle.discard)(title)

    def make_room(self, title: str, content_px: int) -> None:
        """Make a panel tall enough for its content, once the window has been laid out."""
        self._wanted_px[title] = content_px + _TITLE_PX
        self._growing.start()

    def _grow(self) -> None:
        for title, wanted_px in self._wanted_px.items():
            panel = self[title]
            more_px = min(wanted_px, self._window.height() // 2) - panel.height()
            beneath = self._window.childAt(panel.x() + 5, panel.geometry().bottom() + _TITLE_PX)
            other = next(
                (each for each in self.panels.values() if each.isAncestorOf(beneath)), None
            )
            if more_px > 0 and other and panel.isVisible() and not panel.isFloating():
                heights_px = [panel.height() + more_px, other.height() - more_px]
                self._window.resizeDocks([panel, other], heights_px, _DOWN)

    def state(self) -> QByteArray:
        """Shelved panels count as open, since the next source may well fill them."""
        for title in self._shelved:
            self[title].show()
        state = self._window.saveState()
        self._shelve()
        return state

    def restore(self, state: QByteArray) -> None:
        self._window.restoreState(state)
        self._shelve()

    def _shelve(self) -> None:
        self._shelved = {title for title in self._idle if not self[title].isHidden()}
        for title in self._shelved:
            self[title].hide()

    def reset(self, presenting: bool = False) -> None:
        """Four columns: what is seen, the parts, the heatmap, and what is made of them."""
        window = self._window
        for panel in self.panels.values():
            panel.setFloating(False)
            window.removeDockWidget(panel)
        window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, self["Skeleton"])
        for first, second, direction in _SPLITS:
            window.splitDockWidget(self[first], self[second], direction)
        for first, *others in _TABS:
            for other in others:
                window.tabifyDockWidget(self[first], self[other])
        shown = self.panels.keys() - (_NOT_PRESENTED if presenting else _ON_REQUEST)
        for title, panel in self.panels.items():
            panel.setVisible(title in shown)
        for titles in _TABS:
            self[next((t for t in titles if t in shown - self._idle), titles[0])].raise_()
        self._resize(_WIDTHS, _ACROSS, window.width())
        self._resize(_HEIGHTS, _DOWN, window.height() - 200)
        self._growing.start()
        self._shelve()

    def _resize(self, shares: dict[str, float], direction: Qt.Orientation, whole_px: int) -> None:
        shown = {
            self[title]: share for title, share in shares.items() if not self[title].isHidden()
        }
        sizes_px = [round(share * whole_px) for share in shown.values()]
        self._window.resizeDocks(list(shown), sizes_px, direction)


_SPLITS = (
    ("Skeleton", "Parts", _ACROSS),
    ("Parts", "Memberships", _ACROSS),
    ("Skeleton", "Picture", _DOWN),
    ("Parts", "History", _DOWN),
    ("Parts", "Heatmap", _ACROSS),
    ("History", "Order parameters", _ACROSS),
    ("Memberships", "Prototypes", _DOWN),
)
_TABS = (
    ("Heatmap", "Close-up", "Teach", "Outputs"),
    ("Prototypes", "Events", "Sensitivity", "Cue cards"),
)
_ON_REQUEST = {"Teach", "Outputs", "Cue cards"}
_NOT_PRESENTED = {"Teach", "Outputs", "Prototypes", "Events", "Sensitivity"}
_WIDTHS = {
    "Skeleton": 0.255, "Parts": 0.18, "Heatmap": 0.275, "Memberships": 0.29,
    "History": 0.27, "Order parameters": 0.185,
}  # fmt: skip
_HEIGHTS = {
    "Skeleton": 0.52, "Picture": 0.48,
    "Parts": 0.75, "History": 0.25,
    "Memberships": 0.54, "Prototypes": 0.46, "Cue cards": 0.46,
}  # fmt: skip
