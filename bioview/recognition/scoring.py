"""How well the events found in a stream agree with its labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from bioview.core.events import Event, Label

GRACE_S = 0.5
"""How long after a label's end an event may still be decided."""

_ROUNDING_S = 1e-9


@dataclass(frozen=True)
class EventScore:
    """Scores add up over files: ``sum(scores, EventScore())``. A share of nothing is 0."""

    delays_s: tuple[float, ...] = ()
    """For each hit, when it was decided minus the end of its label."""
    misses: int = 0
    false_alarms: int = 0
    duration_s: float = 0.0

    def __add__(self, other: "EventScore") -> "EventScore":
        return EventScore(
            self.delays_s + other.delays_s,
            self.misses + other.misses,
            self.false_alarms + other.false_alarms,
            self.duration_s + other.duration_s,
        )

    @property
    def hits(self) -> int:
        return len(self.delays_s)

    @property
    def precision(self) -> float:
        return _share(self.hits, self.hits + self.false_alarms)

    @property
    def recall(self) -> float:
        return _share(self.hits, self.hits + self.misses)

    @property
    def f1(self) -> float:
        return _share(2 * self.hits, 2 * self.hits + self.misses + self.false_alarms)

    @property
    def false_alarms_per_minute(self) -> float:
        return _share(60 * self.false_alarms, self.duration_s)

    @property
    def median_delay_s(self) -> float | None:
        return median(self.delays_s) if self.delays_s else None


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def match_events(events: Sequence[Event], labels: Sequence[Label]) -> list[Label | None]:
    """For each event, the label that it hits, or None for a false alarm.

    An event hits an unmatched label of its action with ``start <= decided <= end + GRACE_S``.
    Where labels overlap it takes the one that ends first, which leaves the most for later events.
    """
    waiting = sorted(labels, key=lambda label: -label.start_s)
    under_way: list[Label] = []
    matches: list[Label | None] = [None] * len(events)
    for index, event in sorted(enumerate(events), key=lambda pair: pair[1].decided_s):
        while waiting and waiting[-1].start_s <= event.decided_s + _ROUNDING_S:
            under_way.append(waiting.pop())
        oldest_end_s = event.decided_s - GRACE_S - _ROUNDING_S
        under_way = [label for label in under_way if label.end_s >= oldest_end_s]
        if same := [label for label in under_way if label.action == event.action]:
            matches[index] = hit = min(same, key=lambda label: label.end_s)
            under_way.remove(hit)
    return matches


def score_events(events: Sequence[Event], labels: Sequence[Label], duration_s: float) -> EventScore:
    """Score one stream. Give each event once; a repeat counts as a false alarm."""
    pairs = zip(events, match_events(events, labels), strict=True)
    delays_s = tuple(event.decided_s - label.end_s for event, label in pairs if label)
    hits = len(delays_s)
    return EventScore(delays_s, len(labels) - hits, len(events) - hits, duration_s)
