"""The thread that reads a source without pause, and opens it again when it is lost."""

import threading
import time
from collections.abc import Callable
from dataclasses import replace

from bioview.core.errors import BioviewError
from bioview.core.frame import Frame
from bioview.live.clocks import RateMeter, SteadyClock
from bioview.live.threads import failure, started
from bioview.sources.replay import Replay
from bioview.sources.source import Source, SourceLost

FIRST_RETRY_S, SLOWEST_RETRY_S = 0.25, 2.0
"""Each try of a camera starts a process, so one that stays away is tried less often."""
_HANDOVER_S = 2.0


class Capture:
    """Calls `on_frame` with each frame and its arrival time, and `on_idle` when none came."""

    def __init__(
        self, source: Source, on_frame: Callable[[Frame, float], None], on_idle: Callable[[], None]
    ) -> None:
        self.problem = ""
        self.gave_up = False
        self.rate = RateMeter()
        self._source, self._on_frame, self._on_idle = source, on_frame, on_idle
        self._retry_s = FIRST_RETRY_S
        self._clock = None if isinstance(source, Replay) else SteadyClock()
        self._arrived_s: float | None = None
        self._stopped = threading.Event()

    @property
    def silent_s(self) -> float | None:
        """The time since the last frame, or None before the first."""
        return None if self._arrived_s is None else time.perf_counter() - self._arrived_s

    def start(self, after: threading.Thread | None = None) -> threading.Thread:
        """`after` is an earlier capture, which may still hold the same device."""
        return started("capture", lambda: self._run(after))

    def stop(self) -> None:
        self._stopped.set()
        self._source.interrupt()

    def _run(self, after: threading.Thread | None) -> None:
        if after and self._clock:
            self._await_end_of(after)
        while not self._stopped.is_set() and not self.gave_up:
            try:
                self._stream()
            except Exception as error:  # noqa: BLE001 - the top of a thread, which must report
                self.problem = failure(f"Reading {self._source.name}", error)
                self.gave_up = isinstance(error, BioviewError) and not isinstance(error, SourceLost)
                self._on_idle()
                self._stopped.wait(0 if self.gave_up else self._retry_s)
                self._retry_s = min(2 * self._retry_s, SLOWEST_RETRY_S)
        del self._on_frame, self._on_idle  # See `threads.started`.

    def _await_end_of(self, thread: threading.Thread) -> None:
        deadline_s = time.perf_counter() + _HANDOVER_S
        while thread.is_alive() and not self._stopped.is_set() and time.perf_counter() < deadline_s:
            thread.join(0.05)

    def _stream(self) -> None:
        try:
            self._source.open()
            while not self._stopped.is_set():
                if frame := self._source.read():
                    self._deliver(frame)
                else:
                    self._on_idle()
        finally:
            self._source.close()

    def _deliver(self, frame: Frame) -> None:
        self._arrived_s = arrived_s = time.perf_counter()
        self.problem, self._retry_s = "", FIRST_RETRY_S
        self.rate.tick()
        if self._clock:
            frame = replace(frame, time_s=self._clock.mend(frame.time_s, arrived_s))
        self._on_frame(frame, arrived_s)
