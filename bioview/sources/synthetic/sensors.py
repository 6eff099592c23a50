"""What a tracker reports of a true body: its own idea of the joints, and its own errors."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from bioview.core.arrays import Floats
from bioview.core.body import JOINT_COUNT
from bioview.core.body import Joint as J
from bioview.sources.synthetic.kinematics import rotated, unit
from bioview.sources.synthetic.performers import Performer


@dataclass(frozen=True)
class _Tracker:
    hip_centre: tuple[float, float]
    """This and the next two: a range of heights, from the hips (0) to the shoulders (1)."""
    spine: tuple[float, float]
    neck: tuple[float, float]
    jitter_m: float
    depth_wander_m: float
    depth_gain: tuple[float, float]
    """How much of a limb's true reach toward the sensor is reported."""
    bias_m: float
    """A steady error in each joint, which clothes and build cause."""
    glitches_hz: float
    spine_depth_m: float = 0.01
    """How far before or behind their true places it may put the joints of the trunk."""
    confusion_m: float = 0.0
    """The error in limbs that a bent body hides, or that touch each other."""
    lean_deg: tuple[float, float] = (0, 0)
    """How far its whole skeleton tips toward the camera."""


_TRACKERS = {
    "kinect1": _Tracker(
        (0, 0.22), (0.25, 0.65), (1, 1.3), 0.004, 0.008, (0.9, 1.1), 0.012, 0.5, 0.05, 0.06
    ),
    "kinect2": _Tracker(
        (0, 0.05), (0.55, 0.65), (1.03, 1.12), 0.003, 0.006, (0.9, 1.05), 0.01, 0.3, 0.02, 0.03
    ),
    "webcam": _Tracker(
        (0, 0.06), (0.45, 0.55), (1, 1.12), 0.004, 0.022, (0.65, 1.2), 0.016, 0.15, 0, 0.02, (5, 26)
    ),
    "mocap": _Tracker((0.05, 0.25), (0.35, 0.6), (0.95, 1.15), 0.0003, 0, (1, 1), 0.008, 0),
}
_LOOSENESS = np.array([0.5, 0.5, 0.5, 0.7, *(0.7, 1, 1.3, 1.8) * 2, *(0.5, 1, 1.3, 2) * 2])[:, None]
_ARMS = np.r_[J.ElbowLeft : J.HandLeft + 1, J.ElbowRight : J.HandRight + 1]
_LEGS = np.r_[J.KneeLeft : J.FootLeft + 1, J.KneeRight : J.FootRight + 1]
_LIMB_MIDDLES = (J.ElbowLeft, J.ElbowRight, J.KneeLeft, J.KneeRight)


def wander(rng: np.random.Generator, shape: tuple[int, ...], frames: float) -> Floats:
    """Noise of unit size that changes over about this many frames of the first axis."""
    smooth = gaussian_filter1d(rng.standard_normal(shape), frames, axis=0)
    return smooth * np.sqrt(2 * np.sqrt(np.pi) * max(frames, 0.3))


def sensed(true_m: Floats, who: Performer, rate_hz: float, rng: np.random.Generator) -> Floats:
    tracker = _TRACKERS[who.sensor]
    habits = np.random.default_rng([who.seed, 2])
    joints_m = _with_spine_of(tracker, true_m, habits)
    hip_m = joints_m[:, :1].copy()
    gain = 1 + (habits.uniform(*tracker.depth_gain) - 1) * min(who.noise, 1)
    joints_m = hip_m + (joints_m - hip_m) * (1, 1, gain)
    errors_m = habits.normal(0, tracker.bias_m, (JOINT_COUNT, 3)) * (0.6, 0.7, 1.4)
    # A depth camera finds the hips and neck on the body's front, and the spine further back.
    errors_m[:3, 2] += tracker.spine_depth_m * habits.uniform((-1.2, -0.3, -2), (0.3, 1.6, 0.4))
    errors_m = errors_m + _errors(tracker, true_m, rate_hz, rng)
    joints_m += errors_m * who.noise * who.height_m / 1.7
    lean_deg = habits.uniform(*tracker.lean_deg) * min(who.noise, 1)
    joints_m = hip_m + rotated(joints_m - hip_m, -lean_deg, 1, 2)
    if not who.legs_seen:
        joints_m[:, _LEGS] = np.nan
    centre_m = np.array([0, 0, who.distance_m])
    return (rotated(joints_m - centre_m, who.tilt_deg, 1, 2) + centre_m).astype(np.float32)


def _with_spine_of(tracker: _Tracker, true_m: Floats, habits: np.random.Generator) -> Floats:
    hips, middle, neck = true_m[:, J.HipCenter], true_m[:, J.Spine], true_m[:, J.ShoulderCenter]
    joints_m = true_m.copy()
    for joint, limits in enumerate((tracker.hip_centre, tracker.spine, tracker.neck)):
        height = habits.uniform(*limits)
        joints_m[:, joint] = middle + (height - 0.5) * 2 * (
            neck - middle if height > 0.5 else middle - hips
        )
    # Wherever a tracker puts the neck, the head stays above it.
    above_neck_m = (joints_m[:, J.ShoulderCenter] - neck) * 0.5
    joints_m[:, J.Head] += above_neck_m
    return joints_m


def _hidden(true_m: Floats) -> Floats:
    """Frames x 20 x 1, from 0 to 1: a body bent or side on, and the arms when hands meet."""
    upright = unit(true_m[:, J.ShoulderCenter] - true_m[:, J.HipCenter])[:, 1]
    facing = np.abs(unit(true_m[:, J.HipRight] - true_m[:, J.HipLeft])[:, 0])
    hidden = np.tile(np.clip(1 - np.minimum(upright, facing) / 0.7, 0, 1)[:, None], JOINT_COUNT)
    apart_m = np.linalg.norm(true_m[:, J.WristLeft] - true_m[:, J.WristRight], axis=1)
    hidden[:, _ARMS] += 0.5 * np.clip(1.5 - apart_m / 0.2, 0, 1)[:, None]
    return hidden.clip(0, 1)[..., None]


def _errors(tracker: _Tracker, true_m: Floats, rate_hz: float, rng: np.random.Generator) -> Floats:
    shape = true_m.shape
    speed_m_s = np.linalg.norm(np.gradient(true_m, axis=0), axis=-1, keepdims=True) * rate_hz
    errors_m = rng.standard_normal(shape) * tracker.jitter_m * (1 + np.minimum(speed_m_s, 2))
    errors_m += wander(rng, shape, 0.2 * rate_hz) * tracker.depth_wander_m * (0.3, 0.3, 1)
    errors_m += wander(rng, shape, 0.1 * rate_hz) * tracker.confusion_m * _hidden(true_m)
    errors_m *= _LOOSENESS
    # Now and then the end of a limb is found in the wrong place for a few frames.
    for _ in range(rng.poisson(tracker.glitches_hz * len(true_m) / rate_hz)):
        first, middle = rng.integers(len(true_m)), rng.choice(_LIMB_MIDDLES)
        frames = slice(first, first + 1 + round(rng.exponential(0.06) * rate_hz))
        jump_m = unit(rng.standard_normal(3)) * rng.uniform(0.02, 0.12)
        errors_m[frames, middle : middle + 3] += np.outer((0.3, 0.8, 1), jump_m)
    return errors_m
