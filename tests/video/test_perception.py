"""From pictures to sights, and their cache."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from bioview.core.errors import BioviewError
from bioview.core.sight import Seeing, Sight
from bioview.core.takes import Take
from bioview.formats.video import read_video
from bioview.sources import synthetic
from bioview.video import cache, perception
from bioview.video.eyes import Eyes
from bioview.video.flow import Flow, rectified
from bioview.video.perception import perceive, perceive_takes, seeing_for
from bioview.video.shake import camera_shift
from tests.video.films import PATHWAYS, WALL, figure, film, seen, write

SEEING = seeing_for("default", PATHWAYS, "motion")


def stored(path, action="wave", person=0):
    return read_video(write(path, list(film([(action, 0.6)], person).pictures(0))))


def forms(recording):
    return np.array([sight.form for sight in recording.sights if sight.form is not None])


@pytest.mark.parametrize(("direction", "step"), list(enumerate([(2, 0), (-2, 0), (0, 2), (0, -2)])))
def test_flow_is_travel_in_a_tenth_of_a_second_split_by_direction(direction, step):
    wall = WALL.astype(np.uint8)
    earlier, later = (w[20:84, 20:84].copy() for w in (wall, np.roll(wall, step, (1, 0))))
    found = np.median(rectified(Flow().between(earlier, later, 0.05)), axis=(1, 2))
    np.testing.assert_allclose(found, 4 * np.eye(4)[direction], atol=0.2)


def test_camera_shift_is_the_walls_and_not_the_persons():
    earlier = figure("jump", 0.0)[..., 0].copy()
    later = figure("jump", 0.2, shift_px=(1.5, -0.75))[..., 0].copy()
    np.testing.assert_allclose(camera_shift(earlier, later, None), (1.5, -0.75), atol=0.1)


def test_the_motion_box_finds_the_figure():
    left, top, width, height = seen(film([("jump", 1.0)])).sights[-1].box_px
    assert left + width / 2 == pytest.approx(74, abs=4)
    assert (top, top + height) == pytest.approx((8, 104), abs=8)


def test_a_file_is_seen_as_it_would_be_live():
    recording, eyes = film([("kick", 0.8)]), Eyes(SEEING)
    live = replace(recording, sights=[eyes.see(frame).sight for frame in recording.frames()])
    assert len(forms(live)) > 10
    np.testing.assert_array_equal(forms(live), forms(seen(recording)))


def test_a_depth_sensors_joints_place_the_crop_without_the_pose_model(monkeypatch):
    monkeypatch.setattr("bioview.video.eyes.pose_problem", lambda: None)
    monkeypatch.setattr("bioview.video.eyes.pose_folder", lambda: None)
    recording = film([("jump", 0.5)])
    body_m = synthetic.clip("squat").recording.body_m[0]
    joints_px = (body_m[:, :2] - body_m[0, :2]) * (40, -40) + (74, 60)
    recording = replace(
        recording,
        joints_m=np.array([body_m] * len(recording)),
        sights=[Sight((50, 20, 50, 80), joints_px, sensed=True)] * len(recording),
    )
    settings = Seeing("pose", "default")
    eyes, whole = Eyes(settings), perceive(recording, settings)
    live = replace(recording, sights=[eyes.see(frame).sight for frame in recording.frames()])
    np.testing.assert_array_equal(forms(live), forms(whole))
    left, _, side, _ = whole.sights[-1].crop_px
    assert (left + side / 2, side) == pytest.approx((74, 2.1 * 40), abs=0.1)


def test_an_empty_room_gets_a_note():
    recording = seen(film([(None, 1.0)], noise=3, shake_px=0.5))
    assert not any(sight.box_px for sight in recording.sights)
    assert "Nobody was seen" in recording.notes[0]


def test_the_pose_box_without_its_model_says_how_to_get_it(empty_cache):
    with pytest.raises(BioviewError, match="bioview setup"):
        perceive(film([("wave", 0.2)]), Seeing("pose", "default"))
    assert perceive(film([("wave", 0.2)]), Seeing()).sights[-1].seeing.box == "motion"


def test_a_file_that_vanishes_is_skipped_with_its_name(tmp_path, empty_cache):
    takes = [Take.clip(stored(tmp_path / name), "wave") for name in ("a.avi", "b.avi")]
    (tmp_path / "a.avi").unlink()
    kept, messages = perceive_takes(takes, SEEING)
    assert [take.recording.path.name for take in kept] == ["b.avi"]
    assert len(messages) == 1 and "a.avi" in messages[0]


def test_a_second_look_comes_from_the_cache(tmp_path, empty_cache, monkeypatch):
    first = seen(stored(tmp_path / "a.avi"))
    monkeypatch.setattr(perception, "Retina", None)
    np.testing.assert_array_equal(forms(seen(read_video(tmp_path / "a.avi"))), forms(first))


def test_a_replaced_file_or_a_damaged_entry_is_measured_again(tmp_path, empty_cache):
    seen(stored(tmp_path / "a.avi"))
    kick = stored(tmp_path / "a.avi", "kick")
    uncached = forms(seen(replace(kick, path=None)))
    np.testing.assert_array_equal(forms(seen(kick)), uncached)
    for entry in empty_cache.rglob("*.npz"):
        entry.write_bytes(entry.read_bytes()[:500])
    np.testing.assert_array_equal(forms(seen(kick)), uncached)


def test_the_cache_holds_coarse_maps_and_no_picture(tmp_path, empty_cache):
    seen(stored(tmp_path / "a.avi"))
    (entry,) = (path for path in empty_cache.rglob("*") if path.is_file())
    with np.load(entry) as arrays:
        assert max(max(array.shape[1:], default=0) for array in arrays.values()) <= 12


def test_the_cache_is_bounded_and_forgets_the_oldest(empty_cache, monkeypatch):
    monkeypatch.setitem(cache.MOST_BYTES, "poses", 30_000)
    measured = []

    def look(name):
        cache.cached("poses", name, "", lambda: measured.append(name) or {"a": np.zeros(1000)})

    for name in "abcdef":
        look(name)
    assert sum(entry.stat().st_size for entry in empty_cache.rglob("*.npz")) <= 30_000
    look("a")
    assert measured == [*"abcdef", "a"]


def test_a_cache_that_cannot_be_written_costs_only_time(tmp_path, empty_cache):
    empty_cache.write_text("a file in the folder's place")
    assert len(forms(seen(stored(tmp_path / "a.avi"))))


def test_pictures_may_change_size_or_be_tiny():
    pictures = list(film([("wave", 0.5)]).pictures(0))
    pictures[4:] = [cv2.resize(p, size) for p, size in zip(pictures[4:], [(8, 2), (99, 300)] * 3)]  # noqa: B905
    odd = replace(film([("wave", 0.5)]), pictures=lambda first: iter(pictures[first:]))
    assert len(seen(odd).sights) == 10
