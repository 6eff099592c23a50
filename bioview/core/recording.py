"""A stretch of frames: a file, a clip cut from one, or the last seconds of a live run."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, repeat
from pathlib import Path
from typing import Protocol, Self

import numpy as np

from bioview.core.arrays import Floats, Picture
from bioview.core.body import nobody
from bioview.core.events import Event, Label
from bioview.core.frame import Frame
from bioview.core.sight import Sight

_BLOCK_FRAMES = 256
_PAUSE_S = 1.0


class Rows(Protocol):
    """An array with a row for each frame, or a file that reads those rows on demand."""

    def __getitem__(self, rows: slice, /) -> Floats: ...


@dataclass(frozen=True, eq=False)
class Recording:
    time_s: Floats
    """Strictly rising float64. A file starts at 0, and a cut keeps its file's clock."""
    joints_m: Rows | None = None
    """Frames x 20 x 3 float32; ``joints_m[:]`` is the whole array."""
    others_m: Rows | None = None
    """Frames x bystanders x 20 x 3."""
    pictures: Callable[[int], Iterator[Picture]] | None = None
    """Yields the pictures from a frame's index on."""
    sights: Sequence[Sight | None] | None = None
    labels: tuple[Label, ...] = ()
    events: tuple[Event, ...] = ()
    """Those of the live run that made the recording."""
    path: Path | None = None
    synthetic: bool = False
    notes: tuple[str, ...] = ()
    """What the user should hear about how the file was read, such as where it was damaged."""

    @classmethod
    def from_frames(cls, frames: Sequence[Frame]) -> Self:
        """The skeleton and sights of some frames, which is all that recognition reads."""
        bodies = [frame.joints_m for frame in frames]
        sights = [frame.sight for frame in frames]
        has_body = any(body is not None for body in bodies)
        return cls(
            np.array([frame.time_s for frame in frames]),
            np.array([nobody() if b is None else b for b in bodies]) if has_body else None,
            sights=sights if any(sights) else None,
        )

    def __len__(self) -> int:
        return len(self.time_s)

    @property
    def name(self) -> str:
        return str(self.path) if self.path else "the recording"

    @property
    def duration_s(self) -> float:
        return float(self.time_s[-1] - self.time_s[0]) if len(self) else 0.0

    @property
    def rate_hz(self) -> float:
        """While frames came, so that a pause does not lower it."""
        if len(self) < 2:
            return 0.0
        steps_s = np.diff(self.time_s)
        return float(1 / steps_s[steps_s <= max(_PAUSE_S, 2 * float(np.median(steps_s)))].mean())

    @property
    def body_m(self) -> Floats:
        """All of the performer's joints, which are lost where the source has no skeleton."""
        return nobody(len(self)) if self.joints_m is None else self.joints_m[:]

    @property
    def frames_with_body(self) -> int:
        return int((np.isfinite(self.body_m[..., 0]).sum(axis=1) >= 2).sum())

    def index_at(self, time_s: float) -> int:
        """The last frame at or before a time, or the first of all."""
        return max(int(np.searchsorted(self.time_s, time_s, "right")) - 1, 0)

    def between(self, start_s: float, end_s: float) -> Self:
        """The frames from `start_s` to `end_s`, both included."""
        first = int(np.searchsorted(self.time_s, start_s))
        rows = slice(first, int(np.searchsorted(self.time_s, end_s, "right")))
        pictures = self.pictures
        return replace(
            self,
            time_s=self.time_s[rows],
            joints_m=None if self.joints_m is None else self.joints_m[rows],
            others_m=None if self.others_m is None else self.others_m[rows],
            sights=None if self.sights is None else self.sights[rows],
            pictures=None if pictures is None else lambda index: pictures(first + index),
        )

    def frames(self, first: int = 0) -> Iterator[Frame]:
        """Each frame from an index on, reading no more of a file than a block at a time."""
        pictures = self.pictures(first) if self.pictures else repeat(None)
        for start in range(first, len(self), _BLOCK_FRAMES):
            rows = slice(start, start + _BLOCK_FRAMES)
            times_s = self.time_s[rows].tolist()
            yield from map(
                Frame,
                times_s,
                repeat(None) if self.joints_m is None else self.joints_m[rows],
                islice(pictures, len(times_s)),
                repeat(None) if self.sights is None else self.sights[rows],
                repeat(None) if self.others_m is None else self.others_m[rows],
            )
