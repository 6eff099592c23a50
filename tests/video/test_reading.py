"""Video files: every frame in order and on time, and one message for damage."""

import os
import sys

import numpy as np
import pytest

from bioview.core.errors import BioviewError
from bioview.formats import video
from bioview.formats.datasets import read_data_set
from bioview.formats.video import read_video
from tests.video.films import number_in, numbered, write

FRAMES = [numbered(number) for number in range(80)]


@pytest.fixture(params=["short", "long"], autouse=True)
def length(request, monkeypatch):
    """Long files are indexed without decoding every frame."""
    if request.param == "long":
        monkeypatch.setattr(video, "_CHECKED_PIXELS", 0)


@pytest.mark.parametrize(
    ("name", "codec"), [("a.avi", "MJPG"), ("a.mp4", "mp4v"), ("a.mkv", "mp4v")]
)
def test_every_frame_comes_in_order_from_any_start(tmp_path, name, codec):
    recording = read_video(write(tmp_path / name, FRAMES, 20, codec))
    np.testing.assert_allclose(recording.time_s, np.arange(80) / 20, atol=1e-3)
    for first in (0, 7, 61, 79, 80):
        assert list(map(number_in, recording.pictures(first))) == list(range(first, 80))
    assert not recording.notes


@pytest.mark.parametrize("name", ["a.avi", "a.mkv"])
def test_a_truncated_file_keeps_its_start_and_says_so(tmp_path, name):
    path = write(tmp_path / name, FRAMES)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    recording = read_video(path)
    numbers = list(map(number_in, recording.pictures(0)))
    assert 30 < len(recording) == len(numbers) < 70
    assert numbers[:-1] == list(range(len(numbers) - 1))
    (note,) = recording.notes
    assert "cut short" in note and "of 3.2 s" in note


def test_two_frames_with_one_time_do_not_cost_the_others_theirs(tmp_path):
    path = write(tmp_path / "a.mkv", FRAMES, 20)
    at_0_ms, at_50_ms = (b"\x81\x00" + bytes([ms]) + b"\x80\xff\xd8" for ms in (0, 50))
    path.write_bytes(path.read_bytes().replace(at_50_ms, at_0_ms, 1))
    recording = read_video(path)
    numbers = [0, *range(2, 80)]
    assert list(map(number_in, recording.pictures(0))) == numbers
    np.testing.assert_allclose(20 * recording.time_s, numbers, atol=0.02)
    assert not recording.notes


@pytest.mark.parametrize("signs", [(1, 1), (-1, 1), (1, -1), (-1, -1)])
@pytest.mark.parametrize("sideways", [False, True])
def test_pictures_are_turned_and_flipped_as_the_track_matrix_says(tmp_path, signs, sideways):
    picture = np.zeros((64, 64, 3), np.uint8)
    picture[8:16, 16:24] = 255
    path = write(tmp_path / "a.mp4", [picture] * 5, 20, "mp4v")
    matrix = np.diag(signs)[::-1] if sideways else np.diag(signs)
    content = bytearray(path.read_bytes())
    at = content.index(b"tkhd") + 44
    content[at : at + 24] = (np.pad(matrix, ((0, 0), (0, 1))) << 16).astype(">i4").tobytes()
    path.write_bytes(content)
    shown = next(read_video(path).pictures(0))
    spot_xy = np.argwhere(shown[..., 0] > 128).mean(axis=0)[::-1] - 31.5
    assert spot_xy == pytest.approx([-12, -20] @ matrix, abs=1)


def test_a_whole_matroska_file_may_last_longer_than_its_pictures(tmp_path):
    path = write(tmp_path / "a.mkv", FRAMES, 20)
    four_s, six_s = (b"\x44\x89\x88" + np.array(ms, ">f8").tobytes() for ms in (4000, 6000))
    assert four_s in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(four_s, six_s))
    assert not read_video(path).notes


@pytest.mark.parametrize(
    ("content", "words"),
    [(None, "does not exist"), (b"", "is empty"), (b"not a film" * 99, "cannot be decoded")],
)
def test_what_is_no_video_gets_one_message(tmp_path, capfd, content, words):
    path = tmp_path / "clip.mp4"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(BioviewError, match=rf"clip\.mp4 {words}"):
        read_video(path)
    assert capfd.readouterr() == ("", "")


def test_an_mp4_that_lost_its_index_is_explained(tmp_path):
    path = write(tmp_path / "a.mp4", FRAMES, codec="mp4v")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(BioviewError, match="cut short before its index"):
        read_video(path)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
@pytest.mark.parametrize("name", ["é 日本 %d.avi".encode(), b"take:1.avi", b"caf\xe9.avi"])
def test_any_file_name_opens(tmp_path, monkeypatch, name):
    path = write(tmp_path / "a.avi", FRAMES[:5]).rename(tmp_path / os.fsdecode(name))
    monkeypatch.chdir(tmp_path)
    assert number_in(next(read_video(path.relative_to(tmp_path)).pictures(4))) == 4


def test_large_pictures_are_scaled_down_in_shape(tmp_path):
    recording = read_video(write(tmp_path / "a.avi", [numbered(77, (1920, 1080))] * 2))
    picture = next(recording.pictures(0))
    assert picture.shape == (415, 739, 3) and number_in(picture) == 77


def test_too_many_frames_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(video, "MOST_FRAMES", 50)
    with pytest.raises(BioviewError, match="more than 50 frames"):
        read_video(write(tmp_path / "a.avi", FRAMES))


@pytest.mark.parametrize(
    ("name", "frames", "seconds", "upright"),
    [
        ("no_duration.webm", 89, 2.9, False),
        ("portrait_rotation_tag.mov", 52, 1.7, True),
        ("variable_frame_rate.mp4", 64, 3.6, False),
    ],
)
def test_awkward_real_files(data, name, frames, seconds, upright):
    recording = read_video(data / "videos" / "awkward" / name)
    height, width, _ = next(recording.pictures(frames - 1)).shape
    assert (len(recording), height > width, recording.notes) == (frames, upright, ())
    assert recording.duration_s == pytest.approx(seconds, abs=0.05)


def test_kth_is_cut_as_its_list_says(data):
    listed = (data / "kth_sample" / "00sequences.txt").read_text(errors="replace").splitlines()
    line = next(line for line in listed if line.startswith("person01_jogging_d1"))
    expected = [[int(n) for n in span.split("-")] for span in line.split("frames")[1].split(",")]
    takes = [t for t in read_data_set(data / "kth_sample").takes if "jogging" in t.recording.name]
    spans_s = [(label.start_s, label.end_s) for take in takes for label in take.labels]
    np.testing.assert_allclose(25 * np.array(spans_s) + 1, expected, atol=0.01)
