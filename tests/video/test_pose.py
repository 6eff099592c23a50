"""A skeleton from video: lifting, following one person, and fetching the model."""

import hashlib
import zipfile
from itertools import islice

import cv2
import numpy as np
import pytest

from bioview.core.body import Joint as J
from bioview.core.errors import BioviewError
from bioview.core.recording import Recording
from bioview.core.sight import Seeing
from bioview.formats.video import read_video
from bioview.video import pose_files
from bioview.video.blazepose import Region
from bioview.video.lifting import Lifter
from bioview.video.perception import perceive
from bioview.video.tracking import Found

LEFT_SIDE_M = {7: (0.07, -0.68), 11: (0.18, -0.5), 13: (0.25, -0.25), 15: (0.3, 0), 17: (0.3, 0.08)}
LEFT_SIDE_M |= {19: (0.3, 0.08), 23: (0.1, 0), 25: (0.1, 0.42), 27: (0.1, 0.82), 31: (0.12, 0.9)}
"""BlazePose's landmarks of someone facing the camera, with y down. The right side's follow them."""


def filmed(x_m=0.0, distance_m=3.0, legs=1.0, jitter_px=0.0):
    """Through a pinhole camera of 640x480 that sees 60 degrees."""
    world_m = np.zeros((33, 3))
    for index, (x, y) in LEFT_SIDE_M.items():
        world_m[index : index + 2, :2] = (x, y), (-x, y)
    points_px = (world_m[:, :2] + (x_m, 0)) * 320 / np.tan(np.pi / 6) / distance_m + (320, 240)
    visibility = np.where(np.arange(33) >= 25, legs, 1)
    return Found(np.column_stack([points_px + jitter_px, world_m, visibility]))


def lifted(founds):
    lifter = Lifter()
    return np.array([lifter.lift(f, n / 30, 480, 640).joints_m for n, f in enumerate(founds)])


def test_the_body_has_kinect_axes_and_stands_where_it_was_filmed():
    (body,) = lifted([filmed(0.5, 2.5)])
    assert body[J.HandRight, 0] - body[J.HandLeft, 0] == pytest.approx(0.6, abs=0.01)
    assert body[J.Head, 1] - body[J.FootLeft, 1] == pytest.approx(1.58, abs=0.01)
    np.testing.assert_allclose(body[[J.HipLeft, J.HipRight]].mean(0), (-0.5, 0, 2.5), atol=0.03)


def test_travel_is_restored():
    steps = np.minimum(np.arange(150) / 60, 1)
    hips = lifted([filmed(share - 0.5, 3 + share) for share in steps])[:, J.HipCenter]
    np.testing.assert_allclose(hips[-1] - hips[0], (-1, 0, 1), atol=0.04)


def test_jitter_at_rest_is_smoothed():
    jitter_px = np.random.default_rng(0).normal(0, 1.5, (90, 33, 2))
    lifter = Lifter()
    people = [lifter.lift(filmed(jitter_px=j), n / 30, 480, 640) for n, j in enumerate(jitter_px)]
    assert np.std([person.joints_px[J.WristLeft] for person in people[20:]], axis=0).max() < 0.9


def test_unseen_legs_are_lost_but_one_doubtful_frame_is_not():
    bodies = lifted([filmed(legs=legs) for legs in [1] * 5 + [0.06] + [1] * 5 + [0.06] * 15])
    assert np.isfinite(bodies[:11]).all()
    lost = {J(joint).name for joint in np.flatnonzero(np.isnan(bodies[-1, :, 0]))}
    assert lost == {part + side for part in ("Knee", "Ankle", "Foot") for side in ("Left", "Right")}


@pytest.mark.parametrize("region", [Region(90, 70, 120, 0.6), Region(150, 90, 290, -2.0)])
def test_a_point_in_a_turned_cut_maps_back_to_the_picture(region):
    picture = np.zeros((200, 300, 3), np.uint8)
    picture[48:56, 100:108] = 255
    cut = region.cut(picture, 64)[..., 0]
    centre = np.array([np.average(grid, weights=cut) for grid in np.indices(cut.shape)[::-1]])
    np.testing.assert_allclose(region.to_picture(centre + 0.5, 64), (104, 52), atol=1)


@pytest.fixture
def wheel(tmp_path, empty_cache, monkeypatch):
    """A wheel with two made-up models, whose hashes are the expected ones."""
    path = tmp_path / "mine" / "mediapipe-0.10.21-any.whl"
    path.parent.mkdir()
    with zipfile.ZipFile(path, "w") as archive:
        for module, name in (
            ("pose_detection", pose_files.DETECTOR),
            ("pose_landmark", pose_files.LANDMARKER),
        ):
            archive.writestr(f"mediapipe/modules/{module}/{name}", module)
            monkeypatch.setitem(
                pose_files.SHA256, name, hashlib.sha256(module.encode()).hexdigest()
            )
    monkeypatch.setattr(pose_files, "_download", None)
    return path


def test_a_named_folder_is_unpacked_and_remembered(wheel):
    assert pose_files.pose_folder() is None
    pose_files.fetch_pose(wheel.parent)
    assert pose_files.pose_folder() == wheel.parent
    (wheel.parent / pose_files.DETECTOR).write_text("something else")
    assert pose_files.pose_folder() is None


def test_a_model_with_the_wrong_hash_is_refused(wheel, monkeypatch):
    monkeypatch.setitem(pose_files.SHA256, pose_files.DETECTOR, "0" * 64)
    with pytest.raises(BioviewError, match="damaged"):
        pose_files.fetch_pose(wheel.parent)
    assert not list(wheel.parent.glob("*.tflite"))


def watched(path, frames, change=lambda picture: picture):
    pictures = [change(picture) for picture in islice(read_video(path).pictures(0), frames)]
    recording = Recording(np.arange(frames) / 10, pictures=lambda first: iter(pictures[first:]))
    return perceive(recording, Seeing("pose"))


def test_a_real_squat_folds_the_knees_in_silence(data, pose_model, capfd):
    body = watched(data / "videos" / "pose_squats.mp4", 14).body_m
    height_m = body[:, J.HipCenter, 1] - body[:, J.AnkleLeft, 1]
    assert 0.65 < height_m.max() < 1.05 and height_m.min() < 0.7 * height_m.max()
    assert capfd.readouterr() == ("", "")


def test_a_real_upper_body_has_no_legs(data, pose_model):
    body = watched(data / "videos" / "intel" / "bird.mkv", 3).body_m
    assert np.isnan(body[:, J.AnkleLeft]).all() and np.isfinite(body[:, J.WristLeft]).all()


def test_a_real_empty_room_holds_nobody(data, pose_model):
    room = watched(data / "videos" / "intel" / "one-by-one-person-detection.mp4", 5)
    assert not room.frames_with_body and "Nobody was found" in room.notes[0]


def test_a_smaller_picture_gives_the_same_body(data, pose_model):
    path = data / "videos" / "pose_squats.mp4"
    full = watched(path, 2)
    half = watched(path, 2, lambda picture: cv2.resize(picture, None, fx=0.5, fy=0.5))
    np.testing.assert_allclose(2 * half.sights[1].joints_px, full.sights[1].joints_px, atol=20)
