"""The real main window, worked as a user works it."""

import math

import pytest
from PyQt6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PyQt6.QtGui import QDragEnterEvent, QDropEvent, QWheelEvent
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication, QDialog, QFileDialog

from bioview.api.inputs import open_model
from bioview.live import pipeline
from bioview.recognition.events import find_events
from bioview.sources import synthetic
from bioview.sources.replay import Replay
from bioview.ui.main_window import MainWindow
from tests.live.fakes import our_threads

LEFT = Qt.MouseButton.LeftButton
HANG_MS = 30_000


def scroll(view, point, steps):
    still = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    where = QPointF(point)
    QApplication.sendEvent(
        view, QWheelEvent(where, where, QPoint(), QPoint(0, 120 * steps), *still, False)
    )


def unmarked_tab_stops(window):
    """The controls that look the same whether or not Tab has given them the keys."""
    stops, unmarked = [], []
    window.setFocus()
    while True:
        QTest.keyClick(window.focusWidget(), Qt.Key.Key_Tab)
        if (stop := window.focusWidget()) in stops:
            return unmarked
        stops.append(stop)
        area = stop.rect().translated(stop.mapTo(window, QPoint()))
        focused = window.grab(area).toImage()
        stop.clearFocus()
        if window.grab(area).toImage() == focused:
            unmarked.append(type(stop).__name__)
        stop.setFocus(Qt.FocusReason.TabFocusReason)


class Driver:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window
        self.session, self.panels = window.session, window.panels

    @property
    def shown(self):
        return self.window.feed.snapshot

    def until(self, condition):
        """An exception, or a refusal that the test is not waiting for, ends the wait at once."""
        notice = self.window.notice
        earlier = notice.text

        def met():
            if condition():
                return True
            is_new = notice.text not in ("", earlier, self.shown.problem)
            if "Error:" in notice.text or (is_new and notice.property("role") == "error"):
                pytest.fail(notice.text)
            return False

        try:
            self.qtbot.waitUntil(met, timeout=HANG_MS)
        except self.qtbot.TimeoutError:
            pytest.fail(f"It never happened. {self.shown.status} {notice.text}")

    def play(self, recording):
        self.window.opener.use_source(Replay(recording))
        self.until(lambda: self.shown.playback and self.shown.playback.recording is recording)

    def pause_at(self, time_s):
        self.session.settle(time_s)
        self.redraw()

    def redraw(self):
        for _ in range(3):
            self.window.feed.tick()
            QApplication.processEvents()

    def sees(self, panel):
        """Open, and not behind another's tab."""
        return panel.isAncestorOf(self.window.childAt(panel.geometry().center()))

    def press(self, keys):
        self.qtbot.keySequence(self.window, keys)

    def click(self, widget, point=None):
        self.qtbot.mouseClick(widget, LEFT, pos=point or widget.rect().center())

    def drop(self, path):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path))])
        how = Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier
        QApplication.sendEvent(self.window, QDragEnterEvent(self.window.rect().center(), *how))
        QApplication.sendEvent(self.window, QDropEvent(QPointF(50, 50), *how))


@pytest.fixture(scope="session")
def starter():
    return open_model("starter")


@pytest.fixture(scope="session")
def performance(starter):
    """A short synthetic stream, and the events that `detect` finds in it."""
    recording = synthetic.stream([1.5, "wave", "squat", 2.0], who=3).recording
    events = find_events(starter, recording)
    assert len(events) >= 2
    return recording, events


@pytest.fixture
def launch(qtbot, starter, performance, monkeypatch):
    """`performance` has had the recogniser compiled, so that no wait includes that."""
    # On a busy machine, a test's own pauses must not pass for a device that fell silent.
    monkeypatch.setattr(pipeline, "SILENCE_S", math.inf)
    windows = []

    def launched(settings=None):
        windows.append(window := MainWindow(settings))
        window.opener.use_model(starter, "starter", chosen=False)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        return Driver(qtbot, window)

    yield launched
    for window in windows:
        window.close()
        window.deleteLater()
    qtbot.waitUntil(lambda: not our_threads(), timeout=20_000)


@pytest.fixture
def user(launch):
    return launch()


@pytest.fixture
def save_as(monkeypatch):
    """Answer the next save dialogs with a path."""

    def answer(path):
        monkeypatch.setattr(QFileDialog, "exec", lambda _: QDialog.DialogCode.Accepted)
        monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [str(path)])
        return path

    return answer
