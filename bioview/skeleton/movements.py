"""Cutting movements out of a track of joints.

A *movement* is frames x 20 x 3, evenly spread in time. A joint is NaN in it only if it was lost
from end to end.
"""

import numpy as np

from bioview.core.arrays import Floats, Ints
from bioview.core.body import JOINT_COUNT
from bioview.core.body import Joint as J
from bioview.skeleton.kernels import kernel

STILL_M = 0.1
"""A body is at rest while no joint strays further than this."""

_SAMPLES_A_FRAME = 3
_BURST_STEP_S = 0.1
_BURST_WINDOW_S = 0.6
_OTHER_POSE_M = 0.3
_HOLD_S = 0.7
# Hands and feet flicker on a Kinect even when their owner is still.
_STEADY_JOINTS = np.setdiff1d(list(J), [J.HandLeft, J.HandRight, J.FootLeft, J.FootRight])


def resample(
    time_s: Floats, joints_m: Floats, starts_s: Floats, ends_s: Floats, frames: int
) -> Floats:
    """One movement for each start and end, read from the frames between the two alone."""
    time_s, starts_s, ends_s = (np.array(each, np.float64) for each in (time_s, starts_s, ends_s))
    rows = np.searchsorted(time_s, [starts_s - 1e-6, ends_s + 1e-6])
    movements = np.zeros((len(starts_s), frames, JOINT_COUNT, 3), np.float32)
    joints_m, seen = np.array(joints_m, np.float32, order="C"), np.empty(len(time_s), np.int64)
    _resample(time_s, joints_m, starts_s, ends_s, rows, seen, movements)
    return movements


@kernel
def _resample(
    time_s: Floats,
    joints_m: Floats,
    starts_s: Floats,
    ends_s: Floats,
    rows: Ints,
    seen: Ints,
    movements: Floats,
) -> None:
    samples = movements.shape[1] * _SAMPLES_A_FRAME
    for index in range(len(starts_s)):
        start_s, end_s = starts_s[index], ends_s[index]
        for joint in range(JOINT_COUNT):
            count = 0
            for row in range(rows[0, index], rows[1, index]):
                x, y, z = joints_m[row, joint]
                if np.isfinite(x + y + z):
                    seen[count] = row
                    count += 1
            if count == 0:
                movements[index, :, joint] = np.nan
                continue
            cursor = 0
            for sample in range(samples):
                at_s = start_s + (end_s - start_s) * sample / (samples - 1)
                while cursor < count - 1 and time_s[seen[cursor + 1]] <= at_s:
                    cursor += 1
                before, after = seen[cursor], seen[min(cursor + 1, count - 1)]
                gap_s = time_s[after] - time_s[before]
                share = max(at_s - time_s[before], 0.0) / gap_s if gap_s > 0 else 0.0
                for axis in range(3):
                    low, high = joints_m[before, joint, axis], joints_m[after, joint, axis]
                    movements[index, sample // _SAMPLES_A_FRAME, joint, axis] += (
                        low + share * (high - low)
                    ) / _SAMPLES_A_FRAME


def reach_m(movements: Floats) -> Floats:
    """For each movement, the furthest that any joint strays, with jitter averaged out."""
    reaches_m = np.zeros(len(movements))
    _reach(movements, reaches_m)
    return reaches_m


@kernel
def _reach(movements: Floats, reaches_m: Floats) -> None:
    for index in range(len(movements)):
        for joint in _STEADY_JOINTS:
            squared = 0.0
            for axis in range(3):
                track = movements[index, :, joint, axis]
                low, high = np.inf, -np.inf
                for frame in range(2, len(track)):
                    smooth_m = (track[frame - 2] + track[frame - 1] + track[frame]) / 3
                    low, high = min(low, smooth_m), max(high, smooth_m)
                squared += (high - low) ** 2
            if np.isfinite(squared):
                reaches_m[index] = max(reaches_m[index], np.sqrt(squared))


def stir_m(time_s: Floats, joints_m: Floats) -> tuple[Floats, Floats]:
    """Evenly spaced moments, and the reach of the movement around each."""
    middles_s = np.arange(time_s[0], time_s[-1] + _BURST_STEP_S, _BURST_STEP_S)
    starts_s, ends_s = middles_s - _BURST_WINDOW_S / 2, middles_s + _BURST_WINDOW_S / 2
    filmed = np.searchsorted(time_s, starts_s) < np.searchsorted(time_s, ends_s, "right")
    reaches_m = np.zeros(len(middles_s))
    reaches_m[filmed] = reach_m(resample(time_s, joints_m, starts_s[filmed], ends_s[filmed], 8))
    return middles_s, reaches_m


def bursts(time_s: Floats, joints_m: Floats) -> list[tuple[float, float]]:
    """The start and end of each stretch of movement between rests."""
    middles_s, reaches_m = stir_m(time_s, joints_m)
    moving = reaches_m > max(0.3 * STILL_M, 0.15 * reaches_m.max())
    edges = np.flatnonzero(np.diff(moving, prepend=False, append=False)).reshape(-1, 2)
    return [
        (float(middles_s[first]), float(min(middles_s[stop - 1], time_s[-1])))
        for first, stop in edges
        if stop - first > 2
    ]


def without_rest(time_s: Floats, joints_m: Floats) -> tuple[float, float]:
    """When a clip's movement starts and ends. A clip without any is kept whole."""
    found_s = bursts(time_s, joints_m) or [(float(time_s[0]), float(time_s[-1]))]
    return found_s[0][0], found_s[-1][1]


def performance(time_s: Floats, joints_m: Floats) -> tuple[float, float]:
    """The same, with some of the stillness at each end if the body does not return to its pose.

    One of those poses is then no rest: a raised hand, say, is the point of its gesture.
    """
    start_s, end_s = without_rest(time_s, joints_m)
    starts_s, ends_s = [time_s[0], end_s - _BURST_STEP_S], [start_s + _BURST_STEP_S, time_s[-1]]
    first, last = resample(time_s, joints_m, np.array(starts_s), np.array(ends_s), 4).mean(axis=1)
    shifts_m = last - first
    changed = np.linalg.norm(shifts_m - shifts_m[J.ShoulderCenter], axis=1) > _OTHER_POSE_M
    hold_s = _HOLD_S * changed.any()
    return float(max(start_s - hold_s, time_s[0])), float(min(end_s + hold_s, time_s[-1]))
