"""Cutting takes out of a live stream, as a visitor repeats a move.

A take runs from leaving the resting posture to coming back to it, so a held pose is one take,
however still it is.
"""

from collections import deque

import numpy as np

from bioview.core.arrays import Floats
from bioview.core.body import Joint as J
from bioview.core.recording import Recording

LONGEST_TAKE_S = 8.0

# Distances are in trunk lengths, so that children and adults are treated alike.
_LEAVES = 0.42
_STILL = 0.14
_WALKS = 1.2
_RETURNS_TO_SHARE = 0.3
_READY_SHARE = 0.55
_SETTLE_S = 0.35
_SMOOTH_S = 0.16
_SHORTEST_TAKE_S = 0.35
_GONE_S = 0.5
_MARGIN_S = 0.1

_WRISTS = [J.WristLeft, J.WristRight]
_WATCHED = [J.Head, J.ElbowLeft, J.ElbowRight, *_WRISTS]
_WATCHED += [J.KneeLeft, J.KneeRight, J.AnkleLeft, J.AnkleRight]
_TRUST = np.array([1, 1, 0.75])  # Depth is the noisiest axis, from a webcam above all.


class TakeCutter:
    """Give it each frame, beginning while the visitor is at rest."""

    def __init__(self) -> None:
        self._raw: deque[tuple[float, Floats]] = deque()
        self._recent: deque[tuple[float, Floats]] = deque()
        self._rest: Floats | None = None
        self._trunk_m = self._rested_s = self._peak = 0.0
        self._moving = self._overran = False

    @property
    def moving(self) -> bool:
        return self._moving

    @property
    def awaits_rest(self) -> bool:
        """Whether a take was cut at the longest length, and its movement still goes on."""
        return self._overran

    def feed(self, time_s: float, joints_m: Floats) -> tuple[float, float] | None:
        """The start and end of a take, once it is over."""
        if not self._watch(time_s, joints_m):
            return None
        body_m = self._recent[-1][1]
        if self._rest is None:
            self._settle(time_s, body_m)
            return None
        away = self._apart(body_m, self._rest)
        if self._moving:
            return self._follow(time_s, body_m, away)
        if away > _LEAVES:
            self._moving, self._peak = True, away
        elif self._is_still():
            self._settle(time_s, self._recent[0][1])
        elif away < _STILL * 1.5:
            self._rested_s = time_s
        return None

    def _watch(self, time_s: float, joints_m: Floats) -> bool:
        """Note a frame, with the tracker's brief jumps removed. False if nobody is in it."""
        if not np.isfinite(_anchor(joints_m)).all():
            return False
        if self._raw and not 0 < time_s - self._raw[-1][0] < _GONE_S:
            self._raw.clear()
            self._recent.clear()
            self._rest, self._moving, self._overran = None, False, False
        _push(self._raw, time_s, joints_m, _SMOOTH_S)
        middle_m = np.sort([body for _, body in self._raw], axis=0)[len(self._raw) // 2]
        _push(self._recent, time_s, middle_m, _SETTLE_S)
        return True

    def _follow(self, time_s: float, body_m: Floats, away: float) -> tuple[float, float] | None:
        assert self._rest is not None
        self._peak = max(self._peak, away)
        start_s = self._rested_s - _SMOOTH_S / 2 - _MARGIN_S
        near = max(_LEAVES * 0.8, _RETURNS_TO_SHARE * self._peak)
        is_back = away < near and self._is_still(slack=max(1.5, self._peak * 1.2))
        # Some people wait between takes in a ready stance, part of the way back.
        is_back = is_back or (away < _READY_SHARE * self._peak and self._is_still())
        # Someone who began with folded arms, say, has come to a better rest and not to a pose.
        relaxed = self._is_still() and self._effort(body_m) < self._effort(self._rest) + _STILL
        if is_back or relaxed:
            travel_m = _anchor(body_m) - _anchor(self._rest)
            walked = np.hypot(travel_m[0], travel_m[2]) > _WALKS * self._trunk_m
            only_relaxed = not is_back and self._peak < away + _LEAVES
            end_s = time_s - _SETTLE_S + _MARGIN_S
            brief = end_s - start_s < _SHORTEST_TAKE_S + 2 * _MARGIN_S
            is_take = not (walked or only_relaxed or brief or self._overran)
            self._settle(time_s, body_m)
            return (start_s, end_s) if is_take else None
        if time_s - self._rested_s > LONGEST_TAKE_S and not self._overran:
            self._overran = True
            return start_s, time_s
        return None

    def _settle(self, time_s: float, body_m: Floats) -> None:
        self._rest, self._rested_s = body_m, time_s
        self._moving = self._overran = False
        trunk_m = np.linalg.norm(_anchor(body_m) - (body_m[J.HipLeft] + body_m[J.HipRight]) / 2)
        across_m = np.linalg.norm(body_m[J.ShoulderLeft] - body_m[J.ShoulderRight])
        self._trunk_m = max(float(np.fmax(trunk_m, 1.3 * across_m)), 0.1)

    def _is_still(self, slack: float = 1) -> bool:
        (first_s, first_m), (last_s, last_m) = self._recent[0], self._recent[-1]
        middle_m = self._recent[len(self._recent) // 2][1]
        strayed = max(self._apart(first_m, last_m), self._apart(middle_m, last_m))
        return last_s - first_s > _SETTLE_S * 0.6 and strayed < _STILL * slack

    def _apart(self, first_m: Floats, second_m: Floats) -> float:
        """How far two postures differ: by the furthest joint, or by the height of the body."""
        shift_m = _anchor(first_m) - _anchor(second_m)
        moves_m = (first_m[_WATCHED] - second_m[_WATCHED] - shift_m) * _TRUST
        furthest_m = np.nanmax(np.linalg.norm(moves_m, axis=1), initial=abs(shift_m[1]) * 1.5)
        return float(furthest_m) / self._trunk_m

    def _effort(self, body_m: Floats) -> float:
        """Lowest for someone upright, with their hands and feet hanging below their shoulders."""
        assert self._rest is not None
        hanging_m = body_m[_WATCHED[1:]] - _anchor(body_m)
        seen = np.isfinite(hanging_m[:, 1] + self._rest[_WATCHED[1:], 1])
        spread_m = np.hypot(hanging_m[seen, 0], hanging_m[seen, 2])
        return float((hanging_m[seen, 1] + 0.5 * spread_m).sum()) / 2 / self._trunk_m


def _anchor(body_m: Floats) -> Floats:
    """Midway between the shoulders, which are in view even when the hips are not."""
    return (body_m[J.ShoulderLeft] + body_m[J.ShoulderRight]) / 2


def _push(queue: deque[tuple[float, Floats]], time_s: float, body_m: Floats, keep_s: float) -> None:
    queue.append((time_s, body_m))
    while queue[0][0] < time_s - keep_s:
        queue.popleft()


def cut_takes(recording: Recording) -> list[tuple[float, float]]:
    """The start and end of each take in a recording, as they would be cut live."""
    if recording.joints_m is None:
        return []
    cutter = TakeCutter()
    cuts = map(cutter.feed, recording.time_s.tolist(), recording.joints_m[:])
    return [cut for cut in cuts if cut]
