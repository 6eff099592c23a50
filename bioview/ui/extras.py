"""Teaching, cue cards, outputs and the workbench, each built only when it is first wanted."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PyQt6.QtCore import QObject, QPoint, Qt, pyqtSignal
from PyQt6.QtWidgets import QMenu, QWidget

from bioview.api.inputs import BUNDLED_MODELS
from bioview.core.events import Event, Label
from bioview.live.session import Session
from bioview.ui import widgets
from bioview.ui.commands import command
from bioview.ui.docks import Docks, Panel
from bioview.ui.feed import Feed, last_seen
from bioview.ui.opener import Opener

if TYPE_CHECKING:
    from bioview.ui.cue_cards import CueCards
    from bioview.ui.outputs import OutputsPanel
    from bioview.ui.teach.panel import TeachPanel
    from bioview.ui.workbench.window import Workbench


class Extras(QObject):
    taught = pyqtSignal()

    def __init__(
        self, window: QWidget, docks: Docks, session: Session, feed: Feed, opener: Opener
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._feed, self._opener = window, session, feed, opener
        self._docks = docks
        docks.add(Panel("Teach", "Teach a new action in a few takes", lambda: self.teacher))
        docks.add(Panel("Cue cards", "Actions to try", lambda: self.cue_cards))
        about = "Send events to files and other programs"
        docks.add(Panel("Outputs", about, lambda: widgets.scrolling(self.outputs_panel)))
        self.teach = command(
            window, "Teach an action", self._teach, "Ctrl+T", icon="teach", short="Teach"
        )
        self.outputs = command(window, "Send events…", self._send, "Ctrl+U")
        self.bench = command(
            window, "Workbench", self.open_workbench, "Ctrl+B", icon="bench", short="Workbench",
            about="Label a folder of recordings, evaluate it, and see why actions are confused",
        )  # fmt: skip

    @cached_property
    def teacher(self) -> "TeachPanel":
        from bioview.ui.teach.panel import TeachPanel

        panel = TeachPanel(self._session, lambda: self._opener.model_name in BUNDLED_MODELS)
        panel.model_changed.connect(lambda model: self._opener.use_model(model, panel.model_name))
        panel.examples_changed.connect(self.cue_cards.set_examples)
        panel.learned.connect(self.taught)
        self._opener.source_changing.connect(panel.leave_stage)
        feed, stage = self._feed, panel.stage
        feed.bind(
            lambda s: (None if feed.is_standing_in else last_seen(s),), stage.show_frame, stage
        )
        return panel

    @cached_property
    def cue_cards(self) -> "CueCards":
        from bioview.ui.cue_cards import CueCards

        cards, session = CueCards(), self._session
        # The visitor's own model, even while the demo is on show.
        self._feed.bind(
            lambda _: (session.model.actions if session.model else (),), cards.set_actions
        )
        self._feed.bind(lambda s: (s.current and s.current.action,), cards.set_current, cards)
        return cards

    @cached_property
    def outputs_panel(self) -> "OutputsPanel":
        from bioview.ui.outputs import OutputsPanel

        return OutputsPanel(self._session.outputs)

    @cached_property
    def workbench(self) -> "Workbench":
        from bioview.ui.workbench.window import Workbench

        bench = Workbench(self._window)
        bench.model_ready.connect(lambda model: self._opener.use_model(model, "the workbench's"))
        return bench

    def _teach(self) -> None:
        self._docks["Teach"].bring_up()
        if not self.teaching:
            self.teacher.name.setFocus()

    def _send(self) -> None:
        self._docks["Outputs"].bring_up()
        self.outputs_panel.target.setFocus()
        self.outputs_panel.target.selectAll()

    @property
    def teaching(self) -> bool:
        return "teacher" in vars(self) and self.teacher.busy

    def open_workbench(self, folder: Path | None = None) -> None:
        self.workbench.show()
        self.workbench.raise_()
        self.workbench.activateWindow()
        if folder:
            self.workbench.open_folder(folder)

    def offer_corrections(self, item: Label | Event | None, time_s: float, where: QPoint) -> None:
        if self._feed.is_standing_in:
            return  # The demo's times would cut a stretch out of the camera's.
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.teacher.add_corrections(menu, item, time_s)
        menu.triggered.connect(self._docks["Teach"].bring_up)
        menu.popup(where)

    def shut_down(self) -> None:
        if "teacher" in vars(self):
            self.teacher.shut_down()
        if "workbench" in vars(self):
            self.workbench.close()
