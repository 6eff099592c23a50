"""Movements without the performer's build, place or facing.

*Postures* are movements x frames x 20 x 3. Row 0 is the body's travel, scaled to a standard
build. Each other row is the unit direction of the bone that ends in that joint, or NaN if unseen.
"""

import numpy as np

from bioview.core.arrays import Floats
from bioview.core.body import JOINT_COUNT, PARENTS
from bioview.core.body import Joint as J
from bioview.skeleton.kernels import kernel

_TRUNK_M, _ARM_M, _LEG_M = (0, 0.1, 0.38, 0.2), (0.2, 0.28, 0.25, 0.08), (0.1, 0.45, 0.4, 0.09)
BONE_LENGTHS_M = np.array(_TRUNK_M + 2 * _ARM_M + 2 * _LEG_M, np.float32)
"""The standard build."""

LIMBS = tuple(
    (first, first + 1, first + 2) for first in (J.ElbowLeft, J.ElbowRight, J.KneeLeft, J.KneeRight)
)
"""The three bones of each arm, then of each leg."""
LONG_BONES = np.array([bone for limb in LIMBS for bone in limb[:2]])

_PARENTS = np.array(PARENTS)
_ACROSS = np.array([(J.ShoulderLeft, J.ShoulderRight), (J.HipLeft, J.HipRight)])
_ANCHORS = np.array([J.HipCenter, J.ShoulderCenter, J.Head])
_IS_BRIDGED = np.isin(list(J), [J.Spine, J.WristLeft, J.WristRight, J.AnkleLeft, J.AnkleRight])
"""Many rigs lack these joints. The bones on either side then lie in one line."""
_IS_HAND = np.isin(list(J), [J.HandLeft, J.HandRight])


def postures(movements: Floats) -> Floats:
    result = np.zeros_like(movements)
    lengths_m = np.zeros((len(movements), JOINT_COUNT))
    _bone_directions(movements, result, lengths_m)
    _travel(movements, lengths_m, result)
    _face_forward(movements, result)
    return result


@kernel
def _bone_directions(movements: Floats, postures: Floats, lengths_m: Floats) -> None:
    """Fill in the bones, and their mean lengths."""
    count, frames = movements.shape[:2]
    for index in range(count):
        movement = movements[index]
        for bone in range(1, JOINT_COUNT):
            head = bone - 1 if _IS_HAND[bone] and np.isnan(movement[0, bone, 0]) else bone
            tail = _PARENTS[head]
            if _IS_BRIDGED[head] and np.isnan(movement[0, head, 0]):
                head += 1
            elif _IS_BRIDGED[tail] and tail + 1 == head and np.isnan(movement[0, tail, 0]):
                tail = _PARENTS[tail]
            for frame in range(frames):
                x = movement[frame, head, 0] - movement[frame, tail, 0]
                y = movement[frame, head, 1] - movement[frame, tail, 1]
                z = movement[frame, head, 2] - movement[frame, tail, 2]
                length_m = np.sqrt(x * x + y * y + z * z) + 1e-6
                lengths_m[index, bone] += length_m / frames
                postures[index, frame, bone, 0] = x / length_m
                postures[index, frame, bone, 1] = y / length_m
                postures[index, frame, bone, 2] = z / length_m


@kernel
def _travel(movements: Floats, lengths_m: Floats, postures: Floats) -> None:
    count, frames = movements.shape[:2]
    for index in range(count):
        measured_m = standard_m = 1e-3
        for bone in LONG_BONES:
            if np.isfinite(lengths_m[index, bone]):
                measured_m += float(lengths_m[index, bone])
                standard_m += float(BONE_LENGTHS_M[bone])
        size = max(measured_m / standard_m, 0.1)
        for anchor in _ANCHORS:
            if np.isfinite(movements[index, 0, anchor, 0]):
                for axis in range(3):
                    track_m = movements[index, :, anchor, axis]
                    middle_m = track_m.mean()
                    for frame in range(frames):
                        postures[index, frame, 0, axis] = (track_m[frame] - middle_m) / size
                break


@kernel
def _face_forward(movements: Floats, postures: Floats) -> None:
    """Turn about the vertical until, on average, the right side lies along +x."""
    for index in range(len(movements)):
        movement, posture = movements[index], postures[index]
        across_x = across_z = 0.0
        for left, right in _ACROSS:
            if np.isfinite(movement[0, left, 0] + movement[0, right, 0]):
                across_x += movement[:, right, 0].mean() - movement[:, left, 0].mean()
                across_z += movement[:, right, 2].mean() - movement[:, left, 2].mean()
        angle = np.arctan2(across_z, across_x)
        cos, sin = np.cos(angle), np.sin(angle)
        for frame in range(len(posture)):
            for row in range(JOINT_COUNT):
                x, z = posture[frame, row, 0], posture[frame, row, 2]
                posture[frame, row, 0] = cos * x + sin * z
                posture[frame, row, 2] = cos * z - sin * x
