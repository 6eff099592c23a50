"""From ten decisions a second to one event for each action, using past frames only."""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

import numpy as np

from bioview.core.arrays import Floats
from bioview.core.events import Event
from bioview.core.recording import Recording
from bioview.recognition.analysis import Analysis, State
from bioview.recognition.deciding import analyse_window
from bioview.recognition.model import Model

DECISIONS_A_SECOND = 10
CONFIRM_S = 0.1
"""How long an action must lead, above its threshold, before it is announced."""
RELEASE = 1.35
"""An event lasts while its score falls short of 1 by no more than this many times the threshold."""
RELEASE_S = 0.1
LEAD = 0.5
"""The share of an action that has usually passed when it first leads."""
REFRACTORY = 0.5
_JITTER_S = 0.05


def is_due(previous_frame_s: float, frame_s: float) -> bool:
    """Whether a frame is the first of a new tenth of a second, and so gets a decision."""
    return _tick(frame_s) > _tick(previous_frame_s)


def _tick(time_s: float) -> float:
    return math.floor(time_s * DECISIONS_A_SECOND + 1e-6) if math.isfinite(time_s) else time_s


class EventDetector:
    def __init__(self, model: Model, sensitivity: Mapping[str, float] | None = None) -> None:
        self.sensitivity = dict.fromkeys(model.actions, 0.5) | dict(sensitivity or {})
        """For each action, from 0 (only clear cases) to 1 (eager)."""
        self.current: Event | None = None
        self._model = model
        self._leader: tuple[int, float] | None = None
        self._last: Event | None = None

    def thresholds(self, analysis: Analysis) -> Floats:
        """The memberships needed at these sensitivities: powers scale a Gaussian's width."""
        levels = np.array([self.sensitivity[action] for action in analysis.actions])
        return analysis.thresholds ** np.interp(levels, (0, 0.5, 1), (0.4, 1, 1.5)) ** 2

    def update(self, analysis: Analysis) -> list[Event]:
        """The events that this decision ends or announces."""
        now_s, best, thresholds = analysis.time_s, analysis.best, self.thresholds(analysis)
        awake = analysis.state in (State.ACTION, State.UNKNOWN)
        if not (awake and analysis.memberships[best] >= thresholds[best]):
            self._leader = None
        elif self._leader is None or self._leader[0] != best:
            self._leader = best, now_s
        confirmed = self._leader is not None and now_s - self._leader[1] >= CONFIRM_S - _JITTER_S
        changes = []
        if self.current:
            own = analysis.actions.index(self.current.action)
            lasts = awake and analysis.memberships[own] >= thresholds[own] ** RELEASE**2
            if lasts:
                self._extend(self.current, analysis, own)
            replaced = confirmed and best != own and self._may_follow(self.current, analysis)
            if replaced or now_s - self.current.end_s > RELEASE_S + _JITTER_S:
                changes += self.finish()
        if confirmed and self.current is None and self._may_follow(self._last, analysis):
            changes.append(self._announce(analysis))
        return changes

    def finish(self) -> list[Event]:
        """End the open event, if there is one."""
        if self.current is None:
            return []
        self._last, self.current = replace(self.current, ongoing=False), None
        return [self._last]

    def _may_follow(self, earlier: Event | None, analysis: Analysis) -> bool:
        """A movement that has been named is not named again while it unfolds."""
        needed_s = REFRACTORY * self._duration_s(analysis.best)
        return earlier is None or analysis.time_s - earlier.decided_s >= needed_s

    def _duration_s(self, action: int) -> float:
        return min(self._model.durations_s[action], 1.5 * self._model.history_s)

    def _announce(self, analysis: Analysis) -> Event:
        now_s, best = analysis.time_s, analysis.best
        start_s = now_s - CONFIRM_S - LEAD * self._duration_s(best)
        start_s = max(start_s, self._last.end_s if self._last else 0.0)
        event = Event(analysis.action, start_s, now_s, now_s, confidence=0.0, ongoing=True)
        return self._extend(event, analysis, best)

    def _extend(self, event: Event, analysis: Analysis, action: int) -> Event:
        """An event keeps the confidence and the reason of its best moment."""
        if (confidence := float(analysis.memberships[action])) > event.confidence:
            reason = analysis.explanation.reason(action) if analysis.explanation else ""
            event = replace(event, confidence=confidence, reason=reason)
        self.current = replace(event, end_s=analysis.time_s)
        return self.current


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
