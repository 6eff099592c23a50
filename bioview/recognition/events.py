"""From ten decisions a second to one event for each action, using past frames only."""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from bioview.core.arrays import Floats
from bioview.core.events import Event
from bioview.core.recording import Recording
from bioview.recognition.analysis import Analysis, State
from bioview.recognition.deciding import analyse_window
from bioview.recognition.model import Model

DECISIONS_A_SECOND = 10

# A *level* is a score on a scale where the action's threshold is 0 and a typical example is 1.
SURE = 0.75
"""The level at which an action is announced without waiting for its peak."""
PATIENCE_S = 0.8
"""How long a rising level is watched before its action is announced anyway."""
RELEASE = -0.15
"""The level below which an event ends."""
LAG_S = 0.3
"""How long a level usually stays up after its action is over."""
DIP = 0.25
"""How far a level must rise, after an event, to mark a new performance."""
REPEAT_DIPS = ((0.3, 0.8), (0.6, 0.15))
"""Shares of an action's length since its last event, and the dip that marks a repeat then."""
WOBBLE = 0.3
"""A dip that stays above this level must be deeper by as much, since high levels waver."""
REFRACTORY = 0.3
"""The share of an action's length that must pass between announcing the last event and it."""
LEAD = 0.75
"""The share of an action that has usually passed when it is announced."""
FLAT = -0.03
"""A level that has fallen from its peak by less than this is still watched."""
DROPOUT_S = 1.0
"""After this long without a decision, the stream counts as a new one."""


def is_due(previous_frame_s: float, frame_s: float) -> bool:
    """Whether a frame is the first of a new tenth of a second, and so gets a decision."""
    return _tick(frame_s) > _tick(previous_frame_s)


def last_tick_s(time_s: float) -> float:
    """Where a file's clock must start for its decisions to fall on the same frames as live."""
    return min(_tick(time_s) / DECISIONS_A_SECOND, time_s)


def _tick(time_s: float) -> float:
    return math.floor(time_s * DECISIONS_A_SECOND + 1e-6) if math.isfinite(time_s) else time_s


@dataclass
class _Hump:
    """One rise and fall of an action's level."""

    action: int
    since_s: float
    peak: float
    peak_analysis: Analysis


class EventDetector:
    """Announces an action at the peak of its level, when a later, better reading is unlikely."""

    def __init__(self, model: Model, sensitivity: Mapping[str, float] | None = None) -> None:
        self.sensitivity = dict.fromkeys(model.actions, 0.5) | dict(sensitivity or {})
        """For each action, from 0 (only clear cases) to 1 (eager)."""
        self.current: Event | None = None
        self._durations_s = np.minimum(model.durations_s, 1.5 * model.history_s)
        self._lasting = model.lasting
        self._since_s = self._now_s = -math.inf
        self._forget()

    def _forget(self) -> None:
        self._rising: _Hump | None = None
        self._announced: _Hump | None = None
        self._last: Event | None = None
        self._troughs = np.full(len(self._durations_s), -np.inf)

    def thresholds(self, analysis: Analysis) -> Floats:
        """The memberships needed at these sensitivities: a power scales a Gaussian's width."""
        settings = [self.sensitivity[action] for action in analysis.actions]
        return analysis.thresholds ** np.interp(settings, (0, 0.5, 1), (0.4, 1, 1.4)) ** 2

    def update(self, analysis: Analysis) -> list[Event]:
        """The events that this decision ends or announces."""
        changes = []
        if analysis.time_s - self._now_s > DROPOUT_S:
            changes = self.finish()
            self._forget()
            self._since_s = analysis.time_s
        self._now_s, levels = analysis.time_s, self._levels(analysis)
        self._troughs = np.minimum(self._troughs, levels)
        changes += self._follow(analysis, levels)
        if ripe := self._watch(analysis, levels):
            changes += self._announce(ripe, levels)
        return changes

    def finish(self) -> list[Event]:
        """The stream is over: announce an action that was still rising, and end the open event."""
        hump, self._rising = self._rising, None
        late = self._announce(hump, self._troughs) if hump else []
        return late + self._end()

    def _end(self) -> list[Event]:
        if self.current is None:
            return []
        self._last, self.current = replace(self.current, ongoing=False), None
        return [self._last]

    @property
    def _waited_s(self) -> float:
        """Since the last announcement."""
        earlier = self.current or self._last
        return self._now_s - earlier.decided_s if earlier else math.inf

    def _levels(self, analysis: Analysis) -> Floats:
        if analysis.state in (State.NOBODY, State.REST):
            return np.full(len(analysis.actions), -1.0)
        logs = np.log(np.clip([analysis.memberships, self.thresholds(analysis)], 1e-30, 1 - 1e-9))
        return 1 - np.sqrt(logs[0] / logs[1])

    def _follow(self, analysis: Analysis, levels: Floats) -> list[Event]:
        """Extend the open event, or end it."""
        if (hump := self._announced) is None or self.current is None:
            return []
        level = levels[hump.action]
        if level < RELEASE:
            end_s = max(self.current.end_s - LAG_S, self.current.decided_s)
            self.current = replace(self.current, end_s=end_s)
            return self._end()
        if level > hump.peak and hump.peak - self._troughs[hump.action] < DIP:
            hump.peak, hump.peak_analysis, self._troughs[hump.action] = level, analysis, level
            self.current = _at_peak(self.current, hump)
        if level <= self._troughs[hump.action] or hump.peak - self._troughs[hump.action] < DIP:
            self.current = replace(self.current, end_s=analysis.time_s)
        return []

    def _watch(self, analysis: Analysis, levels: Floats) -> _Hump | None:
        """The hump that is ready to be announced, if any."""
        now_s, best, hump = analysis.time_s, analysis.best, self._rising
        if self._is_new(best, levels[best]) and (hump is None or levels[best] > hump.peak + FLAT):
            same = hump is not None and hump.action == best
            since_s = hump.since_s if hump and same else now_s
            hump = self._rising = _Hump(best, since_s, levels[best], analysis)
            if now_s == since_s or (hump.peak < SURE and now_s - since_s < PATIENCE_S):
                return None
        if hump is None:
            return None
        self._rising = None
        lasted = hump.peak_analysis.time_s > hump.since_s
        return hump if lasted or levels[hump.action] >= 0 else None

    def _is_new(self, action: int, level: float) -> bool:
        """Whether a level is high enough, and no mere remnant of the last event."""
        if level < 0:
            return False
        if self._announced is None:
            return True
        trough = self._troughs[action]
        if action != self._announced.action:
            return level - trough >= DIP
        if self._lasting[action] and trough > 0:
            return False
        dip = np.interp(self._waited_s / self._durations_s[action], *REPEAT_DIPS)
        return min(level, self._announced.peak) - trough >= dip + max(trough - WOBBLE, 0)

    def _announce(self, hump: _Hump, levels: Floats) -> list[Event]:
        """End the open event and start this one, unless it comes too soon to be a new action."""
        now_s, duration_s = self._now_s, float(self._durations_s[hump.action])
        if self._waited_s < REFRACTORY * duration_s:
            return []
        ended = self._end()
        start_s = max(now_s - LEAD * duration_s, self._last.end_s if self._last else self._since_s)
        event = Event(hump.peak_analysis.action, start_s, now_s, now_s, 0.0, ongoing=True)
        self._announced, self._troughs, self.current = hump, levels, _at_peak(event, hump)
        return [*ended, self.current]


def _at_peak(event: Event, hump: _Hump) -> Event:
    """An event has the confidence and the reason of its best moment."""
    explanation = hump.peak_analysis.explanation
    return replace(
        event,
        confidence=float(hump.peak_analysis.memberships[hump.action]),
        reason=explanation.reason(hump.action) if explanation else "",
    )


def spot(
    model: Model,
    recording: Recording,
    muted: Collection[str] = (),
    sensitivity: Mapping[str, float] | None = None,
) -> Iterator[tuple[Analysis, list[Event]]]:
    """Each decision that a live run would make on a recording, with the events that it changes."""
    detector = EventDetector(model, sensitivity)
    times_s = recording.time_s.tolist()
    due_s = [now for before, now in zip([-math.inf, *times_s], times_s) if is_due(before, now)]  # noqa: B905
    for time_s in due_s:
        analysis = analyse_window(model, recording.between(time_s - model.history_s, time_s), muted)
        changes = detector.update(analysis)
        yield analysis, changes + (detector.finish() if time_s == due_s[-1] else [])


def find_events(
    model: Model,
    recording: Recording,
    muted: Collection[str] = (),
    sensitivity: Mapping[str, float] | None = None,
) -> list[Event]:
    decisions = spot(model, recording, muted, sensitivity)
    return [event for _, changes in decisions for event in changes if not event.ongoing]
