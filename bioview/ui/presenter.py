"""Presenter mode: full screen, with the demo on show until someone steps up."""

import time
from collections.abc import Callable

import numpy as np
from PyQt6.QtCore import QByteArray, QObject, Qt, pyqtSignal
from PyQt6.QtWidgets import QMainWindow

from bioview.api.inputs import open_model
from bioview.live.session import Session
from bioview.live.snapshot import Snapshot
from bioview.recognition.model import Model
from bioview.sources.opening import DEMO, open_source
from bioview.sources.source import Source
from bioview.ui.docks import Docks
from bioview.ui.feed import Feed, last_seen
from bioview.ui.jobs import Job

ARRIVAL_S = 0.4
"""How long someone must be in view, so that a flicker of the tracker does not cut the demo."""
ABSENCE_S = 6.0
LEFT_PAUSED_S = 60.0
"""How long a moment stays frozen, before the show goes on by itself."""
_LOOK_EVERY_S = 0.1
STALE_S = 1.0


class Presenter(QObject):
    """The live session runs on behind the demo, and the demo never reaches the outputs."""

    toggled = pyqtSignal(bool)
    failed = pyqtSignal(str)

    def __init__(
        self, window: QMainWindow, docks: Docks, feed: Feed, keep_live: Callable[[], bool]
    ) -> None:
        super().__init__(window)
        self._window, self._docks, self._feed, self._keep_live = window, docks, feed, keep_live
        self._live = feed.session
        self._demo: Session | None = None
        self._loading: Job | None = None
        self._before: tuple[QByteArray, Qt.WindowState] | None = None
        self._occupied, self._since_s = False, -ABSENCE_S
        self._position_s: float | None = None
        self._moved_s = 0.0
        feed.bind(lambda s: (time.monotonic() // _LOOK_EVERY_S,), lambda _: self._look())

    @property
    def on(self) -> bool:
        return self._before is not None

    def toggle(self) -> None:
        (self.leave if self.on else self.enter)()

    def enter(self) -> None:
        self._before = self._docks.state(), self._window.windowState()
        self._occupied, self._since_s = False, -ABSENCE_S
        self._carry_on()
        self.toggled.emit(True)
        self._window.showFullScreen()
        self._docks.reset(presenting=True)

    def leave(self) -> None:
        if self._before is None:
            return
        (layout, window_state), self._before = self._before, None
        self._feed.session = self._live
        if self._loading:
            self._loading.cancel()
        if self._demo:
            self._demo.close()
        self._demo = self._loading = None
        self.toggled.emit(False)
        self._window.setWindowState(window_state)
        self._docks.restore(layout)

    def show_why(self) -> None:
        """Once a visitor has taught their move, the heatmap takes the place of the form again."""
        if self.on:
            self._docks["Heatmap"].raise_()

    def _look(self) -> None:
        if not self.on:
            return
        live, now_s = self._live.snapshot(), time.monotonic()
        self._mind_pause(now_s)
        if live.playback is None and self._loading is None:
            self._load_demo()
        occupied = live.playback is not None or _someone_in(live) or self._keep_live()
        if occupied != self._occupied:
            self._occupied, self._since_s = occupied, now_s
        if self._demo and now_s - self._since_s >= (ARRIVAL_S if occupied else ABSENCE_S):
            self._show(self._demo, demo_on_show=not occupied)

    def _mind_pause(self, now_s: float) -> None:
        playback = self._feed.snapshot.playback
        if playback is None or playback.position_s != self._position_s:
            self._position_s, self._moved_s = playback.position_s if playback else None, now_s
        elif now_s - self._moved_s > LEFT_PAUSED_S:
            self._carry_on()

    def _carry_on(self) -> None:
        session, self._position_s = self._feed.session, None
        session.go_live()
        session.set_loop(True)
        session.play()

    def _show(self, demo: Session, demo_on_show: bool) -> None:
        if demo_on_show != self._feed.is_standing_in and not (demo_on_show and _is_loading(demo)):
            (demo.play if demo_on_show else demo.pause)()
            self._feed.session = demo if demo_on_show else self._live

    def _load_demo(self) -> None:
        self._loading = Job(lambda progress: (open_source(DEMO), open_model(DEMO)), self)
        self._loading.succeeded.connect(lambda loaded: self._start_demo(*loaded))
        self._loading.failed.connect(self.failed)
        self._loading.start()

    def _start_demo(self, source: Source, model: Model) -> None:
        self._demo = Session(model)
        self._demo.open(source)
        self._demo.pause()


def _is_loading(demo: Session) -> bool:
    """Until its pathways have answered once, it would play with every panel empty."""
    return demo.snapshot().analysis is None


def _someone_in(live: Snapshot) -> bool:
    frame = last_seen(live)
    if frame is None or time.perf_counter() - live.arrived_s > STALE_S:
        return False
    if frame.joints_m is not None:
        return bool(np.isfinite(frame.joints_m).any())
    return frame.sight is not None and frame.sight.box_px is not None
