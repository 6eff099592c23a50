"""Units, axes and joint names are worked out from the body, or asked for."""

from dataclasses import replace

import numpy as np
import pytest

from bioview.core.body import JOINT_NAMES, OPPOSITES
from bioview.core.errors import BioviewError
from bioview.formats.options import Ambiguous, ReadOptions
from bioview.formats.reading import read_recording
from tests.formats.bodies import assert_same, table, waving, write

JOINTS = waving()
STANDING = JOINTS + np.array([0, 0.8, 0])
CENTRED = JOINTS - JOINTS[:, :1]
Z_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])
LYING = (JOINTS - [0, -2, 2.6]) @ Z_UP


def foreign(joints):
    """As a home-made recorder heads its table, which promises nothing about the axes."""
    return table(joints, heading="{name}{AXIS}")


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


@pytest.fixture
def read(tmp_path):
    return lambda rows, **options: read_recording(
        write(tmp_path / "take.csv", rows), ReadOptions(**options)
    )


@pytest.mark.parametrize("names", RIGS.values(), ids=RIGS)
def test_joint_names_of_common_rigs(read, names):
    assert_same(read(table(JOINTS, names)), JOINTS)


def test_a_collar_bone_is_not_taken_for_the_shoulder(read):
    collars = (JOINTS[:, [2, 2]] + JOINTS[:, [4, 8]]) / 2
    points = np.concatenate([collars, JOINTS], axis=1)
    assert_same(read(table(points, ["LeftShoulder", "RightShoulder", *MIXAMO])), JOINTS)


@pytest.mark.parametrize("unit_m", [0.01, 0.001, 0.0254])
def test_units_follow_from_the_size_of_the_body(read, unit_m):
    assert_same(read(table(JOINTS / unit_m)), JOINTS)


def test_a_child_in_centimetres_is_not_an_adult_in_inches(read):
    assert_same(read(table(0.6 * JOINTS * 100)), 0.6 * JOINTS)


def test_a_body_in_no_known_unit_is_made_an_adult(read):
    recording = read(table(JOINTS * 1e5))
    height_m = np.ptp(recording.joints_m[0, :, 1])
    assert 1.5 < height_m < 1.75
    assert "no known unit" in recording.notes[0]


def test_z_up_with_a_floor_and_y_down_are_set_upright(read):
    assert_same(read(foreign(STANDING @ Z_UP)), STANDING)
    assert_same(read(table(JOINTS * [-1000, -1000, 1000])), JOINTS)


def test_someone_lying_on_the_floor_stays_there(read):
    assert_same(read(foreign(LYING)), LYING)


AS_PROMISED = {
    "lying on the floor": LYING,
    "lying before a sensor": JOINTS @ Z_UP,
    "lying with the feet at the origin": (STANDING - [0.3, 0, 2.5]) @ Z_UP,
    "lying across": JOINTS[..., [1, 0, 2]] * [-1, 1, 1],
    "a handstand": JOINTS * [-1, -1, 1],
    "hands and toes behind": JOINTS * [-1, 1, 1],
    "an infant": 0.27 * JOINTS,
    "a giant": 1.8 * JOINTS,
}


@pytest.mark.parametrize("joints", AS_PROMISED.values(), ids=AS_PROMISED)
@pytest.mark.parametrize("kept", [slice(None), slice(2, 12)], ids=["whole", "upper body"])
def test_our_own_table_is_never_turned_mirrored_or_rescaled(read, joints, kept):
    recording = read(table(joints[:, kept], JOINT_NAMES[kept]))
    np.testing.assert_allclose(recording.joints_m[:][:, kept], joints[:, kept], atol=1e-4)


def test_our_own_table_yields_to_the_user(read):
    with pytest.raises(Ambiguous, match="--up=z"):
        read(table(STANDING @ Z_UP))
    assert_same(read(table(STANDING @ Z_UP), up="z"), STANDING)
    assert "--up" in read(table(JOINTS @ Z_UP)).notes[0]
    assert "--handed" in read(table(JOINTS * [-1, 1, 1])).notes[0]
    assert_same(read(table(JOINTS * [-1, 1, 1]), handed="left"), JOINTS)


def test_a_bow_in_a_hip_centred_z_up_table_is_not_taken_for_standing_up(read):
    joints = CENTRED.copy()
    joints[6:] = joints[6:] @ Z_UP.T
    with pytest.raises(Ambiguous, match="--up=z"):
        read(foreign(joints @ Z_UP))


@pytest.mark.parametrize("flip", [[-1, 1, 1], [1, 1, -1]])
def test_a_kinect_body_with_its_back_to_the_sensor_has_a_reversed_axis(read, flip):
    joints_m = read(foreign(JOINTS * flip)).joints_m[:]
    np.testing.assert_allclose(np.abs(joints_m), np.abs(JOINTS), atol=1e-4)
    assert (joints_m[:, 8, 0] - joints_m[:, 4, 0]) @ joints_m[:, 0, 2] > 0


def test_a_body_along_z_without_a_floor_is_asked_about(tmp_path):
    path = write(tmp_path / "take.csv", foreign(CENTRED @ Z_UP))
    with pytest.raises(Ambiguous, match="--up=z") as raised:
        read_recording(path)
    question = raised.value
    assert question.path == path
    answer = replace(ReadOptions(), **{question.option: question.choices[0].value})
    assert_same(read_recording(path, answer), CENTRED)


def test_left_handed_axes_are_undone_unless_the_user_objects(read):
    flipped = JOINTS * [-1, 1, 1]
    assert_same(read(foreign(flipped)), JOINTS)
    assert_same(read(foreign(flipped), handed="right"), flipped)


def test_mirroring_swaps_the_sides(read):
    assert_same(read(table(JOINTS), mirror=True), JOINTS[:, OPPOSITES] * [-1, 1, 1])


def test_an_upper_body_has_lost_legs(read):
    expected = JOINTS.copy()
    expected[:, :2] = expected[:, 12:] = np.nan
    recording = read(table(JOINTS[:, 2:12] * 100, JOINT_NAMES[2:12]))
    assert_same(recording, expected)
    assert recording.notes == ("It has no Spine, hips, legs.",)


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


def as_mediapipe(joints, depth_gain=3.5):
    """Fractions of a 4:3 picture that is 2.4 m high, in which the right hand is on the left."""
    arms, legs = [4, 8, 5, 9, 6, 10, *[7, 11] * 3], [12, 16, 13, 17, 14, 18, 14, 18, 15, 19]
    places = joints[:, [3] * 11 + arms + legs] - [0.3, 0, 2.5]
    places = places * [-1 / 3.2, -1 / 2.4, depth_gain / 3.2] + [0.5, 0.5, 0]
    visibility = np.ones((*places.shape[:2], 1))
    visibility[:, 31:] = 0.1
    values = np.concatenate([places, visibility], axis=2).reshape(len(joints), -1)
    return [["", *map(str, range(132))], *([str(i), *map(str, v)] for i, v in enumerate(values))]


@pytest.mark.parametrize("depth_gain", [3.5, 1])
def test_mediapipe_needs_its_rate_and_loses_what_it_did_not_see(read, depth_gain):
    with pytest.raises(Ambiguous, match="--rate"):
        read(as_mediapipe(JOINTS))
    joints_m = read(as_mediapipe(JOINTS, depth_gain), rate_hz=25).joints_m[:]
    assert np.isnan(joints_m[:, [15, 19]]).all()
    seen = [3, *range(4, 15)]
    from_hip = joints_m[:, seen] - joints_m[:, 12:13]
    np.testing.assert_allclose(from_hip, JOINTS[:, seen] - JOINTS[:, 12:13], atol=0.02)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"rate_hz": 0}, "--rate"),
        ({"units": "ell"}, "--units"),
        ({"up": "w"}, "--up"),
        ({"person": 2}, "no person 2"),
        ({"joints": "kinect-v2"}, "has 20 joints"),
        ({"joints": "robot"}, "Choose from"),
        ({"joints": "Tail=Head"}, "no joint 'Tail'"),
        ({"joints": "Head=Tail"}, "NAME=JOINT"),
    ],
)
def test_options_that_do_not_fit_are_refused(read, options, cause):
    with pytest.raises(BioviewError, match=cause):
        read(table(JOINTS), **options)
