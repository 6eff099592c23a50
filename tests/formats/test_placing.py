"""Units and axes are worked out from the body, or asked for."""

from dataclasses import replace

import numpy as np
import pytest

from bioview.core.body import JOINT_NAMES, OPPOSITES
from bioview.core.errors import BioviewError
from bioview.formats.options import Ambiguous, ReadOptions
from bioview.formats.reading import read_recording
from tests.formats.bodies import Z_UP, assert_same, table, waving, write

JOINTS = waving()
STANDING = JOINTS + np.array([0, 0.8, 0])
CENTRED = JOINTS - JOINTS[:, :1]
LYING = (JOINTS - [0, -2, 2.6]) @ Z_UP


def foreign(joints):
    """As a home-made recorder heads its table, which promises nothing about the axes."""
    return table(joints, heading="{name}{AXIS}")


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
