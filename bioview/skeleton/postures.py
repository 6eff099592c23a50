"""Movements without the performer's build, place or facing.

*Postures* are movements x frames x 20 x 3. Row 0 is the body's travel, scaled to a standard
build. Each other row is the unit direction of the bone that ends in that joint, or NaN if unseen.
"""

import numpy as np
from numba import njit

from bioview.core.arrays import Floats
from bioview.core.body import JOINT_COUNT, PARENTS
from bioview.core.body import Joint as J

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
_BRIDGED = np.array([J.Spine, J.WristLeft, J.WristRight, J.AnkleLeft, J.AnkleRight])
_HANDS = np.array([J.HandLeft, J.HandRight])


@njit(cache=True, nogil=True)
def postures(movements: Floats) -> Floats:
    result = np.empty_like(movements)
    for index in range(len(movements)):
        size = _bone_directions(movements[index], result[index])
        _travel(movements[index], size, result[index])
        _face_forward(movements[index], result[index])
    return result


@njit(cache=True, nogil=True)
def _bone_directions(movement: Floats, posture: Floats) -> float:
    """Fill in the bones, and return the body's size against the standard build."""
    heads, tails = np.arange(JOINT_COUNT), _PARENTS.copy()
    for joint in _BRIDGED:  # Many rigs lack these; the two bones then lie in one line.
        if np.isnan(movement[0, joint, 0]):
            heads[joint], tails[joint + 1] = joint + 1, tails[joint]
    for hand in _HANDS:
        if np.isnan(movement[0, hand, 0]):
            heads[hand], tails[hand] = heads[hand - 1], tails[hand - 1]
    lengths_m = np.zeros(JOINT_COUNT)
    for frame in range(len(movement)):
        for bone in range(1, JOINT_COUNT):
            head, tail = movement[frame, heads[bone]], movement[frame, tails[bone]]
            x, y, z = head[0] - tail[0], head[1] - tail[1], head[2] - tail[2]
            length_m = np.sqrt(x * x + y * y + z * z) + 1e-6
            lengths_m[bone] += length_m / len(movement)
            posture[frame, bone, 0] = x / length_m
            posture[frame, bone, 1] = y / length_m
            posture[frame, bone, 2] = z / length_m
    measured_m = standard_m = 1e-3
    for bone in LONG_BONES:
        if np.isfinite(lengths_m[bone]):
            measured_m += float(lengths_m[bone])
            standard_m += float(BONE_LENGTHS_M[bone])
    return max(measured_m / standard_m, 0.1)


@njit(cache=True, nogil=True)
def _travel(movement: Floats, size: float, posture: Floats) -> None:
    posture[:, 0] = 0
    for anchor in _ANCHORS:
        if np.isfinite(movement[0, anchor, 0]):
            for axis in range(3):
                middle_m = movement[:, anchor, axis].mean()
                for frame in range(len(movement)):
                    posture[frame, 0, axis] = (movement[frame, anchor, axis] - middle_m) / size
            return


@njit(cache=True, nogil=True)
def _face_forward(movement: Floats, posture: Floats) -> None:
    """Turn about the vertical until, on average, the right side lies along +x."""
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
