"""From poses to the true joints of a body standing on the floor before a level sensor."""

import numpy as np

from bioview.core.arrays import Floats
from bioview.core.body import JOINT_COUNT
from bioview.core.body import Joint as J
from bioview.sources.synthetic.choreography import Pose
from bioview.sources.synthetic.performers import Build, Performer

FLOOR_M = -0.95
"""The floor's y: the sensor stands on a table."""

_ANKLE_HEIGHT = 0.045
_SIDES = (("right", 1, J.ShoulderRight, J.HipRight), ("left", -1, J.ShoulderLeft, J.HipLeft))


def true_joints(pose: Pose, who: Performer) -> Floats:
    """Frames x 20 x 3, with the hip centre between the hips and the neck between the shoulders."""
    joints: Floats = np.zeros((len(pose["turn"]), JOINT_COUNT, 3))
    _place_trunk(joints, pose, who.build)
    _place_limbs(joints, pose, who.build)
    _stand_on_floor(joints, pose)
    joints = rotated(joints, pose["turn"] + who.turn_deg, 0, 2)
    joints[..., [0, 2]] += pose["place"][:, None]
    # Until here z was the performer's forward, which points at the sensor.
    return joints * (1, 1, -1) * who.height_m + (who.offset_m, FLOOR_M, who.distance_m)


def rotated(points: Floats, angle_deg: Floats | float, first: int, second: int) -> Floats:
    """Turned from one axis toward another."""
    cos, sin = np.cos(np.radians(angle_deg)), np.sin(np.radians(angle_deg))
    turned = points.copy()
    turned[..., first] = cos * points[..., first] - sin * points[..., second]
    turned[..., second] = sin * points[..., first] + cos * points[..., second]
    return turned


def unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def _leaning(
    vector: tuple[float, float, float], lean: Floats, tilt: Floats, twist: Floats
) -> Floats:
    vectors = np.tile(np.array(vector, float), (len(lean), 1))
    return rotated(rotated(rotated(vectors, twist, 0, 2), tilt, 1, 0), lean, 1, 2)


def _place_trunk(joints: Floats, pose: Pose, build: Build) -> None:
    lean, tilt, twist = pose["trunk"].T
    nod, cock = pose["head"].T
    half = (0, build.trunk / 2, 0)
    # The back curls: its upper half leans further than its lower half.
    joints[:, J.Spine] = _leaning(half, lean * 0.85, tilt * 0.6, twist)
    neck = joints[:, J.Spine] + _leaning(half, lean * 1.15, tilt * 1.4, twist)
    joints[:, J.ShoulderCenter] = neck
    joints[:, J.Head] = neck + _leaning((0, build.neck, 0), lean * 1.1 + nod, tilt + cock, twist)
    # The pelvis rolls up on the side of a leg that is lifted outward.
    right, left = (unit(pose[f"{name}_leg"][:, 0])[:, 0] for name in ("right", "left"))
    roll = tilt * 0.6 - 22 * (right - left)
    for name, sign, shoulder, hip in _SIDES:
        # The shoulder follows its arm up and forward.
        follow = np.maximum(unit(pose[f"{name}_arm"][:, 0]), 0) * (0, 0.03, 0.02)
        across = _leaning((sign * build.shoulder, 0, 0), lean, tilt * 1.2, twist)
        joints[:, shoulder] = neck + across + follow
        joints[:, hip] = _leaning((sign * build.hip, 0, 0), lean, roll, twist * 0.4)


def _place_limbs(joints: Floats, pose: Pose, build: Build) -> None:
    for name, sign, shoulder, hip in _SIDES:
        upper, fore = unit(pose[f"{name}_arm"] * (sign, 1, 1)).swapaxes(0, 1)
        # The hand trails its forearm by a frame or two, as a loose wrist does.
        hand = unit(fore - 1.5 * np.gradient(fore, axis=0))
        arm = [upper * build.upper_arm, fore * build.forearm, hand * build.hand]
        thigh, shin = unit(pose[f"{name}_leg"] * (sign, 1, 1)).swapaxes(0, 1)
        foot = unit(rotated(shin, -55, 1, 2) + np.array([sign * 0.2, 0, 0]))
        leg = [thigh * build.thigh, shin * build.shin, foot * build.foot]
        for root, bones in ((shoulder, arm), (hip, leg)):
            joints[:, root + 1 : root + 4] = joints[:, [root]] + np.stack(bones, 1).cumsum(1)


def _stand_on_floor(joints: Floats, pose: Pose) -> None:
    ankles = joints[:, [J.AnkleRight, J.AnkleLeft]]
    strides = ankles - joints[:, [J.HipRight, J.HipLeft]]
    shift = -(strides * pose["planted"][..., None]).sum(axis=1)
    shift[:, 1] = _ANKLE_HEIGHT + pose["hop"][:, 0] - ankles[..., 1].min(axis=1)
    joints += shift[:, None]
