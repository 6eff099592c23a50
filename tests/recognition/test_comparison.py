from dataclasses import replace

import numpy as np
import pytest

from bioview.core.recording import Recording
from bioview.core.sight import Sight
from bioview.core.takes import Take
from bioview.recognition.comparison import nearest_example
from bioview.sources import synthetic


def test_a_clip_at_an_uneven_tempo_finds_its_original_and_the_warp():
    takes = synthetic.clips(("squat", "kick"), range(3), repeats=1)
    original = next(take for take in takes[2:] if take.labels[0].action == "squat")
    time_s, length_s = original.recording.time_s, original.recording.duration_s
    warped_s = 5 + 2 * (0.4 * time_s + 0.6 * time_s**2 / length_s)
    match = nearest_example(replace(original.recording, time_s=warped_s), takes, "squat")
    assert match.take is original
    middle = slice(len(time_s) // 4, -len(time_s) // 4)
    found_s = [match.example_time_s(each) for each in warped_s[middle]]
    assert found_s == pytest.approx(time_s[middle], abs=0.06 * length_s)
    assert (np.diff(match.example_s) >= 0).all()


def test_video_without_a_skeleton_is_compared_by_its_motion():
    def filmed(level):
        sights = [Sight((0, 0, 9, 9), motion=np.full(4, level * step)) for step in range(10)]
        return Recording(np.arange(10) / 10, sights=sights)

    takes = [Take.clip(filmed(level), "wave") for level in (1.0, 2.0, 3.0)]
    assert nearest_example(filmed(2.2), takes, "wave").take is takes[1]
    assert nearest_example(filmed(2.2), takes, "kick") is None
