"""One hands-free round of teaching: wait for the visitor, count down, and collect the takes.

It runs on the frames' clock, so a recording can stand in for the camera.
"""

import math
from collections import deque
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from bioview.core.body import Joint
from bioview.core.frame import Frame
from bioview.core.recording import Recording
from bioview.recognition.take_cuts import LONGEST_TAKE_S, TakeCutter, cut_takes

COUNTDOWN_S = 5
ORDINARY_PIECE_S = 5
CONTEXT_S = 1.0
"""The most rest that is kept on each side of a take, to learn from and to trim within."""

_PATIENCE_S = 30
_ABSENCE_S = 0.7
_WARM_UP_S = 0.5


class Phase(Enum):
    NO_SKELETON = auto()
    NOBODY = auto()
    COUNTDOWN = auto()
    READY = auto()
    MOVING = auto()
    OVERRUN = auto()
    DONE = auto()


@dataclass(frozen=True, eq=False)
class Example:
    """A stretch of a recording, with some of what came before and after it."""

    action: str | None
    """None for movement that should be ignored."""
    recording: Recording
    start_s: float
    end_s: float


class Round:
    """Collects `wanted` takes of an action, or pieces of ordinary movement if `action` is None."""

    def __init__(self, action: str | None, wanted: int, *, video: bool = False) -> None:
        self.action, self.wanted, self.taken = action, wanted, 0
        self.phase = Phase.NOBODY
        self._video = video
        self._frames: deque[Frame] = deque()
        self._now_s = self._seen_s = self._go_s = self._last_end_s = -math.inf
        self._restart(-math.inf)

    @property
    def countdown(self) -> int:
        """Whole seconds left, in the countdown or else of ordinary movement."""
        ends_s = self._go_s
        if self.phase is not Phase.COUNTDOWN:
            ends_s = self._last_end_s + (self.wanted - self.taken) * ORDINARY_PIECE_S
        return max(math.ceil(ends_s - self._now_s - 1e-6), 0)

    def feed(self, frame: Frame) -> Example | None:
        """A take, once it and the rest after it are over."""
        if self.phase is Phase.DONE:
            return None
        if not self._now_s < frame.time_s <= self._seen_s + _ABSENCE_S:
            return self._resume(frame)
        self._now_s = frame.time_s
        if not _in_view(frame):
            return None
        self._seen_s = frame.time_s
        self._remember(frame)
        if frame.time_s < self._go_s - _WARM_UP_S:
            return None
        return self._cut_ordinary() if self.action is None else self._cut_action(frame)

    def finish(self) -> Example | None:
        """End the round, with the take that was only waiting for the rest after it."""
        example = self._release()
        self.phase = Phase.DONE
        return example

    def _resume(self, frame: Frame) -> Example | None:
        """The visitor has just come or gone, or the clock has jumped."""
        example = self._release()
        if self.taken >= self.wanted:
            self.phase = Phase.DONE
        elif _in_view(frame):
            self._restart(frame.time_s)
            self.phase = Phase.COUNTDOWN
        else:
            self.phase = Phase.NO_SKELETON if frame.joints_m is None else Phase.NOBODY
        return example

    def _restart(self, time_s: float) -> None:
        self._frames.clear()
        self._cutter = TakeCutter()
        self._cut: tuple[float, float, float] | None = None
        self._now_s = self._seen_s = time_s
        self._go_s = self._last_end_s = time_s + COUNTDOWN_S

    def _remember(self, frame: Frame) -> None:
        picture = frame.picture if self._video else None
        self._frames.append(Frame(frame.time_s, frame.joints_m, picture))
        while self._frames[0].time_s < frame.time_s - LONGEST_TAKE_S - 3 * CONTEXT_S:
            self._frames.popleft()

    def _cut_action(self, frame: Frame) -> Example | None:
        assert frame.joints_m is not None
        span = self._cutter.feed(frame.time_s, frame.joints_m)
        example = None
        if self._cut and (self._cutter.moving or frame.time_s > self._cut[2] + CONTEXT_S):
            example = self._release()
        if span and self.taken < self.wanted:
            since_s = self._last_end_s if self.taken else self._go_s - _WARM_UP_S
            self._cut = (min(max(span[0] - CONTEXT_S, since_s), span[0]), *span)
            self._last_end_s = span[1]
            self.taken += 1
        self.phase = self._action_phase()
        return example

    def _action_phase(self) -> Phase:
        if self.taken >= self.wanted or self._now_s > self._last_end_s + _PATIENCE_S:
            return Phase.READY if self._cut else Phase.DONE
        if self._cutter.awaits_rest:
            return Phase.OVERRUN
        if self._now_s < self._go_s:
            return Phase.COUNTDOWN
        return Phase.MOVING if self._cutter.moving else Phase.READY

    def _cut_ordinary(self) -> Example | None:
        if self._now_s < self._go_s:
            return None
        self.phase = Phase.MOVING
        if self._now_s < self._last_end_s + ORDINARY_PIECE_S:
            return None
        self._cut = (self._last_end_s, self._last_end_s, self._now_s)
        self._last_end_s = self._now_s
        self.taken += 1
        return self.finish() if self.taken >= self.wanted else self._release()

    def _release(self) -> Example | None:
        if self._cut is None:
            return None
        (since_s, start_s, end_s), self._cut = self._cut, None
        frames = [frame for frame in self._frames if frame.time_s >= since_s]
        recording = Recording.from_frames(frames)
        pictures = [frame.picture for frame in frames if frame.picture is not None]
        if len(pictures) == len(frames):
            recording = replace(recording, pictures=lambda first: iter(pictures[first:]))
        return Example(self.action, recording, max(start_s, frames[0].time_s), end_s)


def example_at(action: str | None, recording: Recording, time_s: float) -> Example:
    """The movement at a moment that the user points to, such as one that was missed."""
    spans = cut_takes(recording)
    near = [span for span in spans if span[0] - CONTEXT_S < time_s < span[1] + CONTEXT_S]
    around = (time_s - CONTEXT_S, time_s + CONTEXT_S)
    start_s, end_s = min(near, key=lambda s: max(s[0] - time_s, time_s - s[1]), default=around)
    return _with_its_rest(Example(action, recording, start_s, end_s), spans)


def example_between(
    action: str | None, recording: Recording, start_s: float, end_s: float
) -> Example:
    return _with_its_rest(Example(action, recording, start_s, end_s), cut_takes(recording))


def _with_its_rest(example: Example, spans: list[tuple[float, float]]) -> Example:
    """A stretch with the rest around it, but none of the movements next to it."""
    start_s, end_s = example.start_s, example.end_s
    since_s = max([start_s - CONTEXT_S, *(end for _, end in spans if end <= start_s)])
    until_s = min([end_s + CONTEXT_S, *(start for start, _ in spans if start >= end_s)])
    return replace(example, recording=example.recording.between(since_s, until_s))


def _in_view(frame: Frame) -> bool:
    shoulders = [Joint.ShoulderLeft, Joint.ShoulderRight]
    return frame.joints_m is not None and bool(np.isfinite(frame.joints_m[shoulders]).all())
