"""From BlazePose's landmarks to bioview's body: smoothed, in the room, and honest about legs."""

import math
from dataclasses import dataclass

import numpy as np

from bioview.core.arrays import Bools, Floats
from bioview.core.body import Joint as J
from bioview.core.sight import Box
from bioview.video.blazepose import LANDMARK_COUNT
from bioview.video.tracking import Found

_HIPS, _SHOULDERS, _EARS = (23, 24), (11, 12), (7, 8)
_LANDMARKS_OF = {
    J.HipCenter: 7 * _HIPS + _SHOULDERS,
    J.Spine: _HIPS + _SHOULDERS,
    J.ShoulderCenter: 3 * _SHOULDERS + _EARS,
    J.Head: _EARS,
    J.ShoulderLeft: (11,),
    J.ElbowLeft: (13,),
    J.WristLeft: (15,),
    J.HandLeft: (17, 19),
    J.ShoulderRight: (12,),
    J.ElbowRight: (14,),
    J.WristRight: (16,),
    J.HandRight: (18, 20),
    J.HipLeft: (23,),
    J.KneeLeft: (25,),
    J.AnkleLeft: (27,),
    J.FootLeft: (31,),
    J.HipRight: (24,),
    J.KneeRight: (26,),
    J.AnkleRight: (28,),
    J.FootRight: (32,),
}
"""Each joint is the mean of these landmarks; repeats give weight."""
_MIX = np.array(
    [np.bincount(_LANDMARKS_OF[j], minlength=LANDMARK_COUNT) / len(_LANDMARKS_OF[j]) for j in J]
)
_LEGS = np.array(
    [(J.KneeLeft, J.KneeRight), (J.AnkleLeft, J.AnkleRight), (J.FootLeft, J.FootRight)]
)

_FOCAL_LENGTH = 0.87
"""In long sides of the picture: the 60 degrees of a usual webcam."""
_LEG_M = 0.9
_FORGET_S = 0.5
_SCALE_S = 0.5
_VISIBILITY_S = 0.15
_LOSE, _REGAIN = 0.35, 0.55
_STILL_CUTOFF_HZ, _CUTOFF_HZ_PER_M_S = 1.5, 8.0


@dataclass(frozen=True, eq=False)
class Person:
    joints_m: Floats
    joints_px: Floats
    guessed_px: Floats
    """Like `joints_px`, with the network's guesses for the lost joints."""
    px_per_m: float

    @property
    def box_px(self) -> Box:
        margin_px = 0.15 * self.px_per_m
        corner = np.nanmin(self.joints_px, axis=0) - margin_px
        width, height = (np.nanmax(self.joints_px, axis=0) + margin_px - corner).tolist()
        return (float(corner[0]), float(corner[1]), width, height)


def approach(elapsed_s: float, time_constant_s: float) -> float:
    """How much of the way to a new value a leaky mean goes, whatever the frame rate."""
    return -math.expm1(-elapsed_s / time_constant_s)


class Lifter:
    """Reads past frames only."""

    def __init__(self) -> None:
        self._smoother: _Smoother | None = None
        self._person = 0
        self._time_s = 0.0

    def lift(self, found: Found, time_s: float, height: int, width: int) -> Person | None:
        if found.landmarks is None:
            return None
        joints = _MIX @ found.landmarks
        elapsed_s = time_s - self._time_s
        if not self._smoother or found.person != self._person or not 0 < elapsed_s <= _FORGET_S:
            self._smoother = _Smoother(joints)
        else:
            self._smoother.update(joints, elapsed_s)
        self._person, self._time_s = found.person, time_s
        return _placed(self._smoother, height, width)


def sensed_person(joints_m: Floats | None, joints_px: Floats | None) -> Person | None:
    """From a depth sensor, which gives both the body and its place in the picture."""
    if joints_m is None or joints_px is None:
        return None
    joints = np.column_stack([joints_px, joints_m, np.ones(len(joints_m))])
    seen = np.isfinite(joints.sum(axis=1))
    if seen.sum() < 3 or not seen[J.HipCenter]:
        return None
    px_per_m = _px_per_m(joints[seen])
    standing_px = joints_px[J.HipCenter] + (0, _LEG_M * px_per_m)
    return Person(joints_m, joints_px, np.where(seen[:, None], joints_px, standing_px), px_per_m)


class _Smoother:
    """A One Euro filter (Casiez et al. 2012): strong at rest, and light where a joint is quick."""

    def __init__(self, joints: Floats) -> None:
        self.joints = joints[:, :5]
        self.px_per_m = _px_per_m(joints)
        self._visibility = _leg_visibility(joints)
        self.legs_seen: Bools = self._visibility > (_LOSE + _REGAIN) / 2
        self._velocity_m_s: Floats = np.zeros((len(joints), 2))
        self._count = 1

    def update(self, joints: Floats, elapsed_s: float) -> None:
        self._count += 1
        step = joints[:, :5] - self.joints
        velocity_m_s = step[:, :2] / (self.px_per_m * elapsed_s)
        self._velocity_m_s += approach(elapsed_s, 0.05) * (velocity_m_s - self._velocity_m_s)
        speed_m_s = np.linalg.norm(self._velocity_m_s, axis=1, keepdims=True)
        cutoff_hz = _STILL_CUTOFF_HZ + _CUTOFF_HZ_PER_M_S * speed_m_s
        self.joints = self.joints + step / (1 + 1 / (2 * np.pi * cutoff_hz * elapsed_s))
        share = max(approach(elapsed_s, _SCALE_S), 1 / self._count)
        self.px_per_m += share * (_px_per_m(joints) - self.px_per_m)
        share = approach(elapsed_s, _VISIBILITY_S)
        self._visibility += share * (_leg_visibility(joints) - self._visibility)
        self.legs_seen = self._visibility > np.where(self.legs_seen, _LOSE, _REGAIN)


def _leg_visibility(joints: Floats) -> Floats:
    """Knees, ankles and feet. From the side one leg hides the other, which is still well placed."""
    return np.minimum.accumulate(joints[_LEGS, 5].max(axis=1))


def _px_per_m(joints: Floats) -> float:
    """The ratio of the body's spread in the picture to its spread in metres."""
    weights = joints[:, 5] + 1e-3
    offsets = joints[:, :4] - weights @ joints[:, :4] / weights.sum()
    spread = weights @ offsets**2 + 1e-6
    return math.sqrt(spread[:2].sum() / spread[2:].sum())


def _placed(body: _Smoother, height: int, width: int) -> Person:
    """The network's origin is between the hips; their place and size in the picture give travel."""
    points_px = body.joints[:, :2].astype(np.float32)
    hips_px = points_px[[J.HipLeft, J.HipRight]].mean(axis=0) - (width / 2, height / 2)
    hips_m = np.append(hips_px, _FOCAL_LENGTH * max(width, height)) / body.px_per_m
    joints_m = ((body.joints[:, 2:] + hips_m) * (-1, -1, 1)).astype(np.float32)
    joints_px = points_px.copy()
    joints_m[_LEGS[~body.legs_seen]] = joints_px[_LEGS[~body.legs_seen]] = np.nan
    return Person(joints_m, joints_px, points_px, body.px_per_m)
