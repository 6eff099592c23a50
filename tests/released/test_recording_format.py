"""format-1.bvrec is a synthetic recording in the first released format. Never write it again.

Someone walks right at 1 cm a frame, loses a hand for a moment, is joined by a bystander, and
leaves. Every fifteenth frame has a picture whose left half is red, with a sensor's 2D joints.
"""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from bioview.core.body import JOINT_NAMES, Joint
from bioview.core.errors import BioviewError
from bioview.core.events import Event, Label
from bioview.formats.reading import read_recording
from tests.sources.kinect_scenes import standing

RELEASED = Path(__file__).with_name("format-1.bvrec")


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(RELEASED, tmp_path))


def test_the_bodies_labels_and_events_come_back(path):
    recording = read_recording(path)
    joints_m = np.array([standing(n / 100, 2.5, JOINT_NAMES) for n in range(45)])
    joints_m[10:15, Joint.HandLeft] = joints_m[44] = np.nan
    others_m = np.full((45, 1, 20, 3), np.nan)
    others_m[30:] = standing(-1, 3.0, JOINT_NAMES)
    assert np.array_equal(recording.time_s, np.arange(45) / 30)
    assert np.allclose(recording.joints_m[:], joints_m, atol=1e-6, equal_nan=True)
    assert np.allclose(recording.others_m[:], others_m, atol=1e-6, equal_nan=True)
    assert recording.labels == (Label("wave", 0.2, 0.9), Label("saluté", 0.8, 1.4))
    reason = "mostly the right forearm, in the second half"
    assert recording.events == (Event("wave", 0.25, 1.0, 0.7, 0.875, reason),)
    assert recording.synthetic and path.read_bytes() == RELEASED.read_bytes()


def test_the_video_and_the_places_in_it_come_back(path):
    frames = list(read_recording(path).frames())
    corners = np.array([frame.picture[5, (5, 60)] for frame in frames])
    assert frames[0].picture.shape == (48, 64, 3)
    assert corners[:, 0, 2] == pytest.approx(np.repeat([60, 120, 180], 15), abs=3)
    assert corners[:, 0, :2].max() < 4 and corners[:, 1].max() < 4
    sight = frames[30].sight
    assert (sight.box_px, sight.others_px) == ((20, 10, 24, 36), ((2, 12, 10, 30),))
    assert np.allclose(sight.joints_px, 32 - 20 * frames[30].joints_m[:, :2])


def test_a_newer_format_is_refused_by_name_whatever_its_tables(path):
    with closing(sqlite3.connect(path)) as database:
        database.executescript("PRAGMA user_version = 99; DROP TABLE frames")
    with pytest.raises(BioviewError, match=r"format-1\.bvrec .* newer bioview .* Update bioview"):
        read_recording(path)
