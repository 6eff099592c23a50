"""Joints are found under the names of common rigs, or asked for."""

import re

import numpy as np
import pytest

from bioview.core.body import JOINT_NAMES
from bioview.formats.options import Ambiguous
from tests.formats import rigged
from tests.formats.bodies import assert_same, table, waving

JOINTS = waving()


def rig(trunk, arm, leg, spelling="{side}{name}", sides=("Left", "Right")):
    limbs = [
        spelling.format(side=side, name=name)
        for limb in (arm, leg)
        for side in sides
        for name in limb.split()
    ]
    return [*trunk.split(), *limbs]


MIXAMO = rig("Hips Spine Neck Head", "Arm ForeArm Hand HandMiddle1", "UpLeg Leg Foot ToeBase")
RIGS = {
    "mixamo": [f"mixamorig:{name}" for name in MIXAMO],
    "unreal": rig(
        "pelvis spine_02 neck_01 head",
        "upperarm lowerarm hand middle_01",
        "thigh calf foot ball",
        "{name}_{side}",
        "lr",
    ),
    "biped": [
        f"Bip01 {name}"
        for name in rig(
            "Pelvis Spine Neck Head",
            "UpperArm Forearm Hand Finger2",
            "Thigh Calf Foot Toe0",
            "{side} {name}",
            "LR",
        )
    ],
    "daz": rig(
        "hip abdomen neck head", "Shldr ForeArm Hand Mid1", "Thigh Shin Foot Toe", sides="lr"
    ),
    "rigify": rig(
        "hips spine.002 spine.004 spine.006",
        "upper_arm forearm hand f_middle.01",
        "thigh shin foot toe",
        "{name}.{side}",
        "LR",
    ),
    "smpl": rig(
        "pelvis spine2 neck head",
        "shoulder elbow wrist hand",
        "hip knee ankle foot",
        "{side}_{name}",
        ("left", "right"),
    ),
    "vroid": [
        f"J_Bip_{name}"
        for name in rig(
            "C_Hips C_Chest C_Neck C_Head",
            "UpperArm LowerArm Hand Middle1",
            "UpperLeg LowerLeg Foot ToeBase",
            "{side}_{name}",
            "LR",
        )
    ],
}


@pytest.mark.parametrize("names", RIGS.values(), ids=RIGS)
def test_joint_names_of_common_rigs(read, names):
    assert_same(read(table(JOINTS, names)), JOINTS)


def test_a_collar_bone_is_not_taken_for_the_shoulder(read):
    collars = (JOINTS[:, [2, 2]] + JOINTS[:, [4, 8]]) / 2
    points = np.concatenate([collars, JOINTS], axis=1)
    assert_same(read(table(points, ["LeftShoulder", "RightShoulder", *MIXAMO])), JOINTS)


def test_unknown_names_in_an_unknown_order_are_asked_about(read):
    order = np.random.default_rng(0).permutation(20)
    names = [f"Os{chr(97 + index)}" for index in range(20)]
    rows = table(JOINTS[:, order], names)
    with pytest.raises(Ambiguous, match="--joints") as raised:
        read(rows)
    assert raised.value.names == tuple(names)
    pairs = ",".join(f"{name}={JOINT_NAMES[j]}" for name, j in zip(names, order, strict=True))
    assert_same(read(rows, joints=pairs), JOINTS)


def test_known_names_over_jumbled_numbers_are_asked_about(read):
    with pytest.raises(Ambiguous, match="do not show a human body"):
        read(table(JOINTS[:, np.random.default_rng(0).permutation(20)], MIXAMO))


@pytest.mark.parametrize(
    ("spelling", "limbs"),
    [
        ("{s}_{name}", "up_arm low_arm hand up_leg low_leg foot"),
        ("{side}{name}", "Shoulder Elbow Wrist Hip Knee Ankle"),
        ("Anna_{S}{name}", "UArm FArm Hand Thigh Shin Foot"),
        ("{name}.{S}", "upperarm01 lowerarm01 wrist upperleg01 lowerleg01 foot"),
        ("{name}.{s}", "arm_stretch forearm_stretch hand thigh_stretch leg_stretch foot"),
        ("{s}_{name}_bind", "arm forearm hand upleg leg foot"),
        ("mixamorig_{side}{name}", "Arm_08 ForeArm_09 Hand_010 UpLeg_055 Leg_056 Foot_057"),
    ],
    ids=["mocopi", "xsens", "motive", "makehuman", "auto-rig", "maya", "gltf"],
)
def test_bvh_of_other_rigs(read, spelling, limbs):
    names = dict(
        zip(("Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot"), limbs.split(), strict=True)
    )

    def renamed(found):
        return spelling.format(
            side=found[1], S=found[1][0], s=found[1][0].lower(), name=names[found[2]]
        )

    joints_m = read(re.sub(r"(Left|Right)(\w+)", renamed, rigged.bvh_text())).joints_m
    limb_joints = [joint for joint in range(4, 20) if joint % 4 < 3]
    np.testing.assert_allclose(
        joints_m[:, limb_joints], rigged.bvh_joints()[:, limb_joints], atol=1e-4
    )
