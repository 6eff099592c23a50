"""Who is performing, and what to tell them about where they stand."""

from collections.abc import Mapping

import numpy as np

from bioview.core.arrays import Floats
from bioview.core.body import Joint, nobody
from bioview.core.frame import Frame

_PATIENCE_S = 2.0
_SAME_PLACE_M = 0.6
_LONGEST_STEP_S = 0.1


def hint(frame: Frame) -> str:
    """Advice for the person in front of a camera, or "" when there is nothing to mend."""
    if frame.joints_m is None:
        return "Nobody in view" if frame.sight and frame.sight.box_px is None else ""
    seen = np.isfinite(frame.joints_m[:, 0])
    if not seen.any():
        alone = frame.others_m is None or not np.isfinite(frame.others_m).any()
        return "Nobody in view" if alone else "The performer is out of view"
    joints_px = frame.sight.joints_px if frame.sight else None
    if not seen[Joint.Head] or (joints_px is not None and joints_px[Joint.Head, 1] < 0):
        return "Step back: your head is out of view"
    if not (seen[Joint.KneeLeft] or seen[Joint.KneeRight]):
        return "Step back: your legs are out of view"
    if not (seen[Joint.AnkleLeft] or seen[Joint.AnkleRight]):
        return "Step back: your feet are out of view"
    return ""


class PerformerLock:
    """Follows one tracked body for as long as it stays, however near or lively the others are.

    A sensor gives a new identity to someone it lost for a moment, so a newcomer on the performer's
    spot is taken for the performer. Anyone else has to wait until the performer is surely gone.
    """

    def __init__(self) -> None:
        self.performer: int | None = None
        self.others: tuple[int, ...] = ()
        self._clicked: int | None = None
        self._place_m: Floats = np.zeros(3)
        self._bystanders: set[int] = set()
        self._missing_s = np.inf
        self._time_s = 0.0

    def split(self, time_s: float, bodies: Mapping[int, Floats]) -> tuple[Floats, Floats | None]:
        """The performer and the bystanders, from the bodies of one frame by their identities."""
        places_m = {who: _place_m(body) for who, body in bodies.items() if np.isfinite(body).any()}
        # Time without frames does not count, so that the lock outlasts a sensor's reconnection.
        self._missing_s += min(abs(time_s - self._time_s), _LONGEST_STEP_S)
        self._time_s = time_s
        self.performer = who = self._choose(places_m)
        self.others = tuple(sorted(places_m.keys() - {who}))
        others_m = np.array([bodies[other] for other in self.others]) if self.others else None
        if who is None or who not in places_m:
            return nobody(), others_m
        self._place_m, self._missing_s, self._bystanders = places_m[who], 0.0, set(self.others)
        return bodies[who], others_m

    def lock_onto(self, other: int) -> None:
        """Follow the bystander at this index of the last `split`. Any thread may call it."""
        if 0 <= other < len(others := self.others):
            self.follow(others[other])

    def follow(self, who: int) -> None:
        self._clicked = who

    def _choose(self, places_m: Mapping[int, Floats]) -> int | None:
        if (clicked := self._clicked) in places_m:
            return clicked
        if self.performer in places_m or not places_m:
            return self.performer
        self._clicked = None
        if self._missing_s > _PATIENCE_S:
            return min(places_m, key=lambda who: _offstage_m(places_m[who]))
        newcomers = places_m.keys() - self._bystanders
        gaps_m = {who: float(np.linalg.norm(places_m[who] - self._place_m)) for who in newcomers}
        near = (who for who in newcomers if gaps_m[who] < _SAME_PLACE_M)
        return min(near, key=gaps_m.__getitem__, default=self.performer)


def _place_m(joints_m: Floats) -> Floats:
    """Where a body stands on the floor."""
    return joints_m[np.isfinite(joints_m[:, 0])].mean(axis=0) * (1, 0, 1)


def _offstage_m(place_m: Floats) -> float:
    """Least for someone who is near the sensor and straight in front of it."""
    return float(place_m[2] + 2 * abs(place_m[0]))
