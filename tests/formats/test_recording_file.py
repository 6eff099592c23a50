import shutil
import sqlite3
import sys
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioview.core.errors import BioviewError
from bioview.core.events import Event, Label
from bioview.core.frame import Frame
from bioview.core.recording import Recording
from bioview.core.sight import Sight
from bioview.formats import recording_file
from bioview.formats.recording_file import read_bvrec
from bioview.formats.recording_file_layout import to_jpeg
from bioview.formats.recording_file_writer import GrowingFile, write_bvrec

FRAMES = 100


def grey(level):
    return np.full((12, 16, 3), level, np.uint8)


def place(frame):
    if frame % 10 == 3:
        return Sight(None, others_px=((1, 2, 3, 4),), sensed=True)
    return Sight((frame, 1, 5, 9), np.full((20, 2), frame, np.float32), sensed=True)


@pytest.fixture(scope="module")
def original():
    bodies_m = np.random.default_rng(0).normal(size=(FRAMES, 3, 20, 3)).astype(np.float32)
    bodies_m[10:20, 0, 5] = bodies_m[:50, 1:] = np.nan
    return Recording(
        np.arange(FRAMES) / 32,
        bodies_m[:, 0],
        bodies_m[:, 1:],
        lambda first: map(grey, range(first, FRAMES)),
        [place(frame) for frame in range(FRAMES)],
        labels=(Label("=saluté'; --", 0.5, 1.5),),
        events=(Event("wave", 0.5, 1.25, 1.0, 0.75, "mostly the arm"),),
        synthetic=True,
    )


@pytest.fixture
def path(original, tmp_path):
    write_bvrec(original, path := tmp_path / "a #1 100% é.bvrec", video=True)
    return path


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def test_everything_comes_back(original, path):
    back = read_bvrec(path)
    for name in ("time_s", "joints_m", "others_m"):
        assert np.array_equal(getattr(back, name), getattr(original, name), equal_nan=True)
    assert (back.labels, back.events, back.synthetic) == (original.labels, original.events, True)
    assert [int(picture.mean()) for picture in back.pictures(70)] == list(range(70, FRAMES))


@pytest.mark.parametrize("rows", [np.s_[:], np.s_[30:35], np.s_[::-7], np.s_[5:5]])
def test_a_sensors_places_in_the_picture_come_back(original, path, rows):
    sights = read_bvrec(path).sights
    for back, sight in zip(sights[rows], original.sights[rows], strict=True):
        assert (back.box_px, back.others_px, back.sensed) == (sight.box_px, sight.others_px, True)
        assert np.array_equal(back.joints_px, sight.joints_px)
    assert sights[-1].box_px == (FRAMES - 1, 1, 5, 9)


def test_what_can_be_seen_again_is_not_stored(original, tmp_path):
    estimated = [replace(sight, sensed=False) for sight in original.sights]
    write_bvrec(replace(original, sights=estimated), path := tmp_path / "a.bvrec", video=True)
    assert read_bvrec(path).sights is None


def test_the_layout_is_as_documented(original, path):
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (1,)
        time_s, blob = database.execute(
            "SELECT time_s, joints FROM frames WHERE frame = 64"
        ).fetchone()
    assert time_s == 2.0
    assert np.array_equal(np.frombuffer(blob, "<f4").reshape(20, 3), original.joints_m[64])


def test_video_is_stored_only_when_asked(original, tmp_path):
    write_bvrec(original, path := tmp_path / "plain.bvrec")
    assert read_bvrec(path).pictures is None and b"JFIF" not in path.read_bytes()
    with pytest.raises(BioviewError, match="would be empty"):
        write_bvrec(replace(original, joints_m=None), path)
    assert len(read_bvrec(path)) == FRAMES


def test_a_cut_starts_at_zero_with_its_labels(original, tmp_path):
    write_bvrec(original.between(0.75, 1.25), path := tmp_path / "cut.bvrec")
    back = read_bvrec(path)
    assert (back.time_s[0], back.duration_s) == (0, 0.5)
    assert back.labels == (Label(original.labels[0].action, 0.0, 0.5),)
    assert back.events[0].decided_s == 0.25


@pytest.fixture(scope="module")
def lazy(original, tmp_path_factory):
    write_bvrec(original, path := tmp_path_factory.mktemp("long") / "long.bvrec")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(recording_file, "_READ_AT_ONCE_FRAMES", 10)
        return read_bvrec(path)


@given(rows=st.slices(FRAMES))
def test_a_long_file_is_read_a_slice_at_a_time(original, lazy, rows):
    assert not isinstance(lazy.joints_m, np.ndarray)
    assert np.array_equal(lazy.joints_m[rows], original.joints_m[rows], equal_nan=True)
    assert np.array_equal(lazy.others_m[rows], original.others_m[rows], equal_nan=True)


def test_frames_without_a_picture_or_a_body_borrow_or_lose_them(tmp_path):
    body_m = np.ones((20, 3))
    with closing(GrowingFile(path := tmp_path / "gaps.bvrec")) as file:
        file.append([(Frame(0.0), None), (Frame(0.1, body_m), to_jpeg(grey(50)))])
        file.append([(Frame(0.2, body_m), None), (Frame(0.3), to_jpeg(grey(90)))])
    frames = list(read_bvrec(path).frames())
    assert [int(frame.picture.mean()) for frame in frames] == [50, 50, 50, 90]
    assert [bool(np.isnan(frame.joints_m).all()) for frame in frames] == [True, False, False, True]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows refuses the renaming")
def test_a_file_that_is_renamed_while_it_grows_keeps_its_frames(tmp_path):
    with closing(GrowingFile(path := tmp_path / "run.bvrec")) as file:
        file.append([(Frame(0.0, np.ones((20, 3))), None)])
        moved = path.rename(tmp_path / "moved.bvrec")
        with pytest.raises(BioviewError, match="only after it has ended"):
            file.append([(Frame(0.1, np.ones((20, 3))), None)])
    assert len(read_bvrec(moved)) == 1 and not path.exists()


@pytest.fixture
def killed(path, tmp_path):
    """A file and its journal as they are on disk in the middle of a commit."""
    copy = tmp_path / "killed.bvrec"
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA cache_size = 1")
        database.execute("UPDATE frames SET joints = zeroblob(4000)")
        shutil.copy(path, copy)
        shutil.copy(f"{path}-journal", f"{copy}-journal")
    assert copy.read_bytes() != path.read_bytes()
    return copy


def test_a_commit_that_was_cut_off_is_undone(original, killed):
    assert np.array_equal(read_bvrec(killed).joints_m, original.joints_m, equal_nan=True)


def test_an_old_journal_does_not_damage_a_new_file_of_that_name(original, killed):
    write_bvrec(original.between(0, 1), killed)
    assert np.array_equal(read_bvrec(killed).joints_m, original.joints_m[:33], equal_nan=True)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("PRAGMA user_version = 2", "newer bioview"),
        ("PRAGMA application_id = 0", "not a bioview recording"),
        ("DROP TABLE labels", "damaged"),
        ("DELETE FROM about", "damaged"),
        ("DELETE FROM frames", "no frames"),
        ("DELETE FROM frames WHERE frame = 5", "missing"),
        ("UPDATE frames SET time_s = 99 WHERE frame = 5", "out of order"),
        ("UPDATE frames SET joints = x'00' WHERE frame = 5", "wrong size"),
        ("UPDATE frames SET frame = 1 << 40 WHERE frame = 99", "more than"),
        ("UPDATE about SET bystanders = 1 << 40", "number of people"),
        ("UPDATE events SET confidence = 'high'", "damaged"),
        ("UPDATE places SET joints = x'00' WHERE frame = 5", "damaged"),
        ("UPDATE pictures SET jpeg = x'00' WHERE frame = 5", "cannot be decoded"),
    ],
)
def test_a_spoilt_file_gets_its_true_cause(path, script, cause):
    run_sql(path, script)
    with pytest.raises(BioviewError, match=cause) as caught:
        list(read_bvrec(path).frames())
    assert path.name in str(caught.value)


@pytest.mark.parametrize("content", [b"", b"time,x\n" * 99])
def test_a_foreign_file_is_named_as_such_and_left_alone(tmp_path, content):
    (path := tmp_path / "other.bvrec").write_bytes(content)
    with pytest.raises(BioviewError, match="not a bioview recording"):
        read_bvrec(path)
    assert path.read_bytes() == content


def test_a_missing_file_is_not_created(tmp_path):
    with pytest.raises(BioviewError, match="is not there"):
        read_bvrec(tmp_path / "missing.bvrec")
    assert list(tmp_path.iterdir()) == []


@given(keep=st.floats(0.01, 1), place=st.floats(0, 1), junk=st.binary(max_size=40))
def test_any_damage_gives_a_usable_recording_or_one_message(lazy, keep, place, junk):
    whole = lazy.path.read_bytes()
    at, spoilt = int(place * len(whole)), lazy.path.with_name("spoilt.bvrec")
    content = whole[:at] + junk + whole[at + len(junk) :]
    spoilt.write_bytes(content[: int(min(2 * keep, 1) * len(whole))])
    try:
        recording = read_bvrec(spoilt)
    except BioviewError as error:
        assert "spoilt.bvrec" in str(error)
    else:
        assert (np.diff(recording.time_s) > 0).all() and len(list(recording.frames())) == FRAMES
