"""The real Kinect adapter above a fake of the COM objects. See also scripts/kinect-under-wine."""

import sys
from contextlib import closing

import numpy as np
import pytest

from bioview.core.body import JOINT_NAMES, Joint
from bioview.core.errors import BioviewError
from bioview.sources import kinect as kinect_module
from bioview.sources import kinect_bindings, people
from bioview.sources.kinect import Kinect
from bioview.sources.source import SourceLost
from tests.sources.fake_kinect import FakeKinect
from tests.sources.kinect_scenes import SDK_JOINTS, body_of, moment, standing

ALONE = {7: (0.2, 2.5)}
PAIR = {7: (0.2, 2.5), 8: (-0.9, 3.0)}


@pytest.fixture
def sensor(monkeypatch):
    sensor = FakeKinect()
    monkeypatch.setattr(kinect_bindings, "load", sensor.bindings)
    monkeypatch.setattr(kinect_module, "_WAIT_S", 0.02)
    return sensor


@pytest.fixture
def kinect(sensor):
    with closing(Kinect()) as kinect:
        kinect.open()
        yield kinect
    assert not sensor.is_open


@pytest.fixture
def play(sensor, kinect):
    def play(*moments):
        sensor.moments.extend(moments)
        frames = []
        while sensor.moments:
            frames.append(kinect.read())
        return [frame for frame in frames if frame]

    return play


def test_joints_times_and_floor_come_from_the_sensor(play):
    first, second = play(moment(0, ALONE), moment(3, ALONE))
    assert first.joints_m == pytest.approx(standing(0.2, 2.5, JOINT_NAMES), abs=1e-6)
    assert first.joints_m.dtype == np.float32
    assert second.time_s - first.time_s == pytest.approx(0.1, abs=1e-6)
    assert first.floor == pytest.approx([0, 1, 0, 1.2])
    assert first.others_m is None


@pytest.mark.parametrize(("tilt_deg", "roll_deg"), [(20, 0), (-15, 0), (10, 8)])
def test_a_tilted_sensor_gives_an_upright_body_on_the_floor(play, tilt_deg, roll_deg):
    (frame,) = play(moment(0, PAIR, tilt_deg, roll_deg))
    assert frame.joints_m == pytest.approx(standing(*PAIR[7], JOINT_NAMES), abs=1e-5)
    assert frame.others_m[0] == pytest.approx(standing(*PAIR[8], JOINT_NAMES), abs=1e-5)
    assert frame.joints_m[Joint.FootLeft] @ frame.floor[:3] == pytest.approx(-frame.floor[3])


def test_a_floor_that_is_found_late_does_not_jolt_the_body(play, sensor):
    sensor.has_colour = False
    moments = [moment(number, ALONE, tilt_deg=15) for number in range(120)]
    moments[0]["floor"] = 0
    frames = play(*moments)
    assert frames[0].floor is None
    assert np.abs(np.diff([frame.joints_m for frame in frames], axis=0)).max() < 0.04
    assert frames[-1].joints_m == pytest.approx(standing(*ALONE[7], JOINT_NAMES), abs=0.005)


@pytest.mark.parametrize(
    ("states", "clipped", "lost"),
    [
        ({"HandLeft": 0, "Wrist": 1}, 0, ("HandLeft",)),
        ({"AnkleLeft": 1, "FootLeft": 1}, 0, ()),
        ({"Ankle": 1, "Foot": 1}, 8, ("Ankle", "Foot")),
        ({"Knee": 1, "Ankle": 1, "Foot": 1}, 0, ("Knee", "Ankle", "Foot")),
    ],
    ids=["lost and inferred", "one leg behind the other", "below the picture", "behind a desk"],
)
def test_tracking_states_decide_which_joints_are_lost(play, states, clipped, lost):
    sensed = moment(0, ALONE)
    body = body_of(sensed, 7)
    body["clipped"] = clipped
    for prefix, state in states.items():
        body["joints"]["state"][[name.startswith(prefix) for name in SDK_JOINTS]] = state
    (frame,) = play(sensed)
    expected = [name.startswith(lost) for name in JOINT_NAMES]
    assert np.isnan(frame.joints_m).all(axis=1).tolist() == expected
    assert np.isnan(frame.sight.joints_px).all(axis=1).tolist() == expected


def test_the_picture_is_unmirrored_and_the_pose_lies_on_it(play):
    (frame,) = play(moment(0, ALONE))
    rows, columns = np.nonzero(frame.picture[..., 2] > 128)
    assert frame.picture.shape == (360, 640, 3)
    assert columns.mean() < 320, "a camera sees the right hand of someone who faces it on its left"
    hand_px = frame.sight.joints_px[Joint.HandRight]
    assert hand_px == pytest.approx((columns.mean(), rows.mean()), abs=1.5)


def test_bodies_carry_on_without_colour(play, sensor):
    sensor.has_colour = False
    (frame,) = play(moment(0, ALONE))
    assert frame.picture is None
    assert np.isfinite(frame.joints_m).all()


def test_a_repeated_frame_is_dropped(play):
    assert len(play(moment(0, ALONE), moment(0, ALONE), moment(1, ALONE))) == 2


def test_the_lock_follows_identities_through_the_slots_until_a_click(play, kinect):
    frames = play(*(moment(number, PAIR) for number in range(7)))
    assert [frame.joints_m[0, 0] for frame in frames] == pytest.approx([0.2] * 7)
    left, top, width, height = frames[-1].sight.others_px[0]
    kinect.pick(left + width / 2, top + height / 2)
    assert play(moment(7, PAIR))[0].joints_m[0, 0] == pytest.approx(-0.9)
    kinect.lock_onto(0)
    assert play(moment(8, PAIR))[0].joints_m[0, 0] == pytest.approx(0.2)


def test_an_empty_room_and_a_distant_person_get_hints(play, kinect):
    assert people.hint(play(moment(0, {}))[0]) == "Nobody in view"
    play(moment(1, {7: (0, 4.4)}))
    assert "Step closer" in kinect.hint


def test_a_sensor_that_keeps_reconnecting_is_followed_and_diagnosed(
    play, sensor, kinect, monkeypatch
):
    monkeypatch.setattr(kinect_module, "SILENT_AFTER_S", 0.01)
    play(moment(0, {1: (0.9, 3.0)}))
    for lap in (1, 2, 3):
        sensor.IsAvailable = False
        assert kinect.read() is None
        assert "disconnected" in kinect.hint
        sensor.IsAvailable = True
        (frame,) = play(moment(150 * lap, {10 * lap: (0.0, 1.8), 10 * lap + 1: (0.9, 3.0)}))
        assert frame.joints_m[0, 0] == pytest.approx(0.9)
    assert "keeps reconnecting" in kinect.hint


def test_with_no_sensor_it_says_what_to_connect(sensor, kinect, monkeypatch):
    monkeypatch.setattr(kinect_module, "RESTART_AFTER_S", 0.01)
    sensor.IsAvailable = False
    with pytest.raises(SourceLost, match=r"No Kinect answers.*USB 3"):
        kinect.read()


def test_it_can_be_opened_again_after_the_driver_fails(play, sensor, kinect):
    sensor.broken = True
    with pytest.raises(SourceLost, match="driver failed"):
        play(moment(0, ALONE))
    kinect.close()
    sensor.broken = False
    kinect.open()
    assert len(play(moment(1, ALONE))) == 1


def test_an_interrupted_read_returns(kinect, monkeypatch):
    monkeypatch.setattr(kinect_module, "_WAIT_S", 10_000)
    kinect.interrupt()
    assert kinect.read() is None


@pytest.mark.skipif(sys.platform == "win32", reason="Windows can have a Kinect")
def test_other_systems_are_offered_the_webcam_in_one_sentence():
    with (
        closing(Kinect()) as kinect,
        pytest.raises(BioviewError, match=r"Windows.*webcam") as error,
    ):
        kinect.open()
    assert not isinstance(error.value, SourceLost)
    assert str(error.value).count(".") == 1
