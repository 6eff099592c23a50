"""Front, back and up in tables whose axes are not given."""

import numpy as np
import pytest

from bioview.core.body import JOINT_NAMES
from bioview.core.body import Joint as J
from bioview.formats.options import Ambiguous
from bioview.formats.reading import read_recording
from tests.formats.bodies import GENERIC_NAMES, Z_UP, assert_same, table, waving, write

JOINTS = waving()
CENTRED = JOINTS - JOINTS[:, :1]
FLAT = CENTRED * [1, 1, 0]


@pytest.fixture(params=[JOINT_NAMES, GENERIC_NAMES], ids=["kinect", "generic"])
def read(request, tmp_path):
    return lambda joints: read_recording(
        write(tmp_path / "take.csv", table(joints, request.param, "{name}{AXIS}"))
    )


def forward(**leads_m):
    """A flat body, with some joints of both sides moved to its front, which is -z."""
    joints = FLAT.copy()
    for name, lead_m in leads_m.items():
        joints[:, [J[f"{name}Left"], J[f"{name}Right"]], 2] -= lead_m
    return joints


POSTURES = {
    "toes alone": forward(Foot=0.1),
    "a reach": forward(Elbow=0.15, Wrist=0.28, Hand=0.36),
    "elbows drawn back and bent": forward(Elbow=-0.12, Wrist=0.02, Hand=0.06),
    "hands behind, knees and toes in front": forward(Elbow=-0.1, Wrist=-0.12, Knee=0.1, Foot=0.1),
}


@pytest.mark.parametrize("joints", POSTURES.values(), ids=POSTURES)
@pytest.mark.parametrize("flip", [[1, 1, 1], [1, 1, -1], [-1, 1, 1]], ids=["none", "z", "x"])
def test_a_hip_centred_body_shows_its_reversed_axis(read, joints, flip):
    assert_same(read(joints * flip), joints)


@pytest.mark.parametrize("flip", [[1, 1, 1], [1, 1, -1]])
def test_limbs_that_disagree_or_wobble_are_asked_about(read, flip):
    with pytest.raises(Ambiguous, match="--handed"):
        read(forward(Foot=0.1, Elbow=-0.15, Wrist=-0.28, Hand=-0.36) * flip)
    guessed = forward(Foot=0.1)
    guessed[::2, :, :2] *= 1.25
    with pytest.raises(Ambiguous, match="--handed"):
        read(guessed * flip)


def test_a_kinects_view_settles_what_the_limbs_do_not(tmp_path):
    seen = FLAT + np.array([0.3, 0, 2.5])
    path = write(tmp_path / "take.csv", table(seen, heading="{name}{AXIS}"))
    assert_same(read_recording(path), seen)


def test_z_is_up_for_someone_too_far_along_y_to_be_lying(read):
    assert_same(read(JOINTS @ Z_UP), JOINTS)


def test_lying_down_sideways_with_y_down(read):
    joints = CENTRED + np.array([0, 0.98, 0])
    joints[4:] = joints[4:] @ [[0, 0, 1], [1, 0, 0], [0, 1, 0]] + [0, 0.15, 0]
    read_m = read(joints * [-1, -1, 1]).joints_m[:]
    np.testing.assert_allclose(read_m[..., 1], joints[..., 1], atol=1e-4)


def test_an_upper_body_that_nods_does_not_stand_on_z(read):
    joints = forward(Elbow=0.15, Wrist=0.28, Hand=0.36) * [-1, 1, -1]
    joints[6:, J.Head] = joints[6:, J.ShoulderCenter] + [0, 0.1, 0.15]
    joints[:, :2] = joints[:, 12:] = np.nan
    np.testing.assert_allclose(read(joints).joints_m[:][..., 1], joints[..., 1], atol=1e-4)


def upper_body(joints):
    joints = joints.copy()
    joints[:, 12:] = np.nan
    return joints


def arms(upper, lower):
    """An upper body whose upper arms and forearms point (outward, up, backward)."""
    joints = upper_body(FLAT)
    joints[:, :2] = np.nan
    for side, shoulder in (-1, J.ShoulderLeft), (1, J.ShoulderRight):
        for joint, way, length_m in zip(
            range(shoulder, shoulder + 3), (upper, lower, lower), (0.27, 0.24, 0.08), strict=True
        ):
            step_m = length_m * np.multiply(way, [side, 1, 1]) / np.linalg.norm(way)
            joints[:, joint + 1] = joints[:, joint] + step_m
    return joints


REACH = arms((0, -1, -0.5), (0, 0, -1))
BEHIND = arms((0, -1, 0.6), (0, -1, 0.6))
STRETCHES = {
    "low behind the back": BEHIND,
    "wide at chest height": arms((1, -0.1, 0.8), (1, -0.1, 0.8)),
    "clasped and lifted": arms((-0.2, -0.45, 1), (-0.3, -0.45, 1)),
    "elbows back and hands up": arms((1, 0, 0.45), (0, 1, 0.3)),
}


@pytest.mark.parametrize("joints", STRETCHES.values(), ids=STRETCHES)
@pytest.mark.parametrize("flip", [[1, 1, 1], [1, 1, -1]])
def test_without_feet_arms_stretched_back_do_not_pass_for_the_front(read, joints, flip):
    with pytest.raises(Ambiguous, match="--handed"):
        read(joints * flip)


@pytest.mark.parametrize("flip", [[1, 1, 1], [1, 1, -1]])
def test_without_feet_only_steady_limbs_that_agree_are_believed(read, flip):
    assert_same(read(REACH * flip), REACH)
    swung, guessed = BEHIND.copy(), REACH.copy()
    swung[::4] = REACH[::4]
    guessed[::2] *= 1.17
    for joints in swung, guessed:
        with pytest.raises(Ambiguous, match="--handed"):
            read(joints * flip)


@pytest.mark.parametrize("flip", [[1, 1, 1], [1, 1, -1]])
def test_without_feet_a_brief_reach_shows_the_front_only_if_the_hand_is_raised(read, flip):
    raised, low = upper_body(FLAT), upper_body(FLAT)
    arm = [J.ElbowRight, J.WristRight, J.HandRight]
    raised[4:8, arm] = raised[4:8, [J.ShoulderRight]] - np.outer([0.27, 0.51, 0.59], [0, 0.1, 1])
    low[4:8, arm] = BEHIND[4:8, arm]
    assert_same(read(raised * flip), raised)
    with pytest.raises(Ambiguous, match="--handed"):
        read(low * flip)


def test_a_wobbling_upper_body_before_a_sensor_is_not_asked_about(read):
    seen = REACH.copy()
    seen[::2] *= 1.17
    seen += [0.3, 0, 2.5]
    assert_same(read(seen), seen)


def test_a_bowed_head_does_not_make_z_up_but_a_height_does(tmp_path):
    def read(joints):
        text = table(joints, GENERIC_NAMES, "{name}{AXIS}")
        return read_recording(write(tmp_path / "take.csv", text))

    joints = REACH.copy()
    joints[:, :2] = np.nan
    standing = joints + np.array([0, 1, 0])
    assert_same(read(standing @ Z_UP), standing)
    joints[:, J.Head] = joints[:, J.ShoulderCenter] + [0, 0.08, -0.16]
    with pytest.raises(Ambiguous, match="--up"):
        read(joints * [1, 1, -1])
