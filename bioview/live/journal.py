"""What was decided in a stream: memberships over time, and events."""

import math
import threading
from bisect import bisect_left, bisect_right
from collections.abc import Iterable

import numpy as np

from bioview.core.arrays import Floats
from bioview.core.events import Event
from bioview.live.snapshot import NO_HISTORY, History
from bioview.recognition.analysis import Analysis

HISTORY_S = 20.0
_LIVE_DECISIONS = 1000
_LIVE_EVENTS = 1000


class Journal:
    """One thread writes, and any other reads. A live run's is bounded; a file's is whole."""

    def __init__(self, *, bounded: bool) -> None:
        self.events: tuple[Event, ...] = ()
        self._bounded = bounded
        self._times_s: list[float] = []
        self._decisions: list[tuple[Floats, Event | None]] = []
        self._drawn: tuple[tuple[float, float] | None, History] = (None, NO_HISTORY)
        self._lock = threading.Lock()

    @property
    def reached_s(self) -> float:
        with self._lock:
            return self._times_s[-1] if self._times_s else -math.inf

    @property
    def _ongoing(self) -> Event | None:
        return self.events[-1] if self.events and self.events[-1].ongoing else None

    def add(self, analysis: Analysis, events: Iterable[Event]) -> None:
        self.add_events(events)
        with self._lock:
            self._times_s.append(analysis.time_s)
            self._decisions.append((analysis.memberships, self._ongoing))
            if self._bounded:
                del self._times_s[:-_LIVE_DECISIONS], self._decisions[:-_LIVE_DECISIONS]

    def add_events(self, events: Iterable[Event]) -> None:
        """Events never overlap, and one that has ended takes the place of its announcement."""
        for event in events:
            kept = (*(self.events[:-1] if self._ongoing else self.events), event)
            self.events = kept[-_LIVE_EVENTS:] if self._bounded else kept

    def current_at(self, time_s: float) -> Event | None:
        """The event that stood announced at a time."""
        with self._lock:
            count = bisect_right(self._times_s, time_s)
            return self._decisions[count - 1][1] if count else None

    def history(self, until_s: float) -> History:
        """The same object for as long as it would hold the same decisions."""
        with self._lock:
            if not (end := bisect_right(self._times_s, until_s)):
                return NO_HISTORY
            start = bisect_left(self._times_s, self._times_s[end - 1] - HISTORY_S)
            if (span_s := (self._times_s[start], self._times_s[end - 1])) != self._drawn[0]:
                memberships = np.array([row for row, _ in self._decisions[start:end]])
                self._drawn = span_s, History(np.array(self._times_s[start:end]), memberships)
            return self._drawn[1]

    def copy(self, *, with_decisions: bool = True) -> "Journal":
        twin = Journal(bounded=self._bounded)
        with self._lock:
            twin.events = self.events
            if with_decisions:
                twin._times_s, twin._decisions = self._times_s.copy(), self._decisions.copy()
        return twin
