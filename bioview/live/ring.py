"""The ring buffer: the last minute of frames, in bounded memory."""

import threading
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, islice
from operator import attrgetter

import numpy as np

from bioview.core.arrays import Floats, Picture
from bioview.core.body import nobody
from bioview.core.frame import Frame
from bioview.core.recording import Recording
from bioview.formats.recording_file_layout import from_jpeg

SPAN_S = 66.0
"""A minute to scrub through, after the seconds that its first decision reads."""
MOST_FRAMES = 16_000
MOST_JPEG_BYTES = 256 * 2**20

_TIME = attrgetter("frame.time_s")


@dataclass(frozen=True, eq=False)
class Arrival:
    frame: Frame
    arrived_s: float
    """By `time.perf_counter`."""
    jpeg: bytes | None = None
    """The picture in a twentieth of the space, where it is wanted for rewinding or recording."""
    scrubbed: bool = False
    """It was sought or stepped to, and so must not drive the programs that listen."""

    def without_picture(self) -> "Arrival":
        if self.frame.picture is None:
            return self
        return replace(self, frame=replace(self.frame, picture=None))


@dataclass(frozen=True, eq=False)
class Jpegs:
    """A recording's pictures, one for each frame."""

    data: Sequence[bytes]

    def __call__(self, first: int) -> Iterator[Picture]:
        return map(from_jpeg, self.data[first:])


class Ring:
    """Holds one unbroken run of frames, with their pictures as JPEG only. Safe from any thread."""

    def __init__(self) -> None:
        self._held: deque[Arrival] = deque()
        self._jpeg_bytes = 0
        self._seen_s = -np.inf
        self._changed = threading.Condition()

    @property
    def newest_s(self) -> float | None:
        with self._changed:
            return self._held[-1].frame.time_s if self._held else None

    def put(self, arrival: Arrival, *, seen: bool = True) -> bool:
        """Add a frame, or replace the one of the same time. Says whether it is the newest yet.

        `seen` is False for a frame that will be put again once its picture has been seen.
        """
        time_s, held = arrival.frame.time_s, self._held
        with self._changed:
            is_new = not held or time_s > _TIME(held[-1])
            if is_new:
                self._append(arrival.without_picture())
            elif _TIME(held[index := bisect_left(held, time_s, key=_TIME)]) == time_s:
                held[index] = replace(held[index], frame=arrival.without_picture().frame)
            if seen:
                self._seen_s = max(self._seen_s, time_s)
                self._changed.notify_all()
        return is_new

    def await_sight(self, time_s: float, within_s: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._seen_s >= time_s, within_s)

    def frames(self, start_s: float, end_s: float) -> tuple[Frame, ...]:
        """Those from `start_s` to `end_s`, both included."""
        with self._changed:
            after = len(self._held) - bisect_right(self._held, end_s, key=_TIME)
            from_start = len(self._held) - bisect_left(self._held, start_s, key=_TIME)
            newest_first = list(islice(reversed(self._held), after, from_start))
        return tuple(arrival.frame for arrival in reversed(newest_first))

    def frozen(self) -> Recording:
        """All that is held now, as a recording that later frames leave alone."""
        with self._changed:
            held = list(self._held)
        frames = [arrival.frame for arrival in held]
        first_jpeg = next((arrival.jpeg for arrival in held if arrival.jpeg), None)
        recording = replace(Recording.from_frames(frames), others_m=_bystanders(frames))
        if first_jpeg is None:
            return recording
        own = (arrival.jpeg for arrival in held)
        jpegs = list(accumulate(own, lambda last, jpeg: jpeg or last, initial=first_jpeg))[1:]
        return replace(recording, pictures=Jpegs(jpegs))

    def _append(self, arrival: Arrival) -> None:
        held = self._held
        held.append(arrival)
        self._jpeg_bytes += len(arrival.jpeg or b"")
        while (
            _TIME(held[0]) < _TIME(arrival) - SPAN_S
            or len(held) > MOST_FRAMES
            or self._jpeg_bytes > MOST_JPEG_BYTES
        ):
            self._jpeg_bytes -= len(held.popleft().jpeg or b"")


def _bystanders(frames: Sequence[Frame]) -> Floats | None:
    seen = [(row, f.others_m) for row, f in enumerate(frames) if f.others_m is not None]
    if not (most := max((len(others_m) for _, others_m in seen), default=0)):
        return None
    padded_m = nobody(len(frames), most)
    for row, others_m in seen:
        padded_m[row, : len(others_m)] = others_m
    return padded_m
