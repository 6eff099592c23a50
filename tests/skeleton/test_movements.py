import tracemalloc

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from bioview.core.body import Joint as J
from bioview.skeleton.movements import bursts, performance, reach_m, resample, without_rest
from bioview.skeleton.postures import postures
from bioview.sources import synthetic


def test_resampling_agrees_with_interpolation_across_lost_frames():
    rng = np.random.default_rng(0)
    time_s = np.cumsum(rng.uniform(0.01, 0.1, 40))
    joints = rng.normal(size=(40, 20, 3))
    joints[10:14, 3] = joints[:, 5] = np.nan
    movement = resample(time_s, joints, time_s[:1], time_s[-1:], 8)[0]
    seen = np.isfinite(joints[:, 3, 0])
    fine = np.interp(np.linspace(time_s[0], time_s[-1], 24), time_s[seen], joints[seen, 3, 1])
    assert movement[:, 3, 1] == pytest.approx(fine.reshape(8, 3).mean(axis=1), abs=1e-5)
    assert np.isnan(movement[:, 5]).all()


def test_a_movement_reads_no_frame_outside_its_times():
    time_s, joints = np.arange(30) / 10, np.ones((30, 20, 3))
    joints[:10] = joints[21:] = 100
    assert resample(time_s, joints, [0.95], [2.05], 8) == pytest.approx(1)


def test_reach_is_how_far_a_steady_joint_strays():
    movements = np.zeros((2, 12, 20, 3), np.float32)
    movements[0, 6:, J.WristLeft] = [0.3, 0.4, 0]
    movements[1, 6:, J.FootLeft] = 1
    assert reach_m(movements) == pytest.approx([0.5, 0])


def test_bursts_are_found_between_rests():
    time_s, joints = np.arange(300) / 30, np.zeros((300, 20, 3))
    moving = ((time_s > 2) & (time_s < 4)) | ((time_s > 7) & (time_s < 8))
    joints[:, J.WristRight, 1] = 0.3 * np.sin(2 * np.pi * time_s) * moving
    assert np.ravel(bursts(time_s, joints)) == pytest.approx([2, 4, 7, 8], abs=0.35)
    assert without_rest(time_s, 0 * joints) == (0, time_s[-1])


def test_a_clip_keeps_some_of_a_held_pose_but_no_rest():
    time_s = np.arange(300) / 30
    raised, lowered_again = np.zeros((2, 300, 20, 3))
    raised[:, J.WristRight, 1] = np.interp(time_s, [4, 5], [0, 0.8])
    lowered_again[:, J.WristRight, 1] = np.interp(time_s, [4, 4.5, 5], [0, 0.8, 0])
    lowered_again[..., 0] += np.interp(time_s, [4, 5], [0, 1])[:, None]  # A step is no new pose.
    assert 5 <= performance(time_s, lowered_again)[1] < 5.4
    assert 5.6 < performance(time_s, raised)[1] < 6.2


def test_hours_without_a_frame_cost_little_memory():
    time_s, joints = np.arange(180) / 30, np.zeros((180, 20, 3))
    joints[:, J.WristRight, 1] = 0.3 * np.sin(2 * np.pi * time_s) * (time_s % 3 // 1 == 1)
    bursts(time_s, joints)  # Compiled before memory is traced.
    time_s[90:] += 20 * 3600
    tracemalloc.start()
    found_s = bursts(time_s, joints)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.ravel(found_s) == pytest.approx([1, 2, 72_004, 72_005], abs=0.35)
    assert peak < 100e6


def test_postures_ignore_size_place_and_facing():
    movement = synthetic.clip("kick").recording.body_m[None]
    turn = Rotation.from_euler("y", 70, degrees=True).as_matrix()
    other = (0.6 * movement @ turn + [1, 0.2, 3]).astype(np.float32)
    assert postures(other) == pytest.approx(postures(movement), abs=2e-3)


def test_a_rig_without_hands_or_a_spine_still_has_every_bone():
    movement = synthetic.clip("wave").recording.body_m[None].copy()
    movement[:, :, [J.Spine, J.HandLeft, J.HandRight]] = np.nan
    assert np.linalg.norm(postures(movement)[:, :, 1:], axis=3) == pytest.approx(1, abs=1e-3)
