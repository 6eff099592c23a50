"""Playing a recording without recognising it: a clock, and a view that follows one."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from PyQt6.QtCore import QElapsedTimer, QObject, Qt, QTimer, pyqtSignal
from PyQt6.QtWidgets import QBoxLayout, QToolButton, QWidget

from bioview.core.arrays import Picture
from bioview.core.recording import Recording
from bioview.ui.icons import icon
from bioview.ui.jobs import Job
from bioview.ui.selection import Selection
from bioview.ui.skeleton_view import SkeletonView
from bioview.ui.video.picture_canvas import PictureCanvas
from bioview.ui.widgets import row

_TICK_MS = 33
_TRAIL_S = 0.4
_READ_ON_FRAMES = 30
"""Further ahead than this, seeking is quicker than decoding."""


class Clock(QObject):
    """Loops over a stretch of time while its owner is on show."""

    moved = pyqtSignal(float)

    def __init__(self, owner: QWidget, playing: bool = True) -> None:
        super().__init__(owner)
        self.range_s = (0.0, 1.0)
        self.time_s = 0.0
        self._owner = owner
        self._since_tick = QElapsedTimer()
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._tick)
        self.button = QToolButton()
        self.button.setToolTip("Play or pause")
        self.button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.button.clicked.connect(self.toggle)
        self.play(playing)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def loop(self, start_s: float, end_s: float) -> None:
        self.range_s = (start_s, end_s)
        self.move_to(start_s)

    def play(self, playing: bool) -> None:
        self.button.setIcon(icon("pause" if playing else "play"))
        self._since_tick.start()
        if playing:
            self._timer.start(_TICK_MS)
        else:
            self._timer.stop()

    def toggle(self) -> None:
        self.play(not self.playing)

    def scrub(self, time_s: float) -> None:
        self.play(False)
        self.move_to(time_s)

    def move_to(self, time_s: float) -> None:
        self.time_s = min(max(time_s, self.range_s[0]), self.range_s[1])
        self.moved.emit(self.time_s)

    def _tick(self) -> None:
        step_s = self._since_tick.restart() / 1000
        if self._owner.isVisible():
            start_s, end_s = self.range_s
            self.move_to(start_s if self.time_s >= end_s else self.time_s + step_s)


class ClipView(QWidget):
    """The picture and the skeleton of a recording, whichever of them it has."""

    def __init__(self, selection: Selection | None = None, upright: bool = False) -> None:
        super().__init__()
        self.recording: Recording | None = None
        self.skeleton = SkeletonView(selection)
        self.picture = _Pictures()
        layout = row(self.picture, self.skeleton, spacing=0)
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        if upright:
            layout.setDirection(QBoxLayout.Direction.TopToBottom)
        self.setLayout(layout)
        self.show_message("")

    def show_message(self, text: str) -> None:
        self.recording = None
        self.picture.play(None)
        self.picture.hide()
        self.skeleton.show()
        self.skeleton.show_body(None)
        self.skeleton.show_message(text)

    def show_recording(self, recording: Recording) -> None:
        self.recording = recording
        self.picture.play(recording)
        self.picture.setVisible(recording.pictures is not None)
        self.skeleton.setVisible(recording.joints_m is not None)
        self.skeleton.show_message("")
        self.skeleton.refit()
        self.show_time(float(recording.time_s[0]))

    def show_time(self, time_s: float) -> None:
        if (recording := self.recording) is None:
            return
        index = recording.index_at(time_s)
        if recording.joints_m is not None:
            trail_m = recording.joints_m[recording.index_at(time_s - _TRAIL_S) : index + 1]
            self.skeleton.show_body(trail_m[-1], trail_m=trail_m)
            is_lost = np.isnan(trail_m[-1]).all()
            self.skeleton.show_message("The body is lost in this frame." if is_lost else "")
        if recording.pictures:
            self.picture.show_frame(index)


class _Decoder:
    """Reads on from its last picture where it can."""

    def __init__(self, recording: Recording) -> None:
        self._open = recording.pictures
        self._pictures: Iterator[Picture] = iter(())
        self._next: int | None = None

    def picture(self, index: int) -> Picture | None:
        if self._next is None or not 0 <= index - self._next <= _READ_ON_FRAMES:
            self._pictures, self._next = self._open(index) if self._open else iter(()), index
        skipped, self._next = index - self._next, index + 1
        return next(islice(self._pictures, skipped, None), None)


class _Pictures(PictureCanvas):
    """Decodes off the GUI thread, always the newest frame that was asked for."""

    def __init__(self) -> None:
        super().__init__()
        self._decoder: _Decoder | None = None
        self._job: Job | None = None
        self._wanted = self._fetched = -1
        self.setToolTip("")

    def play(self, recording: Recording | None) -> None:
        if self._job:
            self._job.cancel()
        self._decoder = _Decoder(recording) if recording else None
        self._wanted = self._fetched = -1
        self.show_message("Reading…")

    def show_frame(self, index: int) -> None:
        self._wanted = index
        self._fetch()

    def _fetch(self) -> None:
        decoder, index = self._decoder, self._wanted
        if decoder is None or index == self._fetched or (self._job and self._job.running):
            return
        self._fetched = index
        self._job = Job(lambda _: decoder.picture(index), self)
        self._job.succeeded.connect(self._show)
        self._job.failed.connect(self.show_message)
        self._job.finished.connect(self._fetch)
        self._job.start()

    def _show(self, picture: Picture | None) -> None:
        if picture is not None:
            self.set_picture(picture)
            self.show_message("")
            self.update()
