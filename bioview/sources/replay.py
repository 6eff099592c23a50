"""A recording that looks like a device, with the controls of a player."""

import threading
import time
from collections.abc import Iterator

from bioview.core.errors import BioviewError
from bioview.core.frame import Frame
from bioview.core.recording import Recording

SLOWEST, FASTEST = 0.05, 16.0
_LONGEST_WAIT_S = 0.25
_LONGEST_CATCH_UP_S = 0.25


class Replay:
    """Each frame is due at a time counted from an anchor, so that lateness never adds up.

    A *leg* is an unbroken run of frames. Every seek, and every turn of a loop, begins a new one.
    """

    mirror_view = False
    hint = ""

    def __init__(
        self, recording: Recording, *, loop: bool = False, name: str | None = None
    ) -> None:
        self.name = name or (recording.path.name if recording.path else "the recording")
        self.recording = recording
        """It may be replaced at any time by one with the same frames, such as a perceived one."""
        self.loop = loop
        self.playing = True
        self.speed = 1.0
        self.leg = 0
        self.leg_read = 0
        """The leg of the frame that `read` returned last."""
        self._lock = threading.RLock()
        self._wake = threading.Event()
        self._interrupted = False
        self._taken = -1
        self._owed = 1
        self._anchor = (0.0, 0.0)
        self._reader: tuple[Recording, int, Iterator[Frame]] | None = None

    @property
    def position_s(self) -> float:
        """The time of the frame that is showing, or that a seek or step is about to show."""
        with self._lock:
            return float(self.recording.time_s[self._taken + self._owed])

    @property
    def ended(self) -> bool:
        return self._taken == len(self.recording) - 1 and not self.playing

    def play(self) -> None:
        with self._lock:
            if self.ended:
                self._jump(0)
            self.playing = True
            self._anchor_here()

    def pause(self) -> None:
        with self._lock:
            self.playing = False
            self._wake.set()

    def seek(self, time_s: float) -> None:
        with self._lock:
            self._jump(self.recording.index_at(time_s))

    def show_again(self) -> None:
        """If it is paused, give the same frame once more, on a new leg."""
        with self._lock:
            if not self.playing:
                self._jump(self._taken + self._owed)

    def step(self, frames: int) -> None:
        """Pause, and move by some frames. One step forward stays on the same leg."""
        with self._lock:
            self.pause()
            here = self._taken + self._owed
            there = min(max(here + frames, 0), len(self.recording) - 1)
            if there == here + 1:
                self._owed += 1
            elif there != here:
                self._jump(there)

    def set_speed(self, speed: float) -> None:
        with self._lock:
            self.speed = min(max(speed, SLOWEST), FASTEST)
            self._anchor_here()

    def open(self) -> None:
        """The recording was read before this was made."""

    def read(self) -> Frame | None:
        with self._lock:
            wait_s = self._wait_s()
        if wait_s > 0:
            self._wake.wait(min(wait_s, _LONGEST_WAIT_S))
        with self._lock:
            self._wake.clear()
            index = None if self._interrupted or self._wait_s() > 0 else self._take()
        return None if index is None else self._frame(index)

    def close(self) -> None:
        self._reader = None

    def interrupt(self) -> None:
        self._interrupted = True
        self._wake.set()

    def lock_onto(self, other: int) -> None:
        """Who performs was settled when the file was read."""

    def pick(self, x_px: float, y_px: float) -> None:
        """Who performs was settled when the file was read."""

    def _jump(self, index: int) -> None:
        self._taken, self._owed = index - 1, 1
        self.leg += 1
        self._wake.set()

    def _anchor_here(self) -> None:
        self._anchor = (time.perf_counter(), self.position_s)
        self._wake.set()

    def _wait_s(self) -> float:
        """How long until the next frame is due."""
        if self._owed:
            return 0.0
        if not self.playing:
            return _LONGEST_WAIT_S
        time_s = self.recording.time_s
        if self._taken + 1 < len(time_s):
            next_s = time_s[self._taken + 1]
        else:
            next_s = time_s[-1] + 1 / (self.recording.rate_hz or 1.0)
        wall_s, anchor_s = self._anchor
        return float(wall_s + (next_s - anchor_s) / self.speed - time.perf_counter())

    def _take(self) -> int | None:
        if self._taken == len(self.recording) - 1:
            if not self.loop:
                self.playing = False
                return None
            self._jump(0)
        starts_afresh = self._owed or self._wait_s() < -_LONGEST_CATCH_UP_S
        self._taken, self._owed = self._taken + 1, max(self._owed - 1, 0)
        self.leg_read = self.leg
        if starts_afresh:
            self._anchor = (time.perf_counter(), self.position_s)
        return self._taken

    def _frame(self, index: int) -> Frame:
        recording = self.recording
        if self._reader and self._reader[:2] == (recording, index):
            frames = self._reader[2]
        else:
            frames = recording.frames(index)
        self._reader = None
        if (frame := next(frames, None)) is None:
            raise BioviewError(
                f"{recording.name} cannot be read at {recording.time_s[index]:.1f} s. "
                "If it has changed, open it again."
            )
        self._reader = (recording, index + 1, frames)
        return frame
