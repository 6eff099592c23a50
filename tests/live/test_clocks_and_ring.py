import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioview.core.body import nobody
from bioview.core.frame import Frame
from bioview.core.sight import Sight
from bioview.formats.recording_file_layout import to_jpeg
from bioview.live import ring as ring_module
from bioview.live.clocks import SteadyClock
from bioview.live.ring import Arrival, Ring

ARRIVALS_S = 500 + np.arange(300) / 30


def mended(device_s, arrivals_s=ARRIVALS_S):
    clock = SteadyClock()
    return np.array([clock.mend(*pair) for pair in zip(device_s, arrivals_s, strict=True)])


def test_a_good_clock_keeps_its_intervals_however_frames_arrive():
    device_s = 7000 + np.arange(300) / 30
    in_bursts_s = np.ceil(ARRIVALS_S * 5) / 5
    assert mended(device_s, in_bursts_s) == pytest.approx(device_s - 7000)


@pytest.mark.parametrize(
    "device_s",
    [
        ARRIVALS_S + 3600 * (np.arange(300) > 100),
        ARRIVALS_S - 400 * (np.arange(300) > 100),
        ARRIVALS_S - 0.3 * (np.arange(300) > 100),
        np.floor(ARRIVALS_S),
        np.zeros(300),
        np.where(np.arange(300) % 7, ARRIVALS_S, np.nan),
    ],
    ids=["ahead", "restart", "a little back", "whole seconds", "stuck", "missing"],
)
def test_a_bad_clock_follows_real_time(device_s):
    assert mended(device_s) == pytest.approx(ARRIVALS_S - 500, abs=0.04)


@given(st.lists(st.tuples(st.floats(), st.floats(0, 5)), min_size=1))
def test_time_starts_at_zero_and_only_rises(stamps):
    device_s, waits_s = zip(*stamps, strict=True)
    time_s = mended(device_s, np.cumsum(waits_s).tolist())
    assert time_s[0] == 0 and np.isfinite(time_s).all() and (np.diff(time_s) > 0).all()


def filled(times_s, jpeg=None):
    ring = Ring()
    for time_s in times_s:
        ring.put(Arrival(Frame(time_s, nobody()), 0.0, jpeg))
    return ring


def test_the_ring_holds_the_last_minute_and_little_more():
    held = filled(np.arange(3000) / 10).frozen()
    assert held.time_s[-1] == 299.9 and 60 < held.duration_s < 70


def test_pictures_cannot_outgrow_their_budget(monkeypatch):
    monkeypatch.setattr(ring_module, "MOST_JPEG_BYTES", 1000)
    assert len(filled(np.arange(50) / 10, jpeg=bytes(100)).frozen()) == 10


@given(st.floats(-1, 6), st.floats(0, 3))
def test_a_window_holds_the_frames_between_its_ends(start_s, length_s):
    times_s = (np.arange(50) / 10).tolist()
    window = filled(times_s).frames(start_s, start_s + length_s)
    assert [f.time_s for f in window] == [t for t in times_s if start_s <= t <= start_s + length_s]


def test_a_frame_that_is_seen_later_keeps_its_place_and_its_picture():
    ring, grey, sight = Ring(), np.full((8, 8, 3), 90, np.uint8), Sight(None)
    ring.put(Arrival(Frame(0.0, nobody(), grey), 0.0, to_jpeg(grey)), seen=False)
    ring.put(Arrival(Frame(0.1, nobody(), others_m=np.ones((2, 20, 3))), 0.0))
    assert not ring.put(Arrival(Frame(0.0, nobody(), grey, sight), 0.0))
    first, second = ring.frozen().frames()
    assert (first.sight, second.sight) == (sight, None)
    assert (first.picture == 90).all() and (second.picture == 90).all()
    assert np.isnan(first.others_m).all() and (second.others_m == 1).all()
