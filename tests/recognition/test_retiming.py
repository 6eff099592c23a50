import numpy as np
import pytest

from bioview.core.events import Label
from bioview.core.recording import Recording
from bioview.core.takes import Take
from bioview.recognition.retiming import hurried, is_direct, pause_times_s, stopped

TIME_S = np.arange(0, 20, 1 / 30)


def body_at(heights_m):
    return np.ones((20, 3), np.float32) * np.float32(heights_m)[..., None, None]


def test_a_hurried_stream_keeps_each_labels_frames_and_shortens_the_rests():
    labels = (Label("a", 4, 6), Label("a", 14, 16))
    heights_m = np.interp(TIME_S, [4, 5, 6, 14, 15, 16], [0, 1, 0, 0, 1, 0])
    stream = Take(Recording(TIME_S, body_at(heights_m)), labels, "ada", is_stream=True)
    versions = [hurried(stream, np.random.default_rng(seed)) for seed in range(20)]
    for version in versions:
        assert (np.diff(version.recording.time_s) > 0).all()
        edges_s = [edge for label in version.labels for edge in (label.start_s, label.end_s)]
        assert edges_s == pytest.approx(version.recording.time_s[[120, 180, 420, 480]])
    assert np.mean([v.labels[1].start_s - v.labels[0].end_s for v in versions]) < 5


def test_pauses_fall_where_the_body_is_slowest():
    heights_m = np.interp(TIME_S, [0, 6, 8, 10], [0, 3, 3, 0])
    spans_s = np.zeros(200), np.full(200, 10.0)
    found_s = pause_times_s(
        Recording(TIME_S, body_at(heights_m)), *spans_s, np.random.default_rng(0)
    )
    assert np.mean(abs(found_s - 7) < 1.2) > 0.8


def test_a_movement_is_stopped_before_or_after_a_moment():
    ramps = body_at(np.tile(np.arange(5), (2, 1)))
    result = stopped(ramps, np.array([0.5, 0.25]), before=np.array([True, False]))
    assert result[:, :, 0, 0].tolist() == [[2, 2, 2, 3, 4], [0, 1, 1, 1, 1]]


def test_letting_go_is_direct_and_a_swing_is_not():
    phase = np.linspace(0, np.pi, 32)
    assert is_direct(body_at([np.cos(phase), np.cos(3 * phase)])).tolist() == [True, False]
