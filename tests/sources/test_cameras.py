import sys
from types import SimpleNamespace

import cv2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioview.core.errors import BioviewError
from bioview.sources import cameras
from bioview.sources.cameras import Camera
from bioview.sources.source import SourceLost

LAPTOP = Camera(0, "Integrated Camera", "/a", 200, 0)
BRIO = Camera(2, "BRIO", "/b", 200, 2)
BRIO_4K = Camera(4, "BRIO 4K", "/c", 200, 4)
ATTACHED = [LAPTOP, BRIO, BRIO_4K]


@pytest.mark.parametrize(
    ("which", "expected"),
    [(None, LAPTOP), (2, BRIO), ("brio", BRIO), ("4k", BRIO_4K), ("integrated", LAPTOP)],
)
def test_a_camera_is_chosen_by_number_or_name(which, expected):
    assert cameras.choose(ATTACHED, which) == expected


def test_a_missing_camera_is_waited_for_and_the_others_are_listed():
    with pytest.raises(SourceLost, match=r"no webcam:1\..*webcam:2 \(BRIO\)"):
        cameras.choose(ATTACHED, 1)
    with pytest.raises(SourceLost, match="No camera was found"):
        cameras.choose([], None)


def test_an_ambiguous_name_is_refused():
    with pytest.raises(BioviewError, match=r"webcam:2 .* or webcam:4"):
        cameras.choose(ATTACHED, "BRI")


def test_an_unplugged_camera_is_not_replaced_by_its_twin():
    twin = Camera(3, "BRIO", "/twin", 200, 3)
    with pytest.raises(SourceLost, match="unplugged"):
        cameras.find_again([LAPTOP, twin], BRIO, [LAPTOP, twin])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("rtsp://admin:pw@cam.example:554/h264", "rtsp://cam.example:554"),
        ("http://cam.example/video.cgi?user=a&pwd=pw", "http://cam.example"),
        ("rtsp://cam.example/user=a&password=pw&channel=1", "rtsp://cam.example"),
        ("rtsp://admin:p@w@[::1]:554/", "rtsp://[::1]:554"),
        ("rtsp://admin:123/4@cam.example/", "rtsp://camera"),
        ("webcam:1", "webcam:1"),
        (r"C:\takes\a@b.csv", r"C:\takes\a@b.csv"),
    ],
)
def test_a_source_is_shown_without_secrets(text, expected):
    assert cameras.shown(text) == expected


@given(st.lists(st.text(":/@?#%& \n1", max_size=3), min_size=2, max_size=4))
def test_no_part_of_an_unescaped_password_is_shown(separators):
    password = "SECRET".join(separators)
    assert "SECRET" not in cameras.shown(f"rtsp://admin:{password}@cam.example/live")
    assert "SECRET" not in cameras.shown(f"http://cam.example/live?pwd={password}")


def test_only_streaming_schemes_are_opened():
    assert cameras.stream_url(" RTSP://Cam/Live ") == "rtsp://Cam/Live"
    with pytest.raises(BioviewError, match="not a camera's address"):
        cameras.stream_url("ftp://cam.example/clip")


def test_windows_also_lists_cameras_that_only_directshow_knows(monkeypatch):
    def enumerate_cameras(backend):
        names = {cv2.CAP_MSMF: ["BRIO"], cv2.CAP_DSHOW: ["OBS Virtual Camera", "BRIO"]}[backend]
        for index, name in enumerate(names):
            yield SimpleNamespace(index=index, name=name, path=None, backend=backend)

    monkeypatch.setattr("cv2_enumerate_cameras.enumerate_cameras", enumerate_cameras)
    monkeypatch.setattr(sys, "platform", "win32")
    assert [(c.number, c.name, c.backend, c.index) for c in cameras.list_cameras()] == [
        (0, "BRIO", cv2.CAP_MSMF, 0),
        (1, "OBS Virtual Camera", cv2.CAP_DSHOW, 0),
    ]
