"""Files as real tools wrote them."""

import numpy as np
import pytest

from bioview.core.body import Joint as J
from bioview.core.errors import BioviewError
from bioview.formats.datasets import read_data_set
from bioview.formats.joint_table import write_joint_table
from bioview.formats.options import Ambiguous
from bioview.formats.reading import read_recording
from tests.formats.bodies import table, write

# Durations are the span of each file's own stamps, or its frames over its rate.
DURATIONS_S = {
    "azure_kinect_csv/Joint_Walk_P02.csv": 56.79242 - 30.92221,
    "berkeley_mhad/skl_s01_a01_r01_pos.csv": 5.82499,
    "bvh/bandai_namco/dataset-1_walk_normal_001.bvh": 194 / 30,
    "bvh/bvh_python/test_freebvh.bvh": 68 / 30,
    "bvh/bvh_python/test_mocapbank.bvh": 454 / 30,
    "bvh/cmu_ganimator/08_01_trimmed.bvh": 267 / 120,
    "bvh/deep_motion_editing/old_13_000.bvh": 188 / 120,
    "bvh/mixamo_ganimator/Walk-In-Circle.bvh": 752 / 60,
    "cmu_asf_amc/86_01.amc": 4578 / 120,
    "kinect_gsalierno_csv/kinect-skeleton_0.csv": 124.158 - 40.129,
    "kinect_kinectron_json/recorded_skeleton.json": 9.6,
    "kinect_v2_hgse_csv/Default14-1-Kinect-Log-2017-07-31 10-46-01.csv": 55 / 30,
    "msr_screen/a01_s01_e01_skeleton.txt": 53 / 15,
    "ntu/S001C001P001R001A050.skeleton": 73 / 30,
}


@pytest.mark.parametrize("name", DURATIONS_S)
def test_upright_in_metres_with_toes_in_front(data, tmp_path, name):
    recording = read_recording(data / "formats" / name)
    joints_m = recording.joints_m[:]
    assert recording.duration_s == pytest.approx(DURATIONS_S[name], abs=0.02)
    assert 0.3 < np.median(joints_m[:, J.Head, 1] - joints_m[:, J.HipCenter, 1]) < 0.9
    thighs_m = np.linalg.norm(joints_m[:, J.HipLeft] - joints_m[:, J.KneeLeft], axis=1)
    assert 0.22 < np.median(thighs_m) < 0.6
    forward = np.cross([0, 1, 0], joints_m[:, J.HipRight] - joints_m[:, J.HipLeft])
    toes = joints_m[:, [J.FootLeft, J.FootRight]] - joints_m[:, [J.AnkleLeft, J.AnkleRight]]
    assert np.median((forward * toes.sum(axis=1)).sum(axis=1)) > 0
    write_joint_table(recording, tmp_path / "again.csv")
    again = read_recording(tmp_path / "again.csv")
    np.testing.assert_allclose(again.joints_m[:], joints_m, atol=1e-5)
    np.testing.assert_allclose(again.time_s, recording.time_s, atol=1e-6)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("azure_kinect_csv/Joint_Stand_P01.csv", "no body"), ("mediapipe_miai/SWING.txt", "--rate")],
)
def test_refusals(data, name, cause):
    with pytest.raises(BioviewError, match=cause):
        read_recording(data / "formats" / name)


def test_msr_in_pixels_matches_msr_in_metres(data):
    screen = read_recording(data / "formats/msr_screen/a01_s01_e01_skeleton.txt")
    metres = read_recording(data / "msr_action3d/a01_s01_e01_skeleton3D.txt")
    np.testing.assert_allclose(screen.joints_m[:], metres.joints_m[:], atol=0.015)


def test_a_left_kick_lifts_the_left_foot(data):
    joints_m = read_recording(data / "hdm05/HDM_bd_kickLFront1Reps_001_120.amc").joints_m[:]
    assert joints_m[:, J.FootLeft, 1].max() > 0.5 > joints_m[:, J.FootRight, 1].max()


@pytest.mark.parametrize(
    ("name", "takes", "labels", "skipped"),
    [("msr_action3d", 566, 566, 1), ("precog", 70, 353, 2), ("utkinect", 20, 199, 0)],
)
def test_public_sets(data, name, takes, labels, skipped):
    data_set = read_data_set(data / name)
    assert (len(data_set.takes), len(data_set.skipped)) == (takes, skipped)
    assert sum(len(take.labels) for take in data_set.takes) == labels
    assert data_set.test_subjects[:2] == ("2", "4")


@pytest.mark.parametrize("flip", [[1, 1, 1], [1, 1, -1]], ids=["as recorded", "z reversed"])
def test_noisy_hip_centred_clips_are_read_rightly_or_asked_about(data, tmp_path, flip):
    """Subject 2 of UTKinect often turns away from the sensor, which then guesses."""
    takes = read_data_set(data / "utkinect", subjects=["2"]).takes
    asked = 0
    for clip_m in (take.cut(label).joints_m[:] for take in takes for label in take.labels):
        centred_m = clip_m - clip_m[:, :1]
        path = write(tmp_path / "clip.csv", table(centred_m * flip, heading="{name}{AXIS}"))
        try:
            np.testing.assert_allclose(read_recording(path).joints_m[:], centred_m, atol=1e-4)
        except Ambiguous:
            asked += 1
    assert asked < 10
