import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioview.formats.timing import mended


@pytest.mark.parametrize(
    ("stamps_s", "expected_s", "unusable"),
    [
        ([5, 5.1, 5.3, 9], [0, 0.1, 0.3, 4], 0),
        ([0, 0.1, 0.1, 0.3, 0.4], [0, 0.1, 0.2, 0.3, 0.4], 1),
        ([0, 0.1, 0.2, 0.15, 0.4, 0.5], [0, 0.1, 0.2, 0.3, 0.4, 0.5], 1),
        ([0, 0.1, 0.2, 99, 0.4, 0.5, 0.6], [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6], 1),
        ([7, 7.1, 7.2, 0, 0.1], [0, 0.1, 0.2, 0.3, 0.4], 1),
        ([0, 1.5e9, 1.5e9 + 0.1, 1.5e9 + 0.2], [0, 0.1, 0.2, 0.3], 1),
        ([0, 0.1, 0.2, 0.3, 0.3, 9, 9.1], [0, 0.1, 0.2, 0.3, 0.5, 9, 9.1], 1),
        ([1, 1, 2, 2, 2, 2, 3], np.arange(7) / 4, 4),
    ],
    ids=["sound", "repeat", "back", "stray", "restart", "set", "pause", "whole seconds"],
)
def test_mending(stamps_s, expected_s, unusable):
    time_s, count = mended(np.array(stamps_s, float))
    np.testing.assert_allclose(time_s, expected_s, atol=1e-6)
    assert count == unusable


@given(st.lists(st.floats(-1e12, 1e12) | st.sampled_from([np.nan, 0.0, 0.1]), min_size=1))
def test_any_stamps_become_strictly_rising_from_zero(stamps_s):
    time_s, _ = mended(np.array(stamps_s))
    assert len(time_s) == len(stamps_s)
    assert time_s[0] == 0 and (np.diff(time_s) > 0).all()
    assert time_s[-1] <= 86_400 * len(stamps_s)


def test_a_pause_of_hours_is_kept():
    stamps_s = np.arange(20) / 30 + 7200 * (np.arange(20) > 9)
    np.testing.assert_allclose(mended(stamps_s)[0], stamps_s, atol=1e-6)


@pytest.mark.parametrize("wrong_s", [0, 900])
def test_runs_of_wrong_stamps_do_not_shift_what_follows(wrong_s):
    stamps_s = 100 + np.arange(60) / 30
    stamps_s[[10, 11, 12, 30, 31]] = wrong_s
    np.testing.assert_allclose(mended(stamps_s)[0], np.arange(60) / 30, atol=1e-6)
