"""The one body inside bioview: the 20 Kinect v1 joints.

Joints are in metres with y up, and NaN where lost. Someone who faces the sensor looks along -z
and has their right side at larger x.
"""

from enum import IntEnum

import numpy as np

from bioview.core.arrays import Floats


class Joint(IntEnum):
    HipCenter = 0
    Spine = 1
    ShoulderCenter = 2
    Head = 3
    ShoulderLeft = 4
    ElbowLeft = 5
    WristLeft = 6
    HandLeft = 7
    ShoulderRight = 8
    ElbowRight = 9
    WristRight = 10
    HandRight = 11
    HipLeft = 12
    KneeLeft = 13
    AnkleLeft = 14
    FootLeft = 15
    HipRight = 16
    KneeRight = 17
    AnkleRight = 18
    FootRight = 19


JOINT_NAMES = tuple(joint.name for joint in Joint)
JOINT_COUNT = len(Joint)

PARENTS = (0, 0, 1, 2, 2, 4, 5, 6, 2, 8, 9, 10, 0, 12, 13, 14, 0, 16, 17, 18)
"""The joint that each one hangs from. A parent comes before its children; the hip is its own."""

BONES = tuple((parent, child) for child, parent in enumerate(PARENTS) if child)

OPPOSITES = (0, 1, 2, 3, 8, 9, 10, 11, 4, 5, 6, 7, 16, 17, 18, 19, 12, 13, 14, 15)


def nobody(*frames: int) -> Floats:
    """A body with every joint lost, or an array of them."""
    return np.full((*frames, JOINT_COUNT, 3), np.nan, np.float32)


def mirrored(joints_m: Floats) -> Floats:
    """The same movement made with the other side of the body."""
    return joints_m.take(OPPOSITES, axis=-2) * np.array([-1, 1, 1], joints_m.dtype)
