"""The main window, which only puts its parts together."""

from dataclasses import replace
from pathlib import Path

from PyQt6.QtCore import QByteArray, QEvent, QSettings, Qt, QTimer
from PyQt6.QtGui import QCloseEvent, QKeyEvent, QPalette, QResizeEvent
from PyQt6.QtWidgets import QMainWindow, QToolBar, QWidget

from bioview.live.session import Session
from bioview.live.snapshot import Snapshot
from bioview.ui import jobs, menus, widgets
from bioview.ui.canvas import magnification
from bioview.ui.commands import command
from bioview.ui.docks import Docks
from bioview.ui.drops import Drops
from bioview.ui.extras import Extras
from bioview.ui.feed import Feed
from bioview.ui.notice import Notice
from bioview.ui.opener import Opener
from bioview.ui.panels import Panels
from bioview.ui.presenter import Presenter
from bioview.ui.saving import Saving
from bioview.ui.status_bar import StatusBar
from bioview.ui.transport import Transport
from bioview.ui.verdict import Narrator, Verdict
from bioview.ui.verdict_view import HEIGHT_PX, VerdictView

SIZE_PX = (1366, 768)
_GAP_PX = 5
_TIMELINE_PX = 60
_RESIZED_MS = 100
_CONTROL_KEYS = (Qt.Key.Key_Space, Qt.Key.Key_Left, Qt.Key.Key_Right)
_LARGER_PRINT = """
QDockWidget QLabel[role="heading"] { font-size: 16px; }
QDockWidget QLabel[role="caption"], QDockWidget QToolButton, QDockWidget QCheckBox,
QDockWidget QComboBox, QDockWidget QTableView, MainWindow > QTabBar { font-size: 14px; }
"""
_PRESENTED_SHARE = 0.16
"""Of the window's height, for the action's name in presenter mode."""


class MainWindow(QMainWindow):
    """With `settings`, it opens as it was left."""

    def __init__(self, settings: QSettings | None = None) -> None:
        super().__init__()
        self._settings = settings
        self._tabbed_to: list[QWidget] = []
        self.session = session = Session()
        self.feed = feed = Feed(session, self)
        self.notice = Notice(self)
        self.status = StatusBar(feed)
        self.verdict, self._narrator = VerdictView(), Narrator()
        self.docks = Docks(self)
        self.opener = Opener(self, session, self.notice, self.status.jobs)
        self.saving = Saving(self, session, feed)
        self.transport = Transport(self, feed, self.notice.tell)
        self.panels = Panels(self.docks, feed, self.transport)
        self.extras = Extras(self, self.docks, session, feed, self.opener)
        self.presenter = Presenter(self, self.docks, feed, lambda: self.extras.teaching)
        self._restyling = QTimer(self)
        self._restyling.setSingleShot(True)
        self._restyling.timeout.connect(self._size_print)
        self._make_commands()
        self._lay_out()
        self._connect()
        self._restore()

    def _make_commands(self) -> None:
        self.mirror = command(self, "Mirrored view", lambda: None, "M", checkable=True)
        self.present = command(
            self, "Presenter mode", self.presenter.toggle, "F11", icon="present", short="Present",
            about="Fill the screen, and loop the demo until someone steps up. Esc leaves",
        )  # fmt: skip

    def _lay_out(self) -> None:
        self._menus, self._buttons = menus.menu_bar(self), menus.header_buttons(self)
        header = widgets.holding(widgets.row(self.verdict, self._buttons, spacing=0))
        self.setMenuBar(self._menus)
        self.setStatusBar(self.status)
        self._add_strip("header", header, Qt.ToolBarArea.TopToolBarArea)
        self._add_strip("player", self.transport, Qt.ToolBarArea.BottomToolBarArea)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        Drops(self, self._open_dropped)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # A click takes the keys from a field.
        self.setFocus()

    def _add_strip(self, name: str, content: QWidget, area: Qt.ToolBarArea) -> None:
        strip = QToolBar()
        strip.setObjectName(name)
        strip.setMovable(False)
        content.setBackgroundRole(QPalette.ColorRole.Window)
        content.setAutoFillBackground(True)
        spaced = widgets.holding(widgets.row(content))
        is_top = area == Qt.ToolBarArea.TopToolBarArea
        spaced.setContentsMargins(0, 0 if is_top else _GAP_PX, 0, _GAP_PX if is_top else 0)
        strip.addWidget(spaced)
        self.addToolBar(area, strip)

    def _connect(self) -> None:
        feed = self.feed
        self.mirror.toggled.connect(self.panels.set_mirrored)
        for picture in (self.panels.picture, self.panels.close_up):
            picture.mirror_toggled.connect(self.mirror.setChecked)
        self.opener.model_named.connect(lambda name: self.status.model.setText(f"Model: {name}"))
        self.presenter.toggled.connect(self._dress_for_presenting)
        self.extras.taught.connect(self.presenter.show_why)
        self.presenter.failed.connect(self.notice.warn)
        self.transport.timeline.menu_requested.connect(self.extras.offer_corrections)
        feed.bind(lambda s: (self._verdict_of(s),), self.verdict.show_verdict)
        feed.bind(lambda s: (s.mirror_view,), self.mirror.setChecked)
        feed.bind(lambda s: (s.problem,), self.notice.show_problem)
        feed.bind(lambda s: (s.notice,), self.notice.tell_lasting)
        feed.bind(
            lambda s: (f"{s.source} - bioview" if s.source else "bioview",), self.setWindowTitle
        )

    def _verdict_of(self, snapshot: Snapshot) -> Verdict:
        verdict = self._narrator.verdict_of(snapshot)
        is_inviting = self.feed.is_standing_in and not snapshot.problem
        return replace(verdict, hint="Step up and try it") if is_inviting else verdict

    def _restore(self) -> None:
        self.resize(*SIZE_PX)
        self.docks.reset()
        if self._settings is None:
            return
        if screen := self.screen():
            room = screen.availableSize()
            self.resize(min(SIZE_PX[0], room.width()), min(SIZE_PX[1], room.height() - 32))
        geometry, layout = (self._settings.value(key) for key in ("geometry", "layout"))
        if isinstance(geometry, QByteArray) and isinstance(layout, QByteArray):
            self.restoreGeometry(geometry)
            self.docks.restore(layout)

    def _remember(self) -> None:
        if self._settings is not None:
            self._settings.setValue("geometry", self.saveGeometry())
            self._settings.setValue("layout", self.docks.state())
            self._settings.sync()

    def _dress_for_presenting(self, presenting: bool) -> None:
        if presenting:
            self._remember()
        for widget in (self._menus, self._buttons, self.status):
            widget.setVisible(not presenting)
        self._size_strips()

    def _size_strips(self) -> None:
        grown = magnification(self)
        presented_px = _PRESENTED_SHARE * self.height() if self.presenter.on else 0
        self.verdict.setFixedHeight(round(max(presented_px, grown * HEIGHT_PX)))
        self.transport.timeline.setFixedHeight(round(grown * _TIMELINE_PX))
        self._restyling.start(_RESIZED_MS)

    def _size_print(self) -> None:
        """A new style sheet lays every widget out again, which is too much on top of a resize."""
        if (sheet := _LARGER_PRINT if magnification(self) > 1.25 else "") != self.styleSheet():
            self.setStyleSheet(sheet)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._size_strips()

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Qt would also stop at the controls of a panel that is behind another's tab."""
        passed = set()
        while super().focusNextPrevChild(forward) and (reached := self.focusWidget()):
            self._tabbed_to = [reached]
            if widgets.in_sight(reached) or reached in passed:
                return True
            passed.add(reached)
        return False

    def event(self, event: QEvent | None) -> bool:
        """A control that was reached by Tab is worked by the keys that otherwise play and step."""
        is_offer = event is not None and event.type() == QEvent.Type.ShortcutOverride
        if is_offer and isinstance(event, QKeyEvent) and event.key() in _CONTROL_KEYS:
            event.setAccepted(self.focusWidget() in self._tabbed_to)
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        """Esc is no shortcut of the window's, so that whatever covers it can have it first."""
        selection = self.panels.explaining.selection
        if event is None or event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
            return
        self.setFocus()  # It takes the keys back from a field, as a click does.
        if self.notice.text:
            self.notice.hide()
        elif selection.part is not None:
            selection.clear()
        else:
            self.presenter.leave()

    def _open_dropped(self, paths: list[Path]) -> None:
        for path in paths:
            if path.is_dir():
                self.extras.open_workbench(path)
            else:
                self.opener.open_path(path)

    def closeEvent(self, event: QCloseEvent | None) -> None:
        if not self.feed.timer.isActive():
            return
        self.feed.timer.stop()
        if not self.presenter.on:
            self._remember()
        self.presenter.leave()
        self.hide()
        self.extras.shut_down()
        jobs.stop_all(within_s=0.3)
        self.session.close()
