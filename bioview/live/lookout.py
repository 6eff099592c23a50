"""The thread that sees pictures. It takes the newest, so that no lag builds up."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from bioview.core.frame import Frame
from bioview.core.sight import Seeing
from bioview.live.ring import Arrival, Ring
from bioview.live.threads import ONE_BLAS_THREAD, failure, started

if TYPE_CHECKING:
    from bioview.video.eyes import Eyes


@dataclass(frozen=True, eq=False)
class Look:
    ring: Ring
    arrival: Arrival
    seeing: Seeing
    lead_in: Iterable[Frame] = ()
    """Earlier frames to be seen first, for a decision straight after a seek."""


class Lookout:
    """Calls `on_seen` with each frame that it did not pass over, seen if that was possible."""

    def __init__(self, on_seen: Callable[[Ring, Arrival], None]) -> None:
        self.problem = ""
        self.dropped = 0
        self._on_seen = on_seen
        self._eyes: tuple[Seeing, Eyes] | None = None
        self._waiting: Look | None = None
        self._working: Look | None = None
        self._stopped = False
        self._changed = threading.Condition()
        self.thread = started("seeing", self._run)

    @property
    def busy(self) -> bool:
        with self._changed:
            return bool(self._waiting or self._working)

    def put(self, look: Look) -> None:
        with self._changed:
            self.dropped += self._waiting is not None and self._waiting.ring is look.ring
            self._waiting = look
            self._changed.notify()

    def follow(self, x_px: float, y_px: float) -> None:
        if eyes := self._eyes:
            eyes[1].follow(x_px, y_px)

    def look_again(self) -> None:
        self._eyes = None

    def stop(self) -> None:
        with self._changed:
            self._stopped = True
            self._changed.notify()

    def _run(self) -> None:
        while look := self._next():
            try:
                self._pass_on(look)
                self.problem = ""
            except Exception as error:  # noqa: BLE001 - the top of a thread, which must report
                self.problem = failure("Seeing the picture", error)
        ONE_BLAS_THREAD.release(self)
        del self._on_seen  # See `threads.started`.

    def _pass_on(self, look: Look) -> None:
        frame = look.arrival.frame
        try:
            frame = self._seen(look)
        finally:
            self._on_seen(look.ring, replace(look.arrival, frame=frame))

    def _next(self) -> Look | None:
        with self._changed:
            self._working = None
            self._changed.wait_for(lambda: self._waiting or self._stopped)
            self._working, self._waiting = None if self._stopped else self._waiting, None
            return self._working

    def _seen(self, look: Look) -> Frame:
        eyes = self._eyes_for(look.seeing)
        for frame in look.lead_in:
            if self._stopped or (self._waiting or look).ring is not look.ring:
                return look.arrival.frame
            look.ring.put(Arrival(eyes.see(frame), look.arrival.arrived_s))
        return eyes.see(look.arrival.frame)

    def _eyes_for(self, seeing: Seeing) -> "Eyes":
        from bioview.video.eyes import Eyes

        eyes = self._eyes
        if eyes is None or eyes[0] != seeing:
            ONE_BLAS_THREAD.hold(self)
            self._eyes = eyes = (seeing, Eyes(seeing))
        return eyes[1]
