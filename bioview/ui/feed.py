"""The one timer that hands a session's newest snapshot to the views."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from PyQt6.QtCore import QObject, Qt, QTimer
from PyQt6.QtWidgets import QWidget

from bioview.core.frame import Frame
from bioview.live.session import Session
from bioview.live.snapshot import Snapshot
from bioview.ui.widgets import in_sight

_TICK_MS = 8
"""A quarter of a 30 Hz frame, so that none is missed and none waits long."""

Pick = Callable[[Snapshot], tuple[object, ...]]


@dataclass
class _Binding:
    pick: Pick
    show: Callable[..., object]
    widget: QWidget | None
    shown: tuple[object, ...] | None = None


class Feed(QObject):
    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._own = session
        self.session = session
        """The one on show, which presenter mode swaps."""
        self.snapshot = session.snapshot()
        self._bindings: list[_Binding] = []
        self.timer = QTimer(self)
        self.timer.setTimerType(Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(self.tick)
        self.timer.start(_TICK_MS)

    @property
    def is_standing_in(self) -> bool:
        """Whether another session is on show in place of the user's."""
        return self.session is not self._own

    def bind(self, pick: Pick, show: Callable[..., object], widget: QWidget | None = None) -> None:
        """Call `show(*pick(snapshot))` when those values change, and `widget` can be seen.

        Frames, analyses and models compare by identity, so an idle tick costs next to nothing.
        """
        self._bindings.append(_Binding(pick, show, widget))

    def tick(self) -> None:
        self.snapshot = self.session.snapshot()
        if self.is_standing_in:
            # A fault or a running recording must not go unnoticed behind the demo.
            own = self._own.snapshot()
            self.snapshot = replace(
                self.snapshot, problem=own.problem, notice=own.notice, recording_to=own.recording_to
            )
        for binding in self._bindings:
            values = binding.pick(self.snapshot)
            if values != binding.shown and (binding.widget is None or in_sight(binding.widget)):
                binding.shown = values
                binding.show(*values)


def last_seen(snapshot: Snapshot) -> Frame | None:
    """On a slow computer the picture runs ahead of the search for a person in it."""
    frame = snapshot.frame
    if frame and frame.joints_m is None and frame.sight is None and snapshot.recent:
        return snapshot.recent[-1]
    return frame
