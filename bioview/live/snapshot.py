"""What a session shows at one instant. Nothing here changes once it is made."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from bioview.core.arrays import Floats
from bioview.core.events import Event
from bioview.core.frame import Frame
from bioview.core.recording import Recording
from bioview.recognition.analysis import Analysis
from bioview.recognition.model import Model


@dataclass(frozen=True, eq=False)
class History:
    time_s: Floats
    memberships: Floats
    """Decisions x actions."""


NO_HISTORY = History(np.empty(0), np.empty((0, 0)))


@dataclass(frozen=True)
class Playback:
    recording: Recording
    position_s: float
    playing: bool
    speed: float
    loop: bool
    rewound: bool
    """It is the last minute of a live run, which goes on behind it."""
    surveyed: float
    """The share of the timeline whose events are known."""

    @property
    def start_s(self) -> float:
        return float(self.recording.time_s[0])

    @property
    def end_s(self) -> float:
        return float(self.recording.time_s[-1])


@dataclass(frozen=True)
class Rates:
    capture_hz: float = 0.0
    analysis_hz: float = 0.0
    delay_s: float = 0.0
    """From a frame's arrival to the decision on it."""
    skipped_windows: int = 0
    dropped_frames: int = 0
    """Pictures that came while an earlier one was being seen, and were passed over."""


@dataclass(frozen=True, eq=False)
class Snapshot:
    source: str = ""
    mirror_view: bool = False
    synthetic: bool = False
    model: Model | None = None
    muted: frozenset[str] = frozenset()
    sensitivity: Mapping[str, float] = field(default_factory=dict)
    frame: Frame | None = None
    arrived_s: float = 0.0
    """When the frame came, by `time.perf_counter`."""
    recent: tuple[Frame, ...] = ()
    """The last second, without pictures."""
    analysis: Analysis | None = None
    current: Event | None = None
    history: History = NO_HISTORY
    events: tuple[Event, ...] = ()
    playback: Playback | None = None
    rates: Rates = Rates()
    status: str = "No source is open."
    hint: str = ""
    problem: str = ""
    """A fault that stands now."""
    notice: str = ""
    """The latest outcome of recording or saving."""
    recording_to: Path | None = None
    settled: bool = True
    """False while the frame or analysis for a seek, pause or new model is on its way."""
    ended: bool = False
    """The file has played out or the source has given up, and every event has been reported."""
